"""The example, end to end. The tests share one workspace, and each leaves it with an active model."""

import json

import numpy as np
import pytest

import ppigraph
from ppigraph.graph.lease import graph_state
from ppigraph.ingest.example import SIMULATED_TAXON
from ppigraph.ml.ranker.model import Ranker
from ppigraph.workers import promotion
from ppigraph.workers.gate import judge, margin
from support.commands import command, refusal, rows
from support.graphs import contents, pairs
from support.releases import sheet


def active(workspace):
    [model] = workspace.models().query("status == 'active'").to_dict("records")
    return model


def test_predictions_are_ranked_unknown_pairs_that_cover_every_protein(example):
    table, model = example.predictions(), active(example)
    assert list(table.columns) == ["a", "b", "gene_a", "gene_b", "score", "rank", "reason"]
    assert table["rank"].tolist() == list(range(1, model["predictions"] + 1))
    assert table["score"].between(0, 1).all() and table["score"].is_monotonic_decreasing
    assert table["reason"].str.len().min() > 10
    assert pairs(example, "PREDICTED_INTERACTION") == set(zip(table["a"], table["b"], strict=True))
    assert not pairs(example, "PREDICTED_INTERACTION") & pairs(example)
    fewest = example.query("MATCH (p:Protein) RETURN min(COUNT { (p)-[:PREDICTED_INTERACTION]-() })")
    assert fewest.iloc[0, 0] >= 10
    assert rows("predictions", "--top", 5) == json.loads(
        json.dumps(table[:5].to_dict("records")).replace("NaN", "null")
    )
    assert model["ap"] > model["baseline_ap"] / 2


def test_score_gives_the_stored_number_in_either_order_row_for_row(example, tmp_path):
    stored = example.predictions().sample(200, random_state=0)
    asked = [
        *zip(stored["a"], stored["b"], strict=True),
        *zip(stored["b"], stored["a"].str.lower(), strict=True),
    ]
    same = stored["a"].iloc[0]
    scored = rows("score", sheet(tmp_path / "pairs.tsv", *map("\t".join, [*asked, (same, same)])))
    assert [(row["a"], row["b"]) for row in scored[:-1]] == asked
    assert [row["score"] for row in scored] == [*stored["score"], *stored["score"], None]


def test_score_refuses_an_unknown_protein_unless_it_has_a_sequence(example, tmp_path):
    best = example.predictions(top=1).iloc[0]
    asked = sheet(tmp_path / "pairs.csv", "a,b", f"{best.a},{best.b}", f"novel,{best.b}")
    assert "pairs.csv, line 3: No protein is called 'novel'" in refusal("score", asked)
    assert [row["score"] for row in rows("score", asked, "--skip-unknown")] == [best.score, None]
    scores = example.score(asked, fasta=sheet(tmp_path / "new.fasta", ">novel", "MKVLAAGIVEWHHKDE" * 8))[
        "score"
    ]
    assert scores[0] == best.score
    assert 0 <= scores[1] <= 1


def test_partners_and_similar_proteins(example):
    best = example.predictions(top=1).iloc[0]
    partners = example.partners(best.a)
    assert (partners["b"][0], partners["score"][0], partners["status"][0]) == (
        best.b,
        best.score,
        "predicted",
    )
    known = {b if a == best.a else a for a, b in pairs(example) if best.a in (a, b)}
    assert set(partners.query("status == 'known'")["b"]) == known

    for by in ("network", "sequence"):
        found = example.query(
            f"MATCH (p:Protein) WHERE p.{by}_vector IS NOT NULL RETURN p.id AS id, p.{by}_vector AS v"
        )
        vectors = np.array(found["v"].tolist())
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        nearest = example.similar(found["id"][0], by=by, top=5)
        np.testing.assert_allclose(
            nearest["similarity"], np.sort(vectors[1:] @ vectors[0])[:-6:-1], atol=1e-5
        )


def test_running_again_changes_nothing(example):
    counter = graph_state(example._site.db).counter
    result = command("run", "--example")
    assert result.exit_code == 0
    assert active(example)["id"] in result.stdout
    assert graph_state(example._site.db).counter == counter


