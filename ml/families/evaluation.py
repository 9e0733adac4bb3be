"""How well families are predicted, on proteins whose own families are hidden from every method."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold

from ppigraph.ml.errors import ModelError
from ppigraph.ml.families.predictor import choose, score_families
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network

FOLDS = 5
SILENT = ""

Row = dict[str, Any]


def require_families(network: Network) -> None:
    if not any(network.families):
        raise ModelError("No protein of this species has a family. Load UniProt's table, or run `annotate`.")


def classes_of(network: Network, min_members: int) -> np.ndarray:
    """Each protein's broadest family; empty if that is too small.

    Only proteins with a sequence and an interaction count, since the published classifier needs both.
    """
    if min_members < FOLDS:
        raise ModelError(f"A family needs at least {FOLDS} members to be in each of {FOLDS} folds.")
    broadest = [
        names[0] if names and sequence and degree else SILENT
        for names, sequence, degree in zip(network.families, network.sequences, network.degrees, strict=True)
    ]
    large = {name for name, size in Counter(broadest).items() if name and size >= min_members}
    if len(large) < 2:
        raise ModelError(
            f"Fewer than two families have {min_members} members with a sequence and an interaction. "
            "Lower --min-members."
        )
    return np.array([name if name in large else SILENT for name in broadest])


def folds_of(classes: np.ndarray, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The proteins to train on and to test in each fold."""
    proteins = np.flatnonzero(classes != SILENT)
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(proteins, classes[proteins])
    return [(proteins[train], proteins[test]) for train, test in splits]


def name_by_homology(
    data: Data, classes: np.ndarray, train: np.ndarray, test: np.ndarray
) -> dict[str, list[str]]:
    """The default's answers for `test`, and those of the nearest homologue, from the classes of `train`."""
    assert data.homology is not None
    named = _named(data, {protein: [classes[protein]] for protein in train.tolist()})
    similar = data.homology[test][:, train].toarray()
    nearest = np.where(similar.any(axis=1), classes[train][similar.argmax(axis=1)], SILENT)
    return {
        "default": [named.get(protein, SILENT) for protein in test],
        "nearest-homologue": nearest.tolist(),
    }


def f1_row(truth: Sequence[str], answers: Sequence[str]) -> Row:
    """Micro and macro F1 over the true families, in which silence is a miss."""
    families = sorted(set(truth))
    scores = {
        f"{average}_f1": float(f1_score(truth, answers, labels=families, average=average, zero_division=0))
        for average in ("micro", "macro")
    }
    return {"families": len(families), "proteins": len(truth), "silent": answers.count(SILENT), **scores}


def edge_precision(data: Data, seed: int) -> list[Row]:
    """What would be written for proteins whose family is hidden, among all families of any size or level."""
    families = data.network.families
    annotated = np.flatnonzero([bool(names) for names in families])
    random = np.random.default_rng(seed)
    broadest = np.unique([families[protein][0] for protein in annotated], return_inverse=True)[1]
    by_protein = _hide_in_turn(data, annotated, random.permutation(len(annotated)) % FOLDS)
    by_family = _hide_in_turn(data, annotated, random.permutation(broadest.max() + 1)[broadest] % FOLDS)
    unclassified = _named(data, {protein: families[protein] for protein in annotated.tolist()})
    return [
        _precision_row("all hidden proteins", by_protein),
        _precision_row("family among the trained", by_protein[by_protein[:, 0]]),
        _precision_row("family not among the trained", by_protein[~by_protein[:, 0]]),
        _precision_row("whole families hidden", by_family),
        {
            "group": "no known family",
            "proteins": len(families) - len(annotated),
            "edges": len(unclassified),
            "right": None,
            "precision": None,
        },
    ]


def _hide_in_turn(data: Data, proteins: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """For each protein: was one of its families trained, did it get an edge, and was that right?"""
    families = data.network.families
    outcomes = []
    for fold in range(FOLDS):
        known = {protein: families[protein] for protein in proteins[folds != fold].tolist()}
        trained = {name for names in known.values() for name in names}
        named = _named(data, known)
        outcomes += [
            (
                not trained.isdisjoint(families[protein]),
                protein in named,
                named.get(protein) in families[protein],
            )
            for protein in proteins[folds == fold].tolist()
        ]
    return np.array(outcomes)


def _precision_row(group: str, outcomes: np.ndarray) -> Row:
    _, edges, right = outcomes.sum(axis=0).tolist()
    precision = right / edges if edges else None
    return {"group": group, "proteins": len(outcomes), "edges": edges, "right": right, "precision": precision}


def _named(data: Data, known: Mapping[int, list[str]]) -> dict[int, str]:
    """What the default predictor writes when it is told only the `known` families."""
    network = replace(data.network, families=[known.get(protein, []) for protein in range(len(data.network))])
    return dict(
        choose(score_families(replace(data, network=network))).select("protein", "family").iter_rows()
    )
