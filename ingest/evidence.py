"""What PSI-MI's detection methods and interaction types say about a pair."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

GENETIC = "genetic evidence only"
PREDICTED = "predicted, not observed"

_DIRECT_TYPES = {"MI:0195", "MI:0407", "MI:0408"}
_ASSOCIATION = "MI:0914"


class Term(NamedTuple):
    id: str  # such as MI:0018; empty where the source uses words of its own
    name: str = ""


@dataclass(frozen=True, slots=True)
class Evidence:
    """What one row adds to a claim."""

    methods: list[str]
    kinds: list[str]
    negative: bool = False
    used: list[int] | None = None  # the positions of the items that count, if some do not


def _load_terms() -> dict[str, tuple[str, str]]:
    lines = files(__package__).joinpath("psimi_terms.tsv").read_text("utf-8").splitlines()
    return {id_: (name, group) for id_, name, group in (line.split("\t") for line in lines[1:])}


_TERMS = _load_terms()
_IDS_BY_NAME = {name.lower(): id_ for id_, (name, _) in _TERMS.items()}
# Terms outside the table, and a lab's own words for its assays, are told by their wording.
_WORDINGS = {
    "predicted": r"predict|in silico|text.?mining|interolog|docking|alphafold|ppigraph",
    "genetic": r"genetic|epistasis|phenotype result|synthetic (lethal|sick|growth|rescue)|sensu biogrid",
    "binary": r"(two|2).?hybrid|y2h|complementation|split.|\b(bifc|pca|[bf]ret|spr|itc)\b",
    "enzymatic": r"((?<!lucifer)ase|ylation|cleavage) assay|(?<!chain) reaction$|enzymatic",
    "purified from cells": r"co.?ip\b|immunoprecip|\b(ap|ip).ms\b|\btap\b|affinity (pur|cap)",
    "co-complex": r"pull.?down|co.?(fraction|purif|sediment|migrat)",
}


def method_id(name: str) -> str | None:
    """PSI-MI's id for a method as claims name it, such as MI:0018 for "two hybrid"."""
    return _IDS_BY_NAME.get(name.lower())


def weigh(
    methods: Sequence[Term], types: Sequence[Term], *, negative: bool = False, expanded: bool = False
) -> Evidence | str:
    """The evidence in one row, or the reason to skip it.

    `expanded` marks a pair that was drawn from a larger complex. Lists of one length are taken as parallel.
    """
    methods, types = methods or [Term("")], types or [Term("")]
    parallel = len(methods) == len(types)
    names, kinds, used, reasons = set(), set(), [], set()
    for position, method in enumerate(methods):
        verdicts = {_kind(method, type_, expanded) for type_ in ([types[position]] if parallel else types)}
        reasons |= verdicts & {GENETIC, PREDICTED}
        if physical := verdicts - {GENETIC, PREDICTED}:
            kinds |= physical
            names.add(_TERMS[method.id][0] if method.id in _TERMS else method.name or method.id)
            used.append(position)
    if not used:
        return max(reasons)
    return Evidence(sorted(names - {""}), sorted(kinds), negative, used if len(used) < len(methods) else None)


@lru_cache(maxsize=4096)
def _group(term: Term) -> str:
    if term.id in _TERMS:
        return _TERMS[term.id][1]
    wording = term.name[:200].lower()
    return next((group for group, words in _WORDINGS.items() if re.search(words, wording)), "unspecified")


def _kind(method: Term, type_: Term, expanded: bool) -> str:
    method_group = _group(method)
    groups = {method_group, _group(type_)}
    if "predicted" in groups:
        return PREDICTED
    if "genetic" in groups:
        return GENETIC
    if "enzymatic" in groups:
        return "enzymatic"
    if method_group == "imaging":
        return "unspecified"
    if expanded or method_group == "purified from cells":
        return "co-complex"
    if method_group == "binary" or type_.id in _DIRECT_TYPES:
        return "binary"
    return "co-complex" if method_group == "co-complex" or type_.id == _ASSOCIATION else "unspecified"
