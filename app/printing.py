"""Results as text: a table for people; TSV, CSV or JSON for programs."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

import pandas as pd

# What a spreadsheet would run as a formula.
_FORMULA = r"^([=@\t\r]|[+-][^\d.]|[+-][\d.]*[^\d.])"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def _flat(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "|".join(value)
    return json.dumps(value, default=repr) if isinstance(value, list | dict) else value


def flattened(table: pd.DataFrame) -> pd.DataFrame:
    """With lists and maps as text."""
    columns = (
        column.map(_flat).astype(object) if column.dtype == object else column for _, column in table.items()
    )
    return pd.concat(columns, axis=1) if len(table.columns) else table


def for_spreadsheets(table: pd.DataFrame) -> pd.DataFrame:
    """Flattened, and with an apostrophe before any text that a spreadsheet would run."""

    def as_text(column: pd.Series) -> pd.Series:
        if column.dtype == object:
            return column.map(
                lambda value: re.sub(_FORMULA, r"'\1", value) if isinstance(value, str) else value
            )
        return column.str.replace(_FORMULA, r"'\1", regex=True) if column.dtype == "str" else column

    return (
        pd.concat((as_text(column) for _, column in flattened(table).items()), axis=1)
        if len(table.columns)
        else table
    )


def records(table: pd.DataFrame) -> list[dict]:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def one_line(text: str) -> str:
    """Without the control characters that a terminal would obey, and that XML forbids."""
    return _CONTROL.sub(" ", text)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.0f}"
    return "" if value is None else one_line(str(value))


def _table_lines(batches: Iterable[pd.DataFrame]) -> Iterator[str]:
    widths: list[int] = []
    for table in batches:
        rows = [[_cell(value) for value in record.values()] for record in records(flattened(table))]
        if not widths:
            header = [_cell(name) for name in table.columns]
            widths = [max(map(len, cells)) for cells in zip(header, *rows, strict=True)]
            rules = ["-" * width for width in widths]
            rows[:0] = [header, [*rules[:-1], rules[-1][:60]]] if header else []
        align = [str.rjust if pd.api.types.is_numeric_dtype(dtype) else str.ljust for dtype in table.dtypes]
        for row in rows:
            yield (
                "  ".join(
                    pad(cell, width) for pad, cell, width in zip(align, row, widths, strict=True)
                ).rstrip()
                + "\n"
            )


def _json_lines(batches: Iterable[pd.DataFrame]) -> Iterator[str]:
    opening = "[\n"
    for table in batches:
        for record in records(table):
            yield opening + json.dumps(record, default=str)
            opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def print_results(
    results: pd.DataFrame | Iterable[pd.DataFrame], format_: str, out: TextIO | None = None
) -> None:
    batches = [results] if isinstance(results, pd.DataFrame) else results
    out = out or sys.stdout
    if format_ in ("table", "json"):
        out.writelines((_table_lines if format_ == "table" else _json_lines)(batches))
    else:
        for place, table in enumerate(batches):
            separator = "\t" if format_ == "tsv" else ","
            for_spreadsheets(table).to_csv(
                out, sep=separator, index=False, header=not place, lineterminator="\n"
            )
    out.flush()
