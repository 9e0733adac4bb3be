"""The formats, by name and by a file's ending."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

from ppigraph.errors import Error
from ppigraph.exporting.mitab import write_mitab
from ppigraph.exporting.networks import write_cx2, write_graphml
from ppigraph.printing import print_results
from ppigraph.workers.interactome import Interactome

Writer = Callable[[Interactome, Path], None]


def _write_tsv(network: Interactome, path: Path) -> None:
    table = network.edges.with_columns(pl.col(pl.List(pl.String)).list.join("|")).to_pandas()
    with path.open("w", encoding="utf-8", newline="") as out:
        print_results(table.astype({"rank": "Int64"}), "tsv", out)


def _write_parquet(network: Interactome, path: Path) -> None:
    network.edges.write_parquet(path)


WRITERS: dict[str, Writer] = {
    "tsv": _write_tsv,
    "parquet": _write_parquet,
    "graphml": write_graphml,
    "cx2": write_cx2,
    "mitab": write_mitab,
}


def writer_for(path: Path, format_: str | None) -> Writer:
    name = (format_ or path.suffix[1:]).lower()
    if name not in WRITERS:
        cause = f"There is no format {format_!r}" if format_ else f"The name {path.name!r} tells no format"
        raise Error(f"{cause}. End the name in one of {', '.join(WRITERS)}, or choose one with --format.")
    return WRITERS[name]
