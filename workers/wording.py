"""Small helps for messages."""

from collections.abc import Sequence

from ppigraph.ingest.taxa import species_called, species_name, species_of

__all__ = ["some_of", "species_called", "species_label", "species_name", "species_of"]


def some_of(items: Sequence[str], shown: int = 5) -> str:
    """The first few, and how many more there are.

    >>> some_of(["a", "b", "c"], 2)
    'a, b and 1 more'
    """
    return ", ".join(items[:shown]) + (f" and {len(items) - shown:,} more" if len(items) > shown else "")


def species_label(taxon: int) -> str:
    name = species_name(taxon)
    return name if str(taxon) in name else f"{name} ({taxon})"
