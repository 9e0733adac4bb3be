"""Reading a graph that may be changing: the old one or the new, never a mixture."""

import logging
import math
import time
from collections.abc import Callable
from typing import TypeVar

from ppigraph.graph.database import Database
from ppigraph.graph.lease import graph_state

log = logging.getLogger(__name__)

T = TypeVar("T")

_SILENT_SECONDS = 3


def _settled_counter(db: Database) -> int:
    tell_at = time.monotonic() + _SILENT_SECONDS
    while (state := graph_state(db)).changing:
        if state.has_live_writer:
            if time.monotonic() > tell_at:
                log.info("Waiting for another command, which is %s.", state.changing)
                tell_at = math.inf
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
