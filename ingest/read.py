"""Reads a file into tables, telling its format from its content."""

import logging
import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import polars as pl

from ppigraph.ingest import formats, pairs
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.formats import fasta
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.taxa import species_of

log = logging.getLogger(__name__)


def read_file(path: Path | str, *, taxon: int | None = None, min_score: int | None = None) -> Contents:
    """Everything that a file says, or an InputError.

    `taxon` is the species of proteins for which the file states none. `min_score` is STRING's cut-off.
    """
    file = InputFile(path)
    return _recognise(file).read(file, formats.Options(species_of(taxon) if taxon else None, min_score))


def format_of(path: Path | str) -> str:
    """The `NAME` of the format that `read_file` would take a file for, told from its first lines."""
    return _recognise(InputFile(path)).NAME


def _recognise(file: InputFile) -> ModuleType:
    for format_ in _formats():
        if format_.recognises(file):
            return format_
    known = ", ".join(sorted((format_.NAME for format_ in _formats()), key=str.lower))
    raise file.error(
        f"the format is not recognised. In a table of pairs, name the two protein columns a and b. "
        f"The known formats are {known}"
    )


class Described(NamedTuple):
    """What a model can go by for a protein that it has not seen. Any part may be empty."""

    sequence: str
    gene: str
    name: str


def read_sequences(path: Path | str) -> dict[str, str]:
    return {id_: protein.sequence for id_, protein in read_proteins(path).items()}


def read_proteins(path: Path | str) -> dict[str, Described]:
    """A FASTA file's proteins by id, in file order. `sp|P12345|NAME` is P12345."""
    file = InputFile(path)
    if not fasta.recognises(file):
        raise file.error("this is not FASTA: each sequence needs a line such as >name above it")
    records = fasta.records(file)
    if empty := [record.id for record in records if not record.sequence]:
        log.warning("%s: left out %d header(s) with no sequence, such as %s", path, len(empty), empty[0])
    headers = ((record, *record.parsed_header()) for record in records if record.sequence)
    return {
        record.id: Described(record.sequence, tags.get("GN", ""), name) for record, _, name, tags in headers
    }


def read_pairs(path: Path | str) -> pl.DataFrame:
    """A table of pairs, row for row: `a` and `b` as written, `line`, and the other columns as text.

    A label or result column becomes `label`: 1, 0, or null where it is blank or inconclusive.
    """
    return pl.concat(read_pair_batches(path), rechunk=True)


def read_pair_batches(path: Path | str, *, size: int = 100_000) -> Iterator[pl.DataFrame]:
    """The rows of `read_pairs`, at most `size` at a time."""
    file = InputFile(path)
    layout = None if fasta.recognises(file) else pairs.find_layout(file)
    if not layout:
        raise file.error(
            "this is not a table of pairs: give two ids a row, or name the protein columns a and b"
        )
    batches = pairs.batches(file, layout, size)
    first = next(batches, None)
    if first is None:
        raise file.error("the table has a header and no pairs")
    yield first
    yield from batches


@cache
def _formats() -> list[ModuleType]:
    modules = [
        import_module(f"{formats.__name__}.{found.name}") for found in pkgutil.iter_modules(formats.__path__)
    ]
    return sorted(modules, key=lambda module: getattr(module, "ORDER", 0))
