"""A bench sheet as an Excel workbook."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ppigraph.printing import one_line, records

_WIDTHS = {"score": 8, "rank": 8, "reason": 90}
_TO_FILL_IN = ("result", "assay", "date")


def _fill(sheet: Worksheet, rows: Iterable[Iterable[Any]]) -> None:
    for line, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(line, column)
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if isinstance(value, str):
                cell.value = one_line(value)
                # Never a formula, and SEPT2 is no date even when it is edited.
                cell.data_type, cell.number_format = "s", "@"
            elif value is not None:
                cell.value, cell.number_format = value, "0.000" if isinstance(value, float) else "0"


def write_workbook(table: pd.DataFrame, notes: Sequence[str], path: Path) -> None:
    book = Workbook()
    pairs = book.worksheets[0]
    pairs.title, pairs.freeze_panes = "Pairs", "A2"
    _fill(pairs, [list(table.columns), *(record.values() for record in records(table))])
    for heading, *cells in pairs.columns:
        heading.font = Font(bold=True)
        pairs.column_dimensions[heading.column_letter].width = _WIDTHS.get(heading.value, 13)
        for cell in cells if heading.value in _TO_FILL_IN else ():
            cell.fill = PatternFill("solid", fgColor="FFF8DC")
        if heading.value == "result":
            choices = DataValidation("list", formula1='"positive,negative,inconclusive"', allow_blank=True)
            choices.add(f"{cells[0].coordinate}:{cells[-1].coordinate}")
            pairs.add_data_validation(choices)
    about = book.create_sheet("About")
    about.column_dimensions["A"].width = 120
    _fill(about, ([note] for note in notes))
    book.save(path)
