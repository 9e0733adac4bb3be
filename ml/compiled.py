"""Compiled loops, and the threads that share them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
from threadpoolctl import threadpool_limits

T = TypeVar("T")
R = TypeVar("R")

compiled: Callable[[Any], Any] = numba.njit(cache=True, nogil=True, error_model="numpy")


def threads() -> int:
    """The usable cores, or OMP_NUM_THREADS, which the numerical libraries obey too."""
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    if wanted.isdigit():
        return max(1, int(wanted))
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def each(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map over threads. BLAS gets one for each item, so that it rounds alike on any number of cores."""
    with threadpool_limits(1, "blas"):
        pool = ThreadPoolExecutor(threads())
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(cancel_futures=True)


def spans(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]
