"""Whether a newly fitted model may go live."""

from typing import Any, NamedTuple

Metrics = dict[str, Any]

_STANDARD_ERRORS = 3
_LUCKY_HITS = 2  # on a small network, a hit at the very top of one list moves its AP by 1 / hidden edges


class Verdict(NamedTuple):
    passed: bool
    words: str


def margin(metrics: Metrics) -> float:
    """How far below a rival a healthy model's AP can fall by chance."""
    return _STANDARD_ERRORS * metrics["ap_error"] + _LUCKY_HITS / max(1, metrics["hidden"])


def judge(metrics: Metrics, rival: Metrics | None = None) -> Verdict:
    """`rival` holds the figures of the active model's settings, on the same hidden edges."""
    if "ap" not in metrics:
        return Verdict(True, "not tested: the species has too few interactions to hide any")
    others = {}
    if baselines := metrics.get("baselines"):
        best = max(baselines, key=baselines.__getitem__)
        others[f"the best baseline, {best}"] = baselines[best]
    if rival:
        others["the active model's settings"] = rival["ap"]
    against = " and ".join(f"{ap:.4f} for {name}" for name, ap in others.items())
    words = f"AP {metrics['ap']:.4f} on {metrics['hidden']:,} hidden edges" + (
        f", against {against}" * bool(against)
    )
    if all(metrics["ap"] + margin(metrics) >= ap for ap in others.values()):
        return Verdict(True, words)
    return Verdict(False, f"{words}; that is worse by more than the margin for noise, {margin(metrics):.4f}")
