"""The job that tests models on pairs that they have not seen, with one part for each fit."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ppigraph.graph.models import modelled_taxa
from ppigraph.ml.evaluation import contenders
from ppigraph.ml.evaluation.all_pairs import ALL_PAIRS, rankings
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.evaluation.metrics import METRICS
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.ml.evaluation.splits import SPLITS
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import MODELS, model_class
from ppigraph.ml.network import Network
from ppigraph.workers import training
from ppigraph.workers.benchmarks import Proteins, labelled_pairs
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.model_data import gather, relatives_of
from ppigraph.workers.networks import one_species, read_networks
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.wording import some_of, species_label

log = logging.getLogger(__name__)

_FOLDS = 5
_FEWEST_TO_RANK = 20
_COLUMNS = ("model", "fold", "test", "pairs", "positives", *METRICS)
_HEADLINES = ("accuracy", "auroc", "auprc", "ap", "hit_at_10")


def read_benchmark(context: Context, state: State) -> tuple[Benchmark, int]:
    """The pair file or the graph's species, and how many of the file's rows have no label."""
    if not state["pairs"]:
        if state["fasta"] or state["uniprot"] or state.get("test"):
            raise JobError(
                "--fasta, --uniprot and --test go with a file of pairs; name one, or leave them out."
            )
        db = context.site.existing_db
        taxon = one_species(db, state["taxon"])
        networks = read_networks(db, {taxon, *modelled_taxa(db)})
        if not len(networks[taxon].edges):
            raise JobError(f"The graph has no interactions within {species_label(taxon)}.")
        for other in networks.keys() - {taxon}:
            networks[other].save(context.scratch / f"species-{other}")
        return Benchmark.of_edges(networks[taxon]), 0
    if state["taxon"]:
        raise JobError("--taxon picks a species of the graph; leave it out with a file of pairs.")
    table = labelled_pairs(Path(state["pairs"]))
    if tests := [Path(path) for path in state.get("test", ())]:
        parts = {"train": table} | {
            f"test {place} ({path.name})": labelled_pairs(path) for place, path in enumerate(tests, 1)
        }
        table = pl.concat(part.select("a", "b", "label", split=pl.lit(name)) for name, part in parts.items())
    if unlabelled := table["label"].null_count():
        log.warning(f"Left out {unlabelled:,} of {len(table):,} rows, whose label is blank or inconclusive.")
    if not (table["label"] == 1).any():
        raise JobError(
            f"No pair in {state['pairs']} is labelled as interacting, so there is nothing to find."
        )
    proteins = Proteins.read(map(Path, state["fasta"]), map(Path, state["uniprot"]))
    return proteins.benchmark(table.drop_nulls("label")), unlabelled


def selected(benchmark: Benchmark, state: State) -> tuple[Benchmark, int]:
    """The labelled pairs that every model in `state` can take, and how many others there were."""
    size, models = len(benchmark.examples), state["models"]
    if readers := [name for name in models if contenders.reads_sequences(name)]:
        usable = benchmark.usable(benchmark.sequenced)
        lacking = [p for p in np.unique(benchmark.examples.pairs) if not benchmark.network.sequences[p]]
        names = some_of([benchmark.network.ids[protein] for protein in lacking])
        if not usable.any():
            raise JobError(
                f"{readers[0]} needs sequences, and no pair has both. Give a FASTA file with {names}."
            )
        if lacking:
            log.warning(f"Left out {(~usable).sum():,} of {size:,} pairs for want of a sequence: {names}.")
        benchmark = benchmark.keeping(usable)

    multimodal_rules = state["as_published"] and "multimodal" in models
    if multimodal_rules:
        pairs = benchmark.examples.pairs
        usable = benchmark.usable(benchmark.distinct_sequences) & (pairs[:, 0] != pairs[:, 1])
        log.info(
            f"As published, {(~usable).sum():,} self-pairs and pairs of duplicate sequences are left out."
        )
        benchmark = benchmark.keeping(usable)
    skipped = size - len(benchmark.examples)

    if benchmark.examples.labels.all():
        if (benchmark.splits != "").any() or (benchmark.folds != "").any():
            raise JobError("Pairs with splits of their own need negatives of their own: add rows labelled 0.")
        kind = state["negatives"] or ("compartment" if multimodal_rules else "random")
        distinct = benchmark.network_of(benchmark.examples).edges
        if dropped := len(benchmark.examples) - len(distinct):
            log.warning(f"Left out {dropped:,} self-pairs and repeats, as no negative is like them.")
        log.info(f"Drawing {len(distinct):,} {kind} negatives, one for each interaction.")
        positives = Benchmark.of(benchmark.network, Examples.of(distinct, distinct[:0]))
        benchmark, skipped = positives.with_negatives(kind, state["seed"]), skipped + dropped
    elif state["negatives"]:
        raise JobError("These pairs have negatives of their own; leave --negatives out.")
    return (benchmark.shuffled(state["seed"]) if state.get("shuffle_labels") else benchmark), skipped


def usual_split(benchmark: Benchmark) -> str:
    return "file" if (benchmark.splits != "").any() or (benchmark.folds != "").any() else "kfold"


def keep(context: Context, benchmark: Benchmark) -> None:
    with replacing(context.scratch / "benchmark") as draft:
        benchmark.save(draft)


def kept(context: Context) -> Benchmark:
    return Benchmark.load(context.scratch / "benchmark")


def settings_of(state: State) -> dict[str, Any]:
    return (
        {"validate": True}
        | {key: state[key] for key in ("as_published", "negatives") if state[key]}
        | state["settings"]
    )


def _other_species(context: Context) -> list[Network]:
    return [Network.load(folder) for folder in sorted(context.scratch.glob("species-*"))]


def provider(context: Context, state: State) -> contenders.Provide:
    """On the graph, a model gets the other species' hints, as it does in training."""
    others = _other_species(context)
    return partial(gather, context.site, others=others, language_model=state["language_model"])


