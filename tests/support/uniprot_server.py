"""A local stand-in for UniProt's REST service, with its paging, limits and retired accessions."""

import json
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

LABELS = {
    "accession": "Entry",
    "id": "Entry Name",
    "reviewed": "Reviewed",
    "protein_name": "Protein names",
    "gene_names": "Gene Names",
    "gene_primary": "Gene Names (primary)",
    "gene_oln": "Gene Names (ordered locus)",
    "organism_id": "Organism (ID)",
    "length": "Length",
    "sequence": "Sequence",
    "cc_subcellular_location": "Subcellular location [CC]",
    "protein_families": "Protein families",
    "xref_refseq": "RefSeq",
    "xref_geneid": "GeneID",
    "xref_string": "STRING",
    "xref_sgd": "SGD",
    "xref_dip": "DIP",
    "xref_biogrid": "BioGRID",
    "xref_ensembl_full": "Ensembl",
}
ACCESSION = re.compile(r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9]([A-Z][A-Z0-9]{2}[0-9]){1,2}")
XREF_TERM = re.compile(r"\(xref:([a-z]+-[\w.-]+)\)")


def _indexed(record):
    """The terms that find a record: database-id, with and without what follows the id's first dot."""
    return {
        f"{field.split('_')[1]}-{form}"
        for field, text in record.items()
        if field.startswith("xref_")
        for id_ in re.findall(r"[\w.-]*\w", text)
        for form in (id_, id_.partition(".")[0])
    }


class UniProtServer:
    """`with UniProtServer() as server:` serves `server.url`; fill it with `add` and `retire`."""

    def __init__(self, page_size=500):
        self.page_size = page_size
        self.records = {}
        self.retired = {}
        self.requests = []
        self.script = []  # (status, headers, body) in place of the next answers; None lets one pass

    def add(self, accession, *, sequence="MKVLAAGIVE", organism_id=559292, reviewed="reviewed", **fields):
        """`fields` are the service's own, such as gene_names="SSC1 YJR045C" or xref_refseq="NP_012579.1;"."""
        known = {"sequence": sequence, "length": len(sequence), "organism_id": organism_id}
        self.records[accession] = {"accession": accession, "reviewed": reviewed, **known, **fields}

    def retire(self, accession, *successors):
        """Deleted with no successor, merged with one, demerged with more."""
        self.retired[accession] = list(successors)

    def __enter__(self):
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                service.requests.append(self.path)
                scripted = service.script.pop(0) if service.script else None
                status, headers, body = scripted or service.answer(self.path)
                self.send_response(status)
                for name, value in {"Content-Length": len(body.encode()), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *arguments):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, address):
        path, query = urlsplit(address).path, dict(parse_qsl(urlsplit(address).query))
        endpoint = path.removeprefix("/uniprotkb/")
        if endpoint == "accessions":
            asked = query["accessions"].split(",")
            if len(asked) > 1000 or not all(map(ACCESSION.fullmatch, asked)):
                return 400, {}, json.dumps({"messages": ["Accession has invalid format"]})
            return self._page(path, query, [row for key in asked if (row := self._row(key))])
        if endpoint == "search":
            terms = [XREF_TERM.fullmatch(term) for term in query["query"].split(" OR ")]
            if len(terms) > 50 or not all(terms):
                return 400, {}, json.dumps({"messages": ["Invalid query"]})
            wanted = {term[1] for term in terms}
            return self._page(path, query, [row for row in self.records.values() if wanted & _indexed(row)])
        return self._entry(endpoint)

    def _fate(self, accession):
        return ["DELETED", "MERGED", "DEMERGED"][min(len(self.retired[accession]), 2)]

    def _row(self, accession):
        """An inactive entry's row has its fate where the protein's name would be."""
        if accession in self.retired:
            return {"accession": accession, "protein_name": self._fate(accession).lower()}
        return self.records.get(accession)

    def _page(self, path, query, records):
        fields = query["fields"].split(",")
        if not set(fields) <= LABELS.keys() or int(query.get("size", 25)) > 500:
            return 400, {}, json.dumps({"messages": ["Invalid fields or size parameter"]})
        start = int(query.get("cursor", 0))
        end = start + min(int(query.get("size", 25)), self.page_size)
        rows = [[LABELS[field] for field in fields]]
        rows += [[str(record.get(field, "")) for field in fields] for record in records[start:end]]
        headers = {"x-uniprot-release": "2026_01"}
        if end < len(records):
            following = urlencode({**query, "cursor": end}, safe=",")
            headers["Link"] = f'<{self.url}{path}?{following}>; rel="next"'
        return 200, headers, "".join("\t".join(row) + "\n" for row in rows)

    def _entry(self, accession):
        if accession in self.records:
            return 200, {}, json.dumps({"primaryAccession": accession})
        if accession not in self.retired:
            return 404, {}, json.dumps({"messages": ["Resource not found"]})
        successors = self.retired[accession]
        reason = {"inactiveReasonType": self._fate(accession)}
        if successors:
            reason["mergeDemergeTo"] = successors
        body = json.dumps({"entryType": "Inactive", "primaryAccession": accession, "inactiveReason": reason})
        if len(successors) == 1:
            return 303, {"Location": f"/uniprotkb/{successors[0]}?from={accession}"}, body
        return 200, {}, body


@contextmanager
def unreachable_url():
    """The address of a port that we hold and that takes no connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
