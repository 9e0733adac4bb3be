"""Pairs that show how often an assay finds a true interaction, and how often a false one."""

import random
from collections.abc import Collection

import polars as pl

from ppigraph.graph import bench
from ppigraph.graph.database import Database, Row
from ppigraph.workers.bench import Pair
from ppigraph.workers.bench.results import is_among
from ppigraph.workers.errors import JobError

_DRAWS_PER_CONTROL = 20


def _enough(controls: list[Row], count: int, kind: str) -> list[Row]:
    if len(controls) < count:
        raise JobError(
            f"The graph has only {len(controls)} pairs that can serve as {kind} controls; ask for fewer."
        )
    return controls[:count]


def positive_controls(
    known: pl.DataFrame, count: int, assay: str | None, unfit: Collection[Pair]
) -> list[Row]:
    """Well-attested pairs with no protein in common. Seen in this assay is best, then in a binary one."""

    def merit(row: Row) -> tuple[bool, ...]:
        in_assay = bool(assay and row["methods"]) and is_among(assay, row["methods"])
        return len(row["pubmed"]) > 1, in_assay, "binary" in row["kinds"]

    rows = known.to_dicts() if count else []
    controls: list[Row] = []
    taken: set[str] = set()
    for row in sorted(rows, key=lambda row: (merit(row), len(row["pubmed"])), reverse=True):
        pair = row["a"], row["b"]
        if taken.isdisjoint(pair) and pair not in unfit:
            taken.update(pair)
            evidence = f"{', '.join(row['sources'])} (publications: {len(row['pubmed'])})"
            controls.append(
                {"a": row["a"], "b": row["b"], "reason": f"Positive control: known from {evidence}."}
            )
    return _enough(controls, count, "positive")


def random_controls(
    db: Database, proteins: list[str], count: int, seed: int, unfit: Collection[Pair]
) -> list[Row]:
    chance = random.Random(seed)
    # The same seed draws the earlier plates' controls first, so there is one more draw for each unfit pair.
    draws = count and min(len(unfit), 10_000) + _DRAWS_PER_CONTROL * count
    drawn = (sorted(chance.sample(proteins, 2)) for _ in range(draws))
    pairs = list(dict.fromkeys((a, b) for a, b in drawn if (a, b) not in unfit))[: _DRAWS_PER_CONTROL * count]
    free = bench.unrelated(db, pairs)
    reason = "Random control: neither known nor predicted."
    return _enough([{"a": a, "b": b, "reason": reason} for a, b in pairs if (a, b) in free], count, "random")
