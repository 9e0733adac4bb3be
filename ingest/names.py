"""Which protein a name means."""

from collections.abc import Collection, Iterable
from enum import IntEnum
from typing import NamedTuple


class Tier(IntEnum):
    """How strongly a name belongs to a protein; the lowest wins."""

    ID = 0
    IDENTIFIER = 1
    GENE = 2
    SYNONYM = 3


class Match(NamedTuple):
    id: str
    tier: int
    taxon: int | None


def best_matches(matches: Iterable[Match], *, taxon: int | None, modelled: Collection[int]) -> list[Match]:
    """The one match that a name means, or those that it is ambiguous between, or none."""
    found = list(matches)
    if taxon is not None:
        # An accession needs no species, and a lab's partner may be a virus's.
        own = [match for match in found if match.taxon in (taxon, None)]
        found = own or [match for match in found if match.tier == Tier.ID]
    strongest = min((match.tier for match in found), default=None)
    found = sorted({match for match in found if match.tier == strongest}, key=lambda match: match.id)
    in_modelled = [match for match in found if match.taxon in modelled]
    return in_modelled if len(in_modelled) == 1 else found
