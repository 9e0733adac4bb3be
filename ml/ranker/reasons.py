"""Sentences for the evidence behind a score. Each states only what the network holds."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ppigraph.ml.model import Data
from ppigraph.ml.network import KIND_BITS
from ppigraph.ml.ranker.evidence import Evidence
from ppigraph.ml.ranker.features import LIKE_IN_NAME, Group
from ppigraph.ml.ranker.paths import Journeys

_MOST_STATEMENTS = 2
_WORTH_SAYING = 0.25  # of the leading group's contribution


@dataclass(frozen=True)
class Foreigners:
    """The proteins of the other species, numbered as in the table `foreign`."""

    labels: list[str]
    species: list[str]

    @classmethod
    def of(cls, data: Data) -> Self:
        return cls(
            [label for relative in data.relatives for label in relative.network.labels],
            [relative.name for relative in data.relatives for _ in relative.network.ids],
        )


class Witness:
    """Puts the strongest path of each group of evidence into words."""

    def __init__(self, evidence: Evidence, foreigners: Foreigners) -> None:
        self.evidence, self.foreigners = evidence, foreigners
        self.network = evidence.network
        self.labels = self.network.labels
        self.degrees = self.network.degrees.tolist()
        self.lookalikes = "language" if evidence.tables["language"].nnz else "composition"

    def reasons(self, pairs: np.ndarray, contributions: np.ndarray) -> list[str]:
        """`contributions` is (pairs, groups), in the order of Group."""
        said = np.full(contributions.shape, "", object)
        worth = (contributions > 0) & (
            contributions >= _WORTH_SAYING * contributions.max(axis=1, keepdims=True)
        )
        foreign = list(Group).index(Group.FOREIGN)
        worth[:, foreign] = True
        for column, group in enumerate(Group):
            said[worth[:, column], column] = self.statements(group, pairs[worth[:, column]])
        known_elsewhere = said[:, foreign].copy()
        said = np.take_along_axis(said, np.argsort(-contributions, axis=1, kind="stable"), axis=1)
        reasons = []
        for row, always, pair in zip(
            said.tolist(), known_elsewhere, self.evidence.ordered(pairs).tolist(), strict=True
        ):
            leading = [*dict.fromkeys(filter(None, row))][:_MOST_STATEMENTS]
            parts = dict.fromkeys(filter(None, [*leading, always]))
            reasons.append(("; ".join(parts) or f"No evidence favours {self._both(*pair)}") + ".")
        return reasons

    def statements(self, group: Group, pairs: np.ndarray) -> list[str]:
        """What `group` has to say of each pair; empty where it has nothing."""
        tell: Callable[[np.ndarray], Iterator[str]] = {
            Group.PEERS: self._peers,
            Group.SHARED: self._shared,
            Group.HOMOLOGY: self._homology,
            Group.FOREIGN: self._foreign,
            Group.SEQUENCE: self._sequence,
            Group.NAMES: self._names,
            Group.PLACES: self._places,
            Group.STUDIES: self._studies,
            Group.TRAITS: self._traits,
        }[group]
        return list(tell(self.evidence.ordered(pairs))) if len(pairs) else []

    @cached_property
    def _binary(self) -> set[int]:
        first, second = self.network.edges[self.network.kinds & KIND_BITS["binary"] > 0].T.astype(np.int64)
        return set((first * len(self.network) + second).tolist())

    def _both(self, one: int, other: int) -> str:
        return f"{self.labels[one]} and {self.labels[other]}"

    def _edge(self, one: int, other: int) -> str:
        binds = min(one, other) * len(self.labels) + max(one, other) in self._binary
        return f"{'binds' if binds else 'interacts with'} {self.labels[other]}"

    def _follow(self, pairs: np.ndarray, steps: str, measure: str) -> np.ndarray:
        return self.evidence.follow(Journeys(pairs, back=False), steps)[measure][0]

    def _measure(self, pairs: np.ndarray, steps: str, measure: str) -> list[int]:
        return self._follow(pairs, steps, measure).astype(int).tolist()

    def _best(self, pairs: np.ndarray, steps: str, *, jaccard: bool = False) -> np.ndarray:
        """Each pair's strongest path as (start, last stop, end); the stop is -1 where there is no path."""
        found = self.evidence.follow(Journeys(pairs), steps, jaccard=jaccard)
        side, every = found["best"].argmax(axis=0), np.arange(len(pairs))
        stops = np.where(found["best"][side, every] > 0, found["via"][side, every], -1).astype(int)
        return np.column_stack([pairs[every, side], stops, pairs[every, 1 - side]])

    def _peers(self, pairs: np.ndarray) -> Iterator[str]:
        paths = self._best(pairs, "edges edges edges", jaccard=True)
        counts = self._measure(np.maximum(paths[:, :2], 0), "edges edges none", "direct")
        for (start, peer, end), count in zip(paths.tolist(), counts, strict=True):
            if peer in (-1, start):
                yield ""
            else:
                yield f"{self.labels[peer]}, which has {self._part(count, start)}, {self._edge(peer, end)}"

    def _part(self, count: int, protein: int) -> str:
        if self.degrees[protein] == 1:
            return f"{self.labels[protein]}'s only partner"
        if count == self.degrees[protein]:
            return f"{'both' if count == 2 else f'all {count}'} of {self.labels[protein]}'s partners"
        return f"{count} of {self.labels[protein]}'s {self.degrees[protein]} partners"

    def _shared(self, pairs: np.ndarray) -> Iterator[str]:
        counts = self._measure(pairs, "edges edges none", "direct")
        for (small, large), count in zip(pairs.tolist(), counts, strict=True):
            yield f"{self.labels[large]} interacts with {self._part(count, small)}" if count else ""

    def _interologs(self, pairs: np.ndarray, homologues: str, edges: str) -> list[list[int]]:
        """For each pair, a homologue of the first and one of the second that interact; else nothing."""
        found = self.evidence.follow(Journeys(pairs, back=False), f"{homologues} {edges} {homologues}")
        some, seconds = found["best"][0] > 0, found["via"][0].astype(int)
        firsts = np.zeros(len(pairs), int)
        firsts[some] = self._measure(np.c_[pairs[:, 0], seconds][some], f"same {homologues} {edges}", "via")
        return [two * real for two, real in zip(np.c_[firsts, seconds].tolist(), some.tolist(), strict=True)]

    def _homology(self, pairs: np.ndarray) -> Iterator[str]:
        label, loops = self.labels, self.network.self_interacting
        related = self._follow(pairs, "same homologues none", "direct") > 0
        columns = (
            pairs.tolist(),
            self._best(pairs, "same homologues edges").tolist(),
            related,
            self._interologs(pairs, "homologues", "edges"),
            self._lookalike(pairs, "homology", "in part of its sequence"),
        )
        for pair, (start, stop, end), akin, others, weakly in zip(*columns, strict=True):
            if stop >= 0:
                yield f"{label[start]}'s homologue {label[stop]} {self._edge(stop, end)}"
            elif akin and (looped := [label[each] for each in pair if loops[each]]):
                yield f"{self._both(*pair)} are homologues, and {looped[0]} interacts with itself"
            elif others and {*others} != {*pair}:
                yield f"{self._both(*others)}, homologues of {self._both(*pair)}, interact"
            else:
                yield f"{self._both(*pair)} are homologues" if akin else weakly

    def _foreign(self, pairs: np.ndarray) -> Iterator[str]:
        label, species = self.foreigners.labels, self.foreigners.species
        for others in self._interologs(pairs, "foreign_homologues", "foreign_edges"):
            both = " and ".join(label[each] for each in others)
            yield both and f"{both}, their homologues in {species[others[0]]}, are known to interact"

    def _sequence(self, pairs: np.ndarray) -> Iterator[str]:
        way = "to the language model" if self.lookalikes == "language" else "in composition"
        return self._lookalike(pairs, self.lookalikes, way)

    def _lookalike(self, pairs: np.ndarray, table: str, way: str) -> Iterator[str]:
        """A homologue is called one whatever it is like, so that a reason does not tell of one path twice."""
        paths = self._best(pairs, f"same {table} edges")
        related = self._follow(np.maximum(paths[:, :2], 0), "same homologues none", "direct") > 0
        for (start, stop, end), akin in zip(paths.tolist(), related.tolist(), strict=True):
            one, other = self.labels[start], self.labels[stop]
            alike = f"{one}'s homologue {other}" if akin else f"{other}, which is like {one} {way},"
            yield f"{alike} {self._edge(stop, end)}" if stop >= 0 else ""

    def _names(self, pairs: np.ndarray) -> Iterator[str]:
        alike = self._follow(pairs, "same words words", "sum") >= LIKE_IN_NAME
        through = self._lookalike(pairs, "like_in_name", "in name")
        for pair, directly, otherwise in zip(pairs.tolist(), alike.tolist(), through, strict=True):
            yield f"{self._both(*pair)} have similar names" if directly else otherwise

    def _places(self, pairs: np.ndarray) -> Iterator[str]:
        places = self.network.compartments
        members = Counter(place for own in places for place in own)
        for one, other in pairs.tolist():
            shared = [place for place in reversed(places[one]) if place in places[other]]
            rarest = min(shared, key=members.__getitem__, default="")
            yield rarest and f"{self._both(one, other)} share the location {rarest}"

    def _studies(self, pairs: np.ndarray) -> Iterator[str]:
        counts = self._measure(pairs, "same studied studied", "sum")
        for pair, count in zip(pairs.tolist(), counts, strict=True):
            studies = "1 publication reports" if count == 1 else f"{count} publications report"
            yield f"{studies} interactions of both {self._both(*pair)}" if count else ""

    def _traits(self, pairs: np.ndarray) -> Iterator[str]:
        for hub in pairs[:, 1].tolist():
            count = self.degrees[hub]
            yield f"{self.labels[hub]} has {count} known partners" if count > 1 else ""
