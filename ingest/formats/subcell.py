"""UniProt's subcell.txt: the vocabulary of locations, which says what each is part of."""

import re
from collections import Counter

import polars as pl

from ppigraph.ingest import annotations, flat_files
from ppigraph.ingest.files import CUT, InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.tables import LOCATION_PARENTS, Contents

NAME = "UniProt subcell.txt"


def recognises(file: InputFile) -> bool:
    return any(line.startswith("AC   SL-") for line in file.head)


def read(file: InputFile, options: Options) -> Contents:
    steps = set()
    terms = set()
    skipped: Counter[str] = Counter()
    for _, texts in flat_files.records(file, ["ID", "IT", "IO"]):
        if not texts["ID"]:
            skipped["a topology or orientation, not a place"] += 1
            continue
        name = texts["ID"][0].rstrip(".")
        terms.add(name)
        # A term that is part of nothing may be written under another, as in "A, b", or be a kind of one.
        written_under = [path[-2] for path in annotations.location_paths(" ".join(texts["SL"])) if path[1:]]
        steps |= {(name, parent.rstrip(".")) for parent in texts["HP"] or written_under or texts["HI"]}
    if not terms:
        raise file.error(f"the vocabulary holds no locations; {CUT}")
    release = re.search(r"^Release: +(\d{4}_\d\d)", "\n".join(file.head), re.MULTILINE)
    return Contents(
        NAME,
        "UniProt",
        release=release[1] if release else None,
        rows=len(terms) + skipped.total(),
        skipped=skipped,
        location_parents=pl.DataFrame(sorted(steps), schema=LOCATION_PARENTS, orient="row"),
    )
