"""PSI-MI XML 2.5 and 3.0, compact or expanded. Complexes become pairs as they do in MITAB: bait to prey."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from lxml import etree

from ppigraph.ingest import limits, psimi
from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import BadValue, Entry
from ppigraph.ingest.evidence import Evidence, Term, weigh
from ppigraph.ingest.files import CUT, InputFile
from ppigraph.ingest.formats import Options
from ppigraph.ingest.series import with_series
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.taxa import parse_taxon

NAME = "PSI-MI XML"

Element = Any  # lxml ships no types

_TAGS = ["entry", "source", "experimentDescription", "interactor", "interaction", "abstractInteraction"]
_BAIT = "MI:0496"
# A reference or alias may name its type in any words, but this is what the accession means.
_TYPES = {"MI:0356": "identity", "MI:0360": "secondary-ac", "MI:0301": "gene name", "MI:0305": "locus name"}
_ABSTRACT = "a modelled complex, not an experiment"
_ROW = {"line": pl.Int64, "a": pl.Int64, "b": pl.Int64, "evidence": pl.Int64, "pubmed": pl.String}


class _Experiment(NamedTuple):
    method: Term
    pubmed: str


def recognises(file: InputFile) -> bool:
    top = "\n".join(file.head)
    return top.lstrip().startswith("<") and bool(re.search(r"<(\w+:)?entrySet\b", top))


def read(file: InputFile, options: Options) -> Contents:
    document = _Document(options.taxon)
    for element in _elements(file):
        try:
            document.take(element)
        except BadValue as error:
            raise file.error(str(error), element.sourceline) from None
    collector = ClaimCollector(file, document.interactors.__getitem__, document.evidence.__getitem__)
    rows = pl.DataFrame(document.rows, schema=_ROW, orient="row")
    a, b, evidence = ([pl.col(name)] for name in ("a", "b", "evidence"))
    collector.add(rows, a=a, b=b, evidence=evidence, publications=pl.col("pubmed"))
    contents = collector.contents(NAME, psimi.source_name(document.curators, document.id_databases))
    return with_series(contents, file.name, updated=document.released or None)


def _elements(file: InputFile) -> Iterator[Element]:
    """Each element of interest once it is complete; those in the entry's own lists are then freed."""
    with file.open() as stream:
        tags = [f"{{*}}{tag}" for tag in _TAGS]
        events = etree.iterparse(
            stream, tag=tags, resolve_entities=False, no_network=True, remove_comments=True
        )
        try:
            for _, element in events:
                if element.getroottree().docinfo.doctype:
                    raise file.error("PSI-MI XML has no DOCTYPE, and entities are not read; remove it")
                if element.getroottree().getroot().get("level") == "1":
                    raise file.error("this is PSI-MI XML 1.0; download the data as version 2.5 or 3.0")
                file.check_size(stream.tell())
                yield element
                if next(element.iterancestors("{*}interaction", "{*}abstractInteraction"), None) is None:
                    element.clear()
                    while element.getprevious() is not None and element.getparent() is not None:
                        del element.getparent()[0]
        except etree.XMLSyntaxError as error:
            if "depth" in error.msg:
                cause = f"elements are nested deeper than the limit of {limits.MAX_XML_DEPTH}"
                raise file.error(cause, error.lineno) from None
            raise file.error(f"the XML is not well formed ({error.msg}); {CUT}", error.lineno) from None


