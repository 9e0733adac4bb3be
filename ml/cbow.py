"""Vectors for the nodes of random walks, by word2vec's continuous bag of words."""

import numpy as np
from gensim.models import Word2Vec

WIDTH = 128


def embed(
    walks: np.ndarray, size: int, *, seed: int, width: int = WIDTH, window: int = 1, epochs: int = 10
) -> np.ndarray:
    """(size, width) float32 vectors from walks of token numbers, padded with -1.

    A token that never stands beside another in a walk has nothing to learn from, and gets zeros.
    """
    vectors = np.zeros((size, width), np.float32)
    walked = walks[(walks >= 0).sum(axis=1) > 1]
    if not len(walked):
        return vectors
    # Walks arrive grouped by their start, and the learning rate falls along the corpus.
    shuffled = np.random.default_rng(seed).permutation(walked).tolist()
    model = Word2Vec(
        [[token for token in walk if token >= 0] for walk in shuffled],
        sg=0,
        vector_size=width,
        window=window,
        epochs=epochs,
        min_count=1,
        seed=seed,
        workers=1,  # more would not repeat
    )
    vectors[model.wv.index_to_key] = model.wv.vectors
    return vectors
