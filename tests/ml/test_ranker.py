import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, special

from ppigraph.ingest.example import simulate
from ppigraph.ml import homology, ranking
from ppigraph.ml.baselines import BASELINES, Baseline
from ppigraph.ml.errors import ModelError
from ppigraph.ml.model import Data, Relative
from ppigraph.ml.network import KIND_BITS, Network
from ppigraph.ml.ranker import calibration, folds, matrices, survey
from ppigraph.ml.ranker.features import Group
from ppigraph.ml.ranker.judge import Judge
from ppigraph.ml.ranker.model import Ranker
from ppigraph.ml.ranker.paths import Journeys, Step
from ppigraph.ml.ranker.reasons import Witness


def relative(of, network, name):
    return Relative(network, homology.search(of.sequences, network.sequences).tocsr(), name)


@pytest.fixture(scope="module")
def whole():
    species, rng = simulate(proteins=300, interactions=1400, seed=1), np.random.default_rng(0)
    edges = np.unique(np.sort(species.edges, axis=1), axis=0)
    edges = edges[edges[:, 0] != edges[:, 1]]
    return Network.of(
        [f"P{number}" for number in range(300)],
        edges,
        sequences=[sequence or "" for sequence in species.sequences],
        names=[f"Subunit {number} of complex {number // 3 + 1000}" for number in range(300)],
        compartments=[["Cell", f"Place{number % 4}"] * (number % 5 > 0) for number in range(300)],
        self_interacting=rng.random(300) < 0.2,
        kinds=rng.choice(list(KIND_BITS.values()), len(edges)).astype(np.uint8),
        publications=sparse.csr_array(rng.random((len(edges), 200)) < 0.005),
    )


@pytest.fixture(scope="module")
def split(whole):
    rest, lost, newcomers = ranking.hide_proteins(whole, 0)
    rest, hidden = ranking.hide(rest, 1)
    return rest, hidden, lost, newcomers


@pytest.fixture(scope="module")
def data(split):
    rest = split[0]
    cousin = replace(ranking.hide(rest, 2, 0.9)[0], taxon=1, labels=[f"C{number}" for number in range(300)])
    return Data(rest, homology.within(rest.sequences), (relative(rest, cousin, "a cousin"),))


@pytest.fixture(scope="module")
def model(data):
    return Ranker(seed=0, folds=4).fit(data)


def test_it_beats_the_baselines_on_edges_that_it_never_saw(model, split):
    rest, hidden, _, _ = split
    pairs, scores = ranking.predictions(model)

    best = max(Baseline(name, rest).judge(hidden)["ap"] for name in BASELINES)

    assert ranking.judge(pairs, scores, hidden)["ap"] > 1.2 * best


def test_proteins_without_edges_get_their_partners(model, split):
    _, _, lost, newcomers = split

    assert ranking.hit_rate(*ranking.predictions(model), lost, newcomers) > 0.6