class _Document:
    """Turns elements into rows that point into `interactors` and `evidence`."""

    def __init__(self, default_taxon: int | None) -> None:
        self.rows: list[tuple[int, int, int, int, str]] = []
        self.interactors: list[Entry | str] = [psimi.ALONE, psimi.COMPLEX, _ABSTRACT]
        self.evidence: list[Evidence | str] = []
        self.curators: set[str] = set()
        self.id_databases: set[str] = set()
        self.released = ""
        self._default_taxon = default_taxon
        self._interactor_positions: dict[str, int] = {}  # the expanded form repeats each many times
        self._evidence_positions: dict[tuple, int] = {}
        self._interactor_by_id: dict[str, int] = {}
        self._experiment_by_id: dict[str, _Experiment] = {}

    def take(self, element: Element) -> None:
        match etree.QName(element).localname:
            case "source":
                self.curators.add(_text(element, "{*}names/{*}shortLabel").lower())
                self.released = max(self.released, element.get("releaseDate", "")[:10])
            case "experimentDescription":
                self._experiment_by_id[element.get("id")] = _experiment(element)
            case "interactor":
                self._take_interactor(element)
            case "interaction":
                self._take_interaction(element)
            case "abstractInteraction":
                skipped = self.interactors.index(_ABSTRACT)
                self.rows.append((element.sourceline, skipped, skipped, self._weigh(Term(""), ()), ""))
            case "entry":  # ids count from one entry to the next
                self._interactor_by_id.clear()
                self._experiment_by_id.clear()

    def _take_interactor(self, element: Element) -> None:
        primary, *others = _references(element) or [psimi.Item("", _text(element, "{*}names/{*}shortLabel"))]
        if primary.note and (same := _references(element, only="identity")):  # it may only be a "see-also"
            primary, others = same[0], [primary, *others]
        for alias in element.iterfind("{*}names/{*}alias"):
            others.append(psimi.Item("", (alias.text or "").strip(), _type_of(alias, "type")))
        organism = element.find("{*}organism")
        taxon = self._default_taxon if organism is None else parse_taxon(organism.get("ncbiTaxId", ""))
        type_ = _term(element.find("{*}interactorType")).id
        entry = psimi.interactor([primary], others, taxon=taxon, type_=type_)
        position = self._interactor_positions.setdefault(repr(entry), len(self.interactors))
        if position == len(self.interactors):
            self.interactors.append(entry)
        self._interactor_by_id[element.get("id")] = position

    def _take_interaction(self, element: Element) -> None:
        self.id_databases.update(item.database for item in _references(element))
        participants = element.findall("{*}participantList/{*}participant")
        types = tuple(_term(type_) for type_ in element.iterfind("{*}interactionType"))
        # `modelled` is not read: a MINT record has it on a plain two-hybrid, and MITAB has no such flag.
        negative = _is_true(element, "negative")
        experiments = [
            _look_up(self._experiment_by_id, child, "experiment")
            for child in element.iterfind("{*}experimentList/*")
        ]
        pairs = self._pairs(participants, _is_true(element, "intraMolecular"))
        for method, pubmed in experiments or [_Experiment(Term(""), "")]:
            evidence = self._weigh(method, types, negative, len(participants) > 2)
            self.rows += [(element.sourceline, a, b, evidence, pubmed) for a, b in pairs]

    def _pairs(self, participants: list[Element], intramolecular: bool) -> list[tuple[int, int]]:
        members = [self._member(participant) for participant in participants]
        alone = self.interactors.index(psimi.ALONE)
        if intramolecular and len(set(members)) == 1:
            return [(alone, alone)]
        if len(members) == 2:
            return [(members[0], members[1])]
        if len(members) < 2:
            return [(members[0], members[0]) if members and _is_multimer(participants[0]) else (alone, alone)]
        baits = [n for n, participant in enumerate(participants) if _is_bait(participant)]
        if len(baits) in (0, len(members)):
            baits = [min(range(len(members)), key=lambda n: _hub_order(self.interactors[members[n]]))]
        return [
            (members[bait], member) for bait in baits for n, member in enumerate(members) if n not in baits
        ]

    def _member(self, participant: Element) -> int:
        for child in participant.iterchildren("{*}interactor", "{*}interactorRef"):
            return _look_up(self._interactor_by_id, child, "interactor")
        return self.interactors.index(psimi.COMPLEX)  # another interaction, or a list of candidates

    def _weigh(
        self, method: Term, types: tuple[Term, ...], negative: bool = False, expanded: bool = False
    ) -> int:
        position = self._evidence_positions.setdefault(
            (method, types, negative, expanded), len(self.evidence)
        )
        if position == len(self.evidence):
            self.evidence.append(weigh([method], types, negative=negative, expanded=expanded))
        return position


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def _is_true(element: Element, flag: str) -> bool:
    return _text(element, f"{{*}}{flag}").lower() in ("true", "1")


def _type_of(element: Element, attribute: str) -> str:
    return _TYPES.get(element.get(f"{attribute}Ac")) or element.get(attribute, "")


def _references(element: Element, *, only: str | None = None) -> list[psimi.Item]:
    """The primary reference first. The note is the kind of reference, unless that is identity."""
    return [
        psimi.Item(
            ref.get("db", "").lower(),
            ref.get("id", "").strip(),
            kind.replace("identity", ""),
        )
        for ref in element.iterfind("{*}xref/*")
        if only in (kind := _type_of(ref, "refType"), None)
    ]


def _term(element: Element) -> Term:
    if element is None:
        return Term("")
    id_ = next((item.value for item in _references(element) if item.value.startswith("MI:")), "")
    name = _text(element, "{*}names/{*}fullName") or _text(element, "{*}names/{*}shortLabel")
    return Term(id_, name.lower())


def _experiment(element: Element) -> _Experiment:
    references = (item for bibref in element.iterfind("{*}bibref") for item in _references(bibref))
    ids = (item.value for item in references if item.database == "pubmed" and item.value.isdigit())
    return _Experiment(_term(element.find("{*}interactionDetectionMethod")), next(ids, ""))


def _look_up(by_id: dict[str, Any], element: Element, kind: str) -> Any:
    """What an element defines in place, or refers to."""
    id_ = element.get("id") if len(element) else (element.text or "").strip()
    if id_ not in by_id:
        raise BadValue(f"the interaction refers to {kind} {id_}, which its entry does not define above it")
    return by_id[id_]


def _is_bait(participant: Element) -> bool:
    return any(_term(role).id == _BAIT for role in participant.iterfind("{*}experimentalRoleList/*"))


def _is_multimer(participant: Element) -> bool:
    """Version 3.0 has elements for stoichiometry; before that, IntAct wrote it in a comment."""
    stated = participant.iterchildren("{*}stoichiometry", "{*}stoichiometryRange")
    counts = [element.get("value") or element.get("minValue", "") for element in stated]
    counts += re.findall(r"(?i)stoichiometry: ?(\d+)", " ".join(participant.itertext()))
    return any(count.isdigit() and count.lstrip("0") not in ("", "1") for count in counts)


def _hub_order(interactor: Entry | str) -> tuple[bool, str]:
    """Without a bait, the first protein by name stands at the centre, whatever the order in the file."""
    return (True, "") if isinstance(interactor, str) else (False, (interactor.gene or interactor.key).lower())
