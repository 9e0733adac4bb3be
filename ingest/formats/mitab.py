"""PSI-MI TAB 2.5 to 2.8, as DIP, IntAct, MINT and BioGRID write it."""

import logging
import re
from functools import lru_cache, partial

import polars as pl

from ppigraph.ingest import psimi
from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.evidence import Evidence, Term, weigh
from ppigraph.ingest.files import InputFile, field
from ppigraph.ingest.formats import Options
from ppigraph.ingest.series import with_series
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.taxa import parse_taxon

log = logging.getLogger(__name__)

NAME = "MITAB"

# Columns, counted from 0. Each of interactor A's is followed by the same for B.
_ID, _ALTERNATIVE_IDS, _ALIASES, _TAXON, _INTERACTOR_TYPE, _XREFS = 0, 2, 4, 9, 20, 22
_METHODS, _PUBLICATIONS, _TYPES, _SOURCE, _INTERACTION_IDS, _EXPANSION = 6, 8, 11, 12, 13, 15
_UPDATED, _NEGATIVE = 31, 35
_FEWEST_COLUMNS = 15

_HEADER = re.compile(
    r"[#\s]*(unique )?id(entifier|\(s\)|s)?( for)?[ _]?(interactor[ _])?a *\t", re.IGNORECASE
)
_QUOTED = r'(?:\\"|[^"])*'  # within quotes, the standard writes a quote as \"
_ITEMS = re.compile(f'(?:"{_QUOTED}"|[^|])+')
_ITEM = re.compile(rf'(?:([^:"]*):)?(?:"({_QUOTED})"|([^(]*))(?:\("?(.*?)"?\))?')


def recognises(file: InputFile) -> bool:
    first = _first_row(file)
    return _has_header(file) or (len(first) >= _FEWEST_COLUMNS and "MI:" in first[_METHODS] + first[_TYPES])


def read(file: InputFile, options: Options) -> Contents:
    width = max(len(_first_row(file)), _FEWEST_COLUMNS)
    if _has_header(file):
        width = max(width, len(file.head[0].strip().split("\t")))
    sides = [_ID, _ALTERNATIVE_IDS, _ALIASES, _TAXON] + ([_INTERACTOR_TYPE, _XREFS] if width > _XREFS else [])
    expanded = field(_EXPANSION).str.contains("(?i)MI:106[012]|spoke|matrix|bipartite")
    # BioGRID calls every pull down direct, also one from a cell extract.
    expanded |= field(_SOURCE).str.contains("MI:0463") & field(_METHODS).str.contains("MI:0096")
    # DIP follows each PubMed id with a fake one, and has a few like `pubmed:rtd:7680771` and `pubmed:-1`.
    publications = (
        field(_PUBLICATIONS)
        .str.replace_all(r"(?i)pubmed:(?:rtd:)?([0-9]+)\b|[^|]+", "$1")
        .str.replace_all(r"\|\|", "|")
    )
    collector = ClaimCollector(file, partial(_interactor, options.taxon), _evidence)
    curators: set[str] = set()
    id_databases: set[str] = set()
    dates: set[str] = set()
    for rows in file.field_batches(width, header=_has_header(file), or_wider=True):
        collector.add(
            rows,
            a=[field(column) for column in sides],
            b=[field(column + 1) for column in sides],
            evidence=[field(_METHODS), field(_TYPES), field(_NEGATIVE), expanded],
            publications=publications,
        )
        curators.update(term.name for text in _distinct(rows, field(_SOURCE)) for term in _terms(text))
        id_databases.update(_distinct(rows, field(_INTERACTION_IDS).str.extract("^([a-z]+):")))
        dates.update(_distinct(rows, field(_UPDATED).str.extract(r"^(\d{4}/\d\d/\d\d)")))
    contents = collector.contents(NAME, psimi.source_name(curators, id_databases))
    if contents.source == "BioGRID" and width <= _INTERACTOR_TYPE:
        log.warning("%s does not say which interactors are RNA; BioGRID's TAB3 file does.", file.name)
    return with_series(contents, file.name, updated=max(dates).replace("/", "-") if dates else None)


def _has_header(file: InputFile) -> bool:
    return any(_HEADER.match(line) and line.count("\t") >= _FEWEST_COLUMNS - 1 for line in file.head[:1])


def _first_row(file: InputFile) -> list[str]:
    rows = (line for line in file.head if not line.startswith("#") and not _HEADER.match(line))
    return next(rows, "").rstrip().split("\t")


def _distinct(rows: pl.DataFrame, column: pl.Expr) -> list[str]:
    return rows.select(column.drop_nulls().unique()).to_series().to_list()


def _items(text: str) -> list[psimi.Item]:
    items = []
    for part in _ITEMS.findall(text):
        match = _ITEM.match(part.strip())
        if match and (value := (match[2] or match[3] or "").strip()) not in ("", "-"):
            database = match[1] or ("dip" if value.startswith("DIP-") else "")
            items.append(psimi.Item(database.lower(), value.replace('\\"', '"'), match[4] or ""))
    return items


@lru_cache(maxsize=4096)
def _term(text: str) -> Term:
    id_ = re.search(r"MI:\d{4}", text)
    name = text.partition("(")[2].removesuffix(")") if id_ or text.endswith(")") else text
    return Term(id_[0] if id_ else "", name.strip('" ').lower())


def _terms(text: str) -> list[Term]:
    return [_term(part) for part in _ITEMS.findall(text) if part != "-"]


def _interactor(
    default_taxon: int | None,
    ids: str,
    alternative_ids: str,
    aliases: str,
    taxa: str,
    type_: str = "",
    xrefs: str = "",
) -> Entry | str:
    # Where an expression host is listed too, it comes first.
    taxids = re.findall(r"taxid:(-?\d+)", taxa)
    if not taxids and taxa not in ("", "-"):
        raise BadValue(
            f"expected a taxid such as taxid:9606, found {taxa[:60]!r}; the columns may have shifted"
        )
    if not ids:
        raise BadValue("an interactor's id is missing")
    # Other accessions and the like among the xrefs may be those of relatives.
    own_xrefs = [item for item in _items(xrefs) if item.database in ("refseq", "ensembl") and not item.note]
    return psimi.interactor(
        _items(ids),
        [*_items(alternative_ids), *_items(aliases), *own_xrefs],
        taxon=parse_taxon(taxids[-1]) if taxids else default_taxon,
        type_=_term(type_).id,
    )


def _evidence(methods: str, types: str, negative: str, expanded: bool) -> Evidence | str:
    if negative.lower() not in ("true", "false", "-", ""):
        raise BadValue(f"the negative flag is {negative[:60]!r}; it must be true, false or -")
    return weigh(_terms(methods), _terms(types), negative=negative.lower() == "true", expanded=expanded)