@pytest.mark.parametrize("known", ["names", "compartments"])
def test_a_name_or_a_location_alone_leads_to_a_new_proteins_partners(known):
    pairs = np.column_stack(np.triu_indices(400, 1))
    edges = pairs[
        (pairs[:, 0] // 10 == pairs[:, 1] // 10) & (np.random.default_rng(0).random(len(pairs)) < 0.6)
    ]
    places = [f"complex{number // 10}" for number in range(400)]
    given = {"names": places, "compartments": [[place] for place in places]}
    network = Network.of(list(map(str, range(400))), edges, **{known: given[known]})
    rest, lost, newcomers = ranking.hide_proteins(network, 0)

    model = Ranker(folds=6, networks=1).fit(Data(rest))

    assert ranking.hit_rate(*ranking.predictions(model), lost, newcomers) > 0.9


def test_a_reason_tells_of_no_path_twice(model):
    pairs, scores = ranking.predictions(model)

    reasons = model.reasons(pairs[np.argsort(-scores)[:500]])

    assert any("'s homologue" in reason for reason in reasons)
    assert not any(
        re.search(r"(P\d+)'s homologue (P\d+) .*; \2, which is like \1 ", each) for each in reasons
    )


def test_a_species_without_edges_is_predicted_from_its_relative(model, whole, data):
    bare = whole.keeping(np.zeros(len(whole.edges), bool))

    borrowed = model.applied_to(Data(bare, data.homology, (relative(bare, data.network, "the teacher"),)))

    pairs, scores = ranking.predictions(borrowed)
    best = pairs[np.argsort(-scores)[:100]]
    assert whole.knows(best).mean() > 0.5
    assert all("their homologues in the teacher" in reason for reason in borrowed.reasons(best))
    assert np.bincount(pairs.ravel()).min() >= 10


def test_nothing_is_found_among_random_edges():
    pairs = np.random.default_rng(0).permutation(np.column_stack(np.triu_indices(200, 1)))

    metrics = Ranker(folds=3).fit(Data(Network.of(list(map(str, range(200))), pairs[:1500]))).metrics

    assert metrics["ap"] < 2 * 150 / (len(pairs) - 1350)


def test_the_held_out_edges_touch_nothing_before_they_are_ranked(data, monkeypatch):
    network = data.network
    held_out = ranking.among(network.edges, ranking.hide(network, 0)[1])
    unknown = np.column_stack(np.triu_indices(len(network), 1))
    edges = network.edges.copy()
    edges[held_out] = unknown[~network.knows(unknown)][: held_out.sum()]

    judges, trained = [], Judge.trained
    monkeypatch.setattr(Judge, "trained", lambda *given: judges.append(trained(*given)) or judges[-1])

    real, swapped = (
        Ranker(folds=2, networks=1).fit(replace(data, network=each)).metrics
        for each in (network, replace(network, edges=edges))
    )

    np.testing.assert_array_equal(judges[0].first, judges[2].first)
    assert swapped["ap"] < real["ap"] / 5


def test_the_number_of_threads_changes_no_score(data, monkeypatch):
    monkeypatch.setattr(matrices, "_TILE", 64)
    scores = []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        scores.append(ranking.predictions(Ranker(folds=1, networks=2, epochs=1).fit(data))[1])

    np.testing.assert_array_equal(*scores)


def test_contributions_add_up_to_the_log_odds(model):
    pairs = model.candidates[::50]

    starts = special.logit(model.score(pairs)) - model.contributions(pairs).sum(axis=1)

    assert np.ptp(starts) < 1e-3


def test_every_statement_is_true(model, data):
    network, cousin = data.network, data.relatives[0]
    near = [set(np.flatnonzero(row)) for row in network.adjacency.toarray()]
    binary = network.keeping(network.kinds & KIND_BITS["binary"] > 0).adjacency.toarray()
    akin, abroad = data.homology.toarray() >= 0.1, cousin.homology.toarray() >= 0.1
    papers = [
        set(network.publications[(network.edges == p).any(axis=1)].indices) for p in range(len(network))
    ]

    def edge(verb, one, other):
        return other in near[one] and (verb == "binds") == binary[one, other]

    def part(words, one, other):
        shared, total = len(near[one] & near[other]), len(near[other])
        if shared < total:
            return shared > 0 and words == f"{shared} of P{other}'s {total} partners"
        return words in (
            f"P{other}'s only partner" * (total == 1),
            f"{'both' if total == 2 else f'all {total}'} of P{other}'s partners",
        )

    verb, partners = "(binds|interacts with)", r"((?:.* of )?P(\d+)'s .*partners?)"
    claims = {
        rf"P(\d+), which has {partners}, {verb} P(\d+)": lambda ends, x, words, a, v, b: (
            {a, b} == ends and part(words, x, a) and edge(v, x, b)
        ),
        rf"P(\d+) interacts with {partners}": lambda ends, a, words, b: {a, b} == ends and part(words, a, b),
        rf"P(\d+)'s homologue P(\d+) {verb} P(\d+)": lambda ends, a, x, v, b: (
            {a, b} == ends and akin[a, x] and edge(v, x, b)
        ),
        r"P(\d+) and P(\d+) are homologues": lambda ends, a, b: {a, b} == ends and akin[a, b],
        r"P(\d+) and P(\d+) are homologues, and P(\d+) interacts with itself": lambda ends, a, b, x: (
            akin[a, b] and x in ends and network.self_interacting[x]
        ),
        r"P(\d+) and P(\d+), homologues of P(\d+) and P(\d+), interact": lambda ends, x, y, a, b: (
            {a, b} == ends and akin[a, x] and akin[b, y] and y in near[x]
        ),
        r"C(\d+) and C(\d+), their homologues in a cousin, are known to interact": lambda ends, x, y: (
            cousin.network.adjacency[x, y]
            and any(abroad[a, x] and abroad[b, y] for a in ends for b in ends - {a})
        ),
        rf"P(\d+), which is like P(\d+) in [a-z ]+, {verb} P(\d+)": lambda ends, x, a, v, b: (
            {a, b} == ends and edge(v, x, b)
        ),
        r"P(\d+) and P(\d+) have similar names": lambda ends, a, b: {a, b} == ends and a // 3 == b // 3,
        r"P(\d+) and P(\d+) share the location (\w+)": lambda ends, a, b, place: (
            {a, b} == ends and all(place in network.compartments[end] for end in ends)
        ),
        r"(\d+) publications? reports? interactions of both P(\d+) and P(\d+)": lambda ends, count, a, b: (
            {a, b} == ends and count == len(papers[a] & papers[b])
        ),
        r"P(\d+) has (\d+) known partners": lambda ends, a, count: a in ends and count == len(near[a]),
    }
    pairs, scores = ranking.predictions(model)
    pairs = pairs[np.argsort(-scores)][np.r_[:1500, 1500 : len(pairs) : 50]]
    witness, seen = Witness(model.evidence, model.foreigners), set()

    for group in Group:
        for pair, statement in zip(pairs.tolist(), witness.statements(group, pairs), strict=True):
            if statement:
                [(form, match)] = [
                    (form, match) for form in claims if (match := re.fullmatch(form, statement))
                ]
                assert claims[form](
                    set(pair), *(int(word) if word.isdigit() else word for word in match.groups())
                ), statement
                seen.add(form)

    assert seen == set(claims)


def test_a_reason_leads_with_the_strongest_evidence(model):
    pairs, scores = ranking.predictions(model)
    pairs = pairs[np.argsort(-scores)[:200]]
    witness = Witness(model.evidence, model.foreigners)

    for pair, gains, reason in zip(pairs, model.contributions(pairs), model.reasons(pairs), strict=True):
        assert reason.startswith(witness.statements(list(Group)[gains.argmax()], pair[None])[0])


def test_too_little_too_much_and_bad_settings_are_refused(whole):
    with pytest.raises(ModelError, match=r"needs 200 interactions .* has 50"):
        Ranker().fit(Data(whole.keeping(np.arange(50))))
    with pytest.raises(ModelError, match="100,000 proteins of one species at most"):
        Ranker().parts(Data(Network.of(list(map(str, range(100_001))), whole.edges)))
    with pytest.raises(ModelError, match="folds must be a whole number from 1 to 10, not 0"):
        Ranker(folds=0)


@pytest.mark.parametrize("shape", ["star", "ring", "clique", "couples"])
def test_odd_networks_train(shape):
    numbers = np.arange(300)
    edges = {
        "star": np.c_[numbers * 0, numbers + 1],
        "ring": np.c_[numbers, (numbers + 1) % 300],
        "clique": np.c_[np.triu_indices(26, 1)],
        "couples": np.c_[2 * numbers, 2 * numbers + 1],
    }[shape]
    network = Network.of(list(map(str, range(edges.max() + 1))), edges)

    model = Ranker(folds=1).fit(Data(network))

    pairs, scores = ranking.predictions(model)
    assert np.isfinite(scores).all() and not network.knows(pairs).any()
    assert len(model.reasons(pairs[:20])) == len(pairs[:20])


def test_a_fold_labels_as_hidden_only_what_it_hid(data):
    examples = folds.examples(data.network, survey.background(data), 0, 0)

    assert (examples.hidden & ~examples.withheld).sum() == pytest.approx(
        len(data.network.edges) / 10, rel=0.15
    )


def test_ease_is_the_published_formula(whole, monkeypatch):
    monkeypatch.setattr(matrices, "_TILE", 70)
    a = whole.adjacency.toarray().astype(float)
    inverse = np.linalg.inv(a @ a + 40 * np.eye(len(a)))
    expected = a @ (np.eye(len(a)) - inverse / inverse.diagonal())

    found = survey.topology(whole)["ease"].tocoo()

    assert found.nnz > 10 * len(a)
    np.testing.assert_allclose(found.data, expected[found.row, found.col], atol=1e-5)


@given(st.integers(0, 1000), st.sampled_from([(12, 0.4), (200, 0.03)]))
def test_paths_agree_with_dense_algebra(seed, ends):
    rng = np.random.default_rng(seed)
    width, density = ends
    first, second, third = (
        rng.random(shape) * (rng.random(shape) < share)
        for shape, share in [((9, 5), 0.4), ((5, width), density), ((9, width), 0.4)]
    )
    pairs = rng.integers(9, size=(20, 2))

    found = Journeys(pairs).follow(*(Step.of(sparse.csr_array(each)) for each in (first, second, third)))

    for side, (source, target) in enumerate([pairs.T, pairs.T[::-1]]):
        terms = (first @ second)[source] * third[target]
        expected = {
            "direct": (first @ second)[source, target],
            "sum": terms.sum(axis=1),
            "best": terms.max(axis=1),
            "norm": np.linalg.norm(terms, axis=1),
            "via": terms.argmax(axis=1),
        }
        for measure, values in expected.items():
            np.testing.assert_allclose(found[measure][side], values, rtol=1e-5)


@given(st.integers(0, 1000))
def test_strongest_keeps_the_largest_positive_values_despite_ties(seed):
    rng = np.random.default_rng(seed)
    values, counts = rng.integers(-2, 5, (6, 15)).astype(np.float32), rng.integers(0, 20, 6)

    kept = matrices.strongest(lambda rows: values[rows], counts, 15).toarray()

    for row, count, found in zip(values, counts, kept, strict=True):
        assert sorted(found[found > 0]) == sorted(np.sort(row[row > 0])[::-1][:count])
        assert (found == row)[found > 0].all()


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    true = rng.normal(-3, 1.5, 100_000)
    hit = rng.random(len(true)) < special.expit(true)

    slope, intercept = calibration.fit_line(1.5 * true + 2, hit, hit.sum())

    scores = special.expit(slope * (1.5 * true + 2) + intercept)
    tables = calibration.tables(scores, hit)
    assert all(band["observed"] == pytest.approx(band["score"], rel=0.25) for band in tables["calibration"])
    assert sum(band["pairs"] for band in tables["calibration"]) == len(true)
    assert tables["cutoffs"][1] == {
        "cutoff": 0.5,
        "pairs": (scores >= 0.5).sum(),
        "precision": hit[scores >= 0.5].mean(),
    }


def test_evidence_that_grows_for_every_pair_raises_no_score():
    misses = np.random.default_rng(0).normal(-5, 1.5, 50_000)
    expected = calibration.expected_chances(misses, np.array([1.0, 0.0]), 1000)

    plain, inflated = (
        np.sort(calibration.chances_of_missing(log_odds, calibration.match_line(log_odds, expected)))[-1000:]
        for log_odds in (misses, 1.2 * misses + 2)
    )

    assert inflated.sum() == pytest.approx(plain.sum(), rel=0.03)


def test_a_score_is_the_chance_of_a_further_tenth_not_of_the_tenth_that_was_tested():
    rng = np.random.default_rng(0)
    evidence = rng.normal(-2, 1.5, 3_000_000)
    real, tenth = rng.random(len(evidence)) < special.expit(evidence), rng.integers(20, size=len(evidence))
    tested, missing = real & (tenth == 0), real & (tenth == 1)
    unknown = ~real | (tenth < 6)
    rate = special.expit(evidence) / 20
    log_odds = special.logit(rate / (1 - 14 * rate))

    line = calibration.fit_line(log_odds[unknown], tested[unknown], tested.sum())

    best = unknown & ~tested & (evidence > 1.5)
    expected = missing[best].sum() / (1 - ranking.HIDDEN_SHARE)  # the tenth of a larger whole
    assert calibration.chances_of_missing(log_odds[best], line).sum() == pytest.approx(expected, rel=0.1)
    scores = calibration.chances_of_missing(log_odds, line)
    top = calibration.tables(scores[unknown], tested[unknown], of_missing=True)["cutoffs"][-3]
    above = unknown & ~tested & (scores >= top["cutoff"])
    assert top["pairs"] == above.sum()
    assert top["precision"] == pytest.approx(scores[above].mean(), rel=0.05)
    assert calibration.chances_of_missing(np.array([-1e4, 1e4]), line).round(6).tolist() == [0, 1]
