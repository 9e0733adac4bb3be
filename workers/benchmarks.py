"""Benchmarks from files: pairs with or without labels, and what other files say of their proteins."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import networkx as nx
import numpy as np
import polars as pl

from ppigraph.ingest.errors import InputError
from ppigraph.ingest.identifiers import bare_id
from ppigraph.ingest.read import read_file, read_pairs, read_sequences
from ppigraph.ingest.tables import FAMILY_SEPARATOR
from ppigraph.ml.evaluation.benchmark import Benchmark, joined_by
from ppigraph.ml.examples import Examples
from ppigraph.ml.network import Network


@dataclass
class Proteins:
    """Sequences and annotations by id, from FASTA files and UniProt tables. The first file to speak wins."""

    sequences: dict[str, str] = field(default_factory=dict)
    compartments: dict[str, list[str]] = field(default_factory=dict)
    families: dict[str, list[str]] = field(default_factory=dict)  # the first one's levels, broadest first

    @classmethod
    def read(cls, fasta: Iterable[Path], tables: Iterable[Path] = ()) -> "Proteins":
        proteins = cls()
        for path in fasta:
            proteins.sequences = read_sequences(path) | proteins.sequences
        for path in tables:
            contents = read_file(path)
            hierarchy = nx.DiGraph(contents.location_parents.rows())
            for key, sequence, places, families in contents.entries[
                "key", "sequence", "locations", "families"
            ].rows():
                if sequence:
                    proteins.sequences.setdefault(key, sequence)
                if families:
                    proteins.families.setdefault(key, families[0].split(FAMILY_SEPARATOR))
                if places:
                    above = (nx.descendants(hierarchy, place) for place in places if place in hierarchy)
                    proteins.compartments.setdefault(key, sorted(set(places).union(*above)))
        return proteins

    def network(self, ids: Sequence[str]) -> Network:
        """These proteins, with no interactions."""
        return Network.of(
            ids,
            np.empty((0, 2), int),
            sequences=[self.sequences.get(protein, "") for protein in ids],
            families=[self.families.get(protein, []) for protein in ids],
            compartments=[self.compartments.get(protein, []) for protein in ids],
        )

    def benchmark(self, table: pl.DataFrame) -> Benchmark:
        """From the columns `a`, `b` and `label`, and `split` and `fold` where the table has them."""
        ids, ends = np.unique(table["a", "b"].to_numpy().astype(str), return_inverse=True)
        examples = Examples(ends.reshape(-1, 2).astype(np.int32), table["label"].to_numpy() == 1)
        splits, folds = (
            table[name].fill_null("").to_numpy().astype(str) if name in table else np.full(len(table), "")
            for name in ("split", "fold")
        )
        return Benchmark(joined_by(self.network(ids.tolist()), examples.positives), examples, splits, folds)


def labelled_pairs(path: Path) -> pl.DataFrame:
    """A table of pairs with a `label` column, which may hold nulls; without one, every pair interacts."""
    table = read_pairs(path)
    table = table.rename(
        {name: name.lower() for name in table.columns if name in ("Split", "Fold")}, strict=False
    )
    if "label" not in table:
        table = table.with_columns(label=pl.lit(1, pl.Int8))
    if (
        "split" in table
        and (table["split"] != "").any()
        and (blank := table.filter(pl.col("split") == "")).height
    ):
        raise InputError.at(
            path, blank["line"][0], "this row has no split; give every row one, such as train or test"
        )
    bare = {name: bare_id(name) for name in pl.concat([table["a"], table["b"]]).unique()}
    return table.with_columns(pl.col("a", "b").replace(bare))
