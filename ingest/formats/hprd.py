"""HPRD's BINARY_PROTEIN_PROTEIN_INTERACTIONS.txt, whose proteins get accessions from its id mappings."""

import re
from dataclasses import replace

from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.evidence import Evidence, Term, weigh
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options
from ppigraph.ingest.identifiers import xrefs_to
from ppigraph.ingest.series import is_named
from ppigraph.ingest.tables import Contents, Role

NAME = "HPRD interactions"

_HUMAN = 9606
_ROW = re.compile(r"(?:[^\t]+\t *\d{1,5} *\t(?:[A-Z]P_[\d.]+|-) *\t){2}[^\t]+\t[^\t]+\s*")
_METHODS = {"in vitro": "MI:0492", "vt": "MI:0492", "in vivo": "MI:0493", "vv": "MI:0493"}
_METHODS |= {"yeast 2-hybrid": "MI:0018", "y2h": "MI:0018"}


def recognises(file: InputFile) -> bool:
    return any(_ROW.fullmatch(line) for line in file.head[:5])


def read(file: InputFile, options: Options) -> Contents:
    collector = ClaimCollector(file, protein, _evidence)
    for rows in file.field_batches(8, header=False):
        a, b = ([field(first + n) for n in range(3)] for first in (0, 3))
        collector.add(rows, a=a, b=b, evidence=[field(6)], publications=field(7))
    contents = collector.contents(NAME, "HPRD")
    if not is_named(file.name, "BINARY_PROTEIN_PROTEIN_INTERACTIONS"):
        return contents
    file.check_last_line()
    return replace(contents, series=f"HPRD:{_HUMAN}:full")


def protein(gene: str, id_: str, refseq: str) -> Entry:
    if not id_.isdigit():
        raise BadValue(f"expected an HPRD id, found {id_[:60]!r}; the columns may have shifted")
    id_ = id_.zfill(5)  # a spreadsheet drops the zeros
    xrefs = [f"hprd:{id_}", *xrefs_to("refseq", [refseq])]
    return Entry(f"HPRD:{id_}", Role.MENTION, xrefs=xrefs, taxon=_HUMAN, gene=gene.strip("-"))


def _evidence(methods: str) -> Evidence | str:
    # The publications are not listed in step with the methods, but no method here is ever left out.
    names = [name.strip().lower() for name in methods.split(";")]
    return weigh([Term(_METHODS.get(name, ""), name) for name in names], [])
