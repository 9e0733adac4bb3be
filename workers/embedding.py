"""The steps that store each protein's sequence vector and network vector."""

import logging
from itertools import chain
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.graph import species
from ppigraph.graph.changes import Batch, writer
from ppigraph.graph.edits import Edit
from ppigraph.graph.proteins import VECTORS
from ppigraph.graph.reading import consistently
from ppigraph.graph.schema import PROTEIN
from ppigraph.graph.stamps import read_stamps, stamp
from ppigraph.graph.walks import walk_graph
from ppigraph.ml.network import Network
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.networks import fingerprint
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.snapshot import network_of

log = logging.getLogger(__name__)

_SEED = 0


def _inputs(network: Network, vector: str) -> str:
    return fingerprint(network.ids, network.sequences if vector == "sequence" else network.edges)


def _find_stale(context: Context, state: State, _: list) -> State:
    stamps = read_stamps(context.db)
    stale = [
        (taxon, vector)
        for taxon in state["taxa"]
        for vector in VECTORS
        if stamps.get(f"{VECTORS[vector]}:{taxon}") != _inputs(network_of(context, taxon), vector)
    ]
    if stale:
        log.info("Embedding proteins.")
    return {"stale_vectors": stale}


def _plan_descriptors(context: Context, state: State) -> list[int]:
    networks = [
        network_of(context, taxon) for taxon, vector in state["stale_vectors"] if vector == "sequence"
    ]
    return SequenceCache(context.site).missing(
        "descriptors", (s for each in networks for s in each.sequences)
    )


def _describe(context: Context, state: State, shard: int) -> None:
    SequenceCache(context.site).compute("descriptors", shard)


def _sequence_vectors(context: Context, network: Network) -> tuple[list[str], np.ndarray]:
    if sum(map(bool, network.sequences)) < 2:
        return [], np.empty((0, 1))
    from ppigraph.ml.autoencoder import encode  # torch takes seconds to import

    return network.ids, encode(SequenceCache(context.site).descriptors(network.sequences), seed=_SEED)


def _network_vectors(context: Context, network: Network) -> tuple[list[str], np.ndarray]:
    from ppigraph.ml.cbow import embed  # so does gensim

    walks = consistently(context.db, lambda: walk_graph(context.db, taxon=network.taxon, seed=_SEED))
    if not len(walks.steps):
        return [], np.empty((0, 1))
    return walks.tokens, embed(walks.steps, len(walks.tokens), seed=_SEED)


def _file(context: Context, taxon: int, vector: str) -> Path:
    return context.scratch / f"{vector}-vectors-{taxon}.parquet"


def _embed(context: Context, state: State, part: tuple[int, str]) -> None:
    taxon, vector = part
    compute = _sequence_vectors if vector == "sequence" else _network_vectors
    ids, vectors = compute(context, network_of(context, taxon))
    table = pl.DataFrame({"id": pl.Series(ids, dtype=pl.String), VECTORS[vector]: vectors.astype(np.float32)})
    with replacing(_file(context, taxon, vector)) as draft:
        table.filter(np.count_nonzero(vectors, axis=1) > 0).write_parquet(draft)


def _store(context: Context, state: State, _: list) -> None:
    db = context.db
    for taxon in sorted({taxon for taxon, _ in state["stale_vectors"]}):
        vectors = [vector for other, vector in state["stale_vectors"] if other == taxon]
        with writer(db) as holder:
            before = species.proteins(db, taxon, [VECTORS[vector] for vector in vectors])
            after = before.select("id")
            stamps: list[Batch] = []
            for vector in vectors:
                after = after.join(pl.read_parquet(_file(context, taxon, vector), glob=False), "id", "left")
                stamps += stamp(db, f"{VECTORS[vector]}:{taxon}", _inputs(network_of(context, taxon), vector))
            holder.apply("storing protein vectors", chain(Edit(PROTEIN, before, after).updates(), stamps))


EMBED = [
    Step(title="Checking vectors", combine=_find_stale),
    Step(title="Describing sequences", plan=_plan_descriptors, part=_describe),
    Step(title="Embedding", plan=lambda _, state: state["stale_vectors"], part=_embed, combine=_store),
]
