"""The costly tables of a network, which look at all pairs once and keep each protein's strongest."""

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import each, spans
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from ppigraph.ml.ranker import likeness
from ppigraph.ml.ranker.matrices import identity, invert, scaled, strongest, unit_rows

Tables = dict[str, sparse.csr_array]

_EASE_LEAST, _EASE_SHARE = 3000, 0.3  # of the best connected proteins; more find no more
_PENALTY = 40
_ANNOTATIONS = ("words", "namesakes", "places", "places_profile")
_HOMOLOGUES, _FOREIGN_HOMOLOGUES, _PEERS = 100, 20, 100


def background(data: Data) -> Tables:
    """What does not depend on the species' own edges."""
    size, connected, sample = len(data.network), data.network.degrees > 0, likeness.typical(data.network)
    nothing = sparse.csr_array((size, size), dtype=np.float32)
    homology = nothing if data.homology is None else _closest(data.homology, _HOMOLOGUES)
    foreign = [
        _closest(scaled(other.homology, columns=other.network.degrees > 0), _FOREIGN_HOMOLOGUES)
        for other in data.relatives
    ]
    words, places = likeness.words(data.network), unit_rows(likeness.memberships(data.network.compartments))
    composition, language, location = (
        likeness.standardised(vectors, sample)
        for vectors in (
            likeness.composition(data.network),
            np.zeros((size, 1)) if data.language is None else data.language,
            places.toarray(),
        )
    )
    return {
        "homology": homology.maximum(homology.T).tocsr(),
        "foreign": sparse.hstack([nothing[:, :0], *foreign], "csr"),
        "foreign_edges": sparse.block_diag(
            [nothing[:0, :0], *(other.network.adjacency for other in data.relatives)], "csr"
        ),
        "composition": likeness.nearest(composition, connected),
        "composition_profile": likeness.profiles(composition, sample),
        "language": likeness.nearest(language, connected),
        "language_profile": likeness.profiles(language, sample),
        "words": words,
        "namesakes": likeness.nearest(words, connected),
        "places": places,
        "places_profile": likeness.profiles(location, sample),
    }


def topology(network: Network) -> Tables:
    edges, peers = network.adjacency, _peers(network)
    either = (peers + peers.T).sign()
    overlap = each(lambda rows: (edges[rows] @ edges) * either[rows], spans(len(network), 512))
    return {"ease": _ease(network), "peers": peers, "overlap": sparse.vstack(overlap, "csr")}


def anonymous(tables: Tables, proteins: np.ndarray) -> Tables:
    """The `background` if nothing were known of some proteins but their sequences."""
    named = ~np.isin(np.arange(tables["words"].shape[0]), proteins)
    return tables | {name: scaled(tables[name], named) for name in _ANNOTATIONS}


def widened(tables: Tables, size: int) -> Tables:
    """The `topology` among `tables`, after proteins without edges were added at the end."""
    wider = {name: tables[name].copy() for name in ("ease", "peers", "overlap")}
    for table in wider.values():
        table.resize(size, size)
    return wider


def _closest(homology: sparse.csr_array, count: int) -> sparse.csr_array:
    rows, width = homology.shape
    return strongest(lambda block: homology[block].toarray(), np.full(rows, count), width)


def ease_size(network: Network) -> int:
    """How many proteins EASE covers. It holds their dense square."""
    connected = int(np.count_nonzero(network.degrees))
    return min(connected, max(_EASE_LEAST, int(_EASE_SHARE * connected)))


def _ease(network: Network) -> sparse.csr_array:
    """EASE (Steck 2019): a ridge regression of each protein's partners on every other protein's."""
    size, degrees = len(network), network.degrees
    core = np.sort(np.argsort(-degrees, kind="stable")[: ease_size(network)])
    partners = network.adjacency[:, core]
    weights, back = np.zeros((len(core), len(core)), np.float32), partners.T.tocsr()
    each(lambda rows: (back[rows] @ partners).toarray(out=weights[rows]), spans(len(core), 512))
    weights[np.diag_indices_from(weights)] += _PENALTY
    invert(weights)
    weights /= -weights.diagonal()
    np.fill_diagonal(weights, 0)
    known = (network.adjacency + identity(size))[:, core]
    counts = np.where(degrees > 0, 150 + 2 * degrees, 0)
    found = strongest(lambda rows: partners[rows] @ weights, counts, len(core), without=known)
    return sparse.csr_array((found.data, core[found.indices], found.indptr), shape=(size, size))


def _peers(network: Network) -> sparse.csr_array:
    """The proteins whose partners are most like each protein's; sharing a hub counts for less."""
    edges, size = network.adjacency, len(network)
    damped = scaled(edges, columns=(network.degrees + 2.0) ** -0.5)
    norms = (damped.sum(axis=1) + 0.5) ** -0.5
    left, right = scaled(damped, norms), scaled(edges, columns=norms)
    counts = np.where(network.degrees > 0, _PEERS, 0)
    return strongest(lambda rows: (left[rows] @ right).toarray(), counts, size, without=identity(size)).power(
        3
    )
