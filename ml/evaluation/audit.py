"""How much of a benchmark score is left once the shortcuts are taken away."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ppigraph.ml import negatives
from ppigraph.ml.evaluation import splits
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.examples import Examples

Outcome = dict[str, Any]

_FOLDS = 5
# Shares of the score's lead over chance.
_MOST, _NEARLY_ALL = 0.5, 0.8
_CLASSES = {
    "C1": "both proteins were trained on",
    "C2": "one protein is new",
    "C3": "both proteins are new",
}


def trials(benchmark: Benchmark, model: str, split: str, seed: int) -> list[tuple[splits.Trial, list[str]]]:
    """The two fits of an audit, each with its contenders."""
    usual = splits.SPLITS[split](benchmark, _FOLDS, seed)[0]
    tests = [
        test for name, test in usual.tests.items() if name.lower().startswith("test")
    ] or usual.tests.values()
    listed = Examples(
        *(np.concatenate([getattr(test, part) for test in tests]) for part in ("pairs", "labels"))
    )
    located = negatives.compartment_bits(benchmark.network).any()
    contenders = [model, "protein-counts", *["compartment-rule"] * bool(located)]
    return [
        (replace(usual, tests={"listed": listed, "swapped": listed.swapped()}), contenders),
        (splits.classes(benchmark, _FOLDS, seed)[0], [model]),
    ]


def _beats_chance(outcome: Outcome) -> bool:
    """Whether the AUROC is two standard errors above one half, by the Mann-Whitney test's variance."""
    pairs, positives = outcome["pairs"], outcome["positives"]
    return outcome["auroc"] - 0.5 > 2 * math.sqrt((pairs + 1) / (12 * positives * (pairs - positives)))


def findings(model: str, outcomes: Iterable[Outcome]) -> list[dict[str, Any]]:
    """A row for each check, and a last one with the verdict."""
    found = {(outcome["model"], outcome["test"]): outcome for outcome in outcomes}
    listed = found[model, "listed"]
    checks = {
        "columns swapped": (found[model, "swapped"], "With the two columns exchanged, the model keeps"),
        "protein counts alone": (
            found["protein-counts", "listed"],
            "Counting each protein's positive and negative training pairs, with no sequence, reaches",
        ),
        "compartment rule alone": (
            found.get(("compartment-rule", "listed")),
            "The rule that proteins in different compartments do not interact reaches",
        ),
        **{name: (found[model, name], f"Where {who}, the model keeps") for name, who in _CLASSES.items()},
    }
    has_lead = listed["auroc"] is not None and _beats_chance(listed)
    shares: dict[str, float] = {}
    rows = [_row("as listed", listed, f"The score of {model} that a paper would report.")]
    for check, (outcome, opening) in checks.items():
        if outcome is None:
            finding = "Not run: no protein has a location. Add a UniProt table that gives them."
        elif outcome["auroc"] is None:
            finding = "Too few pairs to tell: they do not have both labels."
        elif has_lead:
            shares[check] = max(outcome["auroc"] - 0.5, 0) / (listed["auroc"] - 0.5)
            doubt = "" if _beats_chance(outcome) else ", which luck could give"
            finding = f"{opening} {shares[check]:.0%} of the lead over chance{doubt}."
        else:
            finding = "There is no lead over chance to compare with."
        rows.append(_row(check, outcome, finding, shares.get(check)))
    verdict = _verdict(shares) if has_lead else f"On these pairs {model} does no better than chance."
    return [*rows, _row("verdict", None, verdict)]


def _row(check: str, outcome: Outcome | None, finding: str, share: float | None = None) -> dict[str, Any]:
    figures = {name: outcome and outcome[name] for name in ("pairs", "accuracy", "auroc")}
    return {"check": check, **figures, "share": share, "finding": finding}


def _verdict(shares: dict[str, float]) -> str:
    shortcuts = {
        "it depends on which protein is listed first": shares["columns swapped"] < _NEARLY_ALL,
        "knowing which proteins are in the pair gives most of it": shares["protein counts alone"] > _MOST,
        "knowing their compartments gives most of it": shares.get("compartment rule alone", 0) > _MOST,
        "most of it is lost on new proteins": shares.get("C3", 1) < _MOST,
    }
    faults = [fault for fault, present in shortcuts.items() if present]
    untried = [check for check in ("compartment rule alone", "C3") if check not in shares]
    verdict = (
        f"Do not take this score as skill at finding interactions: {'; '.join(faults)}."
        if faults
        else "This score holds up: none of the shortcuts that were tried explains most of it."
    )
    return verdict + (f" Not tried: {', '.join(untried)}." if untried else "")
