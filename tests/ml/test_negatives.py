from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.ingest.example import simulate
from ppigraph.ml import negatives
from ppigraph.ml.errors import ModelError
from ppigraph.ml.network import Network
from support.benchmarks import grouped

NETWORK = grouped(40, 200).network


@given(kind=st.sampled_from(negatives.KINDS), count=st.integers(1, 250), seed=st.integers(0, 2**31))
def test_negatives_are_distinct_unknown_pairs_of_two_allowed_proteins(kind, count, seed):
    allowed = np.arange(len(NETWORK)) >= 5

    drawn = negatives.sample(NETWORK, count, kind, seed=seed, among=allowed)

    assert len(np.unique(drawn, axis=0)) == len(drawn) == count
    assert (drawn[:, 0] < drawn[:, 1]).all()
    assert not NETWORK.adjacency.toarray()[tuple(drawn.T)].any()
    assert allowed[drawn].all()
    np.testing.assert_array_equal(drawn, negatives.sample(NETWORK, count, kind, seed=seed, among=allowed))


def test_compartment_negatives_join_located_proteins_that_share_no_compartment():
    places = [["Nucleus"], ["Nucleus", "Cytoplasm"], ["Cytoplasm"], ["Mitochondrion"], [], ["Peroxisome"]]
    network = Network.of("abcdef", np.array([[0, 3]]), compartments=places)

    assert sorted(negatives.sample(network, 3, "compartment", seed=0).tolist()) == [[0, 2], [1, 3], [2, 3]]
    with pytest.raises(ModelError, match="Only 3 of the 4"):
        negatives.sample(network, 4, "compartment", seed=0)


def test_degree_matched_negatives_use_each_protein_as_often_as_the_interactions_do():
    species = simulate()
    network = Network.of(species.ids, species.edges)

    def mismatch(kind):
        drawn = negatives.sample(network, len(network.edges), kind, seed=0)
        return abs(np.bincount(drawn.ravel(), minlength=len(network)) - network.degrees).sum() / drawn.size

    assert mismatch("degree") < 0.02
    assert mismatch("random") > 0.4


@pytest.mark.parametrize(("kind", "message"), [("compartment", "need subcellular"), ("odd", "random, comp")])
def test_impossible_negatives_are_refused(kind, message):
    with pytest.raises(ModelError, match=message):
        negatives.sample(replace(NETWORK, compartments=[[]] * len(NETWORK)), 5, kind, seed=0)
