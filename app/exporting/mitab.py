"""PSI-MI TAB 2.7."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ppigraph.graph.database import Row
from ppigraph.printing import one_line
from ppigraph.workers.interactome import Interactome, accession_of, method_id
from ppigraph.workers.wording import species_name


def _of_both(*names: str) -> list[str]:
    return [f"{name} {end}" for name in names for end in "AB"]


_HEADER = [
    *_of_both("ID(s) interactor", "Alt. ID(s) interactor", "Alias(es) interactor"),
    *("Interaction detection method(s)", "Publication 1st author(s)", "Publication Identifier(s)"),
    *_of_both("Taxid interactor"),
    *("Interaction type(s)", "Source database(s)", "Interaction identifier(s)", "Confidence value(s)"),
    "Expansion method(s)",
    *_of_both("Biological role(s) interactor", "Experimental role(s) interactor"),
    *_of_both("Type(s) interactor", "Xref(s) interactor"),
    "Interaction Xref(s)",
    *_of_both("Annotation(s) interactor"),
    *("Interaction annotation(s)", "Host organism(s)", "Interaction parameter(s)"),
    *("Creation date", "Update date"),
    *_of_both("Checksum(s) interactor"),
    *("Interaction Checksum(s)", "Negative"),
    *_of_both("Feature(s) interactor", "Stoichiometry(s) interactor", "Identification method participant"),
]
_DATABASES = {"BioGRID": "0463", "DIP": "0465", "HPRD": "0468", "IntAct": "0469", "MINT": "0471"}
_TYPES = {
    "binary": ("MI:0915", "physical association"),
    "co-complex": ("MI:0914", "association"),
    "enzymatic": ("MI:0414", "enzymatic reaction"),
}
_NO_ROLE = 'psi-mi:"MI:0499"(unspecified role)'
_OLIGOMER = dict.fromkeys(_of_both("Stoichiometry(s) interactor"), "0")  # copies of one protein, however many
_RESERVED = re.compile(r'[|():"]')


def _text(text: str) -> str:
    text = one_line(text)
    # A backslash would escape the closing quote, and has no escape of its own.
    return '"' + text.replace('"', "'").replace("\\", "/") + '"' if _RESERVED.search(text) else text


def _field(database: str, value: str, note: str = "") -> str:
    return f"{database}:{_text(value)}" + (f"({_text(note)})" if note else "")


def _joined(fields: Iterable[str]) -> str:
    return "|".join(fields)


@cache
def _method(name: str) -> str:
    # A lab's own word for its assay goes under the root term of all experimental methods.
    return _field("psi-mi", method_id(name) or "MI:0045", name)


@cache
def _source(name: str) -> str:
    return _field("psi-mi", f"MI:{_DATABASES[name]}", name) if name in _DATABASES else _field("unknown", name)


def _interactor(protein: Row) -> dict[str, str]:
    id_, gene, label, taxon = (protein[name] for name in ("id", "gene", "label", "taxon"))
    role = "gene name" if gene else "locus name"
    return {
        "ID(s)": _field(
            "uniprotkb" if accession_of(id_) else "dip" if id_.startswith("DIP-") else "unknown", id_
        ),
        "Alias(es)": _field("uniprotkb", label, role) if label != id_ else "",
        "Taxid": _field("taxid", str(taxon), species_name(taxon)) if taxon else "",
        "Biological role(s)": _NO_ROLE,
        "Experimental role(s)": _NO_ROLE,
        "Type(s)": _field("psi-mi", "MI:0326", "protein"),
    }


def _evidence(edge: Row) -> dict[str, str]:
    cells = {"Interaction detection method(s)": _joined(map(_method, edge["methods"])), "Negative": "false"}
    if edge["status"] == "predicted":
        comment = f"predicted by {edge['model']}, not observed; {edge['reason']}"
        return cells | {
            "Interaction type(s)": _field("psi-mi", "MI:1110", "predicted interaction"),
            "Source database(s)": _source("ppigraph"),
            "Confidence value(s)": f"ppigraph-score:{edge['score']!r}|ppigraph-rank:{edge['rank']}",
            "Interaction annotation(s)": _field("comment", comment),
        }
    return cells | {
        "Publication Identifier(s)": _joined(f"pubmed:{each}" for each in edge["pubmed"]),
        "Interaction type(s)": _joined(_field("psi-mi", *_TYPES[k]) for k in edge["kinds"] if k in _TYPES),
        "Source database(s)": _joined(map(_source, edge["sources"])),
    }


def write_mitab(network: Interactome, path: Path) -> None:
    interactors = {row["id"]: _interactor(row) for row in network.proteins.iter_rows(named=True)}
    a, b = (
        {
            id_: {f"{name} interactor {end}": cell for name, cell in cells.items()}
            for id_, cells in interactors.items()
        }
        for end in "AB"
    )
    with path.open("w", encoding="utf-8", newline="") as out:
        out.write("#" + "\t".join(_HEADER) + "\n")
        for edge in network.edges.iter_rows(named=True):
            cells = a[edge["a"]] | b[edge["b"]] | _evidence(edge)
            cells |= _OLIGOMER if edge["a"] == edge["b"] else {}
            out.write("\t".join([cells.get(name) or "-" for name in _HEADER]) + "\n")
