"""Cypher-generated walks, for the models that learn from them and for users."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ppigraph.graph.database import Database
from ppigraph.graph.walks import walk_graph, walk_neighbours
from ppigraph.ml.model import Walker
from ppigraph.ml.network import Network
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_proteins, why_not_found


def walker(db: Database) -> Walker:
    """Walks over exactly the edges of the network that it is given, so never over a held-out one."""

    def walk(network: Network, length: int, per_protein: int, seed: int) -> np.ndarray:
        adjacency = network.adjacency.sorted_indices()
        neighbours = [row.tolist() for row in np.split(adjacency.indices, adjacency.indptr[1:-1])]
        return walk_neighbours(db, neighbours, length=length, per_protein=per_protein, seed=seed)

    return walk


def walk_lines(
    db: Database, held_out: list[tuple[str, str]], *, taxon: int | None, **options: Any
) -> list[str]:
    """Each walk's ids, separated by spaces. Spaces within a name become underscores."""
    found = find_proteins(db, (name for pair in held_out for name in pair), taxon)
    for name, matches in found.items():
        if len(matches) != 1:
            raise JobError(f"Among the held-out pairs: {why_not_found(db, name, matches, taxon)}")
    ids = [(found[a][0].id, found[b][0].id) for a, b in held_out]
    walks = walk_graph(db, taxon=taxon, held_out=ids, **options)
    tokens = np.array([*(re.sub(r"\s", "_", token) for token in walks.tokens), ""], dtype=object)
    return [" ".join(walk).rstrip() for walk in tokens[walks.steps].tolist()]


def pairs_in(path: Path) -> list[tuple[str, str]]:
    from ppigraph.ingest.read import read_pairs  # most walks need no reader

    return read_pairs(path).select("a", "b").rows()
