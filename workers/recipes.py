"""Turning what a user types for a recipe into its query's parameters."""

import difflib
from collections.abc import Callable, Collection, Mapping
from typing import Any

from ppigraph.graph import schema
from ppigraph.graph.database import Database
from ppigraph.graph.overview import release_list
from ppigraph.graph.recipes import Parameter, Recipe, cookbook
from ppigraph.graph.terms import term_names
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_protein, one_species
from ppigraph.workers.wording import species_of


def _suggestion(wanted: str, names: Collection[str]) -> str:
    folded = {name.lower(): name for name in sorted(names, key=len)}
    containing = [name for name in folded if wanted.lower() in name]
    close = containing[:3] or difflib.get_close_matches(wanted.lower(), folded)
    return f" Did you mean {' or '.join(repr(folded[name]) for name in close)}?" if close else ""


def find_recipe(name: str) -> Recipe:
    if name not in cookbook():
        raise JobError(
            f"There is no recipe {name!r}.{_suggestion(name, cookbook())} `ppigraph recipes` lists them."
        )
    return cookbook()[name]


def _term(db: Database, kind: schema.Node, wanted: str) -> str:
    """A location or family in any letter case; "protein kinase" is the protein kinase superfamily."""
    names = term_names(db, kind)
    folded = {name.lower(): name for name in names} | ({wanted.lower(): wanted} if wanted in names else {})
    for ending in ("", " superfamily", " family", " subfamily"):
        if found := folded.get(wanted.lower() + ending):
            return found
    hint = _suggestion(wanted, names) if names else " None is loaded: ingest the species' UniProt table."
    raise JobError(f"No {kind.label.lower()} is called {wanted!r}.{hint}")


def _release(db: Database, wanted: str, taxon: int | None) -> str:
    releases = release_list(db)
    if wanted == "last":
        from ppigraph.workers.provenance import is_lab_table, releases_about  # slow to import

        releases = releases_about(db, species_of(taxon)) if taxon else releases
        of_pairs = [each["name"] for each in releases if each["taxa"] != "[]" or is_lab_table(each)]
        return of_pairs[-1] if of_pairs else ""
    if any(each["name"] == wanted for each in releases):
        return wanted
    from ppigraph.workers.history import find_release  # slow to import

    return find_release(db, wanted)["name"]


def _number(name: str, value: Any, convert: Callable[[str], Any], highest: int) -> Any:
    try:
        if 0 <= (number := convert(str(value))) <= highest:
            return number
    except ValueError:
        pass
    whole = "whole " * (convert is int)
    raise JobError(f"{name} must be a {whole}number from 0 to {highest:,}, not {value!r}.")


def _resolved(db: Database, parameter: Parameter, value: Any, taxon: int | None) -> Any:
    match parameter.kind:
        case "protein":
            return find_protein(db, str(value), taxon).id
        case "proteins":
            names = value if isinstance(value, list | tuple | set) else str(value).split(",")
            return [find_protein(db, str(name).strip(), taxon).id for name in names]
        case "location" | "family":
            return _term(db, schema.FAMILY if parameter.kind == "family" else schema.LOCATION, str(value))
        case "release":
            return _release(db, str(value), taxon)
        case "score":
            return _number(parameter.name, value, float, 1)
        case _:
            return _number(parameter.name, value, int, 10**9)


def arguments_for(db: Database, recipe: Recipe, given: Mapping[str, Any]) -> dict[str, Any]:
    """Names become ids, and defaults fill in. Every recipe takes `taxon`, to tell proteins apart."""
    values = {parameter.name: parameter.default for parameter in recipe.parameters} | dict(given)
    species = values.pop("taxon", None)
    taxon = None if species is None else _number("taxon", species, int, 2**31)
    usage = f"It takes {' '.join(map(str, recipe.parameters))}, each as --param NAME=VALUE."
    if unknown := values.keys() - {parameter.name for parameter in recipe.parameters}:
        raise JobError(f"The recipe {recipe.name} has no parameter {min(unknown)!r}. {usage}")
    if missing := [name for name, value in values.items() if value is None]:
        raise JobError(f"The recipe {recipe.name} needs {' and '.join(missing)}. {usage}")
    arguments = {each.name: _resolved(db, each, values[each.name], taxon) for each in recipe.parameters}
    return arguments | {"taxon": one_species(db, taxon) if taxon or recipe.needs_species else None}
