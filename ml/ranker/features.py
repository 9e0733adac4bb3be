"""What the learner is told about a pair: paths between its proteins, and traits of each."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ppigraph.ml.network import KIND_BITS, Network
from ppigraph.ml.ranker.matrices import identity, scaled, shares, unit_rows
from ppigraph.ml.ranker.survey import Tables

_SMALL_STUDY = 30  # interactions
_SURELY_RELATED = 0.1  # below it, a match may be a mere coiled coil, and reasons do not call it a homologue
LIKE_IN_NAME = 0.2  # the cosine of two proteins' words from which reasons call their names similar


class Group(StrEnum):
    """The kinds of evidence that a score is explained by."""

    PEERS = "similar partners"
    SHARED = "shared partners"
    HOMOLOGY = "homologues"
    FOREIGN = "other species"
    SEQUENCE = "similar sequences"
    NAMES = "names"
    PLACES = "locations"
    STUDIES = "publications"
    TRAITS = "the proteins themselves"


class Route(NamedTuple):
    """Features from the paths over three steps. See `paths.MEASURES`."""

    group: Group
    steps: str
    directed: str = ""  # measures that give three features: from each protein, and their sum
    symmetric: str = ""  # measures that are the same from both
    jaccard: bool = False

    @property
    def width(self) -> int:
        return 3 * len(self.directed.split()) + len(self.symmetric.split())


_LAYERS = ("binary", "complex", "repeated", "small")
PROFILES = ("composition", "language", "places")

ROUTES = (
    Route(Group.PEERS, "same ease none", "direct"),
    Route(Group.PEERS, "same ease_share none", "direct"),
    Route(Group.PEERS, "damped edges damped", "best", "sum"),
    Route(Group.PEERS, "edges edges edges", "sum best norm", jaccard=True),
    Route(Group.PEERS, "unit unit_back edges", "sum best norm"),
    Route(Group.PEERS, "damped precise edges", "sum best norm"),
    Route(Group.PEERS, "same covered edges", "sum best"),
    Route(Group.PEERS, "same matched edges", "best"),
    Route(Group.PEERS, "same surprise edges", "sum"),
    Route(Group.PEERS, "same votes edges", "sum"),
    Route(Group.PEERS, "same votes_back edges", "sum"),
    Route(Group.PEERS, "votes looped votes", symmetric="sum"),
    Route(Group.PEERS, "spread edges spread", symmetric="sum"),
    Route(Group.PEERS, "edges edges mean", "sum"),
    Route(Group.SHARED, "edges edges none", symmetric="direct"),
    Route(Group.SHARED, "spread edges none", symmetric="direct"),
    Route(Group.SHARED, "unit unit_back none", symmetric="direct"),
    Route(Group.SHARED, "same votes none", "direct"),
    Route(Group.HOMOLOGY, "same homology edges", "sum best norm", "direct"),
    Route(Group.HOMOLOGY, "same homology mean", "sum"),
    Route(Group.HOMOLOGY, "same covered_kin edges", "sum best"),
    Route(Group.HOMOLOGY, "same copies edges", "best"),
    Route(Group.HOMOLOGY, "same twins edges", "sum best"),
    Route(Group.HOMOLOGY, "kin all_edges kin", symmetric="sum best"),
    Route(Group.HOMOLOGY, "close all_edges close", "direct", "sum"),
    Route(Group.HOMOLOGY, "wide all_edges wide", "direct", "sum"),
    Route(Group.HOMOLOGY, "close_own edges damped", "sum"),
    Route(Group.HOMOLOGY, "close_own ease none", "direct"),
    Route(Group.HOMOLOGY, "damped homology damped", symmetric="sum"),
    Route(Group.FOREIGN, "foreign foreign_edges foreign", symmetric="sum best"),
    Route(Group.SEQUENCE, "same composition edges", "sum best"),
    Route(Group.SEQUENCE, "composition looped composition", symmetric="sum"),
    Route(Group.SEQUENCE, "same language edges", "sum best"),
    Route(Group.SEQUENCE, "language looped language", symmetric="sum"),
    Route(Group.SEQUENCE, "same composition_profile composition_taste", "sum"),
    Route(Group.SEQUENCE, "same composition_profile composition_profile", symmetric="sum"),
    Route(Group.SEQUENCE, "same language_profile language_taste", "sum"),
    Route(Group.SEQUENCE, "same language_profile language_profile", symmetric="sum"),
    Route(Group.NAMES, "same words words", symmetric="sum best"),
    Route(Group.NAMES, "same named edges", "sum best", "direct"),
    Route(Group.NAMES, "same named_share mean", "sum"),
    Route(Group.NAMES, "same named_share edges", "sum direct"),
    Route(Group.NAMES, "named_share looped named_share", symmetric="sum"),
    Route(Group.NAMES, "named_share edges damped", "sum"),
    Route(Group.PLACES, "same places places", symmetric="sum"),
    Route(Group.PLACES, "same places_profile places_profile", symmetric="sum"),
    Route(Group.PLACES, "same places_profile places_taste", "sum"),
    Route(Group.STUDIES, "same studied studied", symmetric="sum"),
    Route(Group.STUDIES, "same studied study_share", symmetric="sum"),
    Route(Group.STUDIES, "same studied study_density", symmetric="sum"),
    Route(Group.STUDIES, "same reports report_share", symmetric="sum"),
    Route(Group.STUDIES, "same baits bait_share", symmetric="sum"),
    Route(Group.STUDIES, "same studied bait_share", "sum"),
    *(Route(Group.PEERS, f"{name}_damped {name} {name}_damped", symmetric="sum") for name in _LAYERS),
    *(Route(Group.SHARED, f"{name}_damped {name} none", symmetric="direct") for name in _LAYERS),
    *(Route(Group.SHARED, f"{name}_damped edges none", "direct") for name in _LAYERS),
)


def steps(network: Network, tables: Tables) -> Tables:
    """Every matrix that a route or a reason names. All are quick to make from the surveyed `tables`."""
    size, edges = len(network), network.adjacency
    degrees = np.maximum(network.degrees, 1.0)
    damped = scaled(edges, columns=degrees**-0.5)
    looped = edges + sparse.diags_array(network.self_interacting.astype(np.float32))
    unit, votes = unit_rows(damped), shares(tables["peers"], 0.02)
    ease = tables["ease"]
    made = {
        "none": sparse.csr_array((size, size), dtype=np.float32),
        "same": identity(size),
        "edges": edges,
        "looped": looped,
        "damped": damped,
        "spread": scaled(edges, columns=1 / degrees),
        "mean": scaled(edges, 1 / degrees),
        "precise": scaled(edges, columns=1 / (damped.sum(axis=1) + 1)),
        "unit": unit,
        "unit_back": unit.T,
        "votes": votes,
        "votes_back": votes.T,
        "ease_share": scaled(ease, 1 / (ease.max(axis=1).toarray() + 1e-3)),
        "twins": tables["peers"].power(1 / 3) * tables["homology"].sqrt(),
        "copies": tables["homology"].power(6),
        **_overlap_steps(network, tables),
        **_homology_steps(network, tables, looped),
        **_likeness_steps(network, tables, damped),
        **_study_steps(network),
        **tables,
    }
    return {name: sparse.csr_array(matrix) for name, matrix in made.items()}


def _overlap_steps(network: Network, tables: Tables) -> Tables:
    """How far the partners of a peer (the column) can be trusted to be a protein's own (the row)."""
    overlap, degrees = tables["overlap"], network.degrees.astype(np.float32)
    shared, own, other = overlap.data, degrees.repeat(np.diff(overlap.indptr)), degrees[overlap.indices]
    by_chance = own * other * (degrees**2).sum() / max(degrees.sum(), 1) ** 2
    surprise = np.where(shared > by_chance, shared * np.log(shared / by_chance) - shared + by_chance, 0)

    def table(values: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((values, overlap.indices, overlap.indptr), shape=overlap.shape)

    return {
        "covered": table(shared**2 / (shared + 1) / (other - shared + 0.5)),
        "matched": table((shared / (own + other - 2 * shared + 1)) ** 2),
        "surprise": shares(table(surprise**2 / (other + 1)), 3),
        "covered_kin": table((shared + 0.3) / (other - shared + 1)) * tables["homology"].sqrt(),
    }


def _homology_steps(network: Network, tables: Tables, looped: sparse.csr_array) -> Tables:
    """Homologues here and in other species count alike, so that a model can serve a species without edges."""
    own, foreign = scaled(tables["homology"], columns=network.degrees > 0), tables["foreign"]
    close_own = shares(own.power(2), 0.01)
    return {
        "all_edges": sparse.block_diag([looped, tables["foreign_edges"]]),
        "kin": sparse.hstack([tables["homology"], foreign]),
        "homologues": tables["homology"] * (tables["homology"] >= _SURELY_RELATED),
        "foreign_homologues": foreign * (foreign >= _SURELY_RELATED),
        "close_own": close_own,
        "close": sparse.hstack([close_own, shares(foreign.power(2), 0.01)]),
        "wide": sparse.hstack([shares(own.sqrt(), 0.3), shares(foreign.sqrt(), 0.3)]),
    }


def _likeness_steps(network: Network, tables: Tables, damped: sparse.csr_array) -> Tables:
    """A protein's taste is the sum of its partners' profiles."""
    named = scaled(tables["namesakes"], columns=network.degrees > 0)
    tastes = {f"{name}_taste": damped @ tables[f"{name}_profile"] for name in PROFILES}
    clearly = named * (named >= LIKE_IN_NAME**2)
    return {"named": named, "named_share": shares(named, 0.2), "like_in_name": clearly, **tastes}


def _study_steps(network: Network) -> Tables:
    """Who appears in which publication, and the edges of each kind of evidence."""
    published = network.publications.astype(np.float32)
    sizes = np.maximum(published.sum(axis=0), 1)
    count = len(network.edges)
    touching = (np.ones(2 * count, np.float32), (network.edges.T.ravel(), np.tile(np.arange(count), 2)))
    reports = sparse.csr_array(touching, shape=(len(network), count)) @ published
    studied = reports.sign()
    baits, members = reports - studied, np.maximum(studied.sum(axis=0), 1)
    made = {
        "reports": reports,
        "studied": studied,
        "baits": baits,
        "report_share": scaled(reports, columns=1 / sizes),
        "bait_share": scaled(baits, columns=1 / sizes),
        "study_share": scaled(studied, columns=1 / members),
        "study_density": scaled(studied, columns=sizes / members**2),
        "study_size": scaled(shares(reports, 1e-6), columns=np.log(sizes)),
    }
    chosen = (
        network.kinds & KIND_BITS["binary"] > 0,
        network.kinds & KIND_BITS["co-complex"] > 0,
        published.sum(axis=1) > 1,
        published @ (sizes < _SMALL_STUDY) > 0,
    )
    for name, mask in zip(_LAYERS, chosen, strict=True):
        layer = network.keeping(mask)
        made[name] = layer.adjacency
        made[f"{name}_damped"] = scaled(layer.adjacency, columns=np.maximum(layer.degrees, 1.0) ** -0.5)
    return made


def traits(network: Network, made: Tables) -> np.ndarray:
    """(proteins, traits), from the network's `steps`."""
    degrees, loops = network.degrees.astype(np.float32), network.self_interacting.astype(np.float32)
    mean, homology, edges = made["mean"], scaled(made["homology"], columns=degrees > 0), made["edges"]
    related = homology.sign()
    within_family = (edges * related).sum(axis=1)
    wide = made["wide"][:, : len(network)]
    columns = [
        degrees,
        mean @ np.log1p(degrees),
        mean @ (1 / np.maximum(degrees, 1)),
        (mean * made["peers"].power(1 / 3)).sum(axis=1),
        made["peers"].sum(axis=1),
        made["ease"].max(axis=1).toarray(),
        loops,
        mean @ loops,
        wide @ loops,
        homology.sum(axis=1),
        homology.max(axis=1).toarray(),
        made["wide"] @ made["all_edges"].sum(axis=1),
        within_family / np.maximum(degrees, 1),
        wide @ (within_family / (related.sum(axis=1) + 1)),
        made["twins"].sum(axis=1) / (homology.sqrt().sum(axis=1) + 0.3),
        [len(sequence) for sequence in network.sequences],
        *(shares(made[name], 1e-6) @ np.log1p(degrees) for name in ("composition", "language")),
        made["words"].power(2).sum(axis=1),
        made["named"].sum(axis=1),
        made["named_share"] @ np.log1p(degrees),
        made["named_share"] @ ((edges * made["named"]).sum(axis=1) / (made["named"].sum(axis=1) + 0.1)),
        made["places"].sum(axis=1),
        made["damped"].sum(axis=1),
        made["studied"].sum(axis=1),
        made["study_size"].sum(axis=1),
        *(made[name].sum(axis=1) / np.maximum(degrees, 1) for name in _LAYERS),
    ]
    return np.column_stack(columns).astype(np.float32)
