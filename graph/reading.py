"""Reading a graph that may be changing: the old one or the new, never a mixture."""

import time
from collections.abc import Callable
from typing import TypeVar

from ppigraph.graph.database import Database
from ppigraph.graph.lease import graph_state

T = TypeVar("T")


def _settled_counter(db: Database) -> int:
    while (state := graph_state(db)).changing:
        if state.has_live_writer:
            time.sleep(0.05)
        else:
            from ppigraph.graph.changes import finish_pending  # slow to import, and rarely needed here

            finish_pending(db)
    return state.counter


def _still_at(db: Database, counter: int) -> bool:
    state = graph_state(db)
    return not state.changing and state.counter == counter


def consistently(db: Database, read: Callable[[], T]) -> T:
    """Call `read` until no change overlaps it."""
    while True:
        counter = _settled_counter(db)
        try:
            result = read()
        except Exception:
            if _still_at(db, counter):
                raise
        else:
            if _still_at(db, counter):
                return result