def _prepare(context: Context, state: State, _: list[Any]) -> State:
    for name in state["models"]:
        contenders.check(name, settings_of(state))
    benchmark, unlabelled = read_benchmark(context, state)
    split = state["split"] or usual_split(benchmark)
    if not state["split"] and benchmark.examples.labels.all():
        wants_labels = state["as_published"] or state["shuffle_labels"] or state["plots"] or split == "file"
        split = split if wants_labels or set(state["models"]) - set(ALL_PAIRS["ranking"]) else "ranking"
    if split not in (*SPLITS, *ALL_PAIRS):
        raise JobError(f"There is no split called {split!r}; choose from {', '.join([*SPLITS, *ALL_PAIRS])}.")
    if state["test"] and split != "file":
        raise JobError("--test is a split of its own; leave --split out.")

    able = ALL_PAIRS.get(split, contenders.CONTENDERS)
    baselines = [
        name for name in (*contenders.LEARNERS, *contenders.RANKERS) if state["baselines"] and name in able
    ]
    models = list(dict.fromkeys([*state["models"], *baselines]))
    skipped = 0
    if split in ALL_PAIRS:
        _check_all_pairs(benchmark, split, models, state)
    else:
        benchmark, skipped = selected(benchmark, state | {"models": models})
    if "compartment-rule" in models and not any(benchmark.network.compartments):
        raise JobError("compartment-rule needs subcellular locations; add a UniProt table that has them.")
    keep(context, benchmark)
    folds = state["folds"] or (1 if split in ALL_PAIRS else _FOLDS)
    return {"split": split, "models": models, "folds": folds, "skipped": unlabelled + skipped}


def _check_all_pairs(benchmark: Benchmark, split: str, models: list[str], state: State) -> None:
    if unable := [name for name in models if name not in ALL_PAIRS[split]]:
        raise JobError(
            f"{unable[0]} cannot take the {split} test; choose from {', '.join(ALL_PAIRS[split])}."
        )
    if state["shuffle_labels"] or state["plots"]:
        raise JobError(f"--shuffle-labels and --plots need labelled pairs; choose from {', '.join(SPLITS)}.")
    if len(benchmark.network.edges) < _FEWEST_TO_RANK:
        raise JobError(f"Hiding a tenth of the interactions takes at least {_FEWEST_TO_RANK} of them.")
    if others := len(benchmark.examples) - len(benchmark.network.edges):
        log.info(f"Only interactions are ranked: {others:,} negatives, self-pairs and repeats are not used.")


def _plan(context: Context, state: State) -> list[int]:
    if state["split"] in ALL_PAIRS:
        return list(range(state["folds"]))
    if state["folds"] < 2:
        raise JobError("--folds must be 2 or more; for a single test, choose --split holdout.")
    trials = SPLITS[state["split"]](kept(context), state["folds"], state["seed"])
    if overlap := sum(trial.overlap for trial in trials):
        log.warning(f"Left out {overlap:,} training rows whose pair is also tested.")
    return list(range(len(trials)))


def _fit(context: Context, state: State, number: int) -> list[dict[str, Any]]:
    benchmark, split, models, seed = kept(context), state["split"], state["models"], state["seed"]
    provide, settings = provider(context, state), settings_of(state)
    if split in ALL_PAIRS:
        found = rankings(
            split, benchmark.network, models, provide, seed + number, settings | {"validate": False}
        )
        return [{"model": row["model"], "fold": str(number + 1)} | row for row in found]
    return list(
        outcomes(SPLITS[split](benchmark, state["folds"], seed)[number], models, provide, seed, settings)
    )


def _gather(context: Context, state: State, results: list[list[dict[str, Any]]]) -> State:
    found = sorted(
        (row for rows in results for row in rows), key=lambda row: state["models"].index(row["model"])
    )
    if state["plots"]:
        from ppigraph.ml.evaluation.plots import draw_outcomes

        log.info(f"Drew {len(draw_outcomes(found, Path(state['plots'])))} plots in {state['plots']}.")
    if state["split"] not in ALL_PAIRS:
        found = [{name: row[name] for name in _COLUMNS} | {"skipped": state["skipped"]} for row in found]
    _log_means(pl.DataFrame(found, infer_schema_length=None))
    return {"rows": found}


def _log_means(table: pl.DataFrame) -> None:
    for names, rows in table.group_by(
        [name for name in ("model", "test") if name in table], maintain_order=True
    ):
        figures = [rows[name] for name in _HEADLINES if name in rows and rows[name].count() > 1]
        if means := ", ".join(f"{each.name} {each.mean():.4f} ± {each.std():.4f}" for each in figures):  # type: ignore[str-bytes-safe]
            log.info(
                f"{' '.join(name for name in names if name != 'test')}, mean of {len(rows)} folds: {means}"
            )


def _plan_homology(context: Context, state: State) -> list[int]:
    if not any("homology" in model_class(name).needs for name in state["models"] if name in MODELS):
        return []
    network = kept(context).network
    networks = [network, *relatives_of(network.taxon, _other_species(context))]
    return SequenceCache(context.site).missing("homology", (s for each in networks for s in each.sequences))


HOMOLOGY = replace(training.HOMOLOGY, plan=_plan_homology)
EVALUATE = [
    Step(title="Reading the pairs", combine=_prepare),
    HOMOLOGY,
    Step(title="Testing", plan=_plan, part=_fit, combine=_gather),
]
