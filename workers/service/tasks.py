"""The Celery tasks. Each message carries the id of a task in the graph, and nothing else."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from celery import shared_task, signals

from ppigraph.graph.errors import GraphError
from ppigraph.graph.tasks import Task
from ppigraph.workers.service.broker import Broker
from ppigraph.workers.service.execution import execute, log
from ppigraph.workers.service.logs import log_as_service
from ppigraph.workers.site import Site


@signals.setup_logging.connect
@signals.worker_process_init.connect
def _set_up_logging(**_: Any) -> None:
    log_as_service()


@cache
def _connections() -> tuple[Site, Broker]:
    site = Site(Path(os.environ["PPIGRAPH_WORKSPACE"]))
    return site, Broker(site)


def _execute(task: str) -> None:
    try:
        execute(*_connections(), Task.of(task))
    except GraphError as error:
        log.warning("%s Task %s is taken up again when it answers.", error, task)


@shared_task(name="ppigraph.plan")
def plan(task: str) -> None:
    _execute(task)


@shared_task(name="ppigraph.part")
def part(task: str) -> None:
    _execute(task)


@shared_task(name="ppigraph.combine")
def combine(task: str) -> None:
    _execute(task)
