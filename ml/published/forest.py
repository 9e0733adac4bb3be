"""A random forest over pairs of proteins: grown by scikit-learn, then kept and applied as plain arrays."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ppigraph.ml.compiled import compiled, each, spans, threads

# Votes are multiples of this, so that they add up exactly in any order.
_VOTE_STEP = 2.0**-10
# Sizes at which the working arrays stay in the processor's cache.
_PAIRS_AT_ONCE, _TILE = 256, 1536


def side_by_side(vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return vectors[pairs].reshape(len(pairs), 2 * vectors.shape[1])


class Forest(NamedTuple):
    """All trees' nodes, end to end. A leaf is its own child."""

    roots: np.ndarray
    columns: np.ndarray  # of the two proteins' vectors side by side
    thresholds: np.ndarray
    children: np.ndarray  # (nodes, 2): for a value up to the threshold, and for one above it
    votes: np.ndarray  # the share of interacting pairs among those that reached a node

    @classmethod
    def grow(cls, vectors: np.ndarray, pairs: np.ndarray, labels: np.ndarray, **settings: Any) -> "Forest":
        from sklearn.ensemble import RandomForestClassifier  # slow to import, and not needed for scoring

        grower = RandomForestClassifier(n_jobs=threads(), **settings)
        return cls.of(grower.fit(side_by_side(vectors, pairs), labels))

    @classmethod
    def of(cls, grown: Any) -> "Forest":
        trees = [estimator.tree_ for estimator in grown.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum(sizes) - sizes
        children = np.concatenate([np.c_[tree.children_left, tree.children_right] for tree in trees])
        own = np.arange(len(children))[:, None]
        exact = np.concatenate([tree.threshold for tree in trees])
        # Rounded down, a threshold parts float32 values just as the exact one does.
        rounded = exact.astype(np.float32)
        shares = np.concatenate([tree.value[:, 0, 1] for tree in trees])
        return cls(
            roots=roots,
            columns=np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.uint16),
            thresholds=np.where(rounded > exact, np.nextafter(rounded, -np.inf), rounded),
            children=np.where(children < 0, own, children + np.repeat(roots, sizes)[:, None]).astype(
                np.uint32
            ),
            votes=((shares / _VOTE_STEP).round() * _VOTE_STEP).astype(np.float32),
        )

    def score(self, vectors: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        """The mean vote for each pair, in the order given."""
        totals = np.zeros(len(pairs), np.float32)

        def fill(rows: np.ndarray) -> None:
            totals[rows] = _descend(self, vectors, pairs[rows].astype(np.int64))

        by_protein = np.argsort(pairs[:, 0])  # pairs that share a vector read less memory
        each(fill, (by_protein[rows] for rows in spans(len(pairs), _PAIRS_AT_ONCE)))
        return totals / len(self.roots)

    def grid(self, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
        """`score` for every vector in `firsts` with every one in `seconds`, far faster than pair by pair."""
        totals = np.zeros((len(firsts), len(seconds)), np.float32)

        def fill(tile: tuple[slice, ...]) -> None:
            totals[tile] = _sift(self, firsts[tile[0]].T.copy(), seconds[tile[1]].T.copy())

        each(fill, product(spans(len(firsts), _TILE), spans(len(seconds), _TILE)))
        return totals / len(self.roots)


@compiled
def _descend(forest: Forest, vectors: np.ndarray, proteins: np.ndarray) -> np.ndarray:
    """Take many pairs down a tree a level at a time, without branches, so that their memory reads overlap."""
    roots, columns, thresholds, children, votes = forest
    values, width = vectors.ravel(), vectors.shape[1]
    starts = proteins * width
    starts[:, 1] -= width  # the second protein's columns are numbered on from the first's
    totals = np.zeros(len(starts), np.float32)
    pairs, nodes = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32)
    for root in roots:
        going = len(starts)
        for place in range(going):
            pairs[place], nodes[place] = place, root
        while going:
            kept = 0
            for place in range(going):
                pair, node = pairs[place], nodes[place]
                column = columns[node]
                value = values[np.uint64(starts[pair, np.uint8(column >= width)] + column)]
                child = children[node, np.uint8(value > thresholds[node])]
                arrived = child == node
                totals[pair] += votes[node] * arrived
                pairs[np.uint64(kept)], nodes[np.uint64(kept)] = pair, child
                kept += not arrived
            going = kept
    return totals


@compiled
def _sift(forest: Forest, firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Take two sets of proteins, given as (width, proteins), down each tree.

    A node asks about one protein of a pair, so it splits one set and passes the other on whole. A leaf then
    votes for every pair between the two sets that reach it.
    """
    roots, columns, thresholds, children, votes = forest
    width = len(firsts)
    totals = np.zeros((firsts.shape[1], seconds.shape[1]), np.float32)
    ones, others = np.arange(firsts.shape[1], dtype=np.uint32), np.arange(seconds.shape[1], dtype=np.uint32)
    for root in roots:
        waiting = [(np.int64(root), 0, len(ones), 0, len(others))]
        while waiting:
            node, top, bottom, left, right = waiting.pop()
            low, high = np.int64(children[node, 0]), np.int64(children[node, 1])
            if top == bottom or left == right or (low == node and votes[node] == 0):
                continue
            if low == node:
                for one in ones[top:bottom]:
                    for other in others[left:right]:
                        totals[one, other] += votes[node]
            elif columns[node] < width:
                middle = top + _partition(ones[top:bottom], firsts[columns[node]], thresholds[node])
                waiting.append((low, top, middle, left, right))
                waiting.append((high, middle, bottom, left, right))
            else:
                middle = left + _partition(
                    others[left:right], seconds[columns[node] - width], thresholds[node]
                )
                waiting.append((low, top, bottom, left, middle))
                waiting.append((high, top, bottom, middle, right))
    return totals


@compiled
def _partition(proteins: np.ndarray, values: np.ndarray, threshold: float) -> int:
    """Move the proteins with a value up to the threshold to the front, and count them."""
    count = 0
    for place in range(len(proteins)):
        protein = proteins[place]
        proteins[place], proteins[np.uint64(count)] = proteins[np.uint64(count)], protein
        count += values[protein] <= threshold
    return count