def test_a_confirmed_prediction_leaves_at_once_and_undo_brings_it_back(example, tmp_path):
    best, other = (row for _, row in example.predictions(top=2).iterrows())
    before = contents(example)
    example.ingest(sheet(tmp_path / "bench.csv", "a,b", f"{best.b},{best.a}"), release="plate 1")
    assert example.predictions(top=1)["reason"].tolist() == [other.reason]
    [confirmed] = example.query("MATCH ()-[c:CONFIRMED_PREDICTION]->() RETURN c")["c"]
    assert (confirmed["score"], confirmed["model"]) == (best.score, active(example)["id"])
    assert confirmed["release"] == "plate 1"
    example.releases_undo()
    assert contents(example) == before


def test_undo_brings_back_a_merged_protein_with_its_predictions_and_vectors(example, tmp_path):
    best, before = example.predictions(top=1).iloc[0], contents(example)
    example.ingest(sheet(tmp_path / "moved.tsv", "old\tnew", f"{best.a}\tP99999"))
    assert example.partners(best.a)["a"][0] == "P99999"
    example.releases_undo()
    assert contents(example) == before


def test_another_workspace_may_read_but_not_use_the_models(example, tmp_path):
    with ppigraph.open(tmp_path / "other") as other:
        best = other.predictions(top=1)
        for work in (other.train, lambda: other.score(best)):
            with pytest.raises(ppigraph.Error, match="another workspace"):
                work()


def test_a_worse_model_is_rejected_unless_chosen_and_rollback_restores_the_last(example, monkeypatch):
    first, predictions = active(example)["id"], example.predictions()
    finish = Ranker.finish

    def finish_badly_after_one_epoch(self, *arguments):
        finish(self, *arguments)
        if self.settings.get("epochs") == 1:
            self.metrics |= {name: self.metrics[name] / 20 for name in ("ap", "ap_error")}

    monkeypatch.setattr(Ranker, "finish", finish_badly_after_one_epoch)
    [rejected] = example.train(settings={"epochs": 1, "folds": 1}, top=500).to_dict("records")
    assert rejected["status"] == "rejected"
    assert "the active model's settings" in example.models()["verdict"].iloc[-1]
    assert example.predictions().equals(predictions)
    assert "was rejected" in refusal("models", "rollback", rejected["id"])

    result = command("train", "--model", "ranker", "--set", "epochs=1", "--set", "folds=1", "--top", 500)
    assert "because you chose it" in result.stderr
    second = active(example)["id"]
    assert set(example.query("MATCH ()-[p:PREDICTED_INTERACTION]->() RETURN p.model").iloc[:, 0]) == {second}
    assert example.models_compare(first, second)["shared_top_100"][0] < 100

    assert rows("models", "rollback")[0]["id"] == first
    assert example.predictions().equals(predictions)

    monkeypatch.setattr(promotion, "KEPT_PER_SPECIES", 1)
    third = example.train(taxon=SIMULATED_TAXON, seed=1, top=500)["id"].item()
    assert [folder.name for folder in (example.folder / "models").iterdir()] == [third]


def test_new_data_retrains_with_the_active_model_s_options(example, tmp_path):
    old, best = active(example), example.predictions(top=1).iloc[0]
    [new] = example.run(sheet(tmp_path / "found.csv", "a,b", f"{best.a},{best.b}"), offline=True)["id"]
    both = example.models_compare(old["id"], new)
    assert both["status"].tolist() == ["superseded", "active"]
    assert both["parameters"][0] == both["parameters"][1]
    assert both["parameters"][1]["top"] < 100_000
    assert both["interactions"].diff()[1] == 1


def test_the_gate_allows_for_noise_and_no_more():
    metrics = {"ap": 0.10, "ap_error": 0.005, "hidden": 2000}
    near, far = 0.10 + 0.9 * margin(metrics), 0.10 + 1.1 * margin(metrics)
    assert judge(metrics | {"baselines": {"L3": near, "MPS": 0}}, {"ap": near}).passed
    assert not judge(metrics | {"baselines": {"L3": 0, "MPS": far}}).passed
    assert not judge(metrics | {"baselines": {"L3": 0}}, {"ap": far}).passed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "--model", "oracle"], "multimodal, ranker"),
        (["train", "--set", "colour=red"], "colour"),
        (["train", "--taxon", 9606], "No protein of Homo sapiens"),
        (["train", "--top", -1], "--top"),
        (["predictions", "--taxon", 9606], "no active model"),
        (["query", "CREATE (:Note)"], "--write"),
        (["query", "MATCH ("], "Invalid input"),
    ],
)
def test_a_mistake_gets_one_message(example, arguments, cause):
    assert cause in refusal(*arguments)
