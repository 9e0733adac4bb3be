"""One pair's score taken apart: what each kind of evidence adds, and the paths behind it."""

from typing import Any

import numpy as np
from scipy import special

from ppigraph.ml.ranker.features import Group
from ppigraph.ml.ranker.model import Ranker
from ppigraph.ml.ranker.reasons import Witness

# Three steps, and how the path through their two stops is written: - is an interaction, ~ a likeness.
_PATHS = {
    Group.PEERS: [("damped edges damped", "{a} - {x} - {y} - {b}")],
    Group.SHARED: [("same spread edges", "{a} - {y} - {b}")],
    Group.HOMOLOGY: [
        ("same homology edges", "{a} ~ {y} - {b}"),
        ("edges homology same", "{a} - {x} ~ {b}"),
        ("homology edges homology", "{a} ~ {x} - {y} ~ {b}"),
    ],
    Group.FOREIGN: [("foreign foreign_edges foreign", "{a} ~ {x} - {y} ~ {b}")],
    Group.SEQUENCE: [
        ("same {alike} edges", "{a} ~ {y} - {b}"),
        ("edges {alike}_back same", "{a} - {x} ~ {b}"),
    ],
    Group.NAMES: [
        ("same like_in_name edges", "{a} ~ {y} - {b}"),
        ("edges like_in_name_back same", "{a} - {x} ~ {b}"),
    ],
}


def explanation(model: Ranker, pair: np.ndarray, most_paths: int) -> list[dict[str, Any]]:
    """A row for each kind of evidence, the strongest first. Contributions add up to the score's log-odds."""
    pairs, witness = pair[None], Witness(model.evidence, model.foreigners)
    [contributions] = model.contributions(pairs)
    rows: list[dict[str, Any]] = [
        {
            "evidence": group.value,
            "contribution": float(contribution),
            "detail": witness.statements(group, pairs)[0],
            "paths": "; ".join(_paths(witness, group, pair, most_paths)),
        }
        for group, contribution in zip(Group, contributions, strict=True)
    ]
    start = {
        "evidence": "starting point",
        "contribution": float(special.logit(model.score(pairs)[0]) - contributions.sum()),
        "detail": "two ordinary proteins that nothing links",
        "paths": "",
    }
    telling = [row for row in rows if row["contribution"] or row["detail"]]
    return [*sorted(telling, key=lambda row: -row["contribution"]), start]


def _paths(witness: Witness, group: Group, pair: np.ndarray, most: int) -> list[str]:
    ends = dict(zip("ab", (witness.labels[end] for end in pair), strict=True))
    labels = witness.foreigners.labels if group == Group.FOREIGN else witness.labels
    matrices, found = witness.evidence.matrices, []
    matrices = matrices | {f"{name}_back": matrices[name].T for name in (witness.lookalikes, "like_in_name")}
    for steps, form in _PATHS.get(group, []):
        first, second, third = (matrices[name] for name in steps.format(alike=witness.lookalikes).split())
        weights = (first[pair[:1]].T * second * third[pair[1:]]).tocoo()
        for at in np.flatnonzero(weights.data):
            stops = {"x": weights.row[at], "y": weights.col[at]}
            # A path that doubles back over an end says nothing new.
            if group == Group.FOREIGN or not any(
                f"{{{name}}}" in form and stops[name] in pair for name in stops
            ):
                found.append(
                    (-weights.data[at], form.format(**ends, x=labels[stops["x"]], y=labels[stops["y"]]))
                )
    return [path for _, path in sorted(found)[:most]]
