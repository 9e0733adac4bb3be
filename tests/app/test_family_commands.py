"""Families and the language model as users reach them, on a small simulated species."""

import polars as pl
import pytest

from ppigraph.graph import families
from ppigraph.graph.lease import graph_state
from ppigraph.ingest.example import write_example
from ppigraph.ingest.simulation import simulate
from ppigraph.ingest.taxa import SIMULATED_TAXON
from ppigraph.ml.language.embedder import Embedder
from support.commands import refusal, rows
from support.graphs import pairs
from support.language import tiny_esm

TOO_FEW_TO_TRAIN = {"proteins": 150, "interactions": 250}


def test_run_writes_families_for_proteins_without_one_and_keeps_them_current(workspace, tmp_path):
    files = write_example(tmp_path, **TOO_FEW_TO_TRAIN)
    db = workspace._site.db

    workspace.run(*files, offline=True)

    listed = rows("families")
    written = pairs(workspace, "PREDICTED_FAMILY")
    assert {(row["id"], row["family"]) for row in listed} == written
    assert len(written) == len(dict(written)) >= 10
    assert not dict(written).keys() & dict(pairs(workspace, "MEMBER_OF")).keys()
    assert [row["score"] for row in listed] == sorted((row["score"] for row in listed), reverse=True)
    assert all(0.8 <= row["score"] <= 1 and row["model"] == "homology" for row in listed)
    assert rows("families", "--top", 2, "--taxon", SIMULATED_TAXON) == listed[:2]
    assert rows("families", "--taxon", 9606) == []

    counter = graph_state(db).counter
    workspace.run(offline=True)
    assert graph_state(db).counter == counter

    workspace.query("MATCH ()-[x:PREDICTED_FAMILY]->() WITH x LIMIT 3 DELETE x", write=True)
    workspace.run(offline=True)
    assert rows("families") == listed

    # Predictions that were made before a release, and reach the writer after it.
    member, family = min(pairs(workspace, "MEMBER_OF"))
    late = [(member, family), (listed[0]["id"], "Gone family"), ("GONE", family), (listed[1]["id"], family)]
    late = pl.DataFrame(late, ["a", "b"], orient="row").with_columns(score=0.9, model=pl.lit("homology"))
    assert families.replacement(db, SIMULATED_TAXON, late).after.rows() == late.tail(1).rows()


def test_the_two_tests_report_every_method_and_group(workspace, tmp_path):
    interactions, proteins = write_example(tmp_path, **TOO_FEW_TO_TRAIN)
    workspace.ingest(interactions)
    assert "No protein of this species has a family" in refusal("families", "precision")
    workspace.ingest(proteins)
    assert "Lower --min-members" in refusal("families", "evaluate", "--min-members", 500)
    assert "at least 5 members" in refusal("families", "evaluate", "--min-members", 2)
    assert "--epochs" in refusal("families", "evaluate", "--epochs", 0)

    f1 = rows("families", "evaluate", "--min-members", 8, "--epochs", 5, "--plots", tmp_path / "plots")
    precision = rows("families", "precision")

    methods = ["default", "nearest-homologue", "multimodal", "random-forest", "svc", "naive-bayes"]
    assert [row["method"] for row in f1] == methods
    assert f1[0]["macro_f1"] > 0.8
    assert (tmp_path / "plots/families-training.png").stat().st_size > 5000
    assert precision[0]["proteins"] == len(pairs(workspace, "MEMBER_OF"))
    assert precision[0]["precision"] > 0.9
    assert precision[-1]["precision"] is None
    assert not pairs(workspace, "PREDICTED_FAMILY")


def test_a_language_model_serves_pairs_and_families_and_reads_each_sequence_once(
    workspace, tmp_path, monkeypatch
):
    pytest.importorskip("transformers")
    size = {"proteins": 100, "interactions": 400}
    folder = tiny_esm(tmp_path / "esm")
    workspace.ingest(*write_example(tmp_path, **size))
    assert "--language-model" in refusal("train", "--model", "esm-pair")
    assert "Cannot load the language model" in refusal("train", "--language-model", tmp_path)
    embed, read = Embedder.embed, []
    monkeypatch.setattr(Embedder, "embed", lambda self, chunk: read.extend(chunk) or embed(self, chunk))

    [model] = rows("run", "--offline", "--model", "esm-pair", "--language-model", folder, "--top", 50)
    predicted = rows("families")
    workspace.run(offline=True)

    assert (model["kind"], model["status"]) == ("esm-pair", "active")
    assert len(pairs(workspace, "PREDICTED_INTERACTION")) == model["predictions"] > 50
    assert {row["model"] for row in predicted} == {f"homology + {folder}"}
    assert rows("families") == predicted
    assert sorted(filter(None, read)) == sorted(set(filter(None, simulate(**size).sequences)))
