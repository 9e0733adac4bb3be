"""The job that reruns published experiments, with one part for each fit that is not on file yet."""

import json
import logging
import statistics
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

from ppigraph.ml.evaluation import plots
from ppigraph.workers.errors import JobError
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.model_data import gather
from ppigraph.workers.reproducing import families, forest, multimodal
from ppigraph.workers.reproducing.run import Fit, NoData, Plan, Run, fits

log = logging.getLogger(__name__)

RUNS = [*forest.runs(), *multimodal.runs(), *families.runs()]


def _chosen(state: State) -> list[int]:
    """The runs that `only` names, by `experiment` or `experiment/data`, with shell wildcards."""
    chosen: set[int] = set()
    for pattern in state["only"] or ["*"]:
        names = ((run.experiment, f"{run.experiment}/{run.data}") for run in RUNS)
        matching = {number for number, own in enumerate(names) if any(fnmatch(name, pattern) for name in own)}
        if not matching:
            experiments = ", ".join(dict.fromkeys(run.experiment for run in RUNS))
            raise JobError(f"No experiment is called {pattern!r}; choose from {experiments}.")
        chosen |= matching
    return sorted(chosen)


def _fits(state: State, run: Run) -> tuple[Plan, list[Fit]]:
    try:
        plan = run.plan(Path(state["data"]), state["seed"])
    except NoData as error:
        plan = Plan([], {test: str(error) for test, _ in run.published})
    return plan, fits(run, plan, seed=state["seed"], folds=state["folds"], trees=state["trees"])


def _plan(context: Context, state: State) -> list[list[int]]:
    data, output, chosen = Path(state["data"]), Path(state["output"]), _chosen(state)
    if not any((data / name).is_dir() for name in ("benchmarks", "sources")):
        raise JobError(
            f"{data} has neither `benchmarks` nor `sources` in it; docs/reproduction.md gives the layout."
        )
    wanted = {
        fit.file(output): [number, place]
        for number in chosen
        for place, fit in enumerate(_fits(state, RUNS[number])[1])
    }
    output.mkdir(parents=True, exist_ok=True)
    missing = [part for file, part in wanted.items() if not file.exists()]
    log.info(f"{len(wanted):,} fits, of which {len(wanted) - len(missing):,} are in {output} already.")
    return missing


def _fit(context: Context, state: State, part: list[int]) -> None:
    number, place = part
    _fits(state, RUNS[number])[1][place].run(Path(state["output"]), partial(gather, context.site))


def _rows(run: Run, plan: Plan, found: list[dict[str, Any]], trees: int | None) -> Iterator[dict[str, Any]]:
    for model in run.models:
        for (test, metric), published in run.published.items():
            own = [each for each in found if (each["model"], each["test"]) == (model, test)]
            if own and metric not in own[0]:
                continue  # a figure of another of the run's models
            measured = [each[metric] for each in own if each[metric] is not None]
            notes = [
                plan.notes.get(test),
                f"{trees} trees" if trees and measured and model == "mmi-forest" else "",
            ]
            yield {
                "experiment": run.experiment,
                "data": run.data,
                "variant": run.variant,
                "model": model,
                "test": test,
                "metric": metric,
                "published": published,
                "measured": statistics.fmean(measured) if measured else None,
                "sd": statistics.stdev(measured) if len(measured) > 1 else None,
                "folds": len(measured),
                "note": "; ".join(filter(None, notes)),
            }


def _draw(run: Run, plan: Plan, found: list[dict[str, Any]], folder: Path) -> None:
    if run.experiment.endswith("accuracy"):
        plots.draw_outcomes(found, folder / run.data.replace(". ", "-").lower())
    for outcome in found:
        if (name := outcome["test"]).startswith("network-"):
            ids, pairs = plan.trials[0].elsewhere[name].ids, plan.trials[0].tests[name].pairs
            plots.draw_network(
                [(ids[a], ids[b]) for a, b in pairs], outcome["called"], folder / f"{name}.png"
            )


def _gather(context: Context, state: State, _: list[Any]) -> State:
    output, rows = Path(state["output"]), []
    for run in (RUNS[number] for number in _chosen(state)):
        plan, done = _fits(state, run)
        found = [outcome for fit in done for outcome in json.loads(fit.file(output).read_bytes())]
        rows += list(_rows(run, plan, found, state["trees"]))
        _draw(run, plan, found, output / "plots")
    return {"rows": rows}


REPRODUCE = [Step(title="Reproducing", plan=_plan, part=_fit, combine=_gather)]
