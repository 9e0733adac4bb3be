"""The job that trains on an earlier release, and looks for what later ones added."""

import json
import logging
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.graph.database import Database, Row
from ppigraph.graph.overview import release_list, release_tag
from ppigraph.graph.reading import consistently
from ppigraph.ml import baselines, ranking
from ppigraph.ml.model import load_model
from ppigraph.ml.network import Network
from ppigraph.workers import history, language, training
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.naming import one_species
from ppigraph.workers.networks import networks_in
from ppigraph.workers.selection import DEFAULTS, FEWEST_INTERACTIONS, asked_for
from ppigraph.workers.snapshot import network_of, save_networks
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)

_TOPS = (100, 1000, 10_000)


def _added_file(context: Context) -> Path:
    return context.scratch / "added.npy"


def _span(db: Database, state: State, taxon: int) -> tuple[Row, Row]:
    own = [release for release in release_list(db) if taxon in json.loads(release["taxa"])]
    if len(own) < 2:
        raise JobError(
            f"A backtest needs two releases of {species_label(taxon)}, and the graph has {len(own)}. "
            "Load an earlier and then a later one with `ppigraph ingest`."
        )
    since, until = (
        default if state.get(name) is None else history.find_release(db, state[name], taxon)
        for name, default in (("since", own[0]), ("until", own[-1]))
    )
    if since["number"] >= until["number"]:
        raise JobError(
            f"{release_tag(since)} was not loaded before {release_tag(until)}, so there is nothing to find. "
            "Name an earlier release; `ppigraph releases` lists them."
        )
    return since, until


def _then_and_later(db: Database, state: State) -> tuple[Row, Row, dict[int, Network], Network]:
    taxon = one_species(db, state.get("taxon"))
    since, until = _span(db, state, taxon)
    today = history.picture_at(db)
    then = networks_in(history.with_claims_until(db, today, since["number"]), today.modelled)
    return (
        since,
        until,
        then,
        networks_in(history.with_claims_until(db, today, until["number"]), [taxon])[taxon],
    )


def _go_back(context: Context, state: State, _: list) -> State:
    db = context.site.existing_db
    since, until, then, later = consistently(db, lambda: _then_and_later(db, state))
    taxon, earlier = later.taxon, then[later.taxon]
    added = later.edges[~earlier.knows(later.edges)]
    if len(earlier.edges) < FEWEST_INTERACTIONS:
        raise JobError(
            f"After {release_tag(since)}, {species_label(taxon)} had {len(earlier.edges):,} interactions, "
            f"and a model needs {FEWEST_INTERACTIONS}. Name a later release."
        )
    if not len(added):
        raise JobError(
            f"No interaction of {species_label(taxon)} was added between {release_tag(since)} and "
            f"{release_tag(until)}. Name releases that are further apart."
        )
    log.info(
        "Training on %s, to find the %s pairs added by %s.",
        release_tag(since),
        f"{len(added):,}",
        release_tag(until),
    )
    with replacing(_added_file(context)) as draft:
        np.save(draft, added)
    recipe = DEFAULTS | asked_for(state)
    return {
        "species": save_networks(
            context, {other: network for other, network in then.items() if len(network)}
        ),
        "fits": [recipe | {"id": "backtest", "taxon": taxon, "teacher": taxon}],
        "span": {"taxon": taxon, "since": since["name"], "until": until["name"]},
    }


def _plan_methods(context: Context, state: State) -> list[str]:
    [fit] = state["fits"]
    names = [fit["model"], *baselines.BASELINES]
    if np.count_nonzero(network_of(context, fit["taxon"]).degrees) > baselines.RNM_MAX_PROTEINS:
        log.warning(
            "RNM is left out: it handles %s connected proteins at most.", f"{baselines.RNM_MAX_PROTEINS:,}"
        )
        names.remove("RNM")
    return names


def _row(method: str, pairs: str, places: np.ndarray, added: int) -> State:
    figures = ranking.summary(places, added)
    found = {f"in_top_{top}": int((places <= top).sum()) for top in _TOPS}
    return {
        "method": method,
        "pairs": pairs,
        "added": added,
        **found,
        "ap": figures["ap"],
        "ap_error": figures["ap_error"],
    }


def _rank(context: Context, state: State, method: str) -> list[State]:
    """Baselines know only edges, so pairs with a protein that had none are ranked in a list of their own."""
    [fit] = state["fits"]
    network, added = network_of(context, fit["taxon"]), np.load(_added_file(context))
    old = network.connects(added)
    if method in baselines.BASELINES:
        places = baselines.Baseline(method, network).places(added[old], fit["seed"])
        return [_row(method, "connected", places, int(old.sum()))]
    pairs, scores = ranking.predictions(load_model(training.model_folder(context, fit)))
    listed = network.connects(pairs)
    return [
        _row(method, name, ranking.list_places(pairs[here], scores[here], sought, fit["seed"]), len(sought))
        for name, here, sought in (("connected", listed, added[old]), ("new protein", ~listed, added[~old]))
    ]


def _tabulate(context: Context, state: State, results: list[list[State]]) -> State:
    training.forget_loaded()
    table = pl.DataFrame([state["span"] | row for rows in results for row in rows]).filter(
        pl.col("added") > 0
    )
    best = pl.col("ap").filter(pl.col("method").is_in(list(baselines.BASELINES))).max().over("pairs")
    table = table.with_columns(times_best_baseline=pl.when(best > 0).then(pl.col("ap") / best))
    return {"rows": table.sort("pairs", maintain_order=True).to_dicts()}


BACKTEST = [
    Step(title="Reading the earlier graph", combine=_go_back),
    training.HOMOLOGY,
    language.EMBED,
    *training.FIT,
    Step(title="Ranking", plan=_plan_methods, part=_rank, combine=_tabulate),
]
