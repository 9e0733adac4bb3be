"""A simulated species: a duplication-divergence network whose proteins have mutated sequences."""

import random
from dataclasses import dataclass

import numpy as np

from ppigraph.ingest.taxa import SIMULATED_TAXON

RELEASES = range(-5, 6)

_RESIDUES = np.frombuffer(b"ACDEFGHIKLMNPQRSTVWY", dtype=np.uint8)
_RESIDUE_WEIGHTS = np.array([83, 14, 55, 67, 39, 71, 23, 59, 58, 97, 24, 41, 47, 39, 55, 66, 54, 69, 11, 29])
_FOUNDER_SHARE = 0.25
_LOCATIONS = [
    "Cytoplasm",
    "Cytoplasm, cytoskeleton",
    "Cytoplasm, cytosol",
    "Nucleus",
    "Nucleus, nucleolus",
    "Nucleus, nucleoplasm",
    "Mitochondrion",
    "Mitochondrion inner membrane",
    "Endoplasmic reticulum membrane",
    "Golgi apparatus",
    "Cell membrane",
    "Peroxisome",
]


@dataclass(frozen=True)
class Simulation:
    """The lists hold one item for each protein, and None for what its annotation lacks."""

    taxon: int
    ids: list[str]
    genes: list[str | None]
    sequences: list[str | None]
    locations: list[str | None]
    families: list[str | None]
    edges: np.ndarray  # (edges, 2) protein positions, over all releases
    first_release: np.ndarray  # for each edge
    last_release: np.ndarray

    def reported_in(self, release: int) -> np.ndarray:
        """The positions in `edges` of a release's interactions."""
        if release not in RELEASES:
            raise ValueError(f"release must be from {RELEASES[0]} to {RELEASES[-1]}, not {release}")
        return np.flatnonzero((self.first_release <= release) & (release <= self.last_release))


def simulate(
    *,
    proteins: int = 400,
    interactions: int = 1500,
    seed: int = 0,
    taxon: int = SIMULATED_TAXON,
    change: float = 0.03,
) -> Simulation:
    """The same arguments always give the same species.

    Release 0 has exactly `interactions` pairs of two different proteins. Each release adds the share
    `change` of that number to the one before, and withdraws a tenth as many.
    """
    added = max(1, round(change * interactions))
    withdrawn = max(1, added // 10)
    steps = RELEASES[-1]
    total = interactions + steps * (added + withdrawn)
    if total > proteins * (proteins - 1) // 4 or steps * (added + withdrawn) > interactions:
        raise ValueError(
            f"cannot fit {interactions} interactions, changing by {change}, among {proteins} proteins"
        )
    state = np.random.RandomState(seed)  # unlike Generator's, its stream is the same in every NumPy
    parents = (state.random_sample(proteins) * np.arange(proteins)).astype(int)
    parents[state.random_sample(proteins) < _FOUNDER_SHARE] = -1
    parents[:4] = -1
    founders = np.arange(proteins)
    for child in np.flatnonzero(parents >= 0):
        founders[child] = founders[parents[child]]
    edges = _grow_network(parents.tolist(), founders.tolist(), total, random.Random(seed))
    edges = edges[state.permutation(total)]

    first, last = np.full(total, RELEASES[0]), np.full(total, RELEASES[-1])
    first[: 2 * steps * added] = np.repeat(RELEASES[1:], added)
    last[-2 * steps * withdrawn :] = np.repeat(RELEASES[:-1], withdrawn)

    def sometimes_missing(values: list[str], share: float) -> list[str | None]:
        missing = state.random_sample(proteins) < share
        return [None if gone else value for value, gone in zip(values, missing, strict=True)]

    prefix = "SIM" if taxon == SIMULATED_TAXON else f"SIM{taxon}P"
    numbers = range(1, proteins + 1)
    families = [f"Simulated {f // 8 + 1} superfamily, Simulated {f + 1} family" for f in founders]
    return Simulation(
        taxon,
        ids=[f"{prefix}{number:05d}" for number in numbers],
        genes=sometimes_missing([f"SIMG{number}" for number in numbers], 0.05),
        sequences=sometimes_missing(_evolve_sequences(parents, state), 0.02),
        locations=sometimes_missing(_spread_locations(parents, edges, state), 0.2),
        families=sometimes_missing(families, 0.25),
        edges=edges,
        first_release=first,
        last_release=last,
    )


def _grow_network(parents: list[int], founders: list[int], total: int, chance: random.Random) -> np.ndarray:
    """Each duplicate keeps some of its parent's partners; rewiring makes up the number of edges."""
    partners: list[list[int]] = [[] for _ in parents]
    relatives: dict[int, list[int]] = {}
    edges: dict[tuple[int, int], None] = {}
    ends: list[int] = []

    def link(a: int, b: int) -> None:
        pair = (a, b) if a < b else (b, a)
        if a != b and pair not in edges and len(edges) < total:
            edges[pair] = None
            partners[a].append(b)
            partners[b].append(a)
            ends.extend(pair)

    def pick(items: list[int]) -> int:
        return items[int(chance.random() * len(items))]

    def anyone(count: int) -> int:
        return int(chance.random() * count)

    for protein, parent in enumerate(parents):
        relatives.setdefault(founders[protein], []).append(protein)
        count = protein + 1
        due = min(total * (count / len(parents)) ** 1.4, count * protein // 4)
        if parent >= 0:
            kept = 0.6 if len(edges) <= due else 0.2
            for partner in [partner for partner in partners[parent] if chance.random() < kept]:
                link(protein, partner)
        if not partners[protein]:
            link(protein, anyone(protein))
        while len(edges) < due:
            a, kind = anyone(count), chance.random()
            if not partners[a] or kind < 0.1:
                link(a, anyone(count))
            elif kind < 0.25:
                link(a, pick(ends))  # a sticky hub
            elif kind < 0.5:
                link(a, pick(partners[pick(partners[a])]))  # another member of a complex
            else:
                link(a, pick(relatives[founders[pick(partners[a])]]))  # a partner's paralogue
    return np.array(list(edges))


def _evolve_sequences(parents: np.ndarray, state: np.random.RandomState) -> list[str]:
    pool = np.repeat(_RESIDUES, _RESIDUE_WEIGHTS)
    sequences: list[np.ndarray] = []
    for parent in parents:
        if parent < 0:
            length = int(np.clip(state.lognormal(6.0, 0.7), 60, 8000))
            sequence = pool[state.randint(len(pool), size=length)]
        else:
            sequence = sequences[parent].copy()
            mutated = state.random_sample(len(sequence)) < state.uniform(0.05, 0.35)
            sequence[mutated] = pool[state.randint(len(pool), size=mutated.sum())]
            start, lost, gained = state.randint(len(sequence)), state.randint(8), state.randint(8)
            insertion = pool[state.randint(len(pool), size=gained)]
            sequence = np.concatenate([sequence[:start], insertion, sequence[start + lost :]])
        sequences.append(sequence)
    return ["M" + sequence.tobytes().decode() for sequence in sequences]


def _spread_locations(parents: np.ndarray, edges: np.ndarray, state: np.random.RandomState) -> list[str]:
    """A protein tends to stay where its parent is, or else where an older partner is."""
    older_partner = dict(zip(edges[:, 1].tolist(), edges[:, 0].tolist(), strict=True))
    places = state.randint(len(_LOCATIONS), size=len(parents))
    for protein, parent in enumerate(parents):
        if protein >= len(_LOCATIONS) and state.random_sample() < 0.75:
            places[protein] = places[parent if parent >= 0 else older_partner.get(protein, protein)]
    return [_LOCATIONS[place] for place in places]
