"""Repeating a small task in the background, as leases and heartbeats need."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ppigraph.graph.errors import GraphError


@contextmanager
def every(seconds: float, tick: Callable[[], object]) -> Iterator[None]:
    """Call `tick` at intervals for as long as the block runs."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(seconds):
            with suppress(GraphError):  # the block meets the same fault, and reports it
                tick()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        finished.set()
        thread.join(timeout=5)
