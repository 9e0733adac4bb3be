"""The tables of docs/ranker.md: the default model beside L3, MPS and RNM, on the same splits.

    python benchmarks/ranking.py --data FOLDER [--only hidden new backtest names bench]

No network is helped by another species. The baselines' results are kept in --cache. `bench` runs only
when it is named, so that nobody tunes on its outcomes by habit.
"""

import argparse
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import ppigraph
from ppigraph.ingest.read import read_file
from ppigraph.ml import ranking
from ppigraph.ml.baselines import BASELINES, Baseline
from ppigraph.ml.model import Data
from ppigraph.ml.network import Network
from ppigraph.ml.ranker.model import Ranker
from ppigraph.workers import history
from ppigraph.workers.benchmarks import Proteins, labelled_pairs
from ppigraph.workers.model_data import gather
from ppigraph.workers.networks import fingerprint, networks_in, read_network
from ppigraph.workers.sequence_cache import SequenceCache
from ppigraph.workers.site import Site

SEEDS = (101, 102, 103)  # none was used in tuning
YEAST, HUMAN = 4932, 9606
DIP_FILES = (
    "dip/Hsapi20150429.txt.gz",
    "dip/Hsapi20170205.txt.gz",
    "uniprot/human_swissprot_cut_to_Hsapi_DIP.fasta.gz",
    "dip/Scere20170205.txt.gz",
    "uniprot/yeast.tsv.gz",
)
TABLES = {
    "HuRI": "human-huri",
    **{f"wang-{name}": f"wang-{name}" for name in ("arabidopsis", "celegans", "yeast")},
}
NETWORKS = ["DIP yeast", "DIP human", *TABLES]

Row = dict[str, Any]


class Study:
    def __init__(self, data: Path, cache: Path, names: list[str] | None, language_model: str | None) -> None:
        self.data, self.site = data, Site(cache / "workspace")
        self.names, self.language_model = names or NETWORKS, language_model

    @contextmanager
    def dip(self) -> Iterator[Any]:
        with ppigraph.open(self.site.folder) as workspace:
            for name in DIP_FILES[len(workspace.releases()) if self.site.has_graph else 0 :]:
                workspace.ingest(self.data / "sources" / name)
            yield workspace

    def network(self, name: str) -> Network:
        if name in TABLES:
            folder = self.data / "benchmarks" / TABLES[name]
            pairs = labelled_pairs(folder / "pairs.tsv.gz")
            return Proteins.read(folder.glob("*.fasta.gz")).benchmark(pairs).network
        with self.dip():
            return read_network(self.site.db, YEAST if name == "DIP yeast" else HUMAN)

    def data_of(self, network: Network) -> Data:
        SequenceCache(self.site).add(network.sequences)
        return gather(self.site, "ranker", network, language_model=self.language_model)

    def fit(self, network: Network, seed: int) -> Ranker:
        return Ranker(seed=seed).fit(self.data_of(network))

    def baseline_ap(self, name: str, network: Network, hidden: np.ndarray) -> float:
        path = self.site.cache / f"{name}-{fingerprint(network.edges, hidden)}.json"
        if not path.exists():
            path.write_text(json.dumps(Baseline(name, network).judge(hidden)))
        return json.loads(path.read_text())["ap"]


def hidden_edges(study: Study) -> Iterator[Row]:
    for name in study.names:
        network = study.network(name)
        for seed in SEEDS:
            rest, hidden = ranking.hide(network, seed)
            pairs, scores = ranking.predictions(study.fit(rest, seed))
            figures, top = ranking.judge(pairs, scores, hidden), np.argsort(-scores)[:1000]
            yield {
                "network": name,
                "ranker": figures["ap"],
                **{baseline: study.baseline_ap(baseline, rest, hidden) for baseline in BASELINES},
                "precision at 100": figures["precision_at_100"],
                "precision at 500": figures["precision_at_500"],
                "top 1,000: sum of scores": scores[top].sum(),
                "top 1,000: hits": ranking.among(pairs[top], hidden).sum(),
            }


def _bare(network: Network, proteins: np.ndarray) -> Network:
    """The network if these proteins had no name and no location."""
    labels, names, compartments = list(network.labels), list(network.names), list(network.compartments)
    for protein in proteins:
        labels[protein], names[protein], compartments[protein] = network.ids[protein], "", []
    return replace(network, labels=labels, names=names, compartments=compartments)


