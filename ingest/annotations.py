"""UniProt's wording for genes, locations and families, which all of its formats share."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

import polars as pl

from ppigraph.ingest.entries import Entry
from ppigraph.ingest.tables import FAMILY_SEPARATOR, LOCATION_PARENTS

# Systematic names of yeast, E. coli, H. pylori, Arabidopsis, fission yeast, fly and the simulated species.
_LOCUS = re.compile(
    r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|[QR]0\d{3}[WC]?|b\d{4}|HP_\d{4}|A[Tt][1-5CM][Gg]\d{5}|SP[ABC]\w+\.\d+c?"
    r"|CG\d{4,5}|SIMORF\d+"
)
_NEXT_FAMILY = re.compile(r"(?i)(?:In the [^;]{1,40} section; )?belongs to the |(?<=family); ")
_EVIDENCE_TAG = re.compile(r" ?\{ECO:[^{}]*\}")
_PART_OF_ORGANELLE = re.compile(
    r"(.+?) (?:(?:inner |outer )?membrane|lumen|matrix|intermembrane space|envelope)"
)


def without_evidence(text: str) -> str:
    return _EVIDENCE_TAG.sub("", text)


def is_locus(name: str) -> bool:
    return bool(_LOCUS.fullmatch(name))


def add_gene_names(entry: Entry, names: Sequence[str]) -> None:
    """Sort a list that starts with the gene's name, if it has one, into gene, ORF and synonyms."""
    if names and not is_locus(names[0]):
        entry.gene = entry.gene or names[0]
    entry.orf = entry.orf or next(filter(is_locus, names), None)
    entry.synonyms += [name for name in names if name not in (entry.gene, entry.orf)]


def location_paths(comment: str) -> list[list[str]]:
    """Each place in a location comment, from its compartment down; topology and notes are left out."""
    paths = []
    for block in re.split("(?i)SUBCELLULAR LOCATION:", without_evidence(comment)):
        places = re.sub(r"^\s*(\[.*?\]|Isoform [^:]*):", "", block.partition("Note=")[0])
        for place in re.split(r"\.(?:\s|;|$)", places):
            if terms := [_capitalised(term) for term in place.partition(";")[0].split(", ") if term.strip()]:
                paths.append(terms)
    return paths


def location_parents(paths: Iterable[Sequence[str]]) -> pl.DataFrame:
    """The steps that the paths spell out, and those from an organelle's membranes and spaces up to it."""
    distinct = {tuple(path) for path in paths}
    steps = {(name, parent) for path in distinct for parent, name in pairwise(path) if name != parent}
    terms = {term for path in distinct for term in path}
    for term in terms:
        if (match := _PART_OF_ORGANELLE.fullmatch(term)) and match[1] in terms:
            steps.add((term, match[1]))
    return pl.DataFrame(sorted(steps), schema=LOCATION_PARENTS, orient="row")


def family_paths(text: str) -> list[str]:
    """Reads "X superfamily, Y family; Z family" as well as "Belongs to the X superfamily. Y family"."""
    paths = []
    for family in _NEXT_FAMILY.split(without_evidence(text)):
        levels = [level.strip(" .;") for level in re.split(r"(?<=family)[,.] ", family)]
        if levels := [level[0].upper() + level[1:] for level in levels if level.endswith("family")]:
            paths.append(FAMILY_SEPARATOR.join(levels))
    return paths


def _capitalised(term: str) -> str:
    """A term as UniProt's vocabulary has it; within a path it starts in lower case."""
    term = term.strip()
    return term if term.startswith(("cis-", "trans-")) else term[0].upper() + term[1:]
