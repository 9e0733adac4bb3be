"""Finding the proteins and the species that a user means."""

import difflib
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from ppigraph.graph import proteins
from ppigraph.graph.database import Database, Row
from ppigraph.graph.models import active_models, modelled_taxa
from ppigraph.ingest.identifiers import accession_of, bare_id
from ppigraph.ingest.names import Match, Tier, best_matches
from ppigraph.workers.errors import JobError
from ppigraph.workers.wording import some_of, species_label, species_of

log = logging.getLogger(__name__)

_LOOKED_UP_SINGLY = 20


def _spellings(name: str) -> Iterator[str]:
    name = bare_id(name.strip())
    yield name.lower().replace("|", " ")
    if accession := accession_of(name):
        yield accession.lower()


def _matches(db: Database, names: Collection[str]) -> dict[str, list[Match]]:
    wanted = {spelling for name in names for spelling in _spellings(name)}
    if len(wanted) > _LOOKED_UP_SINGLY:
        rows = proteins.all_names(db)
    else:
        rows = [row for spelling in wanted for row in proteins.having_name(db, spelling)]
    matches = defaultdict(list)
    for id_, taxon, lookup in rows:
        for token in (lookup or "").split("|"):
            if token[2:] in wanted:
                matches[token[2:]].append(Match(id_, int(token[0]), taxon))
    return {name: next((matches[s] for s in _spellings(name) if s in matches), []) for name in names}


def _trained_taxa(db: Database) -> list[int]:
    return [model["taxon"] for model in active_models(db)]


def find_proteins(db: Database, names: Iterable[str], taxon: int | None = None) -> dict[str, list[Match]]:
    """For each name, the one protein that it means, or those that it is ambiguous between, or none."""
    modelled, taxon = modelled_taxa(db), taxon and species_of(taxon)
    found = _matches(db, set(names))
    return {name: best_matches(matches, taxon=taxon, modelled=modelled) for name, matches in found.items()}


def find_protein(db: Database, name: str, taxon: int | None = None) -> Match:
    """The protein that a name means, or an error that helps to find it."""
    found = find_proteins(db, [name], taxon)[name]
    if len(found) > 1:
        found = best_matches(found, taxon=None, modelled=_trained_taxa(db))
    if len(found) != 1:
        raise JobError(why_not_found(db, name, found, taxon))
    [match] = found
    if match.tier == Tier.SYNONYM or len({other.id for other in _matches(db, [name])[name]}) > 1:
        log.info("Taking %s to mean %s.", name, _described(match))
    return match


def why_not_found(db: Database, name: str, found: list[Match], taxon: int | None) -> str:
    if found:
        way_out = "Give its id" + (", or add --taxon" if len({match.taxon for match in found}) > 1 else "")
        return f"{name!r} could be {some_of([_described(match) for match in found], 8)}. {way_out}."
    taxon = taxon and species_of(taxon)
    unknown = f"No protein{f' of {species_label(taxon)}' if taxon else ''} is called {name!r}."
    labels = {label.upper(): label for label in proteins.labels(db, taxon)}
    if not labels:
        return f"{unknown} None is loaded; start with `ppigraph ingest FILE`."
    if not accession_of(name) and not proteins.has_gene_names(db, taxon):
        return (
            f"{unknown} No gene names are loaded: use an accession, or add the species' UniProt table "
            "(TSV with the Gene Names column) or FASTA with `ppigraph ingest`, or run `ppigraph annotate`."
        )
    if described := [row["gene"] or row["id"] for row in proteins.search(db, name.lower().split(), taxon, 3)]:
        return f"{unknown} Did you mean {' or '.join(dict.fromkeys(described))}? `ppigraph find` lists more."
    close = [labels[label] for label in difflib.get_close_matches(name.upper(), labels)]
    return unknown + (f" Did you mean {' or '.join(close)}?" if close else "")


def one_species(db: Database, taxon: int | None) -> int:
    if taxon is not None:
        return species_of(taxon)
    taxa = modelled_taxa(db)
    if not taxa:
        raise JobError("No interactions are loaded. Start with `ppigraph ingest FILE`.")
    if len(taxa) > 1 and len(trained := _trained_taxa(db)) == 1:
        log.info("Taking %s, the only species with a model; --taxon names another.", species_label(*trained))
        return trained[0]
    refuse_several(taxa)
    return taxa[0]


def refuse_several(taxa: list[int]) -> None:
    if len(taxa) > 1:
        raise JobError(f"Choose a species with --taxon: {', '.join(map(species_label, taxa))}.")


def required_models(db: Database, taxon: int | None) -> list[Row]:
    """The active models, of one species or of all; at least one."""
    if not (models := active_models(db, taxon and species_of(taxon))):
        of = f" for {species_label(taxon)}" if taxon else ""
        raise JobError(f"There is no active model{of} yet. Make one with `ppigraph train`.")
    return models


def _described(match: Match) -> str:
    return f"{match.id} of {species_label(match.taxon)}" if match.taxon else match.id
