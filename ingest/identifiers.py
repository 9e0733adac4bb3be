"""Protein identifiers, as databases and people write them."""

import re
from collections.abc import Iterable

from ppigraph.ingest import limits

UNIPROT_ACCESSION = re.compile(r"[OPQ][0-9][A-Z0-9]{3}[0-9]|[A-NR-Z][0-9](?:[A-Z][A-Z0-9]{2}[0-9]){1,2}")
_SIMULATED_ACCESSION = r"SIM(?:[0-9]+P)?[0-9]{5,}"
_WITH_SUFFIX = re.compile(rf"({UNIPROT_ACCESSION.pattern}|{_SIMULATED_ACCESSION})(?:[-.,#](?:PRO_)?[0-9]+)?")
_WRAPPED = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?|uniprot(?:kb)?:(.+)", re.IGNORECASE)

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-/. ]{_MONTH}(?:[-/. ]\d{{2,4}})?|{_MONTH}[-/ ]\d\d"
    # A year has two digits or four, which leaves the gene 14-3-3 alone.
    r"|(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
_NO_ID = re.compile(r"-+|n/?a|nan|null|none|#[A-Z/0]+[!?]?|\d[.,]\d+E\+\d+", re.IGNORECASE)

# Our prefix for each database, and the form of those of its ids that name a protein or its gene.
_XREF_FORMS = {
    "biogrid": r"(\d+)",
    "dip": r"(DIP-\w+N)",
    "ensembl": r"(ENS[A-Z]*[GP]\d+)(?:\.\d+)?",
    "entrez": r"(\d+)",
    "flybase": r"(FBgn\d+)",
    "hprd": r"(\d+)",
    "intact": r"(EBI-\d+)",
    "mint": r"(MINT-\d+)",
    "refseq": r"([ANWXYZ]P_\d+)(?:\.\d+)?",
    "sgd": r"(S\d{9})",
    "string": r"(\d+\.\S+)",
    "uniparc": r"(UPI[0-9A-F]{10})",
    "wormbase": r"(WBGene\d+)",
}
_XREF_PATTERNS = {database: re.compile(form) for database, form in _XREF_FORMS.items()}
_OTHER_DATABASE_NAMES = {
    "entrez gene/locuslink": "entrez",
    "entrezgene/locuslink": "entrez",
    "geneid": "entrez",
    "grid": "biogrid",
}


def accession_of(text: str) -> str | None:
    """The UniProt accession in `text`, without isoform, chain or version; None if it is not one."""
    match = _WITH_SUFFIX.fullmatch(text.strip().upper())
    return match[1] if match else None


def accessions_in(texts: Iterable[str]) -> list[str]:
    return [accession for text in texts if (accession := accession_of(text))]


def xrefs_to(database: str, ids: Iterable[str]) -> list[str]:
    """`database:id` for each of `ids` that names a protein; domains, structures and the like give none."""
    database = _OTHER_DATABASE_NAMES.get(database.lower(), database.lower())
    pattern = _XREF_PATTERNS.get(database)
    if not pattern:
        return []
    return [f"{database}:{match[1]}" for text in ids if (match := pattern.fullmatch(text.strip()))]


def xrefs_by_form(id_: str) -> list[str]:
    """`database:id` for a bare id whose form tells its database."""
    return [xref for database in ("refseq", "ensembl", "dip", "sgd") for xref in xrefs_to(database, [id_])]


def bare_id(text: str) -> str:
    """`sp|P12345|NAME` and `uniprotkb:P12345` are P12345; any other id stays as written."""
    match = _WRAPPED.fullmatch(text)
    return match[1] or match[2] if match else text


def fault_in_id(text: str) -> str | None:
    """Why a user's id or gene name cannot be one, if it cannot."""
    if not text or _NO_ID.fullmatch(text):
        return f"{text!r} is not a protein" if text else "a protein is missing"
    if len(text) > limits.MAX_ID_LENGTH:
        return f"the id {text[:20]!r}... is over the limit of {limits.MAX_ID_LENGTH} characters"
    if "\ufffd" in text:
        return f"{text!r} holds bytes that are not UTF-8; save the file as UTF-8"
    if not text.isprintable():
        return f"{text!r} holds an invisible character; type the name again"
    return date_fault(text) if is_date(text) else None


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def date_fault(text: str) -> str:
    return (
        f"{text!r} is a date, which a spreadsheet probably made of a gene name such as SEPT2 or OCT1; "
        "format the column as text and type the name again"
    )
