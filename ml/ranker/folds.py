"""Examples to learn from: pairs described without some hidden edges, and labelled by what was hidden."""

from dataclasses import replace

import numpy as np

from ppigraph.ml import ranking
from ppigraph.ml.network import Network, pair_codes
from ppigraph.ml.ranker import survey
from ppigraph.ml.ranker.evidence import Evidence
from ppigraph.ml.ranker.judge import Examples

MOST_FOLDS = 10
_BY_STUDY = (1, 4, 7, 9)
_STUDY_SHARES, _LARGE_STUDY = 6, 200
_WITHHELD_SHARE, _MOST_WITHHELD = 0.04, 150
_RIVALS, _STRANGERS = 20, 2  # for each hidden edge: candidates, and pairs from anywhere
_MOST_HIDDEN = 20_000


def _thinned(network: Network, fold: int, seed: int) -> tuple[Network, np.ndarray]:
    """The network without one of MOST_FOLDS disjoint shares of its edges, and those edges.

    Two folds in five hide small studies whole. What is discovered next comes from a study that the graph has
    never seen, so the model must not lean only on the rest of a publication.
    """
    rng, published = np.random.default_rng([seed, 1]), network.publications.astype(np.float32)
    hidden = rng.permutation(len(network.edges)) % MOST_FOLDS == fold
    if fold in _BY_STUDY:
        large = published.sum(axis=0) > _LARGE_STUDY
        kept = large | (rng.permutation(len(large)) % _STUDY_SHARES != _BY_STUDY.index(fold))
        only_small = (published.sum(axis=1) > 0) & (published @ large == 0)
        hidden = np.where(only_small, published @ kept == 0, hidden)
        network = replace(network, publications=network.publications[:, np.flatnonzero(kept)])
    return network.keeping(~hidden), network.edges[hidden]


def examples(network: Network, background: survey.Tables, fold: int, seed: int) -> Examples:
    """A fold's examples. All edges of a few proteins are hidden as well, to learn about new proteins.

    Half of those also lose their names and locations, since users ask about bare sequences too.
    """
    rng = np.random.default_rng([seed, 2, fold])
    rest, hidden = _thinned(network, fold, seed)
    share = min(_WITHHELD_SHARE, _MOST_WITHHELD / np.count_nonzero(network.degrees))
    rest, lost, withheld = ranking.hide_proteins(rest, int(rng.integers(2**31)), share)
    evidence = Evidence(rest, survey.anonymous(background, withheld[::2]) | survey.topology(rest))
    found = sample(evidence, *evidence.candidates(), np.concatenate([hidden, lost]), rng)
    return found._replace(withheld=ranking.touching(found.pairs, withheld))


def sample(
    evidence: Evidence,
    candidates: np.ndarray,
    promise: np.ndarray,
    hidden: np.ndarray,
    rng: np.random.Generator,
) -> Examples:
    """The hidden edges, candidates in proportion to their promise, and a few pairs from anywhere."""
    rest, size = evidence.network, len(evidence.network)
    strangers = np.unique(np.sort(rng.integers(size, size=(_STRANGERS * len(hidden), 2)), axis=1), axis=0)
    stranger_chance = len(strangers) / (size * (size + 1) / 2)
    others = np.concatenate(
        [hidden, strangers[(strangers[:, 0] != strangers[:, 1]) & ~rest.knows(strangers)]]
    )
    pairs = np.concatenate([candidates, others])
    promise = promise + 0.2
    chance = np.minimum(1, promise / promise.sum() * _RIVALS * len(hidden))
    drawn = np.concatenate([rng.random(len(chance)) < chance, np.ones(len(others), bool)])
    chance = np.concatenate([chance, np.full(len(others), stranger_chance)])
    is_hidden = ranking.among(pairs, hidden)
    _, first = np.unique(pair_codes(pairs, size), return_index=True)
    kept = first[(drawn | is_hidden)[first] & (rng.random(len(first)) * len(hidden) < _MOST_HIDDEN)]

    pairs = pairs[kept]
    return Examples(
        pairs,
        evidence.features(pairs),
        is_hidden[kept],
        -np.log(chance[kept]).astype(np.float32),
        np.zeros(len(pairs), bool),
    )
