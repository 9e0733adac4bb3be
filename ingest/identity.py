"""One protein, one id: which protein each database's entry is, whatever order the files came in."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import polars as pl

from ppigraph.ingest.tables import Role

_COLUMNS = ("key", "role", "accessions", "secondary", "xrefs", "taxon", "reviewed", "gene", "orf", "mapping")


@dataclass(slots=True, eq=False)
class _Entry:
    key: str
    role: str
    accessions: list[str] | None
    secondary: list[str] | None
    xrefs: list[str] | None
    taxon: int | None
    reviewed: bool | None
    gene: str | None
    orf: str | None
    mapping: bool
    live: bool
    id: str | None = None
    candidates: set[str] = field(default_factory=set)

    @property
    def links(self) -> list[str]:
        """The ids by which other files may speak of the same protein."""
        return [self.key, self.own_id, *(self.xrefs or ())]

    @property
    def own_id(self) -> str:
        """What it is called while nothing says which protein it is."""
        return self.accessions[0] if self.accessions and len(self.accessions) == 1 else self.key

    @property
    def names(self) -> list[tuple[int | None, str]]:
        return [(self.taxon, name.upper()) for name in (self.orf, self.gene) if name]


class _Accessions:
    """What UniProt's records and the mapping files establish. Databases of interactions have no say in it."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._successors: dict[str, set[str]] = defaultdict(set)
        vouching = [entry for entry in entries if entry.live and entry.mapping]
        for entry in vouching:
            if entry.accessions and len(entry.accessions) == 1:
                for former in set(entry.secondary or ()) - set(entry.accessions):
                    self._successors[former].add(entry.accessions[0])
        self._has_record = {entry.key for entry in vouching if entry.role == Role.RECORD}

        self.records: set[str] = set()
        self.reviewed: set[str] = set()
        self.taxa: dict[str, int | None] = {}
        self.by_name: dict[tuple[int | None, str], set[str]] = defaultdict(set)
        for entry in (entry for entry in vouching if entry.role == Role.RECORD):
            [id_] = self.current(entry.key)
            self.records.add(id_)
            self.taxa[id_] = entry.taxon or self.taxa.get(id_)
            if entry.reviewed:
                self.reviewed.add(id_)
            for name in entry.names:
                self.by_name[name].add(id_)

        self.by_link: dict[str, set[str]] = defaultdict(set)
        for entry in vouching:
            if len(recorded := self.candidates(entry) & self.records) == 1:
                for link in entry.links:
                    self.by_link[link] |= recorded

        # A retired accession is known by its RefSeq id, which UniProt now lists under the successor.
        for entry in entries:
            if entry.live and len(stated := self.candidates(entry)) == 1 and not stated & self.records:
                refseq = [link for link in entry.links if link.startswith("refseq:")]
                if len(heirs := self.linked(refseq, entry.taxon)) == 1:
                    self._successors[min(stated)] |= heirs

    def current(self, accession: str, seen: frozenset[str] = frozenset()) -> set[str]:
        """What an accession is called now; several, if UniProt split it."""
        successors = self._successors.get(accession)
        if not successors:
            return {accession}
        if accession in seen:
            return {min(seen)}
        heirs = set().union(*(self.current(each, seen | {accession}) for each in successors))
        return {accession} if len(heirs) > 1 and accession in self._has_record else heirs

    def candidates(self, entry: _Entry) -> set[str]:
        return set().union(*map(self.current, entry.accessions or ()))

    def linked(self, links: Iterable[str], taxon: int | None) -> set[str]:
        found = set().union(*(self.by_link.get(link, ()) for link in links))
        return {id_ for id_ in found if _agree(taxon, self.taxa.get(id_))}

    def named(self, group: Iterable[_Entry]) -> set[str]:
        return set().union(*(self.by_name.get(name, ()) for entry in group for name in entry.names))

    def narrowed(self, candidates: set[str], group: list[_Entry], in_use: Collection[str]) -> set[str]:
        """Keep the candidates that each test in turn supports, unless it supports none."""
        taxon = next((entry.taxon for entry in group if entry.taxon), None)
        candidates = {id_ for id_ in candidates if _agree(taxon, self.taxa.get(id_))}
        linked = self.linked((link for entry in group for link in entry.links), taxon)
        for supported in (linked, self.reviewed, self.records, self.named(group), in_use):
            candidates = {id_ for id_ in candidates if id_ in supported} or candidates
        return candidates


def _agree(taxon: int | None, other: int | None) -> bool:
    return taxon is None or other is None or taxon == other


def _linked_groups(entries: list[_Entry]) -> list[list[_Entry]]:
    """Entries of one species that share an id, directly or through others."""
    sharing: dict[str, list[_Entry]] = defaultdict(list)
    for entry in entries:
        for link in entry.links:
            sharing[link].append(entry)
    groups, placed = [], set()
    for first in entries:
        if first not in placed:
            group = [first]
            placed.add(first)
            for entry in group:
                for other in (other for link in entry.links for other in sharing[link]):
                    if other not in placed and _agree(entry.taxon, other.taxon):
                        group.append(other)
                        placed.add(other)
            groups.append(group)
    return groups


def identify(entries: pl.DataFrame) -> pl.DataFrame:
    """Add `id` to the databases' entries, and `candidates` to those that could be any of several proteins."""
    rows = [_Entry(*row) for row in entries.select(*_COLUMNS, pl.col("until").is_null()).iter_rows()]
    accessions = _Accessions(rows)
    for entry in rows:
        entry.candidates = accessions.candidates(entry)
    in_use = {min(entry.candidates) for entry in rows if entry.live and len(entry.candidates) == 1}

    owners: dict[str, list[_Entry]] = defaultdict(list)
    for entry in rows:
        if len(entry.candidates) > 1:
            entry.candidates = accessions.narrowed(entry.candidates, [entry], in_use) or entry.candidates
        if len(entry.candidates) == 1:
            entry.id = entry.candidates.pop()
            for link in entry.links if entry.live else ():
                owners[link].append(entry)

    def settle(group: list[_Entry]) -> None:
        candidates = set().union(*(entry.candidates for entry in group))
        links = [(entry, owner) for entry in group for link in entry.links for owner in owners.get(link, ())]
        linked = {str(owner.id) for entry, owner in links if _agree(entry.taxon, owner.taxon)}
        candidates = candidates & linked or candidates or linked or accessions.named(group)
        if len(candidates) > 1 and not candidates & accessions.records and len(accessions.named(group)) == 1:
            candidates = accessions.named(
                group
            )  # an old list of fragments, which the full record has replaced
        if len(candidates) > 1:
            candidates = accessions.narrowed(candidates, group, in_use) or candidates
        id_ = candidates.pop() if len(candidates) == 1 else min(entry.own_id for entry in group)
        for entry in group:
            entry.id, entry.candidates = id_, candidates

    open_entries = [entry for entry in rows if entry.id is None]
    for group in _linked_groups([entry for entry in open_entries if entry.live]):
        settle(group)
    # What a series no longer says follows the live entries, and never links two of them.
    for entry in open_entries:
        if entry.live:
            owners[entry.key].append(entry)
    for entry in open_entries:
        if not entry.live:
            settle([entry])

    return entries.with_columns(
        id=pl.Series([entry.id for entry in rows], dtype=pl.String),
        candidates=pl.Series(
            [", ".join(sorted(entry.candidates)) or None for entry in rows], dtype=pl.String
        ),
    )
