"""Picking the best pairs so that no protein, bait or publication fills the plate."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache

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

    def main_sources(self, protein: str) -> set[str]:
        """The publications that report most of a protein's interactions."""
        partners = len(self._by_partner[protein])
        return {each for each, count in self._by_protein[protein].items() if 2 * count > partners}

    def behind(self, a: str, b: str) -> set[str]:
        """The main sources of either, and those that report both proteins or a link to a shared partner."""
        found = self._by_protein[a].keys() & self._by_protein[b].keys()
        for partner in self._by_partner[a].keys() & self._by_partner[b].keys():
            found.update(self._by_partner[a][partner], self._by_partner[b][partner])
        return found | self.main_sources(a) | self.main_sources(b)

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

    usual = max(2, math.ceil(wells * _SHARE_PER_PROTEIN))
    unavoidable = {publication for bait in baits for publication in literature.main_sources(bait)}

    @cache
    def charges(a: str, b: str) -> list[tuple[str, str]]:
        proteins = [("bait" if end in baits else "protein", end) for end in (a, b)]
        return proteins + [("publication", each) for each in literature.behind(a, b) - unavoidable]

    def limit(kind: str, name: str, slack: int, bait_slack: int) -> int:
        if kind == "publication":
            return slack * literature.allowance(name, wells)
        if kind == "bait":
            return bait_slack * math.ceil(wells / len(baits))
        return per_protein or slack * usual

    # The baits' even shares are the last to give way.
    slacks = [2**power for power in range(wells.bit_length() + 1)]
    rounds = [(slack, 1) for slack in slacks] + [(slacks[-1], slack) for slack in slacks if baits]
    chosen: dict[int, Row] = {}
    used: Counter[tuple[str, str]] = Counter()
    within_limits = 0
    for widening in rounds:
        for place, row in enumerate(candidates):
            if len(chosen) == wells:
                break
            due = charges(row["a"], row["b"])
            if place not in chosen and all(used[charge] < limit(*charge, *widening) for charge in due):
                chosen[place] = row
                used.update(due)
        within_limits = within_limits or len(chosen)
    if beyond := len(chosen) - within_limits:
        log.info("To fill the plate, %s pairs go beyond the usual share of a protein or publication.", beyond)
    return [chosen[place] for place in sorted(chosen)]
