"""The multimodal paper's 192 numbers for a protein: 64 from its sequence, then 128 from random walks."""

import numpy as np

from ppigraph.ml import cbow
from ppigraph.ml.autoencoder import Encoder
from ppigraph.ml.descriptors.sets import describe
from ppigraph.ml.errors import ModelError
from ppigraph.ml.model import Data
from ppigraph.ml.neural import History

WALK_LENGTH, WALKS_PER_PROTEIN = 10, 4


def learn(data: Data, seed: int, as_published: bool) -> tuple[dict[str, np.ndarray], History]:
    """The arrays that `vectors` needs, and the auto-encoder's curves."""
    descriptors = describe(data.network.sequences, "multimodal")
    encoder, curves = Encoder.fit(descriptors, seed=seed, as_published=as_published)
    return encoder.arrays | {
        "code_size": np.array(_size(encoder(descriptors))),
        "walked_ids": np.array(data.network.ids),
        "walked": _walk_vectors(data, seed, as_published),
    }, curves


def vectors(data: Data, learnt: dict[str, np.ndarray], seed: int, as_published: bool) -> np.ndarray:
    """Proteins that were learnt from keep their walk vectors; a network of mostly others is walked afresh."""
    network = data.network
    rows = {protein: row for row, protein in enumerate(learnt["walked_ids"].tolist())}
    places = np.array([rows.get(protein, -1) for protein in network.ids])
    if 2 * network.degrees[places >= 0].sum() >= network.degrees.sum():
        walked = learnt["walked"][places] * (places >= 0)[:, None]
    else:
        walked = _walk_vectors(data, seed, as_published)
    coded = Encoder(learnt)(describe(network.sequences, "multimodal"))
    return np.hstack([coded / learnt["code_size"], walked], dtype=np.float32)


def _size(vectors: np.ndarray) -> float:
    """The root mean square, zeros apart. Dividing by it gives both halves the same weight."""
    return float(np.sqrt(np.square(vectors).sum() / max(np.count_nonzero(vectors), 1))) or 1.0


def _walk_vectors(data: Data, seed: int, as_published: bool) -> np.ndarray:
    if data.walker is None:
        raise ModelError("The multimodal vectors need walks, and no walker was given.")
    walks = data.walker(data.network, WALK_LENGTH, WALKS_PER_PROTEIN, seed)
    walked = cbow.embed(walks, len(data.network), seed=seed)
    if not as_published:
        # CBOW's axes are arbitrary. On its principal axes, the first few mean much the same in any species.
        walked = walked @ np.linalg.eigh(walked.T @ walked).eigenvectors[:, ::-1]
        walked *= np.where((walked**3).sum(axis=0) < 0, np.float32(-1), np.float32(1))
    return walked / _size(walked)
