"""A user's table of protein pairs: where its columns are, and its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from ppigraph.ingest import sheets
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.identifiers import fault_in_id

_POSITIVE = ["1", "1.0", "+", "+1", "true", "yes", "y", "pos", "positive", "interacting", "hit", "confirmed"]
_NEGATIVE = ["0", "0.0", "-1", "false", "no", "n", "neg", "negative", "non-interacting", "no interaction"]
_UNDECIDED = ["", "?", "inconclusive", "untested", "not tested", "pending", "failed", "na", "n/a", "nd"]
OUTCOMES: dict[str, int | None] = {
    **dict.fromkeys(_POSITIVE, 1),
    **dict.fromkeys(_NEGATIVE, 0),
    **dict.fromkeys(_UNDECIDED, None),
}

_ID_WORD = "(?:uniprot(?:kb)?|accession|acc|ids?|identifier|ensembl|orf)"
_NAME_WORD = "(?:protein|prot|p|interactor|partner|node|gene|symbol|name|official|item)"
_WORDS = f"(?:{_ID_WORD}|{_NAME_WORD})*"
_ENDS = [
    ("a", "b"),
    ("1", "2"),
    ("bait", "prey"),
    ("source", "target"),
    ("from", "to"),
    ("db", "ad"),
    ("x", "y"),
]
_LABEL_NAMES = ["result", "label", "outcome", "interacts", "interacting", "class"]


@dataclass(frozen=True)
class Layout:
    columns: list[str]  # a, b and label where the file has them; any other keeps its name
    first_line: int  # the header's, or else the first pair's
    header: sheets.Row | None = None


def find_layout(file: InputFile) -> Layout | None:
    """The layout under a header that names two proteins, or of plain rows: two ids and perhaps a label."""
    top = list(islice(sheets.rows(file), sheets.ROWS_ABOVE_A_HEADER))
    plain = [row for row in top if _is_plain(row)]
    header = next((row for row in top if _ends(sheets.names(row))), None)
    # Further down a table without a header, P1 and P2 are proteins.
    if header and (header is top[0] or not any(row.line < header.line for row in plain[1:])):
        return Layout(_columns(header), header.line, header)
    if not plain or 2 * len(plain) < len(top) - top.index(plain[0]) or top.index(plain[0]) > 5:
        return None
    labelled = any(any(row.cells[2:]) for row in plain)
    return Layout(["a", "b", "label"] if labelled else ["a", "b"], plain[0].line)


def batches(file: InputFile, layout: Layout, size: int) -> Iterator[pl.DataFrame]:
    """The rows in order: `a`, `b`, `line`, then `label` as 1, 0 or null and other columns as text."""
    rows = sheets.rows_below(file, layout.header) if layout.header else sheets.rows(file)
    rows = (row for row in rows if row.line >= layout.first_line and not row.cells[0].startswith("# "))
    width = len(layout.columns)
    sound_ids: set[str] = set()
    while batch := list(islice(rows, size)):
        for line, cells in batch:
            if len(cells) != width:
                if any(cells[width:]):
                    raise file.error(
                        f"the row has {len(cells)} cells, but the table has {width} columns", line
                    )
                cells[:] = (cells + [""] * width)[:width]
        columns = zip(layout.columns, zip(*(row.cells for row in batch), strict=True), strict=True)
        table = pl.DataFrame({name: pl.Series(cells, dtype=pl.String) for name, cells in columns if name})
        table = table.with_columns(line=pl.Series([row.line for row in batch], dtype=pl.Int64))
        _check_ids(file, table, sound_ids)
        if "label" in table.columns:
            table = table.with_columns(label=_labels(file, table))
        yield table.select("a", "b", "line", pl.exclude("a", "b", "line"))


def _is_plain(row: sheets.Row) -> bool:
    a, b, label, *rest = [*row.cells, "", ""]
    ids = all(cell and len(cell.split()) == 1 for cell in (a, b)) and a[0] not in "#<{["
    return ids and label.lower() in OUTCOMES and not any(rest)


def _ends(names: list[str]) -> tuple[int, int] | None:
    """The two protein columns. Where there are several such pairs, ids come before gene names."""
    found = []
    for first, second in _ENDS:
        for a, name in enumerate(names):
            match = len(name) < 40 and re.fullmatch(f"({_WORDS}){first}({_WORDS})", name)
            if match and (other := f"{match[1]}{second}{match[2]}") in names and name != "1":
                by_id = name == "a" or re.search(_ID_WORD, name)
                found.append((not by_id, a, names.index(other)))
    if (
        not found
        and len(names) > 1
        and all(names[:2])
        and all(re.fullmatch(_WORDS, n[:40]) for n in names[:2])
    ):
        return 0, 1
    return min(found)[1:] if found else None


def _columns(header: sheets.Row) -> list[str]:
    names = sheets.names(header)
    ends = _ends(names)
    assert ends
    ours = dict(zip(ends, "ab", strict=True))
    if label := next((name for name in _LABEL_NAMES if name in names), None):
        ours[names.index(label)] = "label"
    taken = {"a", "b", "label", "line"}
    columns = []
    for position, cell in enumerate(header.cells):
        name = cell
        while name in taken:
            name += "_"
        if name:
            taken.add(name)
        columns.append(ours.get(position, name))
    return columns


def _check_ids(file: InputFile, table: pl.DataFrame, sound: set[str]) -> None:
    new = set(pl.concat([table["a"], table["b"]]).unique()) - sound
    if faults := {text: fault for text in new if (fault := fault_in_id(text))}:
        a, b, line = table.filter(pl.any_horizontal(pl.col("a", "b").is_in(list(faults))))[
            "a", "b", "line"
        ].row(0)
        raise file.error(faults.get(a) or faults[b], line)
    sound |= new


def _labels(file: InputFile, table: pl.DataFrame) -> pl.Series:
    words = table["label"].str.to_lowercase()
    unknown = table.filter(~words.is_in(list(OUTCOMES)))
    if unknown.height:
        choices = "positive or 1, negative or 0, inconclusive or nothing"
        cause = f"the result {unknown['label'][0][:60]!r} is not understood; write {choices}"
        raise file.error(cause, unknown["line"][0])
    return words.replace_strict(OUTCOMES, return_dtype=pl.Int8)
