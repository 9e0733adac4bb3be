"""Keeps an output from replacing a file that the user could not make again."""

from contextlib import suppress
from pathlib import Path

from ppigraph.graph.database import Database
from ppigraph.graph.overview import release_list
from ppigraph.ingest import sheets
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.formats.lab_table import BENCH_SHEET
from ppigraph.workers.errors import JobError
from ppigraph.workers.incoming import Incoming


def check_replaceable(db: Database, path: Path, *, by_sheet: bool = False) -> None:
    """Refuse a file that was loaded, or has results to load. Only the next sheet may replace a loaded one."""
    if not path.is_file():
        return
    if not (release := Incoming(path).loaded_as(release_list(db))):
        if _has_results(path):
            raise JobError(
                f"{path.name} holds results that are not loaded. Load them with `ppigraph ingest`, or write "
                "to another file."
            )
    elif not (by_sheet and release["format"] == BENCH_SHEET):
        raise JobError(
            f"{path.name} is the file that was loaded as release {release['number']}. Write to another file, "
            "or delete this one first."
        )


def _has_results(path: Path) -> bool:
    """Whether the file is a sheet in which somebody has filled in a result."""
    with suppress(InputError):
        file = InputFile(path)
        if header := sheets.find_header(file, lambda names: "result" in names):
            column = sheets.names(header).index("result")
            return any(any(row.cells[column:][:1]) for row in sheets.rows_below(file, header))
    return False
