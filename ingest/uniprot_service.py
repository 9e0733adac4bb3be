"""Requests to UniProt's REST service: paging, back-off and its answers about retired accessions."""

from collections.abc import Sequence
from time import sleep
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from ppigraph.ingest.errors import InputError

DEFAULT_BASE_URL = "https://rest.uniprot.org"

_FIELDS = (
    "accession,id,reviewed,protein_name,gene_names,gene_primary,gene_oln,organism_id,length,sequence,"
    "cc_subcellular_location,protein_families,xref_refseq,xref_geneid,xref_string,xref_sgd,xref_dip,xref_biogrid,"
    "xref_ensembl_full"  # without _full, it gives transcripts only
)
_PAGE_SIZE = 500
_TIMEOUTS = (4, 120)  # seconds to connect, and to wait for an answer
_BUSY = {429, 500, 502, 503, 504}
_PAUSES = (0.5, 1, 2, 4, 8, 16)  # seconds before each new try, unless the service names its own
_LONGEST_PAUSE = 60
_WAY_OUT = "try again later, or load a table downloaded from UniProt with `ingest`"


class Offline(InputError):
    """UniProt cannot be reached, or something else answers in its place."""


class Service:
    def __init__(self, base_url: str) -> None:
        self.release: str | None = None
        self._base_url = base_url.rstrip("/")
        self._host = urlsplit(base_url).hostname  # the whole address may hold a password
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "ppigraph"
        self._has_answered = False

    def close(self) -> None:
        self._session.close()

    def records(self, accessions: Sequence[str]) -> list[dict[str, str]]:
        """The table's rows by column label. One malformed accession would fail the whole request."""
        return self._table("accessions", accessions=",".join(accessions))

    def search(self, terms: Sequence[str]) -> list[dict[str, str]]:
        return self._table("search", query=" OR ".join(f"({term})" for term in terms))

    def successors(self, accession: str) -> list[str] | None:
        """What became of an accession: none if it was deleted, and None if UniProt does not say."""
        # A merged accession redirects to its successor, which the answer itself names too.
        response = self._get(
            f"{self._base_url}/uniprotkb/{accession}", {"format": "json", "fields": "accession"}
        )
        if response.status_code in (400, 404):
            return None
        if response.status_code not in (200, 303):
            raise self._not_uniprot(response)
        try:
            reason = response.json().get("inactiveReason")
            return [str(successor) for successor in reason.get("mergeDemergeTo", [])] if reason else None
        except (ValueError, AttributeError, TypeError):
            raise self._not_uniprot(response) from None

    def _table(self, endpoint: str, **query: str) -> list[dict[str, str]]:
        url = f"{self._base_url}/uniprotkb/{endpoint}"
        parameters: dict[str, Any] = {**query, "format": "tsv", "fields": _FIELDS, "size": _PAGE_SIZE}
        rows: list[dict[str, str]] = []
        visited = set()
        while True:
            response = self._get(url, parameters)
            header, *lines = response.content.decode(errors="replace").replace("\r", "").split("\n")
            columns = header.split("\t")
            if response.status_code != 200 or columns[0] != "Entry":
                raise self._not_uniprot(response)
            rows += [dict(zip(columns, line.split("\t"), strict=False)) for line in lines if line]
            if "next" not in response.links:
                return rows
            url, parameters = urljoin(url, response.links["next"]["url"]), {}
            if url in visited or urlsplit(url).hostname != self._host:
                raise Offline(f"{self._host} gave a link to a next page that is not one; {_WAY_OUT}")
            visited.add(url)

    def _get(self, url: str, parameters: dict[str, Any]) -> requests.Response:
        for pause in (*_PAUSES, None):
            try:
                response = self._session.get(url, params=parameters, timeout=_TIMEOUTS, allow_redirects=False)
            except requests.RequestException as error:
                if not self._has_answered:
                    raise Offline(f"UniProt cannot be reached at {self._host}; {_WAY_OUT}") from None
                problem, asked_pause = type(error).__name__, ""
            else:
                self._has_answered = True
                if response.status_code not in _BUSY:
                    self.release = response.headers.get("x-uniprot-release", self.release)
                    return response
                problem, asked_pause = f"HTTP {response.status_code}", response.headers.get("Retry-After", "")
            if pause:
                sleep(min(int(asked_pause), _LONGEST_PAUSE) if asked_pause.isdecimal() else pause)
        raise Offline(f"UniProt at {self._host} keeps failing ({problem}); {_WAY_OUT}")

    def _not_uniprot(self, response: requests.Response) -> Offline:
        if response.content.lstrip().startswith(b"<"):
            found = "a web page, such as a login page,"
        else:
            found = f"HTTP {response.status_code} and {response.text[:200]!r}"
        return Offline(f"{self._host} answered with {found} where UniProt's data was expected; {_WAY_OUT}")
