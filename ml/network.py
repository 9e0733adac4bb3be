"""One species' proteins and interactions, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
from pyarrow import parquet
from scipy import sparse

KIND_BITS = {"binary": 1, "co-complex": 2, "enzymatic": 4, "unspecified": 8}

_PROTEIN_COLUMNS = ("ids", "labels", "names", "sequences", "compartments", "families")


def pair_codes(pairs: np.ndarray, size: int) -> np.ndarray:
    """One integer for each unordered pair of indices below `size`."""
    first, second = pairs[:, 0].astype(np.int64), pairs[:, 1].astype(np.int64)
    return np.minimum(first, second) * size + np.maximum(first, second)


@dataclass(frozen=True, eq=False)
class Network:
    """Proteins are numbered by their place in `ids`; every pair anywhere in `ml` is two such numbers."""

    taxon: int
    ids: list[str]
    labels: list[str]
    names: list[str]  # such as "Cyclin-dependent kinase 1"; empty where unknown
    sequences: list[str]  # empty where unknown
    compartments: list[list[str]]  # each protein's locations, and all that lie above them
    families: list[list[str]]  # each protein's families, broadest first
    self_interacting: np.ndarray  # (proteins,) bool
    edges: np.ndarray  # (edges, 2) int32, distinct, the smaller index first
    kinds: np.ndarray  # (edges,) uint8 of KIND_BITS
    publications: sparse.csr_array  # (edges, publications) bool

    @classmethod
    def of(cls, ids: Sequence[str], edges: np.ndarray, **known: Any) -> Self:
        """A network with blanks for whatever is not given."""
        blanks: dict[str, Any] = {
            "taxon": 0,
            "labels": list(ids),
            "names": [""] * len(ids),
            "sequences": [""] * len(ids),
            "compartments": [[] for _ in ids],
            "families": [[] for _ in ids],
            "self_interacting": np.zeros(len(ids), bool),
            "kinds": np.full(len(edges), KIND_BITS["unspecified"], np.uint8),
            "publications": sparse.csr_array((len(edges), 0), dtype=bool),
        }
        ordered = np.sort(np.asarray(edges, np.int32).reshape(-1, 2), axis=1)
        return cls(ids=list(ids), edges=ordered, **(blanks | known))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def index(self) -> dict[str, int]:
        return {protein: place for place, protein in enumerate(self.ids)}

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """The symmetric 0/1 matrix of edges, in float32."""
        ends = np.concatenate([self.edges, self.edges[:, ::-1]]).T
        return sparse.csr_array((np.ones(ends.shape[1], np.float32), tuple(ends)), shape=(len(self),) * 2)

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.bincount(self.edges.ravel(), minlength=len(self))

    def knows(self, pairs: np.ndarray) -> np.ndarray:
        """Which of `pairs` are edges."""
        return np.isin(pair_codes(pairs, len(self)), pair_codes(self.edges, len(self)))

    def connects(self, pairs: np.ndarray) -> np.ndarray:
        """Which of `pairs` are of two proteins that each have some edge."""
        return np.all(self.degrees[pairs] > 0, axis=1)

    def keeping(self, edges: np.ndarray) -> Self:
        """The same proteins with only the edges that a mask or an index array picks."""
        return replace(
            self, edges=self.edges[edges], kinds=self.kinds[edges], publications=self.publications[edges]
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        proteins = pa.table({name: getattr(self, name) for name in _PROTEIN_COLUMNS})
        parquet.write_table(proteins, folder / "proteins.parquet")
        sparse.save_npz(folder / "publications.npz", self.publications)
        np.savez(
            folder / "edges.npz",
            taxon=self.taxon,
            edges=self.edges,
            kinds=self.kinds,
            self_interacting=self.self_interacting,
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "edges.npz") as stored:
            arrays = dict(stored)
        return cls(
            taxon=int(arrays.pop("taxon")),
            publications=sparse.load_npz(folder / "publications.npz"),
            **parquet.ParquetFile(folder / "proteins.parquet").read().to_pydict(),
            **arrays,
        )
