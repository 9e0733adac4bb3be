"""What proteins are like, whatever their edges: by sequence, by name and by location."""

import re
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import each
from ppigraph.ml.descriptors.residues import Residues
from ppigraph.ml.network import Network
from ppigraph.ml.ranker.matrices import identity, scaled, strongest, unit_rows

_LOOKALIKES = 30
_AXES, _PENALTY = 48, 40
_WORD = re.compile(r"\w\w+")
_SHORTEST_STEM, _LONGEST_STEM = 3, 40
_FEWEST_TYPICAL = 100


def typical(network: Network) -> np.ndarray:
    """The proteins that set the averages: those with edges, so that a newcomer changes no other's values."""
    connected = network.degrees > 0
    return connected | (connected.sum() < _FEWEST_TYPICAL)


def composition(network: Network) -> np.ndarray:
    """Roots of the shares of residues and residue pairs, with short sequences drawn towards the average."""
    residues = Residues(network.sequences, 1, keep_unknown=True)
    parts = []
    for width, prior, weight in ((1, 20, 1), (2, 50, 0.7)):
        counts = residues.windows(width).reshape(len(network), -1).astype(np.float32)
        usual = counts[typical(network)].sum(axis=0)
        counts += prior * usual / max(usual.sum(), 1)
        parts.append(weight * np.sqrt(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)))
    parts.append(0.08 * np.log1p(residues.lengths)[:, None])
    return np.hstack(parts) * (residues.lengths > 0)[:, None]


def standardised(vectors: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Centred on the sample, and of length 1 on average. A row of zeros stands for no vector."""
    known = np.count_nonzero(vectors, axis=1) > 0
    count = max(known[sample].sum(), 1)
    centred = (vectors - vectors[sample].sum(axis=0) / count) * known[:, None]
    return (centred / max(np.sqrt((centred[sample] ** 2).sum() / count), 1e-6)).astype(np.float32)


def nearest(vectors: np.ndarray | sparse.csr_array, connected: np.ndarray) -> sparse.csr_array:
    """Squared cosines to each protein's nearest connected others."""
    lengths = np.sqrt((vectors * vectors).sum(axis=1))
    inverse = (1 / np.maximum(lengths, 1e-4)).astype(np.float32)
    size, targets = len(lengths), vectors.T * (inverse * connected)

    def cosines(rows: slice) -> np.ndarray:
        products = vectors[rows] @ targets
        return (products.toarray() if sparse.issparse(products) else products) * inverse[rows, None]

    return strongest(cosines, np.where(lengths > 0, _LOOKALIKES, 0), size, without=identity(size)).power(2)


def profiles(vectors: np.ndarray, sample: np.ndarray) -> sparse.csr_array:
    """The vectors along their main axes, scaled so that products of two are a ridge regression's weights.

    One protein's profile times the sum of those of another's partners thus predicts an edge between the two.
    """

    def project(rows: np.ndarray) -> np.ndarray:
        variances, axes = np.linalg.eigh((rows.T @ rows).astype(float))
        return vectors @ (axes / np.sqrt(variances + _PENALTY))[:, -_AXES:].astype(np.float32)

    return sparse.csr_array(each(project, [vectors[sample]])[0])


def words(network: Network) -> sparse.csr_array:
    """The words of each protein's name and the beginnings of its gene's, each weighed by its rarity."""
    sample = typical(network)
    labelled = zip(network.ids, network.labels, strict=True)
    genes = (label[:_LONGEST_STEM].lower() * (label != id_) for id_, label in labelled)
    kinds = (
        (_WORD.findall(name.lower()) for name in network.names),
        ([gene[:end] for end in range(_SHORTEST_STEM, len(gene) + 1)] for gene in genes),
    )
    weighed = []
    for terms in kinds:
        held = memberships(terms)
        rarity = np.log((sample.sum() + 1) / np.maximum(sample @ held, 1))
        weighed.append(unit_rows(scaled(held, columns=rarity)))
    return sparse.hstack(weighed, "csr") * np.float32(0.5**0.5)


def memberships(terms: Iterable[list[str]]) -> sparse.csr_array:
    """(proteins, terms) ones."""
    places: dict[str, int] = {}
    rows = [sorted({places.setdefault(term, len(places)) for term in own}) for own in terms]
    columns = np.array([place for row in rows for place in row], np.int32)
    ones = np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, rows)])
    return sparse.csr_array(ones, shape=(len(rows), len(places)))
