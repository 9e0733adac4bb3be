"""The job that tests models on pairs that they have not seen, with one part for each fit."""

import logging
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from ppigraph.ml.evaluation import contenders
from ppigraph.ml.evaluation.all_pairs import ALL_PAIRS, rankings
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.evaluation.metrics import METRICS
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.ml.evaluation.splits import SPLITS
from ppigraph.workers.errors import JobError
from ppigraph.workers.evaluation_inputs import (
    PER_PROTEIN,
    keep,
    kept,
    provider,
    read_benchmark,
    selected,
    settings_of,
    usual_split,
)
from ppigraph.workers.job import Context, State, Step

log = logging.getLogger(__name__)

_FOLDS = 5
_FEWEST_TO_RANK = 20
_COLUMNS = ("model", "fold", "test", "pairs", "positives", *METRICS)
_HEADLINES = ("accuracy", "auroc", "auprc", "ap", "hit_at_10")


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
    if state["plots"]:
        Path(state["plots"]).mkdir(parents=True, exist_ok=True)  # a bad folder is refused before the work
    return list(range(len(trials)))


def _fit(context: Context, state: State, number: int) -> list[dict[str, Any]]:
    benchmark, split, models, seed = kept(context), state["split"], state["models"], state["seed"]
    provide, settings = provider(context, state), settings_of(state)
    if split in ALL_PAIRS:
        settings["validate"] = False
        found = rankings(split, benchmark.network, models, provide, seed + number, settings)
        return [{"model": row["model"], "fold": str(number + 1)} | row for row in found]
    trial = SPLITS[split](benchmark, state["folds"], seed)[number]
    return list(outcomes(trial, models, provide, seed, settings))


def _gather(context: Context, state: State, results: list[list[dict[str, Any]]]) -> State:
    found = [row for model in state["models"] for rows in results for row in rows if row["model"] == model]
    if state["plots"]:
        from ppigraph.ml.evaluation.plots import draw_outcomes

        log.info(f"Drew {len(draw_outcomes(found, Path(state['plots'])))} plots in {state['plots']}.")
    if state["split"] not in ALL_PAIRS:
        found = [{name: row[name] for name in _COLUMNS} | {"skipped": state["skipped"]} for row in found]
    _log_means(found)
    return {"rows": found}


def _log_means(found: list[dict[str, Any]]) -> None:
    figures: dict[str, dict[str, list[float]]] = {}
    for row in found:
        title = row["model"] if row.get("test", "test") == "test" else f"{row['model']} on {row['test']}"
        for name in (name for name in _HEADLINES if row.get(name) is not None):
            figures.setdefault(title, {}).setdefault(name, []).append(row[name])
    for title, own in figures.items():
        means = [
            f"{name} {fmean(folds):.4f} ± {stdev(folds):.4f}" for name, folds in own.items() if folds[1:]
        ]
        if means:
            log.info(f"{title}, mean over folds: {', '.join(means)}")


EVALUATE = [
    Step(title="Reading the pairs", combine=_prepare),
    *PER_PROTEIN,
    Step(title="Testing", plan=_plan, part=_fit, combine=_gather),
]
