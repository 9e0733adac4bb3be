import gzip
from dataclasses import replace

import numpy as np
import pytest

import ppigraph
from ppigraph.ingest.example import write_example
from ppigraph.ml.descriptors.sets import column_names, describe
from ppigraph.ml.evaluation.metrics import METRICS
from ppigraph.workers.reproducing.dip import source
from support.benchmarks import grouped, write
from support.commands import command, refusal, rows

BENCHMARK = grouped()
FOREST = ("--model", "mmi-forest", "--set", "trees=10")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def files(tmp_path):
    pairs, fasta = write(BENCHMARK, tmp_path / "in")
    return pairs, "--fasta", fasta


def test_a_pair_file_gives_a_row_for_each_fold_and_leaves_no_workspace(files, tmp_path):
    found = rows("evaluate", *files, *FOREST)

    assert [(row["fold"], row["pairs"], row["skipped"]) for row in found] == [(f, 180, 0) for f in "12345"]
    assert all(0.7 < row[metric] <= 1 for row in found for metric in METRICS)
    assert [path.name for path in tmp_path.iterdir()] == ["in"]
    table = ppigraph.open().evaluate(files[0], fasta=files[2], model="mmi-forest", settings={"trees": 10})
    assert table.to_dict("records") == found


def test_shuffled_labels_are_at_chance(files):
    found = rows("evaluate", *files, *FOREST, "--model", "l3", "--shuffle-labels")

    for model in ("mmi-forest", "l3"):
        assert np.mean([row["auroc"] for row in found if row["model"] == model]) == pytest.approx(
            0.5, abs=0.06
        )


def test_pairs_without_a_sequence_or_a_label_are_counted_and_shown(tmp_path):
    network = replace(BENCHMARK.network, sequences=["", *BENCHMARK.network.sequences[1:]])
    pairs, fasta = write(replace(BENCHMARK, network=network), tmp_path)
    pairs.write_text(pairs.read_text() + "p1\tp2\t\n")
    lacking = int((BENCHMARK.examples.pairs == 0).sum())

    result = command("evaluate", pairs, "--fasta", fasta, *FOREST, "--split", "holdout", "--format", "csv")

    assert f"Left out {lacking} of 900 pairs for want of a sequence: p0." in result.stderr
    assert "Left out 1 of 901 rows" in result.stderr
    assert result.stdout.splitlines()[1].endswith(f",{lacking + 1}")


def test_a_files_own_splits_are_the_default(tmp_path):
    pairs, _ = write(BENCHMARK, tmp_path, split=["train", "train", "train", "valid", "test"] * 180)

    found = rows("evaluate", pairs, "--model", "l3")

    assert [(row["test"], row["pairs"]) for row in found] == [("test", 180), ("valid", 180)]


def test_training_on_one_species_and_testing_on_another(files, tmp_path):
    pairs, fasta = write(grouped(seed=1, prefix="q"), tmp_path / "other")

    [row] = rows("evaluate", *files, "--test", pairs, "--fasta", fasta, *FOREST)

    assert row["pairs"] == 900
    assert row["auroc"] > 0.9


def test_the_graph_is_ranked_by_default_and_classified_as_published_with_plots(workspace, tmp_path):
    workspace.ingest(*write_example(tmp_path / "in", proteins=120, interactions=400))

    ranked = rows("evaluate", "--baselines")
    [strangers] = rows("evaluate", *FOREST, "--split", "new-proteins")
    result = command(
        "evaluate", "--model", "multimodal", "--as-published", "--split", "holdout", "--plots", "out"
    )

    assert [row["model"] for row in ranked] == ["ranker", "l3", "mps", "rnm"]
    assert all(0 < row["ap"] < 1 and row["hidden"] == ranked[0]["hidden"] for row in ranked)
    assert 0 <= strangers["hit_at_10"] <= 1 < strangers["proteins"]
    assert "compartment negatives" in result.stderr
    drawn = {path.name: path.read_bytes()[:4] for path in (tmp_path / "out").iterdir()}
    assert drawn == {f"multimodal-{name}.png": b"\x89PNG" for name in ("roc", "precision-recall", "training")}


