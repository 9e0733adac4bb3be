"""Pictures of outcomes, as PNG files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_CURVES = {
    "roc": ("auroc", "False positive rate", "True positive rate"),
    "precision_recall": ("auprc", "Recall", "Precision"),
}


def _save(figure: Figure, path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130, bbox_inches="tight")
    return path


def _plain(text: str) -> str:
    """A user's names stay text: matplotlib reads what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")


def draw_outcomes(outcomes: Sequence[dict[str, Any]], folder: Path) -> list[Path]:
    """For each model: ROC and precision-recall curves by fold, and the curves of its training."""
    drawn = []
    for model in dict.fromkeys(outcome["model"] for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome["model"] == model]
        for kind in _CURVES:
            if curved := [outcome for outcome in own if kind in outcome]:
                drawn.append(
                    _save(_folds(model, kind, curved), folder / f"{model}-{kind.replace('_', '-')}.png")
                )
        if trained := {outcome["fold"]: outcome["curves"] for outcome in own if outcome.get("curves")}:
            drawn.append(_save(_training(list(trained.values())), folder / f"{model}-training.png"))
    return drawn


def _folds(model: str, kind: str, outcomes: list[dict[str, Any]]) -> Figure:
    area, across, up = _CURVES[kind]
    figure = Figure(figsize=(5, 5))
    axes = figure.subplots()
    for outcome in outcomes:
        test = "" if outcome["test"] == "test" else f" {outcome['test']}"
        axes.plot(*outcome[kind], lw=1, label=_plain(f"fold {outcome['fold']}{test}: {outcome[area]:.3f}"))
    balance = sum(outcome["positives"] for outcome in outcomes) / sum(
        outcome["pairs"] for outcome in outcomes
    )
    axes.plot([0, 1], [0, 1] if kind == "roc" else [balance] * 2, ":", color="grey", label="chance")
    axes.set(title=model, xlabel=across, ylabel=up, xlim=(-0.01, 1.01), ylim=(-0.01, 1.01))
    axes.legend(title=area.upper(), loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return figure


def _training(folds: list[dict[str, dict[str, list[float]]]]) -> Figure:
    panels = [
        (part, name) for part, curves in folds[0].items() for name in curves if "validation" not in name
    ]
    figure = Figure(figsize=(4.5 * len(panels), 4), layout="constrained")
    row: Sequence[Axes] = figure.subplots(1, len(panels), squeeze=False)[0]
    for axes, (part, name) in zip(row, panels, strict=True):
        for number, fold in enumerate(folds):
            for key, label, colour in ((name, "training", "C0"), (f"validation_{name}", "validation", "C1")):
                values = fold[part].get(key, [])
                axes.plot(range(1, len(values) + 1), values, colour, lw=1, label=None if number else label)
        axes.set(title=part, xlabel="Epoch", ylabel=name.capitalize())
        axes.legend()
    return figure


def draw_network(pairs: Sequence[Sequence[str]], found: Sequence[bool], path: Path) -> Path:
    """Known interactions, solid where the model found them and dashed red where it missed them."""
    graph = nx.Graph([(a, b) for a, b in pairs])
    # Left without a distance, separate parts of the network are drawn on top of each other.
    steps = {
        protein: dict.fromkeys(graph, 6) | reached for protein, reached in nx.shortest_path_length(graph)
    }
    places = nx.kamada_kawai_layout(graph, dist=steps)
    figure = Figure(figsize=(4 + len(graph) / 9,) * 2)
    axes = figure.subplots()
    for (a, b), hit in zip(pairs, found, strict=True):
        axes.plot(*zip(places[a], places[b], strict=True), "-" if hit else "--", color="C0" if hit else "C3")
    for protein, (x, y) in places.items():
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "grey"}
        axes.text(x, y, _plain(protein), ha="center", va="center", fontsize=7, bbox=box)
    axes.set_title(f"{sum(found)} of {len(found)} interactions found; the dashed ones were missed")
    axes.set_axis_off()
    return _save(figure, path)
