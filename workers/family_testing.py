"""The jobs that test family prediction on one species of the graph."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ppigraph.ml.families import evaluation
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from ppigraph.workers import training
from ppigraph.workers.families import family_data
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.language import embedding_step
from ppigraph.workers.networks import read_network
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.snapshot import network_of, save_networks
from ppigraph.workers.walking import walker

log = logging.getLogger(__name__)

_VECTORS_FILE = "family-vectors.npy"


def _read(context: Context, state: State, _: list) -> State:
    network = read_network(context.site.existing_db, state["taxon"])
    evaluation.require_families(network)
    if state.get("plots"):
        Path(state["plots"]).mkdir(parents=True, exist_ok=True)  # a bad folder is refused before the work
    save_networks(context, {network.taxon: network})
    return {"taxon": network.taxon}


def _network(context: Context, state: State) -> Network:
    return network_of(context, state["taxon"])


def _tested(context: Context, state: State) -> Network:
    """The species, without the sequences that no fold holds: the language model need not read those."""
    network = _network(context, state)
    if "min_members" not in state:
        return network
    classes = evaluation.classes_of(network, state["min_members"])
    kept = [sequence if name else "" for sequence, name in zip(network.sequences, classes, strict=True)]
    return replace(network, sequences=kept)


def _data(context: Context, state: State) -> Data:
    return family_data(context.site, _tested(context, state), state["language_model"])


def _plan_homology(context: Context, state: State) -> list[int]:
    return SequenceCache(context.site).missing("homology", _tested(context, state).sequences)


def _embed(context: Context, state: State, _: list) -> None:
    from ppigraph.ml.families import published  # torch and gensim take seconds to import

    data = Data(_network(context, state), walker=walker(context.db))
    with replacing(context.scratch / _VECTORS_FILE) as draft:
        np.save(draft, published.protein_vectors(data, state["seed"]))


def _test_fold(context: Context, state: State, fold: int) -> dict[str, Any]:
    from ppigraph.ml.families import published

    data = _data(context, state)
    classes = evaluation.classes_of(data.network, state["min_members"])
    train, test = evaluation.folds_of(classes, state["seed"])[fold]
    vectors = np.load(context.scratch / _VECTORS_FILE)
    answers, curves = published.name_by_vectors(
        vectors, classes, train, test, seed=state["seed"], epochs=state["epochs"] or published.EPOCHS
    )
    answers = evaluation.name_by_homology(data, classes, train, test) | answers
    return {"truth": classes[test].tolist(), "answers": answers, "curves": curves}


def _sum_up(context: Context, state: State, folds: list[dict[str, Any]]) -> State:
    if state["plots"]:
        from ppigraph.ml.evaluation.plots import draw_outcomes

        trained = [
            {"model": "families", "fold": number, "curves": {"family classifier": fold["curves"]}}
            for number, fold in enumerate(folds)
        ]
        log.info("Drew %s.", *draw_outcomes(trained, Path(state["plots"])))
    truth = [name for fold in folds for name in fold["truth"]]
    rows = [
        {"method": method}
        | evaluation.f1_row(truth, [name for fold in folds for name in fold["answers"][method]])
        for method in folds[0]["answers"]
    ]
    return {"rows": rows}


def _measure_precision(context: Context, state: State, _: list) -> State:
    return {"rows": evaluation.edge_precision(_data(context, state), state["seed"])}


_PREPARE = [
    Step(title="Reading the graph", combine=_read),
    embedding_step(lambda context, state: [(state["language_model"], _tested(context, state).sequences)]),
    replace(training.HOMOLOGY, plan=_plan_homology),
]
EVALUATE = [
    *_PREPARE,
    Step(title="Embedding", combine=_embed),
    Step(title="Testing", plan=lambda *_: list(range(evaluation.FOLDS)), part=_test_fold, combine=_sum_up),
]
PRECISION = [*_PREPARE, Step(title="Testing", combine=_measure_precision)]
