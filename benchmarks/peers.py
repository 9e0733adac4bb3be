"""ppigraph beside other tools, on DIP yeast. A peer that is not installed is named and left out."""

import importlib.util
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from inputs import Input, simulated
from measuring import seconds_of

import ppigraph
from ppigraph.graph.database import Database
from ppigraph.graph.walks import walk_graph
from ppigraph.ml import homology
from ppigraph.ml.compiled import spans
from ppigraph.ml.descriptors.sets import describe
from ppigraph.ml.network import Network
from ppigraph.ml.published.forest import Forest, side_by_side
from ppigraph.workers.networks import read_network


class Race(NamedTuple):
    job: str
    peer: str
    ours: float | None = None  # seconds for the same work
    theirs: float | None = None

    def __str__(self) -> str:
        if self.ours is None or self.theirs is None:
            return f"{self.job}\t{self.peer}\tnot installed"
        return f"{self.job}\t{self.peer}\t{self.ours:.3g}\t{self.theirs:.3g}\t{self.theirs / self.ours:.1f}"


def _py2neo_merge(workspace: ppigraph.Workspace) -> Callable[[], None]:
    """A bulk merge of what the graph holds now, in the batches that py2neo's manual advises."""
    from py2neo.bulk import merge_nodes, merge_relationships

    nodes = workspace.query("MATCH (p:Protein) RETURN p")["p"].tolist()
    known = workspace.query("MATCH (a)-[r:INTERACTS_WITH]->(b) RETURN a.id, properties(r), b.id")
    edges, graph, key = known.to_numpy().tolist(), workspace.py2neo(), ("Protein", "id")

    def merge() -> None:
        for rows in spans(len(nodes), 10_000):
            merge_nodes(graph.auto(), nodes[rows], key)
        for rows in spans(len(edges), 10_000):
            merge_relationships(
                graph.auto(), edges[rows], "INTERACTS_WITH", start_node_key=key, end_node_key=key
            )

    return merge


def _loading(workspace: ppigraph.Workspace, given: Input, title: str, rounds: int) -> Iterator[Race]:
    """Ours reads the file and keeps a ledger too; py2neo is handed the finished nodes and edges.

    They take turns, since the server gets faster as it runs. The graph is left empty.
    """
    peer = "py2neo bulk merge"
    if not importlib.util.find_spec("py2neo"):
        yield Race(title, peer)
        return
    releases = {"first release": given.files[0], "next release": given.next_release}
    times = defaultdict(list)
    for _ in range(rounds):
        ours, merges = {}, {}
        for name, file in releases.items():
            if file:
                ours[name], merges[name] = (
                    seconds_of(partial(workspace.ingest, file)),
                    _py2neo_merge(workspace),
                )
        for _ in ours:
            workspace.releases_undo()
        for name, merge in merges.items():
            times[name].append((ours[name], seconds_of(merge)))
        workspace.py2neo().run("MATCH (p:Protein) DETACH DELETE p")
    for name, seconds in times.items():
        yield Race(f"{title}, {name}", peer, *np.min(seconds, axis=0))


def _walks(db: Database, network: Network, folder: Path) -> Iterator[Race]:
    length, per_protein, sampled = 41, 10, 3000
    steps = (network.degrees > 0).sum() * per_protein * (length - 1)
    ours = seconds_of(lambda: walk_graph(db, length=length, per_protein=per_protein, taxon=network.taxon), 3)
    job = f"walks, {steps:,} steps"

    def step_by_step() -> None:
        here = network.ids[network.edges[0, 0]]
        for draw in np.random.default_rng(0).integers(2**31, size=sampled).tolist():
            here = db.read(
                "MATCH (a:Protein {id: $id})-[:INTERACTS_WITH]-(b) WHERE b <> a WITH b.id AS id ORDER BY id "
                "WITH collect(id) AS ids RETURN ids[$draw % size(ids)] AS id",
                id=here,
                draw=draw,
            )[0]["id"]

    yield Race(
        job, f"one query per step (from {sampled:,})", ours, seconds_of(step_by_step, 2) * steps / sampled
    )
    if not importlib.util.find_spec("pecanpy"):
        yield Race(job, "PecanPy")
        return
    from pecanpy.pecanpy import FirstOrderUnweighted

    np.savetxt(folder / "edges.edg", network.edges, "%d", "\t")
    theirs = FirstOrderUnweighted(workers=2)
    theirs.read_edg(str(folder / "edges.edg"), weighted=False, directed=False)
    yield Race(
        job, "PecanPy, in memory", ours, seconds_of(lambda: theirs.simulate_walks(per_protein, length - 1), 2)
    )


def _homology(network: Network, folder: Path) -> Race:
    sequences = [sequence for sequence in network.sequences if sequence]
    job = f"homology, {len(sequences):,} proteins"
    if not (diamond := shutil.which("diamond")):
        return Race(job, "DIAMOND --sensitive")
    fasta = folder / "proteins.fasta"
    fasta.write_text("".join(f">{number}\n{sequence}\n" for number, sequence in enumerate(sequences)))
    line = [
        diamond,
        "blastp",
        "--sensitive",
        "--quiet",
        "-k",
        "0",
        "-q",
        fasta,
        "-d",
        fasta,
        "-o",
        folder / "hits",
    ]
    homology.within(sequences[:50])  # compiles on first use
    ours = seconds_of(lambda: homology.within(sequences))
    return Race(job, "DIAMOND --sensitive", ours, seconds_of(lambda: subprocess.run(line, check=True)))


def _forest(network: Network) -> Race:
    from sklearn.ensemble import RandomForestClassifier

    random, vectors = np.random.default_rng(0), describe(network.sequences, "mmi").astype(np.float32)
    examples = np.concatenate(
        [random.permutation(network.edges)[:1000], random.integers(len(network), size=(1000, 2))]
    )
    theirs = RandomForestClassifier(500, max_features=25, n_jobs=2, random_state=0)
    ours = Forest.of(theirs.fit(side_by_side(vectors, examples), np.arange(2000) < 1000))
    pairs = random.integers(len(network), size=(100_000, 2))
    return Race(
        "forest scores, 100,000 pairs",
        "scikit-learn",
        seconds_of(lambda: ours.score(vectors, pairs), 2),
        seconds_of(lambda: theirs.predict_proba(side_by_side(vectors, pairs))),
    )


def race_peers(yeast: Input, folder: Path) -> Iterator[Race]:
    with ppigraph.open(folder / "workspace") as workspace:
        try:
            yield from _loading(workspace, yeast, "loading", 5)
            yield from _loading(workspace, simulated(folder, 5000, 200_000), "200,000 generated rows", 2)
            workspace.ingest(*yeast.files)
            db = workspace._site.db
            network = read_network(db)
            yield from _walks(db, network, folder)
        finally:
            workspace.db_stop()
    yield _homology(network, folder)
    yield _forest(network)


def race_rnm(folder: Path, ours: float) -> Race:
    """One pass of RNM over the network in `folder`, against the seconds that `train` took."""
    from ppigraph.ml.baselines import Baseline

    with ppigraph.open(folder / "workspace") as workspace:
        network = read_network(workspace._site.db)
        workspace.db_stop()
    return Race(
        "train, with write-back",
        "RNM",
        ours,
        seconds_of(lambda: Baseline("RNM", network).score(network.edges)),
    )
