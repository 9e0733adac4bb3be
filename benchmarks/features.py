"""Every feature on one network, through the command line and through Python."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import Input, simulated
from measuring import Cost, command, cost_of

import ppigraph

_NEIGHBOURS = "MATCH (:Protein {id: $id})-[p:PREDICTED_INTERACTION]-(b) RETURN b.id ORDER BY p.rank LIMIT 10"


def time_features(given: Input, folder: Path) -> Iterator[tuple[str, Cost]]:
    workspace, output = folder / "workspace", folder / "output"

    def timed(*arguments: object, repeats: int = 1) -> Cost:
        return min(command(workspace, *arguments) for _ in range(repeats))

    with ppigraph.open(workspace) as opened:
        try:
            yield "run, from nothing", timed("run", *given.files, *given.options, "--offline")
            yield "run, nothing changed", timed("run", *given.files, *given.options, "--offline")
            yield "train", timed("train", "--seed", 1)

            ids = opened.query(
                "MATCH (m:Model {status: 'active'}), (p:Protein {taxon: m.taxon}) RETURN p.id AS id "
                "ORDER BY COUNT { (p)-[:INTERACTS_WITH]-() } DESC"
            )["id"]
            hub, pairs = ids[0], folder / "pairs.tsv"
            for count in (100_000, 1_000_000):
                drawn = np.random.default_rng(0).choice(ids, (count, 2))
                pd.DataFrame(drawn, columns=["a", "b"]).to_csv(pairs, sep="\t", index=False)
                yield f"score, {count:,} pairs", timed("score", pairs, "--format", "tsv")

            yield "--help", timed("--help", repeats=3)
            yield "status", timed("status", repeats=2)
            yield "partners", timed("partners", hub, repeats=3)
            yield "similar", timed("similar", hub, repeats=2)
            yield "query", timed("query", _NEIGHBOURS, "--param", f"id={hub}", repeats=2)
            yield "predictions, all", timed("predictions", "--format", "tsv")
            yield "walks", timed("walks")
            yield "shortlist", timed("shortlist", "--output", output.with_suffix(".csv"))
            yield "report", timed("report", "--output", output.with_suffix(".html"))
            yield "export", timed("export", "--output", output.with_suffix(".parquet"))
            yield "db backup", timed("db", "backup", output.with_suffix(".zip"))
            for name, call in {
                "partners": lambda: opened.partners(hub),
                "query": lambda: opened.query(_NEIGHBOURS, id=hub),
                "predictions, top 1,000": lambda: opened.predictions(top=1000),
            }.items():
                yield f"Python {name}", min(cost_of(call, os.getpid(), workspace) for _ in range(3))
            if given.next_release:
                yield "ingest, next release", timed("ingest", given.next_release)
                yield "releases undo", timed("releases", "undo")
        finally:
            opened.db_stop()


def time_loading(interactions: int, folder: Path) -> Iterator[tuple[str, Cost]]:
    """A first load and a small release of a generated MITAB file, on a server that is already up."""
    given, workspace = simulated(folder, interactions // 40, interactions), folder / "workspace"
    try:
        command(workspace, "db", "start")
        yield "ingest, first release", command(workspace, "ingest", given.files[0])
        yield "ingest, next release", command(workspace, "ingest", given.next_release)
    finally:
        command(workspace, "db", "stop")
