"""A worker: Celery's pool runs the tasks, while the main process looks after every job."""

import os
import socket
from contextlib import closing

from ppigraph.graph.owners import lease_seconds
from ppigraph.graph.ticker import every
from ppigraph.workers.errors import JobError
from ppigraph.workers.service.broker import Broker
from ppigraph.workers.service.recovery import Recovery
from ppigraph.workers.site import Site

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS")


def run_worker(site: Site, *, processes: int = 1, threads: int | None = None) -> None:
    """Take tasks until stopped."""
    broker = Broker(site)
    with broker.serving_as("worker"), every(lease_seconds() / 6, Recovery(site, broker).sweep):
        # The pool's processes start afresh, and inherit these.
        os.environ["PPIGRAPH_WORKSPACE"] = str(site.folder)
        os.environ.update({name: str(threads) for name in _THREAD_LIMITS if threads})
        os.environ.pop("CELERY_RESULT_BACKEND", None)  # another project's
        broker.app.set_current()
        worker = broker.app.Worker(
            hostname=f"worker-{os.getpid()}@{socket.gethostname()}",
            concurrency=processes,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
    if worker.exitcode:
        raise JobError(f"The worker stopped with status {worker.exitcode}.")


def check_present(site: Site, role: str) -> None:
    with closing(Broker(site)) as broker:
        broker.check()
        if not broker.has(role, here=True):
            raise JobError(f"No {role} of this workspace is running on this host.")
