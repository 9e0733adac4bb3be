import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import trustworthiness

from ppigraph.ml.projection import project


def test_neighbours_stay_together_better_than_on_principal_components():
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(30, 64)).repeat(20, axis=0) + chance.normal(0, 0.5, (600, 64))

    points = project(vectors)

    assert trustworthiness(vectors, points) > 0.97 > trustworthiness(vectors, PCA(2).fit_transform(vectors))
    np.testing.assert_array_equal(points, project(vectors))


def test_identical_vectors_get_finite_places():
    assert np.isfinite(project(np.ones((3, 8)))).all()
