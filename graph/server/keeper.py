"""The process that stops a managed server once nobody has used it for a while."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from ppigraph.graph.database import Database
from ppigraph.graph.errors import GraphError
from ppigraph.graph.server.managed import ManagedServer

IDLE_MINUTES = 30


def _transaction_numbers(db: Database) -> list[int]:
    rows = db.read("SHOW TRANSACTIONS YIELD transactionId, database WHERE database = 'neo4j'")
    return [int(row["transactionId"].rpartition("-")[2]) for row in rows]


def keep(server: ManagedServer, pid: int, idle_seconds: float) -> None:
    process = psutil.Process(pid)
    interval = min(5, idle_seconds / 4)
    time.sleep(interval)
    used_at, own_number, db = time.monotonic(), 0, None
    while process.is_running():
        noted = server.noted()
        if noted is None or noted.pid != pid:
            process.kill()  # its workspace was deleted or replaced: a clean stop would write into another's
            return
        if server.running() is None:
            return
        db = db or Database(server.address(noted), patience=0)
        with suppress(GraphError):
            # Transactions are numbered in turn, so a gap or a second one is somebody else's query.
            numbers = _transaction_numbers(db)
            if numbers != [own_number + 1]:
                used_at = time.monotonic()
            own_number = max(numbers)
        if time.monotonic() - used_at > idle_seconds:
            server.stop()
            return
        time.sleep(interval)


if __name__ == "__main__":
    minutes = float(os.environ.get("PPIGRAPH_IDLE_MINUTES") or IDLE_MINUTES)
    keep(ManagedServer(Path(sys.argv[1])), int(sys.argv[2]), 60 * minutes)
