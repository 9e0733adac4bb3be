"""What `evaluate` and `audit` both start from: the chosen pairs, and what models need beside them."""

import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ppigraph.graph.models import modelled_taxa
from ppigraph.ml.evaluation import contenders
from ppigraph.ml.evaluation.benchmark import Benchmark
from ppigraph.ml.examples import Examples
from ppigraph.ml.model import MODELS, model_class
from ppigraph.ml.network import Network
from ppigraph.workers import training
from ppigraph.workers.benchmarks import Proteins, labelled_pairs
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State
from ppigraph.workers.language import embedding_step
from ppigraph.workers.model_data import gather, relatives_of
from ppigraph.workers.naming import one_species
from ppigraph.workers.networks import read_networks
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.wording import some_of, species_label

log = logging.getLogger(__name__)


def read_benchmark(context: Context, state: State) -> tuple[Benchmark, int]:
    """The pair file or the graph's species, and how many of the file's rows have no label."""
    if not state["pairs"]:
        if state["fasta"] or state["uniprot"] or state.get("test"):
            raise JobError(
                "--fasta, --uniprot and --test go with a file of pairs; name one, or leave them out."
            )
        db = context.site.existing_db
        taxon = one_species(db, state["taxon"])
        networks = read_networks(db, {taxon, *modelled_taxa(db)})
        if not len(networks[taxon].edges):
            raise JobError(f"The graph has no interactions within {species_label(taxon)}.")
        for other in networks.keys() - {taxon}:
            networks[other].save(context.scratch / f"species-{other}")
        return Benchmark.of_edges(networks[taxon]), 0
    if state["taxon"]:
        raise JobError("--taxon picks a species of the graph; leave it out with a file of pairs.")
    table = labelled_pairs(Path(state["pairs"]))
    if tests := [Path(path) for path in state.get("test", ())]:
        parts = {"train": table} | {
            f"test {place} ({path.name})": labelled_pairs(path) for place, path in enumerate(tests, 1)
        }
        table = pl.concat(part.select("a", "b", "label", split=pl.lit(name)) for name, part in parts.items())
    if unlabelled := table["label"].null_count():
        log.warning(f"Left out {unlabelled:,} of {len(table):,} rows, whose label is blank or inconclusive.")
    if not (table["label"] == 1).any():
        raise JobError(
            f"No pair in {state['pairs']} is labelled as interacting, so there is nothing to find."
        )
    proteins = Proteins.read(map(Path, state["fasta"]), map(Path, state["uniprot"]))
    return proteins.benchmark(table.drop_nulls("label")), unlabelled


def selected(benchmark: Benchmark, state: State) -> tuple[Benchmark, int]:
    """The labelled pairs that every model in `state` can take, and how many others there were."""
    size, models = len(benchmark.examples), state["models"]
    if readers := [name for name in models if contenders.reads_sequences(name)]:
        usable = benchmark.usable(benchmark.sequenced)
        lacking = [p for p in np.unique(benchmark.examples.pairs) if not benchmark.network.sequences[p]]
        names = some_of([benchmark.network.ids[protein] for protein in lacking])
        if not usable.any():
            raise JobError(
                f"{readers[0]} needs sequences, and no pair has both. Give a FASTA file with {names}."
            )
        if lacking:
            log.warning(f"Left out {(~usable).sum():,} of {size:,} pairs for want of a sequence: {names}.")
        benchmark = benchmark.keeping(usable)

    multimodal_rules = state["as_published"] and "multimodal" in models
    if multimodal_rules:
        pairs = benchmark.examples.pairs
        usable = benchmark.usable(benchmark.distinct_sequences) & (pairs[:, 0] != pairs[:, 1])
        log.info(
            f"As published, {(~usable).sum():,} self-pairs and pairs of duplicate sequences are left out."
        )
        benchmark = benchmark.keeping(usable)
    skipped = size - len(benchmark.examples)

    if benchmark.examples.labels.all():
        if (benchmark.splits != "").any() or (benchmark.folds != "").any():
            raise JobError("Pairs with splits of their own need negatives of their own: add rows labelled 0.")
        kind = state["negatives"] or ("compartment" if multimodal_rules else "random")
        distinct = benchmark.network_of(benchmark.examples).edges
        if dropped := len(benchmark.examples) - len(distinct):
            log.warning(f"Left out {dropped:,} self-pairs and repeats, as no negative is like them.")
        log.info(f"Drawing {len(distinct):,} {kind} negatives, one for each interaction.")
        positives = Benchmark.of(benchmark.network, Examples.of(distinct, distinct[:0]))
        benchmark, skipped = positives.with_negatives(kind, state["seed"]), skipped + dropped
    elif state["negatives"]:
        raise JobError("These pairs have negatives of their own; leave --negatives out.")
    return (benchmark.shuffled(state["seed"]) if state.get("shuffle_labels") else benchmark), skipped


def usual_split(benchmark: Benchmark) -> str:
    return "file" if (benchmark.splits != "").any() or (benchmark.folds != "").any() else "kfold"


def keep(context: Context, benchmark: Benchmark) -> None:
    with replacing(context.scratch / "benchmark") as draft:
        benchmark.save(draft)


def kept(context: Context) -> Benchmark:
    return Benchmark.load(context.scratch / "benchmark")


def settings_of(state: State) -> dict[str, Any]:
    options = {key: state[key] for key in ("as_published", "negatives") if state[key]}
    return {"validate": True} | options | state["settings"]


def _other_species(context: Context) -> list[Network]:
    return [Network.load(folder) for folder in sorted(context.scratch.glob("species-*"))]


def provider(context: Context, state: State) -> contenders.Provide:
    """On the graph, a model gets the other species' hints, as it does in training."""
    others = _other_species(context)
    return partial(gather, context.site, others=others, language_model=state["language_model"])


def _plan_homology(context: Context, state: State) -> list[int]:
    if not any("homology" in model_class(name).needs for name in state["models"] if name in MODELS):
        return []
    network = kept(context).network
    networks = [network, *relatives_of(network.taxon, _other_species(context))]
    return SequenceCache(context.site).missing("homology", (s for each in networks for s in each.sequences))


# Done once, so that no fold repeats them.
PER_PROTEIN = [
    embedding_step(lambda context, state: [(state["language_model"], kept(context).network.sequences)]),
    replace(training.HOMOLOGY, plan=_plan_homology),
]
