"""Ways to part a benchmark into training and test pairs. No pair is ever on both sides, in either order."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ppigraph.ml.errors import ModelError
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.examples import Examples
from ppigraph.ml.network import Network, pair_codes
from ppigraph.ml.ranking import among


@dataclass(frozen=True, eq=False)
class Trial:
    """One fit, and the sets of pairs that it is tested on."""

    fold: str
    network: Network  # with the training interactions only
    train: Examples
    tests: dict[str, Examples]
    elsewhere: dict[str, Network] = field(default_factory=dict)  # for the tests that are on other proteins
    overlap: int = 0  # training rows left out because they are tested too


def _trial(benchmark: Benchmark, fold: object, train: Examples, tests: dict[str, Examples]) -> Trial:
    tested = among(train.pairs, np.concatenate([test.pairs for test in tests.values()]))
    kept = train[~tested]
    return Trial(str(fold), benchmark.network_of(kept), kept, tests, overlap=int(tested.sum()))


def _deal(benchmark: Benchmark, hands: int, seed: int) -> np.ndarray:
    """A hand for each example, each with its share of both labels; the repeats of a pair stay together."""
    examples = benchmark.examples
    codes = pair_codes(examples.pairs, len(benchmark.network))
    _, first, distinct = np.unique(codes, return_index=True, return_inverse=True)
    labels = examples.labels[first]
    if (fewest := min(labels.sum(), (~labels).sum())) < hands:
        raise ModelError(f"This split needs at least {hands} distinct pairs of each label, and has {fewest}.")
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), labels))
    return (np.argsort(order) % hands)[distinct]


def kfold(benchmark: Benchmark, folds: int, seed: int) -> list[Trial]:
    hands, examples = _deal(benchmark, folds, seed), benchmark.examples
    return [
        _trial(benchmark, fold + 1, examples[hands != fold], {"test": examples[hands == fold]})
        for fold in range(folds)
    ]


def holdout(benchmark: Benchmark, folds: int, seed: int) -> list[Trial]:
    return kfold(benchmark, folds, seed)[:1]


def classes(benchmark: Benchmark, folds: int, seed: int) -> list[Trial]:
    """Park & Marcotte's test pairs with both (C1), one (C2) or neither (C3) protein in the training pairs.

    Each fold holds out its share of the proteins, and the same share of the pairs among the rest.
    """
    hands, examples = _deal(benchmark, folds, seed), benchmark.examples
    protein_hands = np.random.default_rng([seed, 1]).permutation(len(benchmark.network)) % folds
    trials = []
    for fold in range(folds):
        training = (hands != fold) & benchmark.usable(protein_hands != fold)
        strangers = (~np.isin(examples.pairs, examples.pairs[training])).sum(axis=1)
        tests = {f"C{count + 1}": examples[~training & (strangers == count)] for count in range(3)}
        trials.append(_trial(benchmark, fold + 1, examples[training], tests))
    return trials


def from_file(benchmark: Benchmark, folds: int, seed: int) -> list[Trial]:
    """The file's own `split` and `fold` columns.

    Rows of `train` are fitted and every other split is tested, but `train_X` is what `test_X` is tested
    after. With folds alone, each is tested after the others.
    """
    examples, splits = benchmark.examples, np.strings.lower(benchmark.splits)
    names = list(dict.fromkeys(benchmark.folds.tolist()))
    if not (splits != "").any():
        if len(names) < 2:
            raise ModelError(
                "These pairs have no `split` or `fold` column of their own; choose another split."
            )
        inside = {name: benchmark.folds == name for name in names}
        return [
            _trial(benchmark, name, examples[~rows], {"test": examples[rows]})
            for name, rows in inside.items()
        ]

    trials = []
    for fold in names:
        here = benchmark.folds == fold
        sets = {name: examples[here & (splits == name)] for name in np.unique(splits[here]).tolist()}
        spelling = dict(zip(splits[here].tolist(), benchmark.splits[here].tolist(), strict=True))
        tests: dict[str, dict[str, Examples]] = {}
        for name in (name for name in sets if not name.startswith("train")):
            own = f"train_{name.partition('_')[2]}"
            training = next((choice for choice in (own, "train", "training") if choice in sets), None)
            if training is None:
                raise ModelError(f"No rows have the split 'train', so {spelling[name]!r} cannot be tested.")
            tests.setdefault(training, {})[spelling[name]] = sets[name]
        if not tests:
            raise ModelError("Every row's split is a training one; mark the rows to test with 'test'.")
        trials += [
            _trial(benchmark, fold or "1", sets[training], tested) for training, tested in tests.items()
        ]
    return trials


SPLITS: dict[str, Callable[[Benchmark, int, int], list[Trial]]] = {
    "kfold": kfold,
    "holdout": holdout,
    "classes": classes,
    "file": from_file,
}
