"""What every model must do, whichever it is."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from ppigraph.graph.database import Database
from ppigraph.ml import homology, ranking
from ppigraph.ml.baselines import Baseline
from ppigraph.ml.descriptors.sets import describe
from ppigraph.ml.errors import ModelError
from ppigraph.ml.evaluation import splits
from ppigraph.ml.evaluation.contenders import CONTENDERS
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.ml.model import MODELS, Data, load_model, model_class
from ppigraph.workers.walking import walker
from support.benchmarks import grouped

SIZE = 100
BENCHMARK = grouped(SIZE, 1000)
NETWORK = replace(BENCHMARK.network, sequences=["", *BENCHMARK.network.sequences[1:]])
EVERY = np.c_[np.triu_indices(SIZE, 1)]


@pytest.fixture(scope="module")
def data_of(neo4j_address):
    def data_of(network):
        composition = describe(network.sequences, "multimodal")[:, :20].astype(np.float32)
        return Data(network, homology.within(network.sequences), language=composition, walker=walker(db))

    with closing(Database(neo4j_address)) as db:
        yield data_of


@pytest.fixture(scope="module", params=MODELS)
def model(request, data_of):
    return model_class(request.param)(seed=3).fit(data_of(NETWORK))


def test_scores_are_chances_that_ignore_the_order_and_the_other_pairs(model):
    scores = model.score(EVERY)

    assert 0 <= scores.min() < scores.max() <= 1
    np.testing.assert_array_equal(model.score(EVERY[:, ::-1]), scores)
    np.testing.assert_array_equal(model.score(EVERY[::-97]), scores[::-97])
    assert model.score(EVERY[:0]).shape == (0,)


def test_predictions_are_unknown_pairs_with_their_scores_and_ten_for_each_protein(model):
    pairs, scores = ranking.predictions(model)

    assert not NETWORK.knows(pairs).any()
    assert (pairs[:, 0] != pairs[:, 1]).all()
    assert np.bincount(pairs.ravel(), minlength=SIZE).min() >= 10
    np.testing.assert_array_equal(model.score(pairs), scores)


def test_each_pair_has_one_reason_in_either_order(model):
    reasons = model.reasons(EVERY[::50])

    assert len(reasons) == len(EVERY[::50])
    assert all(len(reason.split()) > 3 and "\n" not in reason for reason in reasons)
    assert model.reasons(EVERY[::50, ::-1]) == reasons


def test_all_models_are_judged_on_the_same_hidden_edges(model):
    metrics = model.metrics

    assert {"ap", "ap_error", "precision_at_100", "precision_at_500", "calibration", "cutoffs"} <= set(
        metrics
    )
    assert metrics["hidden"] == 50
    rest, hidden = ranking.hide(NETWORK, 3)
    assert metrics["baselines"]["L3"] == pytest.approx(Baseline("L3", rest).judge(hidden, 3)["ap"])


def test_a_saved_model_runs_no_code_and_loads_unchanged(model, tmp_path):
    model.save(tmp_path)
    loaded = load_model(tmp_path)

    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".npy", ".npz", ".parquet"}
    assert loaded.metrics == model.metrics
    assert loaded.reasons(EVERY[::50]) == model.reasons(EVERY[::50])
    np.testing.assert_array_equal(loaded.score(EVERY), model.score(EVERY))


def test_the_same_seed_gives_the_same_scores(model, data_of):
    again = type(model)(seed=3).fit(data_of(NETWORK))

    np.testing.assert_array_equal(again.score(EVERY), model.score(EVERY))


def test_a_model_carries_over_to_another_species_and_is_left_as_it_was(model, data_of):
    before, other = model.score(EVERY), grouped(80, 600, seed=1, prefix="q").network
    pairs = np.c_[np.triu_indices(80, 1)]

    applied = model.applied_to(data_of(other))

    assert applied.network is other
    assert np.ptp(applied.score(pairs)) > 0
    assert not other.knows(ranking.predictions(applied)[0]).any()
    np.testing.assert_array_equal(applied.score(pairs), applied.score(pairs[:, ::-1]))
    np.testing.assert_array_equal(model.score(EVERY), before)


@pytest.mark.parametrize("kind", MODELS)
def test_an_unknown_setting_is_refused(kind):
    with pytest.raises(ModelError, match="colour"):
        model_class(kind)(colour="red")


@pytest.mark.parametrize("shuffled", [False, True])
def test_all_contenders_learn_real_labels_and_are_at_chance_on_shuffled_ones(data_of, shuffled):
    [trial] = splits.holdout(BENCHMARK.shuffled(0) if shuffled else BENCHMARK, 3, 0)
    data = data_of(trial.network)

    found = {each["model"]: each["auroc"] for each in outcomes(trial, CONTENDERS, lambda *_: data, 0, {})}

    # Neither can see that two proteins are alike, which is all that there is to learn here.
    blind = set(CONTENDERS) if shuffled else {"naive-bayes", "protein-counts"}
    assert {name for name in CONTENDERS if abs(found[name] - 0.5) < 0.1} == blind, found
    assert min(found.values()) > 0.4, found
