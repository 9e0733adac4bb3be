"""One module for each file format; `ppigraph.ingest.read` finds them here.

Each defines `NAME`, `recognises(file) -> bool` and `read(file, options) -> Contents`. A format whose test
would also accept another format's files sets `ORDER` above 0, to be asked after the others.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    taxon: int | None = None  # the species of proteins whose file does not state one
    min_score: int | None = None  # STRING's cut-off, from 0 to 1000
