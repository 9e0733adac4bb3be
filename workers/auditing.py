"""The job that says how much of a benchmark score is real."""

from typing import Any

from ppigraph.ml.evaluation import audit, contenders
from ppigraph.ml.evaluation.outcome import outcomes
from ppigraph.workers import evaluation_inputs as inputs
from ppigraph.workers.errors import JobError
from ppigraph.workers.job import Context, State, Step


def _prepare(context: Context, state: State, results: list[Any]) -> State:
    contenders.check(state["model"], inputs.settings_of(state))
    if state["model"] in contenders.CONTROLS:
        raise JobError(
            f"{state['model']} is one of the audit's own checks; name a model, such as mmi-forest."
        )
    benchmark, _ = inputs.read_benchmark(context, state)
    models = {"models": [state["model"]]}
    benchmark, _ = inputs.selected(benchmark, state | models)
    inputs.keep(context, benchmark)
    return models | {"split": inputs.usual_split(benchmark)}


def _trials(context: Context, state: State) -> list[Any]:
    return audit.trials(inputs.kept(context), state["model"], state["split"], state["seed"])


def _plan(context: Context, state: State) -> list[int]:
    return list(range(len(_trials(context, state))))


def _fit(context: Context, state: State, number: int) -> list[dict[str, Any]]:
    trial, names = _trials(context, state)[number]
    return list(
        outcomes(trial, names, inputs.provider(context, state), state["seed"], inputs.settings_of(state))
    )


def _judge(context: Context, state: State, results: list[list[dict[str, Any]]]) -> State:
    return {"rows": audit.findings(state["model"], (outcome for found in results for outcome in found))}


AUDIT = [
    Step(title="Reading the pairs", combine=_prepare),
    *inputs.PER_PROTEIN,
    Step(title="Auditing", plan=_plan, part=_fit, combine=_judge),
]
