"""Making a model the active one, going back to an earlier one, and pruning old model files."""

import logging
import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

import polars as pl

from ppigraph.graph import predictions
from ppigraph.graph.changes import Batch, writer
from ppigraph.graph.database import Row
from ppigraph.graph.models import read_models
from ppigraph.graph.reading import consistently
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.gate import Verdict, judge
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.naming import refuse_several
from ppigraph.workers.selection import is_users_choice
from ppigraph.workers.site import Site
from ppigraph.workers.training import PREDICTIONS_FILE, forget_loaded, model_folder
from ppigraph.workers.wording import species_of

log = logging.getLogger(__name__)

KEPT_PER_SPECIES = 5


def folder_of(site: Site, model: Row) -> Path:
    folder = site.models / model["id"]
    if folder.parent != site.models or not folder.is_dir():
        cause = (
            "was rejected, so its files were not kept"
            if model["status"] == "rejected"
            else "has no files here"
        )
        raise JobError(f"The model {model['id']} {cause}. Train a new one with `ppigraph train`.")
    return folder


def stored_predictions(site: Site, model: Row) -> pl.DataFrame:
    """Columns a, b, score and reason, best first, as they were when the model was trained."""
    return pl.read_parquet(folder_of(site, model) / PREDICTIONS_FILE, glob=False)


def shared_predictions(site: Site, first: Row, second: Row) -> dict[str, int]:
    """How many of their best pairs two models have in common; nothing if one's files are gone."""
    if not all((site.models / model["id"]).is_dir() for model in (first, second)):
        return {}
    one, other = (stored_predictions(site, model) for model in (first, second))
    return {f"shared_top_{n}": len(one.head(n).join(other.head(n), ["a", "b"])) for n in (100, 1000)}


def _activation(site: Site, model: Row) -> Iterator[Batch]:
    ranked = predictions.still_open(site.db, model["taxon"], stored_predictions(site, model))
    return predictions.activate(site.db, model["id"], model["taxon"], ranked)


def _node(state: State, fit: State, verdict: Verdict, status: str) -> Row:
    [species] = (each for each in state["species"] if each["taxon"] == fit["taxon"])
    metrics = fit["metrics"]
    return {
        **{name: fit[name] for name in ("id", "taxon", "seed", "fingerprint", "metrics")},
        **{name: species[name] for name in ("proteins", "interactions")},
        **{name: metrics.get(name) for name in ("ap", "precision_at_100", "precision_at_500")},
        "kind": fit["model"],
        "status": status,
        "verdict": verdict.words,
        "trained_at": datetime.now(UTC).isoformat(),
        "parameters": {name: fit[name] for name in ("settings", "language_model", "top")},
        "releases": state["releases"],
        "baseline_ap": max(metrics.get("baselines", {}).values(), default=None),
        "predictions": 0,
    }


def _promote(context: Context, state: State, fit: State) -> None:
    site = context.site
    rival = next((other["metrics"] for other in state["fits"] if other.get("rival_of") == fit["id"]), None)
    verdict = judge(fit["metrics"], rival)
    accepted = verdict.passed or is_users_choice(state)
    model = _node(state, fit, verdict, "superseded" if accepted else "rejected")
    with writer(site.db) as holder:
        if any(stored["id"] == fit["id"] for stored in read_models(site.db, fit["taxon"])):
            return
        batches = predictions.record_model(model)
        if accepted:
            with replacing(site.models / fit["id"]) as draft:
                shutil.copytree(model_folder(context, fit), draft)
            batches = chain(batches, _activation(site, model))
        holder.apply(f"writing the predictions of {fit['id']}", batches)
        _prune(site)
    if verdict.passed:
        log.info("%s is active: %s.", fit["id"], verdict.words)
    elif accepted:
        log.warning("%s is active because you chose it, but: %s.", fit["id"], verdict.words)
    else:
        log.warning("%s is rejected, and the predictions stay as they were: %s.", fit["id"], verdict.words)


def _prune(site: Site) -> None:
    """Keep each species' active model, its newest of each kind, and its newest few. Needs the lease."""
    usable = [model for model in read_models(site.db) if model["status"] != "rejected"]
    kept = {(model["taxon"], model["kind"]): model["id"] for model in usable}
    ids = {*kept.values(), *(model["id"] for model in usable if model["status"] == "active")}
    for taxon in {model["taxon"] for model in usable}:
        ids.update([model["id"] for model in usable if model["taxon"] == taxon][-KEPT_PER_SPECIES:])
    # Folders that the graph does not know may be another graph's, so only this one's are removed.
    for folder in (site.models / model["id"] for model in usable if model["id"] not in ids):
        if folder.parent == site.models:
            shutil.rmtree(folder, ignore_errors=True)


def activate(site: Site, model: Row) -> None:
    with writer(site.db) as holder:
        holder.apply(f"writing the predictions of {model['id']}", _activation(site, model))


def find_model(models: list[Row], id_: str) -> Row:
    for model in models:
        if model["id"] == id_:
            return model
    raise JobError(f"There is no model {id_!r}. `ppigraph models` lists them.")


def roll_back(site: Site, id_: str | None, taxon: int | None) -> str:
    """Make a model active again; by default the one before the active one. Gives its id."""
    db = site.existing_db
    models = consistently(db, lambda: read_models(db, taxon and species_of(taxon)))
    if id_ is None:
        refuse_several(sorted({model["taxon"] for model in models}))
        active_at = next((place for place, model in enumerate(models) if model["status"] == "active"), 0)
        earlier = [model["id"] for model in models[:active_at] if model["status"] == "superseded"]
        if not earlier:
            raise JobError("There is no earlier model to go back to.")
        id_ = earlier[-1]
    activate(site, find_model(models, id_))
    return id_


def _publish(context: Context, state: State, _: list) -> State:
    forget_loaded()
    contenders = [fit for fit in state["fits"] if "rival_of" not in fit]
    for fit in contenders:
        _promote(context, state, fit)
    models = read_models(context.db)
    for each in state["current"]:
        model = find_model(models, each["id"])
        # A release that was loaded and undone again can leave the active model short of some edges.
        if each["lacks_edges"] and model["status"] == "active":
            activate(context.site, model)
        if model["fingerprint"] == each["fingerprint"] and model["releases"] != state["releases"]:
            with writer(context.db) as holder:
                batches = predictions.note_releases(context.db, model["id"], state["releases"])
                holder.apply(f"noting that {model['id']} is up to date", batches)
    return {"models": [each["id"] for each in [*contenders, *state["current"]]]}


PUBLISH = Step(title="Writing predictions", combine=_publish)
