"""Examples to learn from: pairs described without some hidden edges, and labelled by what was hidden."""

import numpy as np

from ppigraph.ml import ranking
from ppigraph.ml.compiled import each, spans
from ppigraph.ml.network import Network, pair_codes
from ppigraph.ml.ranker import survey
from ppigraph.ml.ranker.evidence import Evidence
from ppigraph.ml.ranker.judge import Examples

MOST_FOLDS = 10
_WITHHELD_SHARE = 0.04
_RIVALS, _STRANGERS = 20, 2  # for each hidden edge: candidates, and pairs from anywhere
_MOST_HIDDEN = 30_000


def examples(network: Network, background: survey.Tables, fold: int, seed: int) -> Examples:
    """One of MOST_FOLDS disjoint shares of the edges is hidden, and so are all edges of a few proteins."""
    in_fold = np.random.default_rng([seed, 1]).permutation(len(network.edges)) % MOST_FOLDS == fold
    rng = np.random.default_rng([seed, 2, fold])
    rest, lost, withheld = ranking.hide_proteins(
        network.keeping(~in_fold), int(rng.integers(2**31)), _WITHHELD_SHARE
    )
    hidden = np.concatenate([network.edges[in_fold], lost])
    evidence = Evidence(rest, background | survey.topology(rest))
    candidates, promise = evidence.candidates()

    size = len(network)
    strangers = np.unique(np.sort(rng.integers(size, size=(_STRANGERS * len(hidden), 2)), axis=1), axis=0)
    stranger_chance = len(strangers) / (size * (size + 1) / 2)
    others = np.concatenate(
        [hidden, strangers[(strangers[:, 0] != strangers[:, 1]) & ~rest.knows(strangers)]]
    )
    pairs = np.concatenate([candidates, others])
    promise = promise + 0.2
    chance = np.minimum(1, promise * _RIVALS * len(hidden) / promise.sum())
    drawn = np.concatenate([rng.random(len(chance)) < chance, np.ones(len(others), bool)])
    chance = np.concatenate([chance, np.full(len(others), stranger_chance)])
    is_hidden = ranking.among(pairs, hidden)
    _, first = np.unique(pair_codes(pairs, size), return_index=True)
    kept = first[(drawn | is_hidden)[first] & (rng.random(len(first)) < _MOST_HIDDEN / len(hidden))]

    pairs = pairs[kept]
    return Examples(
        np.concatenate(each(lambda rows: evidence.features(pairs[rows]), spans(len(pairs), 50_000))),
        is_hidden[kept],
        -np.log(chance[kept]).astype(np.float32),
        np.isin(pairs, withheld).any(axis=1),
    )
