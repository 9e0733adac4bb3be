"""The family predictor and its evaluation, on proteins whose homology is made up."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from ppigraph.ingest.read import read_file
from ppigraph.ml import homology
from ppigraph.ml.errors import ModelError
from ppigraph.ml.families import evaluation, evidence, published
from ppigraph.ml.families.predictor import choose, score_families
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network

# Six superfamilies of 20, each with two subfamilies of 8, then 30 proteins that are alone in their families.
FAMILIES = [[f"super {p // 20}", *[f"sub {p // 10}"] * (p % 10 < 8)] for p in range(120)]
FAMILIES += [[f"own {p}"] for p in range(30)]
NEW = len(FAMILIES)


def chained(families, sequences):
    edges = np.c_[: len(families) - 1, 1 : len(families)]
    return Network.of([f"p{p}" for p in range(len(families))], edges, sequences=sequences, families=families)


def species(families, similar, **more):
    network = chained(families, ["M" * 100] * len(families))
    upper = np.triu(similar, 1).astype(np.float32)
    return Data(network, sparse.csr_array(upper + upper.T), **more)


def with_newcomer(hits=()):
    """Strong homology within subfamilies, middling within superfamilies, and a few weak chance hits."""
    random = np.random.default_rng(0)
    place = np.arange(NEW + 1)
    similar = random.uniform(0.02, 0.06, (NEW + 1,) * 2) * (random.random((NEW + 1,) * 2) < 0.02)
    for size, level, inside in ((20, 0.2, place < 120), (10, 0.5, (place < 120) & (place % 10 < 8))):
        together = (place[:, None] // size == place // size) & inside & inside[:, None]
        similar[together] = level * random.uniform(0.8, 1.2, together.sum())
    similar[:, NEW] = 0
    for proteins, value in hits:
        similar[proteins, NEW] = value
    return species([*FAMILIES, []], similar)


def named(data):
    return dict(choose(score_families(data)).select("protein", "family").iter_rows())


@pytest.mark.parametrize(
    ("hits", "family"),
    [
        pytest.param([(range(20), 0.2), (range(8), 0.5)], "sub 0", id="within a subfamily"),
        pytest.param([(range(20), 0.2)], "super 0", id="between two subfamilies"),
        pytest.param([([3], 0.04)], None, id="one chance hit"),
        pytest.param([], None, id="no homologue"),
    ],
)
def test_only_a_sure_family_is_named_and_only_as_narrowly_as_is_sure(hits, family):
    assert named(with_newcomer(hits)) == ({NEW: family} if family else {})


def test_language_vectors_find_a_family_that_homology_misses():
    random = np.random.default_rng(0)
    group = np.r_[np.arange(120) // 10, 12 + np.arange(30), 4]
    group[:120][np.arange(120) % 10 >= 8] = 42 + np.arange(24)
    language = (random.normal(size=(66, 60))[group] + random.normal(0, 0.3, (NEW + 1, 60))).astype(np.float32)
    data = with_newcomer()
    distant = sparse.diags_array(np.arange(NEW + 1) % 2, dtype=np.float32)
    data = replace(data, homology=sparse.csr_array(distant @ data.homology @ distant))

    assert named(data) == {}
    assert named(replace(data, language=language)) == {NEW: "sub 4"}


def test_evidence_about_a_member_is_what_it_would_be_if_its_family_were_unknown():
    data = replace(with_newcomer(), language=np.random.default_rng(0).normal(size=(NEW + 1, 8)))
    hidden = replace(data, network=replace(data.network, families=[[], *data.network.families[1:]]))

    member, stranger = (evidence.gather(each).filter(protein=0).drop("is_member") for each in (data, hidden))

    assert member["family"].to_list() == stranger["family"].to_list()
    np.testing.assert_allclose(member.drop("family"), stranger.drop("family"))


@settings(max_examples=20)
@given(st.integers(1, 25), st.floats(0, 1), st.floats(0, 1), st.booleans(), st.integers(0, 99))
def test_any_species_gets_at_most_one_known_family_for_each_protein_without(
    size, known, dense, language, seed
):
    random = np.random.default_rng(seed)
    families = [[f"f{random.integers(3)}"] * (random.random() < known) for _ in range(size)]
    similar = random.random((size, size)) * (random.random((size, size)) < dense)
    vectors = random.normal(size=(size, 6)) * (random.random((size, 1)) < 0.8) if language else None

    scores = score_families(species(families, similar, language=vectors))

    assert scores["score"].is_between(0, 1).all()
    assert choose(scores, 0)["protein"].is_unique().all()
    assert all(not families[protein] and [name] in families for protein, name, *_ in scores.iter_rows())


def test_f1_is_as_worked_by_hand_with_silence_as_a_miss():
    row = evaluation.f1_row(["a", "a", "a", "b"], ["a", "", "b", "b"])

    assert (row["families"], row["proteins"], row["silent"]) == (2, 4, 1)
    assert row["micro_f1"] == pytest.approx(4 / 7)
    assert row["macro_f1"] == pytest.approx((2 / 4 + 2 / 3) / 2)


def test_classes_are_the_broadest_families_that_are_large_enough():
    network = with_newcomer().network

    assert evaluation.classes_of(network, 20).tolist() == [f"super {p // 20}" for p in range(120)] + [""] * 31
    with pytest.raises(ModelError, match="Fewer than two families have 21 members"):
        evaluation.classes_of(network, 21)


@pytest.mark.parametrize("shuffled", [False, True])
def test_every_method_learns_true_families_and_none_learns_shuffled_ones(shuffled):
    random = np.random.default_rng(0)
    data = with_newcomer()
    vectors = random.normal(size=(8, 12))[np.arange(NEW + 1) // 20] + random.normal(0, 0.3, (NEW + 1, 12))
    if shuffled:
        families = [FAMILIES[p] for p in random.permutation(120)] + data.network.families[120:]
        data = replace(data, network=replace(data.network, families=families))
    classes = evaluation.classes_of(data.network, 16)
    train, test = evaluation.folds_of(classes, 0)[0]

    answers, curves = published.name_by_vectors(vectors, classes, train, test, seed=0, epochs=30)
    answers |= evaluation.name_by_homology(data, classes, train, test)

    scores = [evaluation.f1_row(classes[test].tolist(), each)["micro_f1"] for each in answers.values()]
    assert len(scores) == 6
    assert max(scores) < 0.4 if shuffled else min(scores) > 0.9
    assert len(curves["accuracy"]) == len(curves["validation_accuracy"]) == 30


def test_an_edge_for_a_protein_of_an_untrained_family_counts_as_wrong():
    data = with_newcomer([(range(20), 0.2), (range(8), 0.5)])
    impostor = replace(data, network=replace(data.network, families=[*FAMILIES, ["impostor"]]))

    rows = {row.pop("group"): row for row in evaluation.edge_precision(impostor, 0)}

    assert rows["family not among the trained"] == {"proteins": 31, "edges": 1, "right": 0, "precision": 0}
    assert rows["family among the trained"] == {"proteins": 120, "edges": 120, "right": 120, "precision": 1}
    assert rows["all hidden proteins"]["precision"] == pytest.approx(120 / 121)
    assert rows["whole families hidden"]["right"] == 0


def test_on_dip_yeast_the_default_reaches_its_f1_and_its_edges_are_precise(data):
    in_dip = read_file(data / "sources/dip/Scere20170205.txt.gz").entries["accessions"].explode().drop_nulls()
    entries = read_file(data / "sources/uniprot/yeast.tsv.gz").entries.drop_nulls("families")
    entries = entries.filter(entries["key"].is_in(in_dip.implode()))
    network = chained([paths[0].split(" > ") for paths in entries["families"]], entries["sequence"].to_list())
    yeast = Data(network, homology.within(network.sequences))
    classes = evaluation.classes_of(network, 16)

    truth, answers = [], []
    for train, test in evaluation.folds_of(classes, 0):
        truth += classes[test].tolist()
        answers += evaluation.name_by_homology(yeast, classes, train, test)["default"]

    assert evaluation.f1_row(truth, answers)["macro_f1"] >= 0.90
    assert evaluation.edge_precision(yeast, 0)[0]["precision"] >= 0.93
