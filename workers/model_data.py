"""Gathers what a kind of model needs beside a species' own network."""

from collections.abc import Sequence

from scipy import sparse

from ppigraph.ml.model import Data, Relative, model_class
from ppigraph.ml.network import Network
from ppigraph.workers.errors import JobError
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.site import Site
from ppigraph.workers.walking import walker
from ppigraph.workers.wording import species_name


def relatives_of(taxon: int, networks: Sequence[Network]) -> list[Network]:
    """The other species that can hint at this one's interactions."""
    return [other for other in networks if other.taxon != taxon and len(other.edges) and any(other.sequences)]


def own_homology(cache: SequenceCache, network: Network) -> sparse.csr_array:
    upper = sparse.triu(cache.homology(network.sequences, network.sequences), k=1)
    return sparse.csr_array(upper + upper.T)


def gather(
    site: Site, kind: str, network: Network, others: Sequence[Network] = (), language_model: str | None = None
) -> Data:
    needs = model_class(kind).needs
    if "language" in needs and not language_model:
        raise JobError(f"{kind} needs a protein language model; name one with --language-model.")
    homology, relatives, vectors = None, [], None
    if "homology" in needs:
        cache = SequenceCache(site)
        homology = own_homology(cache, network)
        for other in relatives_of(network.taxon, others):
            across = cache.homology(network.sequences, other.sequences)
            relatives.append(Relative(other, across, name=species_name(other.taxon)))
    if language_model:
        from ppigraph.workers import language  # its libraries are optional

        vectors = language.vectors(site, language_model, network.sequences)
    return Data(network, homology, tuple(relatives), vectors, walker(site.db) if "walks" in needs else None)
