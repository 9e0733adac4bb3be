import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg, stats
from sklearn.metrics import average_precision_score

from ppigraph.ml import baselines, ranking
from ppigraph.ml.baselines import Baseline
from ppigraph.ml.errors import ModelError
from ppigraph.ml.network import Network


def all_pairs(size):
    return np.column_stack(np.triu_indices(size, 1))


@pytest.fixture(scope="module")
def network():
    pairs = all_pairs(40)
    edges = pairs[np.random.default_rng(0).random(len(pairs)) < 0.2]
    return Network.of([f"P{number}" for number in range(42)], edges + 1)  # the first and last have no edge


@given(st.integers(0, 1000), st.integers(1, 100))
def test_average_precision_agrees_with_scikit_learn(seed, hits):
    rng = np.random.default_rng(seed)
    pairs = rng.permutation(all_pairs(30))
    scores = rng.random(len(pairs))

    figures = ranking.judge(pairs, scores, pairs[:hits, ::-1])

    assert figures["ap"] == pytest.approx(average_precision_score(np.arange(len(pairs)) < hits, scores))
    assert figures["precision_at_100"] == (np.argsort(-scores)[:100] < hits).mean()


def test_an_edge_that_the_list_never_reaches_is_a_miss():
    figures = ranking.judge(np.array([[0, 1], [0, 2]]), np.array([0.9, 0.1]), np.array([[0, 1], [5, 6]]))

    assert (figures["ap"], figures["hidden"]) == (0.5, 2)


def test_a_constant_score_gets_chance_level_wherever_the_hits_stand():
    pairs = all_pairs(200)

    assert ranking.judge(pairs, np.ones(len(pairs)), pairs[:1990])["ap"] == pytest.approx(0.1, abs=0.01)


def test_nan_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        ranking.places(np.array([0.5]), [np.array([np.nan, 0.1])])


def test_the_standard_error_matches_the_spread_between_samples():
    rng = np.random.default_rng(0)
    runs = [
        ranking.summary(ranking.places(rng.normal(2, 1, 300), [rng.normal(0, 1, 50_000)]), 300)
        for _ in range(60)
    ]

    spread = np.std([run["ap"] for run in runs])

    assert np.mean([run["ap_error"] for run in runs]) == pytest.approx(spread, rel=0.3)


def test_hiding_splits_the_edges_and_repeats_with_the_seed(network):
    rest, hidden = ranking.hide(network, 3)

    assert len(hidden) == round(len(network.edges) / 10) == len(network.edges) - len(rest.edges)
    assert network.knows(hidden).all() and not rest.knows(hidden).any()
    assert np.array_equal(hidden, ranking.hide(network, 3)[1])
    assert not np.array_equal(hidden, ranking.hide(network, 4)[1])


def test_hidden_proteins_keep_no_edge(network):
    rest, hidden, proteins = ranking.hide_proteins(network, 0)

    assert len(proteins) == 4 and network.degrees[proteins].all() and not rest.degrees[proteins].any()
    assert len(rest.edges) + len(hidden) == len(network.edges)


def test_hit_rate_looks_at_each_proteins_own_best_pairs():
    pairs, scores = np.array([[0, 2], [3, 0], [1, 2], [1, 3]]), np.array([0.9, 0.8, 0.1, 0.2])
    hidden = np.array([[0, 3], [1, 3]])

    assert ranking.hit_rate(pairs, scores, hidden, np.array([0, 1]), top=1) == 0.5
    assert ranking.hit_rate(pairs, scores, hidden, np.array([0, 1]), top=2) == 1


def test_l3_and_mps_follow_their_definitions(network, monkeypatch):
    monkeypatch.setattr(baselines, "_ROWS", 7)
    near = [set(np.flatnonzero(row)) for row in network.adjacency.toarray()]
    pairs = all_pairs(len(network))

    def l3(u, v):
        return sum((len(near[x]) * len(near[y])) ** -0.5 for x in near[u] for y in near[v] if y in near[x])

    def closest(u, v):
        return max((len(near[x] & near[v]) / len(near[x] | near[v]) for x in near[u]), default=0)

    assert Baseline("L3", network).score(pairs) == pytest.approx([l3(u, v) for u, v in pairs], abs=1e-5)
    assert Baseline("MPS", network).score(pairs) == pytest.approx(
        [closest(u, v) + closest(v, u) for u, v in pairs], abs=1e-5
    )


def test_rnm_follows_its_definition(network):
    a = network.adjacency.toarray()[1:-1, 1:-1].astype(float)
    degrees, upper = a.sum(axis=1), np.triu_indices(len(a), 1)
    w, v = linalg.eigh(a)
    s = v @ np.diag(abs(w)) @ v.T
    weights = s @ linalg.inv(s + np.diag(3 * degrees ** (1 / 3)))
    views = [
        weights @ a @ weights.T,
        v @ np.diag(w**3 / (w**2 + (0.8 * abs(w).max()) ** 2)) @ v.T,
        (a / np.sqrt(degrees)) @ (a / np.sqrt(degrees)) @ a,
    ]
    expected = np.mean([stats.rankdata(view[upper]) / len(upper[0]) for view in views], axis=0)

    assert Baseline("RNM", network).score(all_pairs(len(a)) + 1) == pytest.approx(expected, abs=0.003)


@pytest.mark.parametrize("name", baselines.BASELINES)
def test_a_baseline_is_judged_against_every_unknown_pair(name, network, monkeypatch):
    monkeypatch.setattr(baselines, "_ROWS", 7)
    rest, hidden = ranking.hide(network, 0)
    pairs = all_pairs(len(network))
    pairs = pairs[~rest.knows(pairs) & rest.degrees[pairs].all(axis=1)]
    baseline = Baseline(name, rest)

    expected = ranking.judge(pairs, baseline.score(pairs), hidden)

    assert baseline.judge(hidden)["ap"] == pytest.approx(expected["ap"], rel=0.03)


def test_rnm_refuses_a_network_that_would_take_hours(network, monkeypatch):
    monkeypatch.setattr(baselines, "RNM_MAX_PROTEINS", 10)

    with pytest.raises(ModelError, match="10 connected proteins at most"):
        Baseline("RNM", network)