def test_the_audit_takes_locations_from_a_uniprot_table(files, tmp_path):
    network, table = BENCHMARK.network, tmp_path / "uniprot.tsv"
    lines = [
        f"P{10000 + n}\t{text}\tSUBCELLULAR LOCATION: {network.compartments[n][0]}.\n"
        for n, text in enumerate(network.sequences)
    ]
    table.write_text("Entry\tSequence\tSubcellular location [CC]\n" + "".join(lines))
    renamed = replace(network, ids=[f"P{10000 + n}" for n in range(len(network))])
    pairs, _ = write(replace(BENCHMARK, network=renamed), tmp_path)

    found = {row["check"]: row for row in rows("audit", pairs, "--uniprot", table, "--set", "trees=10")}

    assert list(found)[:3] == ["as listed", "columns swapped", "protein counts alone"]
    assert found["compartment rule alone"]["accuracy"] == 1
    assert found["verdict"]["finding"].startswith("Do not take this score")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "svm"], "multimodal, ranker"),
        (["--model", "mmi-forest", "--set", "trees=many"], "trees takes 1 to 5,000"),
        (["--model", "l3", "--folds", "1"], "2 or more"),
        (["--model", "l3", "--folds", "500"], "at least 500 distinct pairs"),
        (["--model", "l3", "--negatives", "degree"], "negatives of their own"),
        (["--model", "naive-bayes", "--split", "ranking"], "cannot take the ranking test"),
        (["--model", "compartment-rule"], "needs subcellular locations"),
        (["--model", "esm-pair"], "--language-model"),
        (["--split", "file"], "no `split` or `fold` column"),
    ],
)
def test_mistaken_options_get_one_message(files, options, message):
    assert message in refusal("evaluate", *files, *options)


def test_mistaken_inputs_get_one_message(files, tmp_path):
    (tmp_path / "genes.fasta").write_text(">p1\n" + "ACGT" * 30 + "\n")

    assert "needs sequences" in refusal("evaluate", files[0], *FOREST)
    assert "nucleotide" in refusal("evaluate", files[0], "--fasta", "genes.fasta", *FOREST)
    assert "nucleotide" in refusal("features", "genes.fasta")
    assert "no workspace" in refusal("evaluate")
    assert "missing.tsv" in refusal("audit", "missing.tsv")
    assert "choose from forest-accuracy" in refusal("reproduce", "in", "--only", "odd")
    assert "neither `benchmarks` nor `sources`" in refusal("reproduce", "in")


@pytest.mark.parametrize("kind", ["multimodal", "mmi"])
def test_features_are_the_descriptors_in_file_order(kind, tmp_path):
    (tmp_path / "in.fasta").write_text(">z\nmkvlu*\n>a\nMKKLLPTAAAGLLLLAAQPAMA\n")

    found = rows("features", "in.fasta", "--set", kind)

    assert [list(row) for row in found] == [["id", *column_names(kind)]] * 2
    assert [row.pop("id") for row in found] == ["z", "a"]
    assert [list(row.values()) for row in found] == describe(
        ["MKVLU", "MKKLLPTAAAGLLLLAAQPAMA"], kind
    ).tolist()


def as_benchmark(benchmark, folder):
    for path in write(benchmark, folder):
        path.with_name(f"{path.name}.gz").write_bytes(gzip.compress(path.read_bytes()))


def test_reproduce_resumes_draws_networks_and_names_missing_data(tmp_path):
    as_benchmark(BENCHMARK, tmp_path / "data/benchmarks/yeast-guo")
    as_benchmark(BENCHMARK.keeping(np.arange(16)), tmp_path / "data/benchmarks/network-cd9")
    options = ("reproduce", "data", "--only", "forest-accuracy", "--only", "*-species", "--trees", 10)

    found = {(row["data"], row["test"]): row for row in rows(*options, "--folds", 2)}

    assert found["yeast-guo", "test"]["published"] == 0.9501
    assert found["yeast-guo", "test"]["measured"] > 0.8
    assert found["yeast-guo", "network-cd9"]["measured"] == 1
    assert found["human-huang", "test"]["measured"] is None
    assert found["human-huang", "test"]["note"] == "no file benchmarks/human-huang/pairs.tsv.gz"
    assert found["S. cerevisiae", "E. coli"]["note"] == "no file sources/dip/Scere*"
    assert (tmp_path / "reproduction/plots/network-cd9.png").exists()
    assert "4 fits, of which 3 are" in command(*options, "--folds", 3).stderr
    as_benchmark(grouped(seed=1), tmp_path / "data/benchmarks/yeast-guo")
    assert "2 fits, of which 0 are" in command(*options, "--folds", 1).stderr


def test_reproduce_reads_a_dip_release(tmp_path):
    interactions, proteins = write_example(tmp_path / "in", proteins=120, interactions=300)
    for path, place in ((interactions, "dip/Scere20170205.txt"), (proteins, "uniprot/yeast.tsv")):
        (tmp_path / "data/sources" / place).parent.mkdir(parents=True)
        path.rename(tmp_path / "data/sources" / place)

    benchmark, note = source(tmp_path / "data", "S. cerevisiae").with_negatives(0)

    assert note == f"{len(benchmark.examples) // 2} interactions of Scere20170205, compartment negatives"
    assert 250 < benchmark.examples.labels.sum() <= 300
    assert len(set(benchmark.network.sequences) - {""}) == len(benchmark.network)
