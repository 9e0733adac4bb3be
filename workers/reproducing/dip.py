"""The networks of the multimodal paper, from the source files in a folder of data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from ppigraph.ingest.read import read_file
from ppigraph.ml import negatives
from ppigraph.ml.evaluation.benchmark import Benchmark, joined_by
from ppigraph.workers.benchmarks import Proteins
from ppigraph.workers.reproducing.run import NoData

YEAST = "S. cerevisiae"
_HUMAN = ("sources/uniprot/human*", "benchmarks/human-sequences.fasta.gz")
# Patterns for each network's file of interactions, and for the files of its proteins.
SOURCES = {
    YEAST: ("sources/dip/Scere*", ("sources/uniprot/yeast.tsv*",)),
    "D. melanogaster": ("sources/dip/Dmela*", ("sources/uniprot/*UP000000803*",)),
    "E. coli": ("sources/dip/Ecoli*", ("sources/uniprot/*UP000000625*",)),
    "H. sapiens": ("sources/dip/Hsapi*", _HUMAN),
    "C. elegans": ("sources/dip/Celeg*", ("sources/uniprot/*UP000001940*", "benchmarks/zhou-celegans/seq*")),
    "M. musculus": ("sources/dip/Mmusc*", ("sources/uniprot/*UP000000589*",)),
    "H. pylori": ("sources/dip/Hpylo*", ("sources/uniprot/*UP000000429*",)),
    "R. norvegicus": ("sources/dip/Rnorv*", ("sources/uniprot/*UP000002494*",)),
    "HPRD": ("sources/formats/BINARY_PROTEIN_PROTEIN_INTERACTIONS*", _HUMAN),
}
_HPRD_IDS = "sources/formats/HPRD_ID_MAPPINGS*"
_HPRD_COMPARTMENTS = negatives.COMPARTMENTS[:6]
_FEWEST_OUTSIDERS = 500


@dataclass(frozen=True)
class Source:
    positives: Benchmark  # its network also holds the species' proteins that have no interaction
    file: str

    def with_negatives(
        self, seed: int, kind: str | None = None, *, outside: bool = False
    ) -> tuple[Benchmark, str]:
        """By default the paper's negatives, or random ones where there are no locations; and a note."""
        network = self.positives.network
        located = negatives.compartment_bits(network).any()
        if kind is None:
            kind = "compartment" if located else "random"
        outsiders = self.positives.distinct_sequences & (network.degrees == 0)
        if outside and outsiders.sum() < _FEWEST_OUTSIDERS:
            raise NoData("too few sequences of proteins outside the network")
        note = f"{len(self.positives.examples):,} interactions of {self.file}, {kind} negatives"
        return self.positives.with_negatives(kind, seed, outsiders if outside else None).compact(), note


def _matches(folder: Path, *patterns: str) -> list[Path]:
    found = [path for pattern in patterns for path in sorted(folder.glob(pattern))]
    if not found:
        raise NoData(f"no file {patterns[0]}")
    return found


def source(folder: Path, name: str) -> Source:
    """The newest full release, else the newest core set, with the paper's selection of pairs."""
    pattern, protein_patterns = SOURCES[name]
    file = max(_matches(folder, pattern), key=lambda path: ("CR." not in path.name, path.name))
    protein_files = _matches(folder, *protein_patterns)
    fasta = [path for path in protein_files if ".fasta" in path.name]
    proteins = Proteins.read(fasta, [path for path in protein_files if path not in fasta])

    contents = read_file(file)
    entries = read_file(_matches(folder, _HPRD_IDS)[0]).entries if name == "HPRD" else contents.entries
    ids = {
        key: next(
            (id_ for id_ in (*(accessions or ()), key.replace("-", ":")) if id_ in proteins.sequences), key
        )
        for key, accessions in entries["key", "accessions"].rows()
    }
    pairs = contents.claims.select(pl.col("a", "b").replace(ids)).to_numpy()
    if name == "HPRD":
        proteins.compartments = {
            id_: [place for place in places if place in _HPRD_COMPARTMENTS]
            for id_, places in proteins.compartments.items()
        }
        if proteins.families:
            proteins.sequences = {
                id_: text for id_, text in proteins.sequences.items() if id_ in proteins.families
            }
    network = proteins.network(sorted({*proteins.sequences, *pairs.ravel()}))
    everything = Benchmark.of_edges(joined_by(network, np.vectorize(network.index.get)(pairs)))
    return Source(
        everything.keeping(everything.usable(everything.distinct_sequences)), file.name.partition(".")[0]
    )
