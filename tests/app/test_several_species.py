"""Asking questions of a workspace in which only one of two species has a model."""

import pytest

from ppigraph.ingest.taxa import SIMULATED_TAXON
from support import releases
from support.commands import command, refusal, rows
from support.small_graph import plant


@pytest.fixture
def mixed(workspace, tmp_path):
    plant(workspace, tmp_path)
    human = {"P00011": "G1", "P00012": "KIN2 OLD2", "P00013": "KIN3"}
    names = ["Entry\tProtein names", "P00012\tSmall kinase", "P00013\tKinase"]
    workspace.ingest(
        releases.dip(tmp_path / "Hsapi20200101.txt", [(11, 12)], taxon=9606),
        releases.dip(tmp_path / "Hsapi20210101.txt", [(11, 12), (12, 12), (12, 13)], taxon=9606),
        releases.uniprot(tmp_path / "human.tsv", human, taxon=9606),
        releases.sheet(tmp_path / "names.tsv", *names),
        releases.sheet(tmp_path / "across.csv", "a,b", "P00001,P00012"),
    )
    return workspace


def test_find_looks_in_descriptions_and_names(mixed):
    def found(*words):
        return [row["id"] for row in rows("find", *words)]

    assert found("KINASE") == ["P00013", "P00012"]  # the exact match, though it has fewer partners
    assert found("kinase", "small") == found("old2") == ["P00012"]
    assert found("g1") == ["P00001", "P00011"]
    assert found("g1", "--taxon", "H. sapiens") == ["P00011"]
    assert found("nothing") == []
    assert "More than 1 proteins match" in command("find", "kinase", "--top", 1).stderr
    [g3] = rows("find", "G3")
    assert (g3["known"], g3["predicted"], g3["locations"]) == (2, 2, ["Nucleolus"])
    assert "Did you mean KIN2? `ppigraph find`" in refusal("partners", "small kinase")
    assert "a well-known species" in refusal("find", "G1", "--taxon", "unicorn")


def test_the_species_with_a_model_is_taken_and_the_other_is_said_to_lack_one(mixed):
    taken = command("partners", "G1")
    assert "Taking G1 to mean P00001" in taken.stderr
    assert taken.stdout.count("a protein of Homo sapiens") == 1
    assert "Homo sapiens (9606) has no model yet" in command("partners", "G1", "--taxon", "human").stderr
    assert "the only species with a model" in command("shortlist", "--top", 1).stderr
    assert "within the species, and has 2" in dict(mixed.status().to_numpy())["model of 9606"]
    mixed.query("MATCH (m:Model) SET m.metrics = $m", m='{"cutoffs": [{"cutoff": 0.5}]}', write=True)
    assert [len(rows("models", "--taxon", name, "cutoffs")) for name in ("yeast", "human")] == [1, 0]

    diff = ["releases", "diff", "2020-01-01", "2021-01-01"]
    assert "Several releases" in refusal(*diff)
    assert [row["gene_b"] for row in rows(*diff, "--taxon", "human")] == ["KIN2", "KIN3"]


def test_run_warns_of_the_example_beside_real_data(workspace, tmp_path):
    workspace.ingest(releases.dip(tmp_path / "simulated.txt", [(1, 2)], taxon=SIMULATED_TAXON))
    real = releases.dip(tmp_path / "Scere20200101.txt", [(3, 4)])
    assert "holds the simulated example too" in command("run", real, "--offline").stderr
