"""What each derived result was last computed from."""

from collections.abc import Iterator

import polars as pl

from ppigraph.graph import elements
from ppigraph.graph.changes import Batch
from ppigraph.graph.database import Database
from ppigraph.graph.edits import Edit
from ppigraph.graph.schema import STAMP


def read_stamps(db: Database) -> dict[str, str]:
    return dict(elements.read_all(db, STAMP).iter_rows())


def stamp(db: Database, result: str, fingerprint: str) -> Iterator[Batch]:
    """The last batch of the change that writes `result`."""
    after = pl.DataFrame({"id": [result], "fingerprint": [fingerprint]})
    return Edit(STAMP, elements.read_keyed(db, STAMP, after), after).batches()
