from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from ppigraph.ingest.example import SIMULATED_TAXON, write_example
from ppigraph.workers.networks import read_network
from ppigraph.workers.walking import walker
from support.commands import command, refusal
from support.graphs import pairs
from support.releases import accession, dip


@pytest.fixture
def loaded(workspace, tmp_path):
    workspace.ingest(*write_example(tmp_path, proteins=80, interactions=200))
    return workspace


def steps(table):
    return [step for walk in table["walk"] for step in pairwise(walk.split(" "))]


def test_every_step_is_an_edge_of_the_type_that_the_metapath_asks_for(loaded):
    edges = {
        letter: {frozenset((a, b.replace(" ", "_"))) for a, b in pairs(loaded, edge)}
        for letter, edge in (("P", "INTERACTS_WITH"), ("L", "LOCATED_IN"), ("F", "MEMBER_OF"))
    }
    for metapath, cycle in (("P-P", "P"), ("P-L-P", "LL"), ("P-F-P", "FF"), ("p-p-l-p-f-p", "PLLFF")):
        walks = [walk.split(" ") for walk in loaded.walks(metapath=metapath, length=11)["walk"]]
        assert max(map(len, walks)) == 11
        for walk in walks:
            for place, step in enumerate(pairwise(walk)):
                assert step[0] != step[1]
                assert frozenset(step) in edges[cycle[place % len(cycle)]]


def test_a_seed_fixes_the_walks_and_held_out_edges_are_never_walked(loaded):
    first = command("walks", "--seed", 3).stdout
    assert first.splitlines() == loaded.walks(seed=3)["walk"].tolist()
    assert first != command("walks", "--seed", 4).stdout

    known = sorted(pair for pair in pairs(loaded) if pair[0] != pair[1])
    held_out = [(b, a) for a, b in known[::3]]
    walked = set(map(frozenset, steps(loaded.walks(held_out=held_out, per_protein=30))))
    assert walked == set(map(frozenset, known)) - set(map(frozenset, held_out))


def test_a_model_s_walker_gives_the_graph_s_own_walks(loaded):
    network = read_network(loaded._site.db)
    walks = walker(loaded._site.db)(network, 10, 4, 5)
    lines = [" ".join(walk) for walk in np.array(network.ids)[walks]]
    assert lines == loaded.walks(seed=5, taxon=SIMULATED_TAXON)["walk"].tolist()


def test_each_neighbour_is_equally_likely(workspace, tmp_path):
    workspace.ingest(dip(tmp_path / "star.txt", [(1, leaf) for leaf in range(1, 9)]))
    taken = Counter(b for a, b in steps(workspace.walks(length=41, per_protein=40)) if a == accession(1))
    assert len(taken) == 7
    assert stats.chisquare(list(taken.values())).pvalue > 0.001


@pytest.mark.parametrize("metapath", ["P", "P-L", "L-P-L", "P-X-P", "P-P]-() DELETE"])
def test_a_bad_metapath_is_refused(workspace, metapath):
    assert "not a metapath" in refusal("walks", "--metapath", metapath)
