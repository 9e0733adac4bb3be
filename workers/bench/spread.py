"""Picking the best pairs so that no protein, bait or publication fills the plate."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from ppigraph.graph.database import Row

log = logging.getLogger(__name__)

_SHARE_PER_PROTEIN = 1 / 24  # four wells of 96
_SHARE_PER_PUBLICATION = 1 / 4


class Literature:
    """Which publications report each protein's known interactions."""

    def __init__(self, interactions: Iterable[tuple[str, str, list[str]]]) -> None:
        self._degrees: Counter[str] = Counter()
        self._by_protein: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._totals: Counter[str] = Counter()
        for a, b, publications in interactions:
            self._totals.update(publications)
            for protein in (a, b):
                self._degrees[protein] += 1
                self._by_protein[protein].update(publications)
        self._interactions = self._degrees.total() / 2

    def behind(self, a: str, b: str) -> set[str]:
        """The publications that report interactions of both proteins, or most of those of one."""
        both = self._by_protein[a].keys() & self._by_protein[b].keys()
        return both | {
            publication
            for protein in (a, b)
            for publication, count in self._by_protein[protein].items()
            if 2 * count > self._degrees[protein]
        }

    def allowance(self, publication: str, wells: int) -> int:
        """A quarter of the plate; more only if the publication is a larger part of all that is known."""
        return math.ceil(wells * max(_SHARE_PER_PUBLICATION, self._totals[publication] / self._interactions))


def spread(
    candidates: Sequence[Row],
    wells: int,
    literature: Literature,
    *,
    baits: Collection[str] = (),
    per_protein: int | None = None,
) -> list[Row]:
    """The best `wells` candidates within the limits. All but a stated `per_protein` give way to fill the plate."""

    def limit(kind: str, name: str, slack: int) -> int:
        if kind == "publication":
            return slack * literature.allowance(name, wells)
        usual = max(2, math.ceil(wells * _SHARE_PER_PROTEIN))
        if name in baits:
            return slack * max(usual, math.ceil(wells / len(baits)))
        return per_protein or slack * usual

    chosen: dict[int, Row] = {}
    used: Counter[tuple[str, str]] = Counter()
    slack, within_limits = 1, 0
    while len(chosen) < wells and slack <= wells:
        for place, row in enumerate(candidates):
            charges = [("protein", row["a"]), ("protein", row["b"])]
            charges += [("publication", each) for each in literature.behind(row["a"], row["b"])]
            if place not in chosen and all(used[charge] < limit(*charge, slack) for charge in charges):
                chosen[place] = row
                used.update(charges)
                if len(chosen) == wells:
                    break
        within_limits = within_limits or len(chosen)
        slack *= 2
    if beyond := len(chosen) - within_limits:
        log.info("To fill the plate, %s pairs go beyond the usual share of a protein or publication.", beyond)
    return [chosen[place] for place in sorted(chosen)]
