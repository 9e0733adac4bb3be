"""Why the active model gives a pair its score."""

import logging

import numpy as np
import polars as pl

from ppigraph.graph import proteins
from ppigraph.graph.reading import consistently
from ppigraph.ingest.read import Described
from ppigraph.ml.model import load_model
from ppigraph.ml.ranker.explanation import explanation
from ppigraph.ml.ranker.model import Ranker
from ppigraph.workers.errors import JobError
from ppigraph.workers.naming import find_protein
from ppigraph.workers.newcomers import active_model, with_newcomers
from ppigraph.workers.promotion import folder_of
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)


def explain_pair(site: Site, a: str, b: str, taxon: int | None, paths: int) -> pl.DataFrame:
    db = site.existing_db
    first, second = consistently(db, lambda: [find_protein(db, name, taxon) for name in (a, b)])
    if first.id == second.id:
        raise JobError(f"{a} and {b} are both {first.id}. Models score pairs of two different proteins.")
    if first.taxon != second.taxon or first.taxon is None:
        raise JobError(
            f"{a} and {b} are not known to be of one species. Models score pairs within a species."
        )
    stored = active_model(db, first.taxon)
    model = load_model(folder_of(site, stored))
    if new := [each.id for each in (first, second) if each.id not in model.network.index]:
        newcomers = {id_: Described(*parts) for id_, parts in proteins.descriptions(db, new).items()}
        model = with_newcomers(site, model, newcomers, stored["parameters"]["language_model"])

    pair = np.array([[model.network.index[first.id], model.network.index[second.id]]])
    if model.network.knows(pair)[0]:
        log.warning("The model was trained on this pair, so its score is no prediction.")
    if isinstance(model, Ranker):
        rows = explanation(model, pair[0], paths)
    else:
        rows = [
            {"evidence": model.kind, "contribution": np.nan, "detail": model.reasons(pair)[0], "paths": ""}
        ]
    return pl.DataFrame(
        [{"a": first.id, "b": second.id, "score": model.score(pair)[0]} | row for row in rows]
    )
