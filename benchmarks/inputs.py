"""The networks that are timed."""

from pathlib import Path
from typing import NamedTuple

from ppigraph.ingest.example import write_example

NAMES = ("example", "yeast", "huri", "tenth", "large")
_SIZES = {"example": (400, 1500), "tenth": (2000, 50_000), "large": (20_000, 500_000)}


class Input(NamedTuple):
    files: list[Path]
    options: list[object]
    next_release: Path | None = None  # differs from the first by a small share


def simulated(folder: Path, proteins: int, interactions: int) -> Input:
    size = {"proteins": proteins, "interactions": interactions, "seed": 9, "change": 0.005}
    return Input(write_example(folder, **size), [], write_example(folder, release=1, **size)[0])


def prepare(name: str, data: Path, folder: Path) -> Input:
    if name == "yeast":
        return Input([data / "sources/dip/Scere20170205.txt.gz", data / "sources/uniprot/yeast.tsv.gz"], [])
    if name == "huri":
        huri = data / "benchmarks/human-huri"
        return Input([huri / "sequences.fasta.gz", huri / "pairs.tsv.gz"], ["--taxon", 9606])
    return simulated(folder, *_SIZES[name])
