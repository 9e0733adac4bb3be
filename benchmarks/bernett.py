"""esm-pair on the benchmark of Bernett et al. 2024, whose splits share no protein and few homologues.

    python benchmarks/bernett.py $PPIGRAPH_TEST_DATA --cache vectors

It trains on `train` and scores `valid`. Choose settings on that; `--split test` is for a finished model.
"""

import argparse
import json
from pathlib import Path

import polars as pl

from ppigraph.ml.evaluation.metrics import measure
from ppigraph.ml.language.cache import VectorCache
from ppigraph.ml.language.pair_model import LanguagePairModel
from ppigraph.ml.model import Data
from ppigraph.workers.benchmarks import Proteins, labelled_pairs


def run(data: Path, cache: VectorCache, split: str, seed: int) -> dict[str, float | None]:
    pairs = labelled_pairs(data / "benchmarks/human-bernett/pairs.tsv.gz")
    proteins = Proteins.read([data / "benchmarks/human-sequences.fasta.gz"])
    train, test = (proteins.benchmark(pairs.filter(pl.col("split") == name)) for name in ("train", split))

    model = LanguagePairModel(seed=seed)
    model.learn(Data(train.network, language=cache.vectors(train.network.sequences)), train.examples)
    unseen = Data(proteins.network(test.network.ids), language=cache.vectors(test.network.sequences))
    scores = model.applied_to(unseen).probability(test.examples.pairs)
    return {"pairs": len(scores), **measure(test.examples.labels, scores, scores >= 0.5)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--cache", type=Path, required=True, help="where the vectors are kept between runs")
    parser.add_argument("--language-model", default="facebook/esm2_t6_8M_UR50D")
    parser.add_argument("--split", choices=["valid", "test"], default="valid")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    vectors = VectorCache(options.cache, options.language_model)
    print(json.dumps(run(options.data, vectors, options.split, options.seed), indent=2))
