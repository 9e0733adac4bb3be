"""Gathers UniProt's records, from a file or from its service."""

from collections import Counter

from ppigraph.ingest import annotations
from ppigraph.ingest.entries import BadValue, Entry, entry_table
from ppigraph.ingest.tables import Contents


class Records:
    def __init__(self) -> None:
        self.skipped: Counter[str] = Counter()
        self._entries: list[Entry] = []
        self._sequences: dict[str, str] = {}
        self._places: set[tuple[str, ...]] = set()

    def add(self, entry: Entry, location_comment: str) -> None:
        if entry.sequence and self._sequences.setdefault(entry.key, entry.sequence) != entry.sequence:
            raise BadValue(f"{entry.key} appears twice, with different sequences")
        places = annotations.location_paths(location_comment)
        entry.locations = [path[-1] for path in places]
        self._places.update(map(tuple, places))
        self._entries.append(entry)

    def contents(self, format_: str, release: str | None = None) -> Contents:
        return Contents(
            format_,
            "UniProt",
            release=release,
            rows=len(self._entries) + self.skipped.total(),
            skipped=self.skipped,
            entries=entry_table(self._entries),
            location_parents=annotations.location_parents(self._places),
        )
