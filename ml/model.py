"""What every interaction model is given, and what it must do."""

import importlib
import json
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from scipy import sparse

from ppigraph.ml.errors import ModelError
from ppigraph.ml.network import Network

_KIND = re.compile(r'^    kind = "(.+)"', re.MULTILINE)


def _find_models() -> dict[str, str]:
    """Each kind's module. The sources are read and not imported, to spare every other model's libraries."""
    folder = Path(__file__).parent
    found: dict[str, str] = {}
    for path in folder.rglob("*.py"):
        module = ".".join([__package__, *path.relative_to(folder).with_suffix("").parts])
        for kind in _KIND.findall(path.read_text(encoding="utf-8")):
            if found.setdefault(kind, module) != module:
                raise ModelError(f"Both {found[kind]} and {module} have a model called {kind!r}; rename one.")
    return dict(sorted(found.items()))


MODELS = _find_models()

Need = Literal["homology", "walks", "language"]

# (network, length, walks per protein, seed) -> (walks, length) protein indices, over its own edges only
Walker = Callable[[Network, int, int, int], np.ndarray]


@dataclass(frozen=True, eq=False)
class Relative:
    """Another species, whose interactions hint at those of its proteins' homologues."""

    network: Network
    homology: sparse.csr_array  # (own proteins, the relative's proteins)
    name: str = "another species"  # as reasons call it


@dataclass(frozen=True, eq=False)
class Data:
    """All that a model may learn from. Held-out pairs are not in it."""

    network: Network
    homology: sparse.csr_array | None = None  # symmetric, from 0 to 1, with an empty diagonal
    relatives: tuple[Relative, ...] = ()
    language: np.ndarray | None = None  # (proteins, width) language-model vectors; zeros without a sequence
    walker: Walker | None = None


class Model(ABC):
    """A model of one species. Fitting and predicting come in independent parts, for workers to share.

    A subclass anywhere in this package is offered to users once its body has the line `kind = "its-name"`.
    """

    kind: ClassVar[str]
    needs: ClassVar[frozenset[Need]] = frozenset()

    network: Network  # what it was fitted on or applied to

    def __init__(self, *, seed: int = 0, **settings: Any) -> None:
        self.seed = seed
        self.settings = settings  # JSON values
        self.metrics: dict[str, Any] = {}  # held-out figures, as JSON values

    def parts(self, data: Data) -> int:
        """How many times `prepare` must run before `finish`."""
        return 0

    def prepare(self, data: Data, part: int, folder: Path) -> None:
        """Do one part of the fitting and leave the result in `folder`. Changes nothing on the model."""
        raise NotImplementedError

    @abstractmethod
    def finish(self, data: Data, folder: Path) -> None:
        """Fit the model from the parts in `folder`."""

    def fit(self, data: Data) -> Self:
        with tempfile.TemporaryDirectory() as folder:
            for part in range(self.parts(data)):
                self.prepare(data, part, Path(folder))
            self.finish(data, Path(folder))
        return self

    @abstractmethod
    def applied_to(self, data: Data) -> Self:
        """A copy that scores the proteins of `data` with what was learnt here."""

    @abstractmethod
    def score(self, pairs: np.ndarray) -> np.ndarray:
        """Score (pairs, 2) indices from 0 to 1, whatever the order within a pair and the other pairs."""

    @abstractmethod
    def blocks(self) -> int:
        """How many times `predict` must run to cover the species."""

    @abstractmethod
    def predict(self, block: int) -> tuple[np.ndarray, np.ndarray]:
        """One block's promising unknown pairs and their scores. Blocks may overlap."""

    @abstractmethod
    def reasons(self, pairs: np.ndarray) -> list[str]:
        """One readable sentence for each pair."""

    @abstractmethod
    def _save_fitted(self, folder: Path) -> None:
        """Write what was fitted, in formats that run no code when read."""

    @abstractmethod
    def _load_fitted(self, folder: Path) -> None: ...

    def save(self, folder: Path) -> None:
        self.network.save(folder / "network")
        self._save_fitted(folder)
        card = {"kind": self.kind, "seed": self.seed, "settings": self.settings, "metrics": self.metrics}
        (folder / "model.json").write_text(json.dumps(card), encoding="utf-8")


def model_class(kind: str) -> type[Model]:
    if kind not in MODELS:
        raise ModelError(f"There is no model called {kind!r}; choose from {', '.join(MODELS)}.")
    members = vars(importlib.import_module(MODELS[kind])).values()
    return next(each for each in members if isinstance(each, type) and getattr(each, "kind", None) == kind)


def load_model(folder: Path) -> Model:
    card = json.loads((folder / "model.json").read_text(encoding="utf-8"))
    model = model_class(card["kind"])(seed=card["seed"], **card["settings"])
    model.metrics = card["metrics"]
    model.network = Network.load(folder / "network")
    model._load_fitted(folder)
    return model
