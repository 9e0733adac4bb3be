import numpy as np
import pytest

from ppigraph.ml.autoencoder import Encoder, encode
from ppigraph.ml.cbow import embed


def nearest(vectors):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return (unit @ unit.T - 2 * np.eye(len(unit))).argmax(axis=1)


@pytest.fixture(scope="module")
def clustered():
    rng = np.random.default_rng(0)
    groups = np.arange(60) % 4
    scales = 10.0 ** rng.integers(-6, 3, 40)
    return groups, (rng.normal(size=(4, 40))[groups] + rng.normal(size=(60, 40)) / 3) * scales


def test_sequence_vectors_keep_like_with_like_and_repeat(clustered):
    groups, descriptors = clustered

    vectors = encode(descriptors, seed=1)

    assert (vectors.shape, vectors.dtype) == ((60, 64), np.float32)
    assert (groups[nearest(vectors)] == groups).all()
    np.testing.assert_array_equal(vectors, encode(descriptors, seed=1))


def test_the_published_training_runs_50_epochs_and_lowers_both_losses(clustered):
    _, history = Encoder.fit(clustered[1], seed=0, as_published=True)

    for curve in (history["loss"], history["validation_loss"]):
        assert len(curve) == 50
        assert curve[-1] < curve[0]


@pytest.mark.parametrize("known", [0, 1, 3])
def test_proteins_without_a_sequence_get_zeros(clustered, known):
    vectors = encode(np.vstack([clustered[1][:known], np.zeros((2, 40))]), seed=0)

    assert np.isfinite(vectors).all()
    assert not vectors[known:].any()


def test_walk_vectors_find_communities_and_repeat():
    rng = np.random.default_rng(0)
    walks = rng.integers(0, 20, (2000, 10)) + 20 * rng.integers(0, 5, (2000, 1))
    walks[::3, 6:] = -1
    walks[0] = [100] + [-1] * 9

    vectors = embed(walks, 102, seed=3)

    assert (vectors.shape, vectors.dtype) == ((102, 128), np.float32)
    assert not vectors[100:].any()
    assert (nearest(vectors[:100]) // 20 == np.arange(100) // 20).all()
    np.testing.assert_array_equal(vectors, embed(walks, 102, seed=3))


def test_no_walks_give_zeros():
    assert not embed(np.empty((0, 10), int), 3, seed=0).any()
