"""Metapath walks. The database picks every step; the seed only supplies its uniform numbers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ppigraph.graph.database import Database
from ppigraph.graph.errors import GraphError

MAX_STEPS = 200_000_000
_STEPS_PER_QUERY = 1_000_000
_NODES = {"P": ("Protein", "id"), "L": ("Location", "name"), "F": ("Family", "name")}
_EDGES = {
    "PP": "INTERACTS_WITH",
    "PL": "LOCATED_IN",
    "LP": "LOCATED_IN",
    "PF": "MEMBER_OF",
    "FP": "MEMBER_OF",
}

# A table lists each node's neighbours by number, in order. A walk with no way on moves to node -1, the
# table's last row, and stays there. All walks advance together, so that the lists only grow by whole steps.
_STEP = """
WITH [table IN tables | [row IN table | CASE size(row) WHEN 0 THEN [-1] ELSE row END] + [[-1]]] AS tables
RETURN reduce(walks = [$starts], step IN range(0, size($hops) - 1) | walks + [
    head([table IN [tables[$hops[step]]] | head([here IN [walks[-1]] | head([draws IN [$draws[step]] |
        [w IN range(0, size(here) - 1) | table[here[w]][draws[w] % size(table[here[w]])]]
    ])])])
]) AS walks"""


@dataclass(frozen=True, eq=False)
class Walks:
    tokens: list[str]  # protein ids, then the names of any locations and families
    proteins: int  # how many of the tokens are proteins
    steps: np.ndarray  # (walks, length) places in `tokens`, padded with -1 after a dead end


def _parse(metapath: str) -> list[str]:
    letters = metapath.upper().replace(" ", "")
    if not re.fullmatch(r"P(-P|-L-P|-F-P)+", letters):
        raise GraphError(
            f"{metapath!r} is not a metapath. Use P-P (interactions), P-L-P (a shared location), "
            "P-F-P (a shared family), or a chain of them such as P-P-L-P."
        )
    return [start + end for start, end in pairwise(letters.split("-"))]


def _neighbour_table(hop: str) -> str:
    (start, start_key), (_, end_key) = _NODES[hop[0]], _NODES[hop[1]]
    # The hint keeps statistics that lag behind a large change from turning each look-up into a scan.
    allowed = " AND j <> i AND NOT j IN $held_out[i]" if hop == "PP" else ""
    return f"""COLLECT {{
        UNWIND range(0, size($keys.{hop[0]}) - 1) AS i
        RETURN COLLECT {{
            MATCH (here:{start} {{{start_key}: $keys.{hop[0]}[i]}})-[:{_EDGES[hop]}]-(next)
            USING INDEX here:{start}({start_key})
            WITH $numbers.{hop[1]}[next.{end_key}] AS j WHERE j IS NOT NULL{allowed}
            RETURN j ORDER BY j
        }} ORDER BY i
    }}"""


def _walk(
    db: Database, tables: str, hops: Sequence[int], starts: np.ndarray, seed: int, **parameters: Any
) -> np.ndarray:
    if len(starts) * len(hops) > MAX_STEPS:
        raise GraphError(f"That is more than {MAX_STEPS:,} steps. Ask for fewer or shorter walks.")
    random = np.random.default_rng(seed)
    walks = np.empty((len(starts), len(hops) + 1), np.int32)
    at_once = max(1, _STEPS_PER_QUERY // max(1, len(hops)))
    for first in range(0, len(starts), at_once):
        batch = starts[first : first + at_once]
        draws = random.integers(2**31, size=(len(batch), len(hops))).T
        [found] = db.read(
            f"WITH {tables} AS tables {_STEP}",
            starts=batch.tolist(),
            hops=list(hops),
            draws=draws.tolist(),
            **parameters,
        )
        walks[first : first + at_once] = np.array(found["walks"], np.int32).T
    return walks


def _keys(db: Database, letter: str, taxon: int | None) -> list[str]:
    label, key = _NODES[letter]
    where = "WHERE x.taxon = $taxon" if letter == "P" and taxon is not None else ""
    return sorted(
        db.read(f"MATCH (x:{label}) {where} RETURN collect(x.{key}) AS keys", taxon=taxon)[0]["keys"]
    )


def walk_graph(
    db: Database,
    *,
    metapath: str = "P-P",
    length: int = 10,
    per_protein: int = 4,
    seed: int = 0,
    taxon: int | None = None,
    held_out: Iterable[tuple[str, str]] = (),
) -> Walks:
    """Walks of `length` nodes from each protein that has a first step, never along a held-out interaction."""
    cycle = _parse(metapath)
    if length < 2 or per_protein < 1:
        raise GraphError("Walks need a length of at least 2, and at least 1 walk per protein.")
    hops = [cycle[step % len(cycle)] for step in range(length - 1)]
    kinds = sorted(set(hops))
    keys = {letter: _keys(db, letter, taxon) for letter in _NODES if letter in "".join(cycle)}
    numbers = {letter: {key: place for place, key in enumerate(names)} for letter, names in keys.items()}
    barred: list[list[int]] = [[] for _ in keys["P"]]
    for a, b in held_out:
        if a in numbers["P"] and b in numbers["P"]:
            barred[numbers["P"][a]].append(numbers["P"][b])
            barred[numbers["P"][b]].append(numbers["P"][a])

    tables = f"[{', '.join(map(_neighbour_table, kinds))}]"
    starts = np.tile(np.arange(len(keys["P"])), per_protein)
    order = [kinds.index(hop) for hop in hops]
    steps = _walk(db, tables, order, starts, seed, keys=keys, numbers=numbers, held_out=barred)

    first_token = dict(zip(keys, np.cumsum([0, *map(len, keys.values())]), strict=False))
    offsets = np.array([0, *(first_token[hop[1]] for hop in hops)], np.int32)
    steps = np.where(steps < 0, -1, steps + offsets)
    return Walks([key for names in keys.values() for key in names], len(keys["P"]), steps[steps[:, 1] >= 0])


def walk_neighbours(
    db: Database, neighbours: list[list[int]], *, length: int, per_protein: int, seed: int
) -> np.ndarray:
    """The same P-P walks over a network that the graph does not hold, such as a benchmark's training part."""
    starts = np.tile(np.arange(len(neighbours)), per_protein)
    steps = _walk(db, "[$neighbours]", [0] * (length - 1), starts, seed, neighbours=neighbours)
    return steps[steps[:, 1] >= 0]
