"""Small made-up benchmarks, in which it is known what there is to learn."""

import numpy as np

from ppigraph.ml.evaluation.benchmark import Benchmark, joined_by
from ppigraph.ml.examples import Examples
from ppigraph.ml.network import Network

PLACES = ["Nucleus", "Cytoplasm", "Mitochondrion", "Cell membrane"]
_RESIDUES = list("ACDEFGHIKLMNPQRSTVWY")


def grouped(proteins=120, pairs=900, *, seed=0, prefix="p"):
    """Proteins interact within four groups, each with its own composition and compartment."""
    rng = np.random.default_rng(seed)
    groups = np.arange(proteins) % 4
    taste = 1 + 12 * (np.arange(20) // 5 == np.arange(4)[:, None])
    network = Network.of(
        [f"{prefix}{number}" for number in range(proteins)],
        np.empty((0, 2)),
        sequences=["".join(rng.choice(_RESIDUES, 200, p=taste[group] / 80)) for group in groups],
        compartments=[[PLACES[group]] for group in groups],
    )
    every = rng.permuted(rng.permutation(np.c_[np.triu_indices(proteins, 1)]), axis=1)
    alike = groups[every[:, 0]] == groups[every[:, 1]]
    examples = Examples.of(every[alike][: pairs // 2], every[~alike][: pairs // 2])
    return Benchmark.of(joined_by(network, examples.positives), examples)


def write(benchmark, folder, *, suffix="", **columns):
    """The paths of a pair file and a FASTA file."""
    network, examples = benchmark.network, benchmark.examples
    ends = np.array(network.ids)[examples.pairs]
    table = {"a": ends[:, 0], "b": ends[:, 1], "label": examples.labels.astype(int), **columns}
    rows = [table, *zip(*table.values(), strict=True)]
    folder.mkdir(parents=True, exist_ok=True)
    pairs, fasta = folder / f"pairs.tsv{suffix}", folder / f"sequences.fasta{suffix}"
    pairs.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    records = zip(network.ids, network.sequences, strict=True)
    fasta.write_text("".join(f">{name}\n{sequence}\n" for name, sequence in records if sequence))
    return pairs, fasta
