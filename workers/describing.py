"""Descriptors of the sequences in a FASTA file."""

from pathlib import Path

import pandas as pd

from ppigraph.ingest.read import read_sequences
from ppigraph.ml.descriptors.sets import column_names, describe


def features(fasta: Path | str, kind: str) -> pd.DataFrame:
    """Column `id`, then the set's descriptors, with a row for each sequence in file order."""
    columns, sequences = column_names(kind), read_sequences(fasta)
    table = pd.DataFrame(describe(list(sequences.values()), kind), columns=columns, copy=False)
    table.insert(0, "id", list(sequences))
    return table
