"""Language-model vectors on disk, so that each sequence goes through each model once."""

import hashlib
import uuid
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from ppigraph.ml.language.embedder import Embedder

VERSION = 1  # goes up whenever a sequence's vector would change

# Enough to fill a GPU's batches, and little to lose to an interruption.
_SAVE_EVERY = 128


class VectorCache:
    """One file for each model and sequence, which any number of processes may write at once."""

    def __init__(self, folder: Path, source: str) -> None:
        self.source = source
        self.folder = folder / _fingerprint(source)

    def missing(self, sequences: Iterable[str]) -> list[str]:
        """The distinct sequences that have no vector yet."""
        return [sequence for sequence in dict.fromkeys(sequences) if not self._file(sequence).exists()]

    def fill(self, sequences: Iterable[str]) -> None:
        missing = self.missing(sequences)
        for start in range(0, len(missing), _SAVE_EVERY):
            chunk = missing[start : start + _SAVE_EVERY]
            vectors = _embedder(self.source, self.folder.name).embed(chunk)
            self.folder.mkdir(parents=True, exist_ok=True)
            for sequence, vector in zip(chunk, vectors, strict=True):
                unfinished = self.folder / f"{uuid.uuid4().hex}.part.npy"
                np.save(unfinished, vector)
                unfinished.replace(self._file(sequence))

    def vectors(self, sequences: Sequence[str]) -> np.ndarray:
        """(sequences, width), computing any that are missing; zeros for an empty sequence."""
        self.fill(sequences)
        return np.array([np.load(self._file(sequence)) for sequence in sequences], np.float32, ndmin=2)

    def _file(self, sequence: str) -> Path:
        return self.folder / f"{hashlib.sha256(sequence.upper().encode()).hexdigest()[:32]}.npy"


@lru_cache(maxsize=1)
def _embedder(source: str, fingerprint: str) -> "Embedder":
    """Keeps the model between a worker's tasks; the fingerprint notices a folder that has changed."""
    from ppigraph.ml.language.embedder import Embedder

    return Embedder(source)


def _fingerprint(source: str) -> str:
    """A hub model is known by its name, and a folder by its contents, wherever it is moved."""
    folder = Path(source)
    if folder.is_dir():
        files = sorted(
            [*folder.glob("config.json"), *folder.glob("vocab.txt"), *folder.glob("*.safetensors")]
        )
        source = "".join(_digest(file, file.stat().st_mtime_ns) for file in files)
    return hashlib.sha256(f"{VERSION} {source}".encode()).hexdigest()[:16]


@cache
def _digest(file: Path, modified: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
