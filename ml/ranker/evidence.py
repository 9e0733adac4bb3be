"""A surveyed network, ready to describe any pair and to name the pairs worth a look."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from ppigraph.ml.compiled import each
from ppigraph.ml.network import Network
from ppigraph.ml.ranker import features
from ppigraph.ml.ranker.features import PROFILES, ROUTES, Group
from ppigraph.ml.ranker.matrices import identity, strongest
from ppigraph.ml.ranker.paths import Journeys, Step
from ppigraph.ml.ranker.survey import Tables

_LEAST_PICKS = 200_000  # shared out among the proteins, so that a small species still fills a long list
_MOST_PICKS, _PICKS_EACH = 1_500_000, 10


class Evidence:
    def __init__(self, network: Network, tables: Tables) -> None:
        self.network = network
        self.tables = tables
        self.matrices = features.steps(network, tables)
        self.steps = {name: Step.of(matrix) for name, matrix in self.matrices.items()}
        self.traits = features.traits(network, self.matrices)

    @cached_property
    def groups(self) -> list[Group]:
        """The group of each column of `features`."""
        routed = [route.group for route in ROUTES for _ in range(route.width)]
        return routed + [Group.TRAITS] * 2 * self.traits.shape[1]

    def ordered(self, pairs: np.ndarray) -> np.ndarray:
        """Each pair with its less connected protein first, so that nothing depends on the order given."""
        pairs = np.sort(pairs, axis=1)
        degrees = self.network.degrees[pairs]
        return np.where(degrees[:, :1] > degrees[:, 1:], pairs[:, ::-1], pairs)

    def follow(self, journeys: Journeys, steps: str, *, jaccard: bool = False) -> dict[str, np.ndarray]:
        return journeys.follow(*(self.steps[name] for name in steps.split()), jaccard=jaccard)

    def features(self, pairs: np.ndarray) -> np.ndarray:
        """(pairs, features). A row does not depend on the other pairs."""
        pairs = self.ordered(pairs)
        one_way, both_ways = Journeys(pairs, back=False), Journeys(pairs)
        out = np.empty((len(self.groups), len(pairs)), np.float32)
        *routed, traits = np.split(out, np.cumsum([route.width for route in ROUTES]))

        def fill(place: int) -> None:
            route, columns = ROUTES[place], iter(routed[place])
            found = self.follow(both_ways if route.directed else one_way, route.steps, jaccard=route.jaccard)
            for there, back in map(found.__getitem__, route.directed.split()):
                for values in (there, back, there + back):
                    next(columns)[:] = values
            for measure in route.symmetric.split():
                next(columns)[:] = found[measure][0]

        each(fill, range(len(ROUTES)))  # threads that shared out the pairs would each explore every protein
        for trait, columns in zip(self.traits.T.copy(), np.split(traits, len(traits) // 2), strict=True):
            trait.take(pairs.T, out=columns, mode="clip")  # any other mode goes through a buffer
        return out.T

    def candidates(self) -> tuple[np.ndarray, np.ndarray]:
        """Each protein's best unknown pairs under five cheap scores, and a rough promise for each, near 1."""
        made, size, degrees = self.matrices, len(self.network), self.network.degrees
        edges, ease = made["edges"], made["ease"] + made["ease"].T
        kin = made["close"] + made["wide"] + sparse.eye_array(*made["wide"].shape, dtype=np.float32)
        kin_edges, kin_back = kin @ made["all_edges"], kin.T.tocsr()
        named = made["named_share"]
        scores = (
            (lambda rows: ease[rows].toarray(), 15 + 2 * degrees, 1),
            (lambda rows: (made["spread"][rows] @ edges).toarray(), 5 + degrees, 0.3),
            (
                lambda rows: (kin_edges[rows] @ kin_back + made["homology"][rows] / 10).toarray(),
                20 + degrees,
                0.3,
            ),
            (lambda rows: (named[rows] @ edges + named[rows]).toarray(), 15 + degrees // 2, 0.3),
            (self._by_profile(), np.where(degrees > 0, _PICKS_EACH, 25), 0.1),
        )
        known, picks = edges + identity(size), made["none"]
        thrift = min(1, _MOST_PICKS / sum(counts.sum() for _, counts, _ in scores))
        for score, counts, weight in scores:
            counts = np.maximum(counts * thrift, np.minimum(counts, _PICKS_EACH)).astype(int)
            counts = np.minimum(np.maximum(counts, _LEAST_PICKS // (len(scores) * size)), 300 + degrees)
            found = strongest(score, counts, size, without=known)
            picks = picks + found * (weight / max(found.sum(), 1e-6))
        upper = sparse.triu(picks + picks.T, k=1, format="csr").tocoo()
        return np.column_stack([upper.row, upper.col]).astype(np.int32), upper.data * upper.nnz / 3

    def _by_profile(self) -> Callable[[slice], np.ndarray]:
        """Scores from profiles and hubs alone. All are positive, so that every protein gets its picks."""
        profiles, tastes = (
            sparse.hstack([self.matrices[f"{name}_{side}"] for name in PROFILES]).toarray()
            for side in ("profile", "taste")
        )
        connected = max(np.count_nonzero(self.network.degrees), 1)
        hubs = (self.matrices["damped"].sum(axis=1) / connected + 1e-6).astype(np.float32)
        return lambda rows: np.maximum(profiles[rows] @ tastes.T + hubs, 1e-9)

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name, table in self.tables.items():
            sparse.save_npz(folder / name, table, compressed=False)

    @classmethod
    def load(cls, network: Network, folder: Path) -> Self:
        return cls(network, {path.stem: sparse.load_npz(path) for path in folder.glob("*.npz")})
