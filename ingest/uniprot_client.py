"""Fetches what is missing from UniProt, and accounts for every id asked for."""

import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from tqdm import tqdm

from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.formats import Options, uniprot_table
from ppigraph.ingest.identifiers import UNIPROT_ACCESSION, accession_of, xrefs_by_form, xrefs_to
from ppigraph.ingest.records import Records
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.taxa import species_of
from ppigraph.ingest.uniprot_cache import AnswerCache
from ppigraph.ingest.uniprot_service import DEFAULT_BASE_URL, Offline, Service

__all__ = ["DEFAULT_BASE_URL", "Offline", "fetch"]

_ACCESSIONS_A_REQUEST = 250
_TERMS_A_SEARCH = 50  # the service refuses more
# The xrefs that a record can be found by, most exact first, with UniProt's name for each database.
_SEARCHED = {
    "refseq": "refseq",
    "dip": "dip",
    "string": "string",
    "ensembl": "ensembl",
    "sgd": "sgd",
    "biogrid": "biogrid",
    "entrez": "geneid",
}


class _Wanted(NamedTuple):
    id: str
    accession: str | None
    taxon: int | None
    xrefs: list[str]


def fetch(
    wanted: pl.DataFrame, *, cache: Path, base_url: str = DEFAULT_BASE_URL
) -> tuple[Contents, dict[str, str]]:
    """UniProt's records for `wanted` (columns id, accession, taxon, xrefs), and each id's outcome.

    The outcomes are "found", "merged into X", "deleted", "ambiguous: X, Y", "not an accession" and "unknown".
    A protein with no accession is looked for by its xrefs. Raises Offline if UniProt does not answer.
    """
    proteins = [
        _Wanted(id_, _valid(accession), taxon and species_of(taxon), xrefs or xrefs_by_form(id_))
        for id_, accession, taxon, xrefs in wanted.select(_Wanted._fields).iter_rows()
    ]
    answers = AnswerCache(cache, base_url)
    with closing(Service(base_url)) as service:
        uniprot = _UniProt(service, answers)
        uniprot.look_up({protein.accession for protein in proteins if protein.accession})
        uniprot.search(
            {xref for protein in proteins if not protein.accession for xref in _searchable(protein)}
        )

    records, outcomes = Records(), {}
    chosen: dict[str, Entry] = {}
    for protein in proteins:
        entry, outcomes[protein.id] = _resolve(protein, uniprot)
        if entry:
            chosen[entry.key] = entry
            if protein.accession and protein.accession != entry.key:
                entry.secondary.append(protein.accession)
            elif xrefs_by_form(protein.id):
                entry.synonyms.append(protein.id)  # as the user wrote it, perhaps with a version
    for key, entry in chosen.items():
        records.add(entry, uniprot.location_comments[key])
    return records.contents("UniProt REST", answers.release), outcomes


