"""The step that writes a family for the proteins that have none."""

import logging
from dataclasses import replace
from itertools import chain

import polars as pl

from ppigraph.graph import elements, families
from ppigraph.graph.changes import writer
from ppigraph.graph.models import active_models
from ppigraph.graph.schema import PREDICTED_FAMILY
from ppigraph.graph.stamps import read_stamps, stamp
from ppigraph.ml import homology
from ppigraph.ml.families import predictor
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from ppigraph.workers import language, training
from ppigraph.workers.job import Context, State
from ppigraph.workers.model_data import own_homology
from ppigraph.workers.networks import fingerprint
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.site import Site
from ppigraph.workers.snapshot import network_of
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)


def family_data(site: Site, network: Network, language_model: str | None) -> Data:
    vectors = language.vectors(site, language_model, network.sequences) if language_model else None
    return Data(network, own_homology(SequenceCache(site), network), language=vectors)


def _has_examples(network: Network) -> bool:
    return any(
        names and sequence for names, sequence in zip(network.families, network.sequences, strict=True)
    )


def _fingerprint(network: Network, language_model: str | None, edges: pl.DataFrame) -> str:
    """It covers the edges too, so that any that a release or a user took away are noticed."""
    method = predictor.VERSION, homology.VERSION, language_model
    return fingerprint(method, network.ids, network.sequences, network.families, sorted(edges.rows()))


def _stale(context: Context, state: State) -> list[tuple[Network, str | None]]:
    """The species to predict for, each with the language model asked for, else its active model's."""
    db, stale = context.db, []
    stamps = read_stamps(db)
    in_use = {model["taxon"]: model["parameters"]["language_model"] for model in active_models(db)}
    for taxon in state["taxa"]:
        network, edges = network_of(context, taxon), families.predicted_families(db, taxon)
        language_model = state.get("language_model") or in_use.get(taxon)
        is_current = stamps.get(f"families:{taxon}") == _fingerprint(network, language_model, edges)
        if not is_current and (_has_examples(network) or len(edges)):
            stale.append((network, language_model))
    return stale


def _plan_homology(context: Context, state: State) -> list[int]:
    sequences = [sequence for network, _ in _stale(context, state) for sequence in network.sequences]
    return SequenceCache(context.site).missing("homology", sequences) if sequences else []


def _predict(site: Site, network: Network, language_model: str | None) -> pl.DataFrame:
    if not _has_examples(network):
        return elements.empty(PREDICTED_FAMILY)
    chosen = predictor.choose(predictor.score_families(family_data(site, network, language_model)))
    return chosen.select(
        a=pl.lit(pl.Series(network.ids)).gather("protein"),
        b="family",
        score="score",
        model=pl.lit(f"homology + {language_model}" if language_model else "homology"),
    )


def _write(context: Context, state: State, _: list) -> None:
    db = context.db
    for network, language_model in _stale(context, state):
        predictions = _predict(context.site, network, language_model)
        with writer(db) as holder:
            edit = families.replacement(db, network.taxon, predictions)
            done = stamp(db, f"families:{network.taxon}", _fingerprint(network, language_model, edit.after))
            holder.apply("storing predicted families", chain(edit.batches(), done))
        log.info(
            f"Predicted a family for {len(edit.after):,} of the {network.families.count([]):,} proteins of "
            f"{species_label(network.taxon)} that have none."
        )


PREDICT_FAMILIES = replace(
    training.HOMOLOGY, title="Predicting families", plan=_plan_homology, combine=_write
)
