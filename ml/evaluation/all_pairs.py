"""The tests that rank every unknown pair, as a user of the predictions meets them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ppigraph.ml import ranking
from ppigraph.ml.baselines import Baseline
from ppigraph.ml.classifier import PairClassifier
from ppigraph.ml.evaluation.contenders import RANKERS, Provide, build
from ppigraph.ml.model import MODELS
from ppigraph.ml.network import Network

# Each test, and the contenders that can take it.
ALL_PAIRS = {"ranking": (*MODELS, *RANKERS), "new-proteins": tuple(MODELS)}


def rankings(
    test: str, network: Network, names: Sequence[str], provide: Provide, seed: int, settings: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    """Hide a tenth of the interactions, or all those of a tenth of the proteins, and look for them."""
    if test == "ranking":
        rest, hidden = ranking.hide(network, seed)
    else:
        rest, hidden, strangers = ranking.hide_proteins(network, seed)
    for name in names:
        if name in RANKERS:
            yield {"model": name, **Baseline(RANKERS[name], rest).judge(hidden, seed)}
            continue
        model, data = build(name, seed, settings), provide(name, rest)
        # A classifier's calibration would take a second fit, and changes no order.
        listed = ranking.predictions(
            model.learn(data) if isinstance(model, PairClassifier) else model.fit(data)
        )
        if test == "ranking":
            yield {"model": name, **ranking.judge(*listed, hidden, seed)}
        else:
            found = ranking.hit_rate(*listed, hidden, strangers)
            yield {"model": name, "hit_at_10": found, "proteins": len(strangers), "hidden": len(hidden)}
