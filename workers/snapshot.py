"""The step that copies the modelled species out of the graph, so that all later steps see one moment."""

from functools import lru_cache
from pathlib import Path

from ppigraph.graph.models import modelled_taxa
from ppigraph.graph.overview import release_list, release_tag
from ppigraph.graph.reading import consistently
from ppigraph.ml.network import Network
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.networks import fingerprint, read_networks
from ppigraph.workers.wording import species_label, species_of


def network_of(context: Context, taxon: int) -> Network:
    """A species of `state["species"]`."""
    return _load(context.scratch / "networks" / str(taxon))


@lru_cache(maxsize=32)
def _load(folder: Path) -> Network:
    return Network.load(folder)


def save_networks(context: Context, networks: dict[int, Network]) -> list[State]:
    """Leave networks where `network_of` finds them, and describe each as `state["species"]` does."""
    _load.cache_clear()
    with replacing(context.scratch / "networks") as draft:
        draft.mkdir()
        for taxon, network in networks.items():
            network.save(draft / str(taxon))
    # Read back, since an earlier run of the same step may have been first to save.
    saved = [network_of(context, int(folder.name)) for folder in (context.scratch / "networks").iterdir()]
    return [
        {
            "taxon": network.taxon,
            "fingerprint": fingerprint(network),
            "proteins": len(network),
            "sequences": sum(map(bool, network.sequences)),
            "interactions": len(network.edges),
        }
        for network in sorted(saved, key=lambda network: network.taxon)
    ]


def _take(context: Context, state: State, _: list) -> State:
    db = context.site.existing_db
    named = [species_of(state["taxon"])] if state.get("taxon") else []
    releases, networks = consistently(
        db, lambda: (release_list(db), read_networks(db, sorted({*modelled_taxa(db), *named})))
    )
    if named and not len(networks[named[0]]):
        others = ", ".join(species_label(taxon) for taxon in networks if taxon not in named)
        raise JobError(
            f"No protein of {species_label(named[0])} is loaded." + (f" There are: {others}." * bool(others))
        )
    species = save_networks(context, {taxon: network for taxon, network in networks.items() if len(network)})
    taxa = [each["taxon"] for each in species if each["taxon"] in named or not named]
    return {"species": species, "taxa": taxa, "releases": [release_tag(release) for release in releases]}


# Adds `species` (all that are modelled), `taxa` (those that this job is for) and `releases`.
SNAPSHOT = Step(title="Reading the graph", combine=_take)
