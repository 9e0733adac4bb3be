"""A list of pairs for the bench."""

import logging
import os
from collections.abc import Iterable

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.errors import Error
from ppigraph.graph.models import PREDICTION_COLUMNS
from ppigraph.printing import print_results
from ppigraph.workers.files import replacing

log = logging.getLogger(__name__)

_LIST_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx")
_HOW_TO_RETURN = (
    "Fill in result (positive, negative or inconclusive), assay and date, then load the sheet with "
    "`ppigraph ingest`."
)


class BenchMethods(Methods):
    def shortlist(
        self,
        output: PathLike | None = None,
        *,
        top: int = 96,
        taxon: int | None = None,
        baits: PathLike | Iterable[PathLike] = (),
        exclude: PathLike | Iterable[PathLike] = (),
        assay: str | None = None,
        positive_controls: int = 0,
        random_controls: int = 0,
        per_protein: int | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """The best untested pairs, as a sheet of `top` rows that `ingest` takes back with its results.

        `output` is a .csv, .tsv or .xlsx file. `baits` are names, or files of names: each pair then has one.
        `exclude` names files of pairs to leave out. With `assay`, only that assay's negatives are left out.
        No protein but a bait is in more than `per_protein` pairs (default: one in 24).
        """
        from ppigraph.workers.bench.lists import baits_in
        from ppigraph.workers.bench.plate import Wishes, design
        from ppigraph.workers.outputs import check_replaceable

        path = absolute(output) if output else None
        if path and path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
            raise Error(f"The sheet's name must end in .csv, .tsv or .xlsx, and {path.name!r} does not.")
        names: dict[str, str] = {}
        for bait in _several(baits):
            if isinstance(bait, str) and not _names_a_file(bait):
                names |= {name.strip(): "" for name in bait.split(",")}
            else:
                names |= baits_in(absolute(bait))
        files = [absolute(file) for file in _several(exclude)]
        wishes = Wishes(
            top, taxon, names, files, assay, positive_controls, random_controls, per_protein, seed
        )
        if path:
            self._read(lambda db: check_replaceable(db, path, by_sheet=True))
        plate = self._read(lambda db: design(db, wishes))
        table = pd.DataFrame(plate.rows, columns=PREDICTION_COLUMNS).astype({"rank": "Int64"})
        table = table.assign(result=None, assay=assay, date=None)
        for note in plate.notes:
            log.info("%s", note)
        if path:
            with replacing(path) as draft:
                if path.suffix.lower() == ".xlsx":
                    from ppigraph.workbook import write_workbook

                    write_workbook(table, [*plate.notes, _HOW_TO_RETURN], draft)
                else:
                    with draft.open("w", encoding="utf-8", newline="") as out:
                        print_results(table, path.suffix.lower()[1:], out)
            log.info("Wrote %s. %s", path, _HOW_TO_RETURN)
        return table


def _names_a_file(text: str) -> bool:
    return text.lower().endswith(_LIST_ENDINGS) or ("," not in text and absolute(text).is_file())


def _several(given: PathLike | Iterable[PathLike]) -> Iterable[PathLike]:
    return [given] if isinstance(given, str | os.PathLike) else given
