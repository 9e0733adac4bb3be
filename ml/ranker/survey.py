"""The costly tables of a network, which look at all pairs once and keep each protein's strongest."""

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import each, spans
from ppigraph.ml.descriptors.residues import Residues
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from ppigraph.ml.ranker.matrices import identity, invert, scaled, strongest

Tables = dict[str, sparse.csr_array]

EASE_MAX_PROTEINS = 20_000  # the best connected; their dense square takes 1.6 GB
_PENALTY = 40
_HOMOLOGUES, _FOREIGN_HOMOLOGUES, _LOOKALIKES, _PEERS = 100, 20, 30, 100


def background(data: Data) -> Tables:
    """What does not depend on the species' own edges."""
    size, connected = len(data.network), data.network.degrees > 0
    nothing = sparse.csr_array((size, size), dtype=np.float32)
    homology = nothing if data.homology is None else _closest(data.homology, _HOMOLOGUES)
    foreign = [
        _closest(scaled(other.homology, columns=other.network.degrees > 0), _FOREIGN_HOMOLOGUES)
        for other in data.relatives
    ]
    return {
        "homology": homology.maximum(homology.T).tocsr(),
        "foreign": sparse.hstack([nothing[:, :0], *foreign], "csr"),
        "foreign_edges": sparse.block_diag(
            [nothing[:0, :0], *(other.network.adjacency for other in data.relatives)], "csr"
        ),
        "composition": _nearest(_composition(data.network), connected),
        "language": nothing if data.language is None else _nearest(data.language, connected),
    }


def topology(network: Network) -> Tables:
    edges, peers = network.adjacency, _peers(network)
    either = (peers + peers.T).sign()
    overlap = each(lambda rows: (edges[rows] @ edges) * either[rows], spans(len(network), 512))
    return {"ease": _ease(network), "peers": peers, "overlap": sparse.vstack(overlap, "csr")}


def widened(tables: Tables, size: int) -> Tables:
    """The `topology` among `tables`, after proteins without edges were added at the end."""
    wider = {name: tables[name].copy() for name in ("ease", "peers", "overlap")}
    for table in wider.values():
        table.resize(size, size)
    return wider


def _closest(homology: sparse.csr_array, count: int) -> sparse.csr_array:
    rows, width = homology.shape
    return strongest(lambda block: homology[block].toarray(), np.full(rows, count), width)


def _composition(network: Network) -> np.ndarray:
    """Roots of the shares of residues and residue pairs, with short sequences drawn towards the average."""
    residues = Residues(network.sequences, 1, keep_unknown=True)
    parts = []
    for width, prior, weight in ((1, 20, 1), (2, 50, 0.7)):
        counts = residues.windows(width).reshape(len(network), -1).astype(np.float32)
        usual = counts[network.degrees > 0].sum(axis=0)
        counts += prior * usual / max(usual.sum(), 1)
        parts.append(weight * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)))
    return np.hstack(parts) * (residues.lengths > 0)[:, None]


def _nearest(vectors: np.ndarray, connected: np.ndarray) -> sparse.csr_array:
    """Squared cosines to each protein's nearest connected others. A row of zeros stands for no vector."""
    known = np.count_nonzero(vectors, axis=1) > 0
    centre = vectors[connected].sum(axis=0) / max(known[connected].sum(), 1)
    centred = ((vectors - centre) * known[:, None]).astype(np.float32)
    centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-4)
    size, targets = len(vectors), centred.T * connected
    counts = np.where(known, _LOOKALIKES, 0)
    return strongest(lambda rows: centred[rows] @ targets, counts, size, without=identity(size)).power(2)


def _ease(network: Network) -> sparse.csr_array:
    """EASE (Steck 2019): a ridge regression of each protein's partners on every other protein's."""
    size, degrees = len(network), network.degrees
    core = np.sort(np.argsort(-degrees, kind="stable")[: min(EASE_MAX_PROTEINS, np.count_nonzero(degrees))])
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
