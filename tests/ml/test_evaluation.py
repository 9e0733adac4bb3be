from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as reference

from ppigraph.ml.errors import ModelError
from ppigraph.ml.evaluation import audit, splits
from ppigraph.ml.evaluation.benchmark import Benchmark, joined_by
from ppigraph.ml.evaluation.metrics import measure
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import Data
from support.benchmarks import grouped

BENCHMARK = grouped()


def unordered(pairs):
    return {frozenset(pair) for pair in pairs.tolist()}


def relabelled(pairs, labels):
    examples = Examples(pairs, labels)
    return Benchmark.of(joined_by(BENCHMARK.network, examples.positives), examples)


def test_metrics_worked_by_hand():
    labels = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0], bool)
    scores = np.array([0.9, 0.8, 0.6, 0.3, 0.7, 0.55, 0.4, 0.2, 0.1, 0.1])

    assert measure(labels, scores, scores > 0.5) == pytest.approx(
        {
            "accuracy": 7 / 10,
            "sensitivity": 3 / 4,
            "specificity": 4 / 6,
            "ppv": 3 / 5,
            "npv": 4 / 5,
            "f1": 2 / 3,
            "mcc": reference.matthews_corrcoef(labels, scores > 0.5),
            "auroc": 20 / 24,
            "auprc": (1 + 1 + 3 / 4 + 4 / 7) / 4,
        }
    )


def test_metrics_that_need_negatives_are_undefined_without_them():
    found = measure(np.ones(4, bool), np.arange(4) / 3, np.arange(4) > 0)

    assert found["sensitivity"] == 0.75
    assert [found[name] for name in ("specificity", "mcc", "auroc", "auprc")] == [None] * 4


@given(
    name=st.sampled_from(["kfold", "holdout", "classes"]), folds=st.integers(2, 5), seed=st.integers(0, 999)
)
def test_no_test_pair_is_trained_on_or_in_the_network_though_pairs_repeat(name, folds, seed):
    rng = np.random.default_rng(seed)
    benchmark = relabelled(rng.integers(0, 20, (200, 2)), rng.random(200) < 0.5)

    for trial in splits.SPLITS[name](benchmark, folds, seed):
        tested = unordered(np.concatenate([test.pairs for test in trial.tests.values()]))
        selves = {frozenset([protein]) for protein in np.flatnonzero(trial.network.self_interacting)}
        assert not tested & unordered(trial.train.pairs)
        assert unordered(trial.network.edges) | selves == unordered(trial.train.positives)
        assert len(trial.train) + sum(map(len, trial.tests.values())) == 200


def test_folds_are_balanced_and_test_every_pair_once():
    tests = [trial.tests["test"] for trial in splits.kfold(BENCHMARK, 5, 0)]

    assert [(len(test), test.labels.sum()) for test in tests] == [(180, 90)] * 5
    assert unordered(np.concatenate([test.pairs for test in tests])) == unordered(BENCHMARK.examples.pairs)


def test_classes_have_two_one_and_no_proteins_from_the_training_pairs():
    for trial in splits.classes(BENCHMARK, 5, 0):
        for name, seen in (("C1", 2), ("C2", 1), ("C3", 0)):
            assert set(np.isin(trial.tests[name].pairs, trial.train.pairs).sum(axis=1)) == {seen}


def test_a_files_own_splits_and_their_overlap():
    pairs = np.array([[0, 1], [2, 3], [4, 5], [1, 0], [6, 7], [2, 3]] * 2)
    names = ["train", "train", "train_CV", "test_C1", "valid", "test_CV"] * 2
    benchmark = replace(
        relabelled(pairs, np.ones(12, bool)), splits=np.array(names), folds=np.repeat(["x", "y"], 6)
    )

    trials = splits.from_file(benchmark, 5, 0)

    assert [trial.fold for trial in trials] == ["x", "x", "y", "y"]
    assert [(trial.train.pairs.tolist(), list(trial.tests), trial.overlap) for trial in trials[:2]] == [
        ([[2, 3]], ["test_C1", "valid"], 1),
        ([[4, 5]], ["test_CV"], 0),
    ]


@pytest.mark.parametrize(
    ("split", "message"), [("", "no `split`"), ("train", "mark the rows"), ("test", "No rows")]
)
def test_unusable_own_splits_are_refused(split, message):
    with pytest.raises(ModelError, match=message):
        splits.from_file(replace(BENCHMARK, splits=np.full(900, split)), 5, 0)


def audited(benchmark):
    settings = {"as_published": True, "trees": 30}
    trials = audit.trials(benchmark, "mmi-forest", "kfold", 0)
    found = [
        each for trial, names in trials for each in outcomes(trial, names, lambda _, n: Data(n), 0, settings)
    ]
    return {row["check"]: row for row in audit.findings("mmi-forest", found)}


def test_the_audit_passes_a_real_signal_and_names_what_it_could_not_try():
    rows = audited(replace(BENCHMARK, network=replace(BENCHMARK.network, compartments=[[]] * 120)))

    assert rows["C3"]["auroc"] > 0.8
    assert rows["verdict"]["finding"].startswith("This score holds up")
    assert rows["verdict"]["finding"].endswith("Not tried: compartment rule alone.")


def test_the_audit_finds_the_compartment_rule():
    rows = audited(BENCHMARK)

    assert rows["compartment rule alone"]["accuracy"] == 1
    assert "their compartments gives most of it" in rows["verdict"]["finding"]


def test_the_audit_finds_a_benchmark_whose_first_column_gives_the_label_away():
    rng = np.random.default_rng(0)
    pairs = rng.integers(0, 120, (1500, 2))

    rows = audited(relabelled(pairs, (rng.random(120) < 0.5)[pairs[:, 0]]))

    assert rows["as listed"]["accuracy"] > 0.9
    assert rows["columns swapped"]["accuracy"] < 0.65
    for fault in ("listed first", "which proteins are in the pair", "lost on new proteins"):
        assert fault in rows["verdict"]["finding"]


def test_the_audit_says_so_when_there_is_no_score_to_explain():
    assert "no better than chance" in audited(BENCHMARK.shuffled(0))["verdict"]["finding"]
