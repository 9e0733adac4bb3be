from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from ppigraph.ml import classifier, ranking
from ppigraph.ml.errors import ModelError
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import Data
from ppigraph.ml.published import forest
from ppigraph.ml.published.mmi_forest import MmiForest
from support.benchmarks import grouped

BENCHMARK = grouped(60, 300)
EVERY = np.c_[np.triu_indices(60, 1)]


def test_the_array_forest_votes_as_scikit_learn_does_pair_by_pair_and_in_tiles(monkeypatch):
    monkeypatch.setattr(forest, "_TILE", 16)
    rng = np.random.default_rng(0)
    # Neighbouring float32 values, between which a carelessly rounded threshold falls on the wrong side.
    vectors = (1 + rng.integers(0, 9, (40, 6)) * np.finfo(np.float32).eps).astype(np.float32) * 1024
    pairs = rng.integers(0, 40, (500, 2))
    grown = RandomForestClassifier(15, random_state=0).fit(
        forest.side_by_side(vectors, pairs), rng.random(500) < 0.5
    )
    every = np.c_[np.repeat(np.arange(40), 25), np.tile(np.arange(25), 40)]

    scores = forest.Forest.of(grown).score(vectors, every)

    assert np.ptp(scores) > 0.5
    np.testing.assert_allclose(
        scores, grown.predict_proba(forest.side_by_side(vectors, every))[:, 1], atol=5e-4
    )
    np.testing.assert_array_equal(forest.Forest.of(grown).grid(vectors, vectors[:25]).ravel(), scores)


def test_blocks_hold_the_best_pairs_overall_and_each_proteins_ten_best(monkeypatch):
    monkeypatch.setattr(classifier, "_PROTEINS_PER_SIDE", 25)
    monkeypatch.setattr(classifier, "_BEST_PER_BLOCK", 100)
    model = MmiForest(trees=30).learn(Data(BENCHMARK.network))
    unknown = EVERY[~BENCHMARK.network.knows(EVERY)]
    truth = model.score(unknown)

    pairs, scores = ranking.predictions(model)

    assert model.blocks() == 6
    assert len(pairs) < len(unknown)
    np.testing.assert_array_equal(np.sort(scores)[-50:], np.sort(truth)[-50:])
    for protein in range(60):
        found, due = scores[(pairs == protein).any(axis=1)], truth[(unknown == protein).any(axis=1)]
        np.testing.assert_array_equal(np.sort(found)[-10:], np.sort(due)[-10:])


def test_as_published_has_the_papers_settings_and_order_but_scores_stay_symmetric():
    model = MmiForest(as_published=True).learn(
        Data(BENCHMARK.network), BENCHMARK.examples[np.arange(0, 300, 5)]
    )

    assert (len(model.learnt["roots"]), model.vectors.shape[1]) == (500, 319)
    assert (model.probability(EVERY) != model.probability(EVERY[:, ::-1])).any()
    np.testing.assert_array_equal(model.score(EVERY), model.score(EVERY[:, ::-1]))


@pytest.mark.parametrize(
    ("settings", "width"),
    [
        ({"features": "mmi"}, 119),
        ({"features": "nmbac", "lags": 5}, 50),
        ({"features": "pairs"}, 35),
        ({"features": "triples"}, 91),
    ],
)
def test_feature_subsets(settings, width):
    assert MmiForest(trees=1, **settings).learn(Data(BENCHMARK.network)).vectors.shape == (60, width)


def test_a_protein_without_a_sequence_scores_lowest_and_the_reason_says_why(caplog):
    network = replace(BENCHMARK.network, sequences=["", *BENCHMARK.network.sequences[1:]])
    with caplog.at_level("INFO"):
        model = MmiForest(trees=10).learn(Data(network))

    assert f"learns from {150 - network.degrees[0]} of 150" in caplog.text
    assert model.score(np.array([[4, 0]])) == 0
    assert model.reasons(np.array([[4, 0]]))[0].startswith("p0 has no sequence")


def test_what_cannot_be_learnt_from_is_refused():
    network = BENCHMARK.network
    with pytest.raises(ModelError, match="needs sequences"):
        MmiForest().learn(Data(replace(network, sequences=[""] * 60)))
    with pytest.raises(ModelError, match="both interacting and non-interacting"):
        MmiForest().learn(Data(network), Examples.of(network.edges, network.edges[:0]))