def new_proteins(study: Study) -> Iterator[Row]:
    for name in (name for name in study.names if name not in TABLES):
        network = study.network(name)
        for seed in SEEDS:
            rest, hidden, proteins = ranking.hide_proteins(network, seed)
            hubs = np.argsort(-rest.degrees, kind="stable")[:10]
            with_hubs = np.column_stack([proteins.repeat(10), np.tile(hubs, len(proteins))])
            model = study.fit(rest, seed)
            bare = model.applied_to(study.data_of(_bare(rest, proteins)))
            yield {
                "network": name,
                "hit@10": ranking.hit_rate(*ranking.predictions(model), hidden, proteins),
                "from the sequence alone": ranking.hit_rate(*ranking.predictions(bare), hidden, proteins),
                "the ten biggest hubs": ranking.hit_rate(
                    with_hubs, np.ones(len(with_hubs)), hidden, proteins
                ),
            }


def backtest(study: Study) -> Iterator[Row]:
    with study.dip() as workspace:
        for seed in SEEDS:
            table = workspace.backtest(taxon=HUMAN, seed=seed, language_model=study.language_model)
            table.insert(0, "DIP human, 2015-04 to 2017-02", table.pop("pairs") + ": " + table.pop("method"))
            yield from table.drop(columns=["taxon", "since", "until"]).to_dict("records")


def names(study: Study) -> Iterator[Row]:
    """A protein may be renamed after a discovery, so the backtest is repeated with older names."""
    later = study.network("DIP human")
    with study.dip():
        db = study.site.db
        earlier = networks_in(history.with_claims_until(db, history.picture_at(db), 1), [HUMAN])[HUMAN]
    entries = read_file(study.data / "sources/formats/HPRD_ID_MAPPINGS.txt.gz").entries
    old = {id_: row for ids, *row in entries["accessions", "gene", "name"].rows() for id_ in ids or ()}
    genes, titles = zip(*(old.get(id_, ("", "")) for id_ in earlier.ids), strict=True)
    versions = {
        "none": _bare(earlier, np.arange(len(earlier))),
        "HPRD's of 2010": replace(
            earlier,
            labels=[gene or id_ for gene, id_ in zip(genes, earlier.ids, strict=True)],
            names=[title or "" for title in titles],
        ),
        "UniProt's of 2021": earlier,
    }
    added = later.edges[~earlier.knows(later.edges)]
    for (version, network), seed in product(versions.items(), SEEDS):
        pairs, scores = ranking.predictions(study.fit(network, seed))
        row: Row = {"names": version}
        for title, connected in (("connected", True), ("new protein", False)):
            here, sought = network.connects(pairs) == connected, network.connects(added) == connected
            row[f"AP, {title}"] = ranking.judge(pairs[here], scores[here], added[sought])["ap"]
        yield row


def bench(study: Study) -> Iterator[Row]:
    """Two-hybrid outcomes of pairs that other methods predicted. Self pairs have no score."""
    network = study.network("HuRI")
    tested = labelled_pairs(study.data / "benchmarks/human-huri-y2h/pairs.tsv.gz")
    tested = tested.filter(tested["a"] != tested["b"])
    pairs = np.array([[network.index[a], network.index[b]] for a, b in tested["a", "b"].rows()])
    for method, model in (
        ("ranker", study.fit(network, SEEDS[0])),
        ("MPS", Baseline("MPS", network)),
    ):
        auroc = roc_auc_score(tested["label"], model.score(pairs))
        yield {
            "human-huri-y2h": method,
            "pairs": len(pairs),
            "positive": tested["label"].sum(),
            "AUROC": auroc,
        }


PARTS: dict[str, Callable[[Study], Iterator[Row]]] = {
    "hidden": hidden_edges,
    "new": new_proteins,
    "backtest": backtest,
    "names": names,
    "bench": bench,
}


def means(rows: Iterator[Row]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    table = table.groupby(table.columns[0], sort=False).mean()
    if "RNM" in table:
        table.insert(4, "times the best", table["ranker"] / table[list(BASELINES)].max(axis=1))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    data = os.environ.get("PPIGRAPH_TEST_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data)
    parser.add_argument("--cache", type=Path, default=Path("ppigraph-data/ranking-benchmark"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS][:-1])
    parser.add_argument("--networks", nargs="+", choices=NETWORKS)
    parser.add_argument("--language-model")
    options = parser.parse_args()
    study = Study(options.data, options.cache, options.networks, options.language_model)
    for part in options.only:
        print(means(PARTS[part](study)).to_markdown(floatfmt=".4g"), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
