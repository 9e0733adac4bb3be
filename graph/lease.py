"""The one writer's lease, held in the graph itself."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ppigraph.graph import formats
from ppigraph.graph.database import Database
from ppigraph.graph.errors import GraphError
from ppigraph.graph.owners import has_died, lease_seconds, new_owner
from ppigraph.graph.ticker import every

log = logging.getLogger(__name__)

# The state is locked before it is read, or two racing writers would both find the lease free.
_LOCK = "MATCH (s:State {id: 1}) SET s.lock = true REMOVE s.lock WITH s "
# Starts every statement of a change: no row gets past it once the lease is lost.
WHILE_HELD = _LOCK + "WHERE s.owner = $owner "


@dataclass(frozen=True)
class GraphState:
    counter: int
    changing: str | None
    undoing: bool | None
    progress: int | None
    owner: str | None
    leased: bool

    @property
    def has_live_writer(self) -> bool:
        # A writer that died on this host need not be waited for. A wrong guess is safe: see WHILE_HELD.
        return bool(self.leased and self.owner and not has_died(self.owner))


def graph_state(db: Database) -> GraphState:
    found = db.read(
        """MATCH (s:State {id: 1})
        RETURN s.changing AS changing, s.counter AS counter, s.undoing AS undoing, s.progress AS progress,
               s.owner AS owner, coalesce(s.lease_until > timestamp(), false) AS leased"""
    )
    if not found:  # the user has emptied the database since this connection was made
        formats.prepare(db)
        return graph_state(db)
    return GraphState(**found[0])


def _hold(db: Database, owner: str, replacing: str | None) -> bool:
    return bool(
        db.write(
            _LOCK + "WHERE s.owner = $owner OR coalesce(s.owner, '') = $replacing "
            "SET s.owner = $owner, s.lease_until = timestamp() + $milliseconds RETURN 1",
            owner=owner,
            replacing=replacing,
            milliseconds=int(1000 * lease_seconds()),
        )
    )


@contextmanager
def lease(db: Database) -> Iterator[str]:
    """Wait to become the writer, and stay it until the block ends. Gives the owner's name."""
    owner = new_owner()
    try:
        told = False
        while (state := graph_state(db)).has_live_writer or not _hold(db, owner, state.owner or ""):
            if not told:
                log.info("Waiting for another command to finish writing.")
                told = True
            time.sleep(0.1)
        with every(lease_seconds() / 6, lambda: _hold(db, owner, None)):
            yield owner
    finally:
        with suppress(GraphError):  # with the server gone, the lease runs out by itself
            db.run(
                WHILE_HELD + "REMOVE s.owner, s.lease_until", {"owner": owner}, write=True, repeatable=False
            )
