"""The one way that the graph is changed at large: saved first, then applied batch by batch."""

import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import polars as pl
from tqdm import tqdm

from ppigraph.graph.database import Database, Row
from ppigraph.graph.errors import GraphError, LeaseLost
from ppigraph.graph.lease import WHILE_HELD, graph_state, lease

log = logging.getLogger(__name__)

_BYTES_SAVED_AT_ONCE = 4 * 2**20


@dataclass(frozen=True)
class Batch:
    """A statement and its inverse. Each runs once per row `i`, and finds every column as `$name[i]`."""

    statement: str
    rows: pl.DataFrame
    undo_statement: str
    undo_rows: pl.DataFrame


def to_parquet(rows: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    rows.write_parquet(buffer, statistics=False)
    return buffer.getvalue()


class Writer:
    """The holder of the lease. What it reads of the graph stays true until it changes it."""

    def __init__(self, db: Database, owner: str) -> None:
        self._db = db
        self._owner = owner

    def apply(self, title: str, batches: Iterable[Batch]) -> None:
        """Make the change, in the order given. `title` completes "ppigraph was ...", as in "loading X"."""
        if self._save(batches):
            self._held("SET s.changing = $title, s.progress = 0, s.undoing = false", title=title)
            self._finish()

    def _held(self, cypher: str, **parameters: Any) -> None:
        if not self._db.write(f"{WHILE_HELD}{cypher} RETURN 1 LIMIT 1", owner=self._owner, **parameters):
            raise self._lost()

    @staticmethod
    def _lost() -> LeaseLost:
        return LeaseLost(
            "This command stalled for so long that another took over the writing. The graph is whole; "
            "see `ppigraph status`, and run the command again if its change is missing."
        )

    def _save(self, batches: Iterable[Batch]) -> int:
        self._forget_batches()
        count = 0
        group: list[Row] = []

        def save_group() -> None:
            self._held(
                "FOREACH (batch IN $group | MERGE (b:Batch {number: batch.number}) SET b = batch)",
                group=group,
            )
            group.clear()

        for count, batch in enumerate(batches, 1):
            rows, undo_rows = to_parquet(batch.rows), to_parquet(batch.undo_rows)
            saved: Row = vars(batch) | {"number": count - 1, "rows": rows, "undo_rows": undo_rows}
            group.append(saved)
            if sum(len(each["rows"]) + len(each["undo_rows"]) for each in group) > _BYTES_SAVED_AT_ONCE:
                save_group()
        if group:
            save_group()
        return count

    def _forget_batches(self) -> None:
        while self._batch_count():
            self._held("CALL () { MATCH (b:Batch) WITH b LIMIT 20 DELETE b }")

    def _batch_count(self) -> int:
        return self._db.read("MATCH (b:Batch) RETURN count(b) AS count")[0]["count"]

    def _finish(self) -> None:
        """Carry the pending change to its end, forwards or, if it was abandoned, backwards."""
        state = graph_state(self._db)
        done = state.progress or 0
        numbers = range(done - 1, -1, -1) if state.undoing else range(done, self._batch_count())
        try:
            for number in tqdm(numbers, "Writing", unit="batch", disable=None, leave=False, delay=1):
                self._apply_batch(number, bool(state.undoing))
        except LeaseLost:
            raise
        except GraphError as error:
            raise GraphError(
                f"ppigraph was {state.changing} and cannot finish. {error} The next command tries again; "
                "`ppigraph db abandon` takes the change back instead."
            ) from error
        self._held("SET s.counter = s.counter + 1 REMOVE s.changing, s.progress, s.undoing")
        self._forget_batches()

    def _apply_batch(self, number: int, undoing: bool) -> None:
        prefix = "undo_" if undoing else ""
        saved = self._db.read(
            "MATCH (b:Batch {number: $number}) "
            f"RETURN b.{prefix}statement AS statement, b.{prefix}rows AS rows",
            number=number,
        )
        if not saved:
            raise self._lost()
        rows = pl.read_parquet(saved[0]["rows"])
        before, after = (number + 1, number) if undoing else (number, number + 1)
        # Progress moves in the batch's own transaction, so a batch that is sent twice is applied once.
        [result] = self._db.write(
            f"""{WHILE_HELD} AND s.progress = $progress_before SET s.progress = $progress_after
            WITH s UNWIND range(0, $row_count - 1) AS i {saved[0]["statement"]} RETURN count(*) AS rows""",
            owner=self._owner,
            progress_before=before,
            progress_after=after,
            row_count=len(rows),
            **rows.to_dict(as_series=False),
        )
        if not result["rows"] and graph_state(self._db).owner != self._owner:
            raise self._lost()


@contextmanager
def writer(db: Database) -> Iterator[Writer]:
    """Become the one writer of a graph with no change pending."""
    with lease(db) as owner:
        holder = Writer(db, owner)
        if pending := graph_state(db).changing:
            log.info("Finishing what an earlier command began: %s.", pending)
            holder._finish()
        yield holder


def finish_pending(db: Database) -> None:
    with writer(db):
        pass


def abandon(db: Database) -> str | None:
    """Take back the pending change, and give its title."""
    state = graph_state(db)
    if state.changing and state.has_live_writer:
        raise GraphError(f"Another command is still {state.changing}. Stop it first, or let it finish.")
    if not state.changing:
        return None
    with lease(db) as owner:
        if pending := graph_state(db).changing:
            holder = Writer(db, owner)
            holder._held("SET s.undoing = true")
            holder._finish()
        return pending
