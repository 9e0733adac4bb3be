"""The experiments of Ding, Tang & Guo 2016, with the figures that they published."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ppigraph.ml import negatives
from ppigraph.ml.descriptors.sets import LAGS
from ppigraph.ml.evaluation import splits
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.examples import Examples
from ppigraph.workers.benchmarks import Proteins, labelled_pairs
from ppigraph.workers.reproducing.run import NoData, Plan, Run

_ACCURACY = {"yeast-guo": 0.9501, "hpylori-martin": 0.8759, "human-huang": 0.9756}
_ACCURACY_B_A = 0.9490
_ACCURACY_BY_FEATURES = {
    "yeast-guo": {"mmi": 0.9423, "nmbac": 0.9276, "pairs": 0.9356, "triples": 0.9388},
    "hpylori-martin": {"mmi": 0.8542, "nmbac": 0.8559},
    "human-huang": {"mmi": 0.9608, "nmbac": 0.9559},
}
_FOUND_ELSEWHERE = {
    "zhou-ecoli": 0.9280,
    "zhou-celegans": 0.9216,
    "zhou-hsapiens": 0.9433,
    "zhou-hpylori": 0.9113,
    "zhou-mmusculus": 0.9585,
    "network-cd9": 14 / 16,
    "network-ras": 174 / 189,
    "network-wnt": 91 / 96,
}
_CLASSES = ("test_CV", "test_C1", "test_C2", "test_C3")
_AUROC_BY_CLASS = {
    "park-yeast": (0.65, 0.66, 0.60, 0.55),
    "park-human": (0.61, 0.62, 0.57, 0.53),
    "park-yeast-random": (0.82, 0.82, 0.62, 0.61),
    "park-human-random": (0.82, 0.82, 0.60, 0.57),
}


def benchmark(folder: Path, name: str) -> tuple[Benchmark, str]:
    """The pairs that have both sequences, and a note on any others."""
    pairs, fasta = (folder / "benchmarks" / name / file for file in ("pairs.tsv.gz", "sequences.fasta.gz"))
    if "human" in name and not fasta.exists():
        fasta = folder / "benchmarks/human-sequences.fasta.gz"
    for path in (pairs, fasta):
        if not path.exists():
            raise NoData(f"no file {path.relative_to(folder).as_posix()}")
    whole = Proteins.read([fasta]).benchmark(labelled_pairs(pairs))
    usable = whole.usable(whole.sequenced)
    return whole.keeping(usable), "" if usable.all() else f"{(~usable).sum():,} rows lack a sequence"


def _cross_validation(name: str, folder: Path, seed: int, *, swapped: bool = False) -> Plan:
    pairs, note = benchmark(folder, name)
    if swapped:
        pairs = replace(pairs, examples=pairs.examples.swapped())
    return Plan(splits.kfold(pairs, 5, seed), {"test": note})


def _own_splits(name: str, folder: Path, seed: int) -> Plan:
    pairs, note = benchmark(folder, name)
    return Plan(splits.from_file(pairs, 0, seed), dict.fromkeys(_CLASSES, note))


def _elsewhere(folder: Path, seed: int) -> Plan:
    yeast, _ = benchmark(folder, "yeast-guo")
    trial, notes = splits.Trial("1", yeast.network, yeast.examples, {}), {}
    for name in _FOUND_ELSEWHERE:
        try:
            other, notes[name] = benchmark(folder, name)
        except NoData as error:
            notes[name] = str(error)
        else:
            if name.startswith("zhou"):
                # The paper tests interactions only, on which a model that always says yes is perfect.
                drawn = negatives.sample(other.network, len(other.examples), seed=seed)
                other = Benchmark.of(other.network, Examples.of(other.examples.pairs, drawn))
            trial.tests[name], trial.elsewhere[name] = other.examples, other.network
    return Plan([trial] if trial.tests else [], notes)


def _accuracy(experiment: str, name: str, variant: str, published: float | None, **settings: Any) -> Run:
    plan = partial(_cross_validation, name, swapped=settings.pop("swapped", False))
    return Run(experiment, name, variant, ("mmi-forest",), plan, {("test", "accuracy"): published}, settings)


def runs() -> Iterator[Run]:
    for name, accuracy in _ACCURACY.items():
        yield _accuracy("forest-accuracy", name, "all features", accuracy)
    yield _accuracy("forest-features", "yeast-guo", "B-A order", _ACCURACY_B_A, swapped=True)
    for name, subsets in _ACCURACY_BY_FEATURES.items():
        for subset, accuracy in subsets.items():
            yield _accuracy("forest-features", name, f"{subset} only", accuracy, features=subset)
    for lags in range(5, 50, 5):
        # At the usual lag this is the fit of the NMBAC row, and is not done again.
        published, settings = (
            (_ACCURACY_BY_FEATURES["yeast-guo"]["nmbac"], {}) if lags == LAGS else (None, {"lags": lags})
        )
        yield _accuracy("forest-lags", "yeast-guo", f"lag {lags}", published, features="nmbac", **settings)

    found = {(name, "sensitivity"): share for name, share in _FOUND_ELSEWHERE.items()}
    controls = {
        (name, metric): None
        for metric in ("specificity", "auroc")
        for name in _FOUND_ELSEWHERE
        if "zhou" in name
    }
    yield Run("forest-species", "yeast-guo", "all features", ("mmi-forest",), _elsewhere, found | controls)

    for name, aurocs in _AUROC_BY_CLASS.items():
        figures = {(test, metric): None for metric in ("auroc", "auprc") for test in _CLASSES}
        known = {(test, "auroc"): auroc for test, auroc in zip(_CLASSES, aurocs, strict=True)}
        whole = Run(
            "forest-classes",
            name,
            "all features",
            ("mmi-forest",),
            partial(_own_splits, name),
            figures | known,
        )
        yield whole
        for subset in () if name.endswith("random") else ("mmi", "nmbac"):
            yield replace(
                whole,
                experiment="forest-class-features",
                variant=f"{subset} only",
                published=figures,
                settings={"features": subset},
            )