class _UniProt:
    """UniProt's answers, from the cache where it has them."""

    def __init__(self, service: Service, cache: AnswerCache) -> None:
        self.entries: dict[str, Entry] = {}
        self.location_comments: dict[str, str] = {}
        self.successors: dict[str, list[str] | None] = {}
        self.by_xref: dict[str, list[Entry]] = {}
        self._service = service
        self._cache = cache

    def look_up(self, accessions: set[str]) -> None:
        """Fetch records, then those that replaced the retired ones, however often that happened."""
        while accessions:
            for row in self._ask("record", accessions, _ACCESSIONS_A_REQUEST, self._fetch_records).values():
                if row:
                    self._keep(row)
            self.successors |= self._ask(
                "successors", accessions - self.entries.keys(), 1, self._fetch_successors
            )
            named = {accession for found in self.successors.values() for accession in found or []}
            accessions = named - self.entries.keys() - self.successors.keys()

    def search(self, xrefs: set[str]) -> None:
        for xref, rows in self._ask("xref", xrefs, _TERMS_A_SEARCH, self._fetch_by_xref).items():
            self.by_xref[xref] = [entry for row in rows if (entry := self._keep(row))]

    def live_successors(self, accession: str) -> list[Entry]:
        reached = [accession]
        for former in reached:
            reached += [
                successor for successor in self.successors.get(former) or [] if successor not in reached
            ]
        return [self.entries[key] for key in sorted(reached) if key in self.entries]

    def _ask(
        self, kind: str, keys: set[str], batch_size: int, request: Callable[[list[str]], dict[str, Any]]
    ) -> dict[str, Any]:
        new = sorted(key for key in keys if f"{kind} {key}" not in self._cache.answers)
        with tqdm(
            total=len(new), desc="Asking UniProt", unit=" ids", disable=None, leave=False, delay=1
        ) as bar:
            for start in range(0, len(new), batch_size):
                answers = request(new[start : start + batch_size])
                self._cache.add({f"{kind} {key}": answers[key] for key in answers}, self._service.release)
                bar.update(len(answers))
        return {key: self._cache.answers[f"{kind} {key}"] for key in sorted(keys)}

    def _fetch_records(self, accessions: list[str]) -> dict[str, Any]:
        rows = {entry.key: row for row in self._service.records(accessions) if (entry := _parse(row))}
        return {accession: rows.get(accession) for accession in accessions}

    def _fetch_successors(self, accessions: list[str]) -> dict[str, Any]:
        answers = {accession: self._service.successors(accession) for accession in accessions}
        return {
            accession: found and list(filter(None, map(_valid, found)))
            for accession, found in answers.items()
        }

    def _fetch_by_xref(self, xrefs: list[str]) -> dict[str, Any]:
        terms = [
            f"xref:{_SEARCHED[database]}-{id_}" for database, id_ in (xref.split(":", 1) for xref in xrefs)
        ]
        found = [(row, entry.xrefs) for row in self._service.search(terms) if (entry := _parse(row))]
        return {xref: [row for row, its_xrefs in found if xref in its_xrefs] for xref in xrefs}

    def _keep(self, row: dict[str, str]) -> Entry | None:
        entry = _parse(row)
        if not entry:
            return None
        self.location_comments[entry.key] = uniprot_table.by_column(row).get(uniprot_table.LOCATION, "")
        return self.entries.setdefault(entry.key, entry)


def _parse(row: dict[str, str]) -> Entry | None:
    """A live record. An inactive entry's row has no sequence."""
    try:
        entry = uniprot_table.parse_row(uniprot_table.by_column(row), Options())
    except BadValue as error:
        raise Offline(f"UniProt's answer is damaged: {error}") from None
    return entry if isinstance(entry, Entry) and entry.sequence else None


def _valid(text: str | None) -> str | None:
    accession = accession_of(text or "")
    return accession if accession and UNIPROT_ACCESSION.fullmatch(accession) else None


def _searchable(protein: _Wanted) -> list[str]:
    """Well-formed xrefs only: anything else could change the meaning of a query."""
    ids = [xref.partition(":") for xref in protein.xrefs]
    plain = [(db, id_) for db, _, id_ in ids if id_.translate(str.maketrans("", "", "._-")).isalnum()]
    real = [(database, id_) for database, id_ in plain if not id_.startswith("DIP-SIM")]
    real.sort(key=lambda xref: bool(re.match(r"ENS[A-Z]*G\d", xref[1])))  # a gene may have several proteins
    return [
        xref for database in _SEARCHED for xref in xrefs_to(database, (i for d, i in real if d == database))
    ]


def _resolve(protein: _Wanted, uniprot: _UniProt) -> tuple[Entry | None, str]:
    if not protein.accession:
        xrefs = _searchable(protein)
        candidates = next(filter(None, (uniprot.by_xref[xref] for xref in xrefs)), [])
        # An xref is often shared by the reviewed entry and unreviewed copies of it.
        candidates = _preferring(candidates, lambda entry: entry.reviewed)
        if not candidates:
            return None, "unknown" if xrefs else "not an accession"
    elif protein.accession in uniprot.entries:
        return uniprot.entries[protein.accession], "found"
    elif uniprot.successors[protein.accession] is None:
        return None, "unknown"
    elif not (candidates := uniprot.live_successors(protein.accession)):
        return None, "deleted"
    candidates = _preferring(candidates, lambda entry: entry.taxon == protein.taxon)
    candidates = _preferring(candidates, lambda entry: set(entry.xrefs) & set(protein.xrefs))
    if len(candidates) > 1:
        return None, f"ambiguous: {', '.join(sorted(entry.key for entry in candidates))}"
    return candidates[0], f"merged into {candidates[0].key}" if protein.accession else "found"


def _preferring(candidates: list[Entry], fits: Callable[[Entry], object]) -> list[Entry]:
    return [entry for entry in candidates if fits(entry)] or candidates
