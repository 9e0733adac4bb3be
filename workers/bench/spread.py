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
        self._by_partner: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
        self._by_protein: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._totals: Counter[str] = Counter()
        self._interactions = 0
        for a, b, publications in interactions:
            self._interactions += 1
            self._totals.update(publications)
            for protein, partner in ((a, b), (b, a)):
                self._by_partner[protein][partner] = publications
                self._by_protein[protein].update(publications)

    def behind(self, a: str, b: str) -> set[str]:
        """Those that report interactions of both proteins, most of one's, or one with a shared partner."""
        found = self._by_protein[a].keys() & self._by_protein[b].keys()
        shared = self._by_partner[a].keys() & self._by_partner[b].keys()
        for protein in (a, b):
            partners = self._by_partner[protein]
            found.update(
                each for each, count in self._by_protein[protein].items() if 2 * count > len(partners)
            )
            found.update(each for partner in shared for each in partners[partner])
        return found

    def allowance(self, publication: str, wells: int) -> int:
        """A quarter of the plate, unless the publication is most of all that is known."""
        share = self._totals[publication] / self._interactions
        return math.ceil(wells * (share if share > 0.5 else _SHARE_PER_PUBLICATION))


def spread(
    candidates: Sequence[Row],
    wells: int,
    literature: Literature,
    *,
    baits: Collection[str] = (),
    per_protein: int | None = None,
) -> list[Row]:
    """The best `wells` candidates within limits, which give way to fill the plate; `per_protein` does not."""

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
