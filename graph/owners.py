"""Naming the process that holds a lease, and telling whether it has died."""

import os
import socket
import uuid
from functools import cache

import psutil


def lease_seconds() -> float:
    """How long a silent process keeps what it holds."""
    return float(os.environ.get("PPIGRAPH_LEASE_SECONDS") or 30)


@cache
def _place() -> str:
    """Names the set of processes that can see each other's ids; containers may share a host name."""
    try:
        return f"{socket.gethostname()}:{int(psutil.Process(psutil.pids()[0]).create_time())}"
    except psutil.Error:  # a shared host may hide other users' processes
        return f"{socket.gethostname()}:{uuid.uuid4().hex}"


def new_owner() -> str:
    return f"{_place()}:{os.getpid()}:{uuid.uuid4().hex}"


def is_own(owner: str) -> bool:
    return owner.startswith(f"{_place()}:{os.getpid()}:")


def has_died(owner: str) -> bool:
    """Only a process of this host can be known to have; any other's lease has to run out."""
    place, pid, _ = owner.rsplit(":", 2)
    return place == _place() and not psutil.pid_exists(int(pid))


def in_words(owner: str) -> str:
    """
    >>> in_words("node7:1700000000:4242:9f")
    'process 4242 on node7'
    """
    host, _, pid, _ = owner.rsplit(":", 3)
    return f"process {pid} on {host}"
