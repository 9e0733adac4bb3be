"""The steps that fit the models in `state["fits"]` and list their predictions."""

import logging
from functools import lru_cache
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.ml.model import Data, Model, load_model, model_class
from ppigraph.ml.network import pair_codes
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.model_data import gather, relatives_of
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.snapshot import network_of
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)

PREDICTIONS_FILE = "predictions.parquet"
_BEST_PER_PROTEIN = 10


def model_folder(context: Context, fit: State) -> Path:
    return context.scratch / f"{fit['id']}-model"


def forget_loaded() -> None:
    _gathered.cache_clear()
    _loaded.cache_clear()


def _data(context: Context, state: State, fit: State, taxon: int) -> Data:
    taxa = tuple(each["taxon"] for each in state["species"])
    return _gathered(context, fit["model"], taxon, taxa, fit["language_model"])


@lru_cache(maxsize=1)
def _gathered(
    context: Context, kind: str, taxon: int, taxa: tuple[int, ...], language_model: str | None
) -> Data:
    others = [network_of(context, other) for other in taxa]
    return gather(context.site, kind, network_of(context, taxon), others, language_model)


_loaded = lru_cache(maxsize=1)(load_model)


def _new_model(fit: State) -> Model:
    return model_class(fit["model"])(seed=fit["seed"], **fit["settings"])


def _contenders(state: State) -> list[int]:
    return [place for place, fit in enumerate(state["fits"]) if "rival_of" not in fit]


def _plan_homology(context: Context, state: State) -> list[int]:
    networks = [network_of(context, each["taxon"]) for each in state["species"]]
    needed = set()
    for fit in state["fits"]:
        own = network_of(context, fit["taxon"])
        if "homology" in model_class(fit["model"]).needs and any(own.sequences):
            needed |= {own, *relatives_of(own.taxon, networks)}
    return SequenceCache(context.site).missing("homology", (s for each in needed for s in each.sequences))


def _search_homology(context: Context, state: State, shard: int) -> None:
    SequenceCache(context.site).compute("homology", shard)


def _plan_parts(context: Context, state: State) -> list[tuple[int, int]]:
    parts = []
    for place, fit in enumerate(state["fits"]):
        network = network_of(context, fit["teacher"])
        sizes = f"{len(network):,} proteins, {len(network.edges):,} interactions"
        log.info("Training %s on %s: %s.", fit["model"], species_label(fit["teacher"]), sizes)
        count = _new_model(fit).parts(_data(context, state, fit, fit["teacher"]))
        parts += [(place, part) for part in range(count)]
    return parts


def _parts_folder(context: Context, fit: State) -> Path:
    folder = context.scratch / f"{fit['id']}-parts"
    folder.mkdir(exist_ok=True)
    return folder


def _prepare(context: Context, state: State, job_part: tuple[int, int]) -> None:
    fit, part = state["fits"][job_part[0]], job_part[1]
    folder = _parts_folder(context, fit)
    # A second run of this part must never be seen half written by the next step.
    with replacing(context.scratch / f"{fit['id']}-part-{part}") as draft:
        draft.mkdir()
        _new_model(fit).prepare(_data(context, state, fit, fit["teacher"]), part, draft)
        for file in draft.iterdir():
            if not (folder / file.name).exists():
                file.replace(folder / file.name)


def _finish(context: Context, state: State, place: int) -> State:
    fit = state["fits"][place]
    model = _new_model(fit)
    model.finish(_data(context, state, fit, fit["teacher"]), _parts_folder(context, fit))
    if fit["teacher"] != fit["taxon"]:
        model = model.applied_to(_data(context, state, fit, fit["taxon"]))
        model.metrics = {"learnt_from": fit["teacher"]}  # the teacher's figures say nothing of this species
    with replacing(model_folder(context, fit)) as draft:
        model.save(draft)
    return {"metrics": model.metrics, "blocks": model.blocks()}


def _note_fitted(context: Context, state: State, results: list[State]) -> State:
    _gathered.cache_clear()
    return {"fits": [fit | result for fit, result in zip(state["fits"], results, strict=True)]}


def _block_file(context: Context, fit: State, block: int) -> Path:
    return context.scratch / f"{fit['id']}-block-{block}.npz"


def _plan_blocks(context: Context, state: State) -> list[tuple[int, int]]:
    return [(place, block) for place in _contenders(state) for block in range(state["fits"][place]["blocks"])]


def _predict(context: Context, state: State, job_part: tuple[int, int]) -> None:
    fit, block = state["fits"][job_part[0]], job_part[1]
    pairs, scores = _loaded(model_folder(context, fit)).predict(block)
    with replacing(_block_file(context, fit, block)) as draft:
        np.savez(draft, pairs=pairs, scores=scores)


def best_pairs(pairs: np.ndarray, scores: np.ndarray, size: int, top: int) -> np.ndarray:
    """The places of the `top` best distinct pairs and of each protein's ten best, best first."""
    _, distinct = np.unique(pair_codes(pairs, size), return_index=True)
    ranked = distinct[np.argsort(-scores[distinct], kind="stable")]
    owners = pairs[ranked].ravel()
    by_owner = np.argsort(owners, kind="stable")
    place_with_owner = np.arange(len(owners)) - np.searchsorted(owners[by_owner], owners[by_owner])
    kept = np.arange(len(ranked)) < top
    kept[by_owner[place_with_owner < _BEST_PER_PROTEIN] // 2] = True
    return ranked[kept]


def _explain(context: Context, state: State, place: int) -> None:
    fit = state["fits"][place]
    model = _loaded(model_folder(context, fit))
    found = []
    for block in range(fit["blocks"]):
        with np.load(_block_file(context, fit, block)) as stored:
            found.append((stored["pairs"], stored["scores"]))
    pairs, scores = map(np.concatenate, zip(*found, strict=True))
    best = best_pairs(pairs, scores, len(model.network), fit["top"])
    pairs, ids = np.sort(pairs[best], axis=1), pl.Series(model.network.ids)
    table = {
        "a": ids.gather(pairs[:, 0]),
        "b": ids.gather(pairs[:, 1]),
        "score": scores[best].astype(np.float64),
        "reason": pl.Series(model.reasons(pairs), dtype=pl.String),
    }
    with replacing(model_folder(context, fit) / PREDICTIONS_FILE) as draft:
        pl.DataFrame(table).write_parquet(draft)


HOMOLOGY = Step(title="Finding homologues", plan=_plan_homology, part=_search_homology)
FIT = [
    Step(title="Learning from hidden edges", plan=_plan_parts, part=_prepare),
    Step(
        title="Fitting",
        plan=lambda _, state: list(range(len(state["fits"]))),
        part=_finish,
        combine=_note_fitted,
    ),
]
PREDICT = [
    Step(title="Scoring pairs", plan=_plan_blocks, part=_predict),
    Step(title="Writing reasons", plan=lambda _, state: _contenders(state), part=_explain),
]
