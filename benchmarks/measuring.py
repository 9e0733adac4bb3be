"""Wall time and peak memory, of this process with its children and of a workspace's Neo4j."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ppigraph.graph.server.managed import ManagedServer

_GIGABYTE = 2**30


class Cost(NamedTuple):
    seconds: float
    python_gb: float
    total_gb: float  # with Neo4j

    def __str__(self) -> str:
        return f"{self.seconds:.2f}\t{self.python_gb:.2f}\t{self.total_gb:.2f}"


def _resident(pid: int) -> int:
    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def cost_of(work: Callable[[], Any], pid: int, workspace: Path) -> Cost:
    server, finished, peaks = ManagedServer(workspace / "neo4j"), threading.Event(), [0, 0]

    def watch() -> None:
        while True:
            python, noted = _resident(pid), server.noted()
            others = _resident(noted.pid) + _resident(noted.keeper_pid) if noted else 0
            peaks[:] = max(peaks[0], python), max(peaks[1], python + others)
            if finished.wait(0.05):
                return

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        work()
        seconds = time.perf_counter() - start
    finally:
        finished.set()
        watcher.join()
    return Cost(seconds, peaks[0] / _GIGABYTE, peaks[1] / _GIGABYTE)


def command(workspace: Path, *arguments: object) -> Cost:
    """The cost of a command, from its start to its exit."""
    line = [sys.executable, "-m", "ppigraph", "--workspace", workspace, *arguments]
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, line)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        errors = []
        cost = cost_of(lambda: errors.append(process.communicate()[1]), process.pid, workspace)
    if process.returncode:
        sys.exit(errors[0].decode())
    return cost._replace(seconds=time.perf_counter() - start)


def seconds_of(work: Callable[[], Any], repeats: int = 1) -> float:
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
