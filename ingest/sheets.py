"""The rows of a table that a person may have edited: delimited text, or a workbook's first sheet."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ppigraph.ingest import limits
from ppigraph.ingest.files import InputFile

csv.field_size_limit(limits.MAX_LINE_LENGTH)

_TOP_ROWS = 30
# Between tabs, a cell such as `"odd" name` or `"open` is plain text and not a badly quoted cell.
_STRAY_QUOTE = re.compile(r'(?<![^\t])(?!"(?:[^"\t]|"")*+(?:" *(?:\t|$)|$))"[^\t]*')


class Row(NamedTuple):
    line: int
    cells: list[str]


def rows(file: InputFile) -> Iterator[Row]:
    """Every row that is not blank, each cell without its padding."""
    if (file.head and file.head[0].lstrip().startswith(("<", "{", "[{"))) or file.head[:1] == ["["]:
        return  # XML or JSON, whose lines can look like cells
    for line, cells in _workbook_rows(file) if file.is_workbook else _text_rows(file):
        stripped = [cell.strip() for cell in cells]
        if any(stripped):
            yield Row(line, stripped)


@lru_cache(maxsize=1)  # each format asks in turn, and a workbook is slow to open
def top_rows(file: InputFile) -> list[Row]:
    """The rows among which a header is looked for."""
    return list(islice(rows(file), _TOP_ROWS))


def find_header(file: InputFile, accepts: Callable[[list[str]], object]) -> Row | None:
    """The first row whose column names are accepted, which may stand below a title."""
    return next((row for row in top_rows(file) if accepts(names(row))), None)


def rows_below(file: InputFile, header: Row) -> Iterator[Row]:
    """The rows under a header, less its repeats where files were joined."""
    return (row for row in rows(file) if row.line > header.line and row.cells != header.cells)


def names(header: Row) -> list[str]:
    return [column_name(cell) for cell in header.cells]


def column_name(label: str) -> str:
    """In lower case, without spaces or punctuation: "Gene Names (ORF)" is genenamesorf."""
    return re.sub(r"[\W_]", "", label.lower())


def _separator(file: InputFile) -> str:
    lines = [line for line in file.head if not line.startswith("#")] or file.head
    if any("\t" in line.strip() for line in lines[-2:]):
        return "\t"
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    lines_with = {separator: sum(separator in line for line in unquoted) for separator in "\t;,"}
    best = max(lines_with, key=lines_with.__getitem__)
    return (
        best if 2 * lines_with[best] >= len(lines) or not any(" " in s.strip() for s in lines[-2:]) else " "
    )


def _text_rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    separator = _separator(file)
    texts = (text for _, text in file.lines())
    if separator == "\t":
        texts = (_STRAY_QUOTE.sub(_quoted, text) if '"' in text else text for text in texts)
    reader = csv.reader(
        (f"{text.rstrip(' ')}\n" for text in texts), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise file.error(f"a quoted cell is not closed properly ({error})", line) from None


def _quoted(cell: re.Match[str]) -> str:
    return '"' + cell[0].replace('"', '""') + '"'


def _workbook_rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    import openpyxl

    with file.open() as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
                sheet = openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets[0]
            sheet.reset_dimensions()  # UniProt's workbooks understate their size
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                yield line, ["" if value is None else str(value) for value in values]
        except Exception as error:  # openpyxl has no error class of its own for a damaged file
            raise file.error(f"the workbook cannot be read ({error}); save it again as xlsx or CSV") from None
