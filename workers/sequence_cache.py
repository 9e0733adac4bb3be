"""Descriptors and homology, computed once for each distinct sequence that a workspace ever sees.

Sequences join numbered shards that never change. A shard's homology is with itself and all earlier shards,
so any shard can be computed at any time, by any worker.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np
import polars as pl
from filelock import FileLock
from scipy import sparse

from ppigraph.ml import homology
from ppigraph.ml.descriptors.sets import describe
from ppigraph.workers.files import replacing
from ppigraph.workers.site import Site

Feature = Literal["descriptors", "homology"]

_SHARD_SIZE = 2000
_FILE_NAMES = {"descriptors": "descriptors-1.npy", "homology": f"homology-{homology.VERSION}.npz"}


class SequenceCache:
    def __init__(self, site: Site) -> None:
        self._folder = site.cache / "sequences"
        self._folder.mkdir(exist_ok=True)

    def add(self, sequences: Iterable[str]) -> None:
        with FileLock(self._folder / "lock"):
            self._forget()
            new = sorted(set(sequences) - self._places.keys() - {""})
            for number, start in enumerate(range(0, len(new), _SHARD_SIZE), len(self._shards)):
                with replacing(self._path(number, "sequences.parquet")) as draft:
                    pl.DataFrame({"sequence": new[start : start + _SHARD_SIZE]}).write_parquet(draft)
            self._forget()

    def missing(self, feature: Feature, sequences: Iterable[str]) -> list[int]:
        """The shards that still have to be computed for these sequences, the most costly first."""
        sequences = list(sequences)
        self.add(sequences)
        shards = reversed(self._shards_of(sequences))
        return [shard for shard in shards if not self._path(shard, _FILE_NAMES[feature]).exists()]

    def compute(self, feature: Feature, shard: int) -> Path:
        path = self._path(shard, _FILE_NAMES[feature])
        if not path.exists():
            with replacing(path) as draft:
                if feature == "descriptors":
                    np.save(draft, describe(self._shards[shard], "multimodal"))
                else:
                    so_far = [sequence for earlier in self._shards[: shard + 1] for sequence in earlier]
                    sparse.save_npz(draft, homology.search(self._shards[shard], so_far))
        return path

    def descriptors(self, sequences: Sequence[str]) -> np.ndarray:
        """The 468 descriptors of each sequence; zeros for an empty one."""
        self.add(sequences)
        rows = {"": describe([""], "multimodal")[0]}
        for shard in self._shards_of(sequences):
            rows.update(zip(self._shards[shard], np.load(self.compute("descriptors", shard)), strict=True))
        return np.stack([rows[sequence] for sequence in sequences])

    def homology(self, queries: Sequence[str], targets: Sequence[str]) -> sparse.csr_array:
        """What `ml.homology.search` gives. Sequences that were never added are searched, and not kept."""
        cached = (
            self._picking(queries)
            @ self._hits(self._shards_of([*queries, *targets]))
            @ self._picking(targets).T
        )
        strange_queries, strange_targets = (
            [s * (s not in self._places) for s in each] for each in (queries, targets)
        )
        familiar_queries = [sequence * (sequence in self._places) for sequence in queries]
        fresh = homology.search(strange_queries, targets) + homology.search(familiar_queries, strange_targets)
        return sparse.csr_array(cached + fresh, dtype=np.float32).sorted_indices()

    def _hits(self, shards: list[int]) -> sparse.csr_array:
        size = len(self._places)
        hits = sparse.csr_array((size, size), dtype=np.float32)
        for shard in shards:
            found = sparse.load_npz(self.compute("homology", shard)).tocoo()
            hits += sparse.csr_array(
                (found.data, (found.row + self._starts[shard], found.col)), shape=hits.shape
            )
        return hits.maximum(hits.T)

    def _picking(self, sequences: Sequence[str]) -> sparse.csr_array:
        places = np.array([self._places.get(sequence, -1) for sequence in sequences], np.int64)
        rows = np.flatnonzero(places >= 0)
        ones = np.ones(len(rows), np.float32)
        return sparse.csr_array((ones, (rows, places[rows])), shape=(len(sequences), len(self._places)))

    def _shards_of(self, sequences: Iterable[str]) -> list[int]:
        places = [self._places[sequence] for sequence in sequences if sequence in self._places]
        return np.unique(np.searchsorted(self._starts, places, side="right") - 1).tolist()

    def _path(self, shard: int, name: str) -> Path:
        return self._folder / f"{shard:06d}-{name}"

    def _forget(self) -> None:
        for name in ("_shards", "_places", "_starts"):
            self.__dict__.pop(name, None)

    @cached_property
    def _shards(self) -> list[list[str]]:
        files = sorted(self._folder.glob("*-sequences.parquet"))
        return [pl.read_parquet(file, glob=False)["sequence"].to_list() for file in files]

    @cached_property
    def _starts(self) -> np.ndarray:
        return np.cumsum([0, *map(len, self._shards)])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {sequence: place for place, sequence in enumerate(s for shard in self._shards for s in shard)}
