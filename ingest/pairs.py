"""A user's table of protein pairs: where its columns are, and its rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from ppigraph.ingest import sheets
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.identifiers import date_fault, fault_in_id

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
_DAY_NUMBER = re.compile(r"(3[6-9]|4\d)\d{3}")  # among names, a spreadsheet's count of days since 1900
_LABEL_NAMES = ["result", "label", "outcome", "interacts", "interacting", "class"]


@dataclass(frozen=True)
class Layout:
    columns: list[str]  # a, b and label where the file has them; any other keeps its name
    first_line: int  # the header's, or else the first pair's
    header: sheets.Row | None = None


def find_layout(file: InputFile) -> Layout | None:
    """The layout under a header that names two proteins, or of plain rows: two ids and perhaps a label."""
    top = sheets.top_rows(file)
    plain = [row for row in top if _is_plain(row)]
    header = next((row for row in top if _ends(sheets.names(row))), None)
    if header and not _is_a_pair_too(header, plain):
        return Layout(_columns(header), header.line, header)
    if not plain or 2 * len(plain) < len(top) - top.index(plain[0]) or top.index(plain[0]) > 5:
        return None
    labelled = any(any(row.cells[2:]) for row in plain)
    return Layout(["a", "b", "label"] if labelled else ["a", "b"], plain[0].line)


def batches(file: InputFile, layout: Layout, size: int) -> Iterator[pl.DataFrame]:
    """The rows in order: `a`, `b`, `line`, then `label` as 1, 0 or null and other columns as text."""
    rows = sheets.rows_below(file, layout.header) if layout.header else sheets.rows(file)
    rows = (row for row in rows if row.line >= layout.first_line and not row.cells[0].startswith("# "))
    sound_ids: set[str] = set()
    while (table := _table(file, layout.columns, islice(rows, size))).height:
        # Our own sheets put an apostrophe before what a spreadsheet would take for a formula.
        table = table.with_columns(pl.col("a", "b").str.replace(r"^'([=+@-])", "$1"))
        _check_ids(file, table, sound_ids)
        if "label" in table.columns:
            table = table.with_columns(label=_labels(file, table))
        yield table.select("a", "b", "line", pl.exclude("a", "b", "line"))


def _table(file: InputFile, columns: list[str], rows: Iterator[sheets.Row]) -> pl.DataFrame:
    width = len(columns)
    lines = []
    flat: list[str] = []  # a list for each row would keep the garbage collector busy
    for line, cells in rows:
        if len(cells) != width:
            if any(cells[width:]):
                raise file.error(f"the row has {len(cells)} cells, but the table has {width} columns", line)
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        flat += cells
    texts = {name: pl.Series(flat[n::width], dtype=pl.String) for n, name in enumerate(columns) if name}
    return pl.DataFrame({**texts, "line": pl.Series(lines, dtype=pl.Int64)})


def _is_plain(row: sheets.Row) -> bool:
    a, b, label, *rest = [*row.cells, "", ""]
    ids = all(cell and len(cell.split()) == 1 for cell in (a, b)) and a[0] not in "#<{["
    return ids and label.lower() in OUTCOMES and not any(rest)


def _is_a_pair_too(header: sheets.Row, plain: list[sheets.Row]) -> bool:
    """P1 and P2 are proteins if pairs stand above them, or if other rows name them."""
    others = [row for row in plain if row.cells != header.cells]
    named = any(cell in header.cells[:2] for row in others for cell in row.cells[:2])
    return header in plain and (named or sum(row.line < header.line for row in others) > 1)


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
    faults = {text: fault for text in new if (fault := fault_in_id(text))}
    numbers = [text for text in new if text.isdecimal()]
    if 2 * len(numbers) < len(new) and not any(text.isdecimal() for text in sound):
        faults |= {text: date_fault(text) for text in numbers if _DAY_NUMBER.fullmatch(text)}
    if faults:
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
