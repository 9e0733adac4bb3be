"""Running one task of a job, in a worker's process. The steps are those that a command runs by itself."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ppigraph.graph import jobs, owners, tasks
from ppigraph.graph.database import Row
from ppigraph.graph.errors import GraphError
from ppigraph.graph.lease import graph_state
from ppigraph.graph.tasks import Claim, Task
from ppigraph.graph.ticker import every
from ppigraph.workers.errors import USER_ERRORS
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, steps_of
from ppigraph.workers.running import cause_of
from ppigraph.workers.service import folders
from ppigraph.workers.service.broker import Broker
from ppigraph.workers.service.recovery import try_again
from ppigraph.workers.site import Site

# Outside "ppigraph", whose messages go to the job's follower.
log = logging.getLogger("worker")


def execute(site: Site, broker: Broker, task: Task) -> None:
    """Run a task, and those after it for as long as there is only one."""
    open_tasks = [task]
    while len(open_tasks) == 1:
        held = tasks.claim(site.db, open_tasks[0], owners.new_owner())
        open_tasks = _attempt(site, broker, held) if held else []
    if open_tasks:
        broker.send(open_tasks)


def _attempt(site: Site, broker: Broker, held: Claim) -> list[Task]:
    task, db = held.task, site.db
    context = Context(site, task.job, folders.folder_of(site, task.job))
    try:
        with every(owners.lease_seconds() / 6, lambda: _hold_on(site, held)), _forwarding(context, held):
            successors, changes = _perform(context, held)
    except GraphError as error:  # Neo4j may be back, or the lease free, by the next attempt
        try_again(site, broker, task, held.owner, cause_of(error))
        return []
    except Exception as error:
        cause = folders.with_original_paths(context.scratch, held.data, cause_of(error))
        if tasks.give_up(db, task, held.owner, attempts=0, error=cause):
            log.error("Job %s failed: %s", task.job, cause, exc_info=not isinstance(error, USER_ERRORS))
            folders.remove(site, task.job)
        return []
    if not tasks.finish(db, held, successors, changes):
        return []
    if not successors:
        log.info("Job %s (%s) is done.", task.job, held.kind)
        folders.remove(site, task.job)
    return list(successors)


def _perform(context: Context, held: Claim) -> tuple[dict[Task, Any], Row]:
    """Gives the tasks that come next, with their parts, and the job's properties from then on."""
    task, steps = held.task, steps_of(held.kind)
    step, state = steps[task.step], folders.with_copies(context.scratch, held.data)
    combination = {Task(task.job, task.step, "combine"): None}

    def reaching(number: int, parts: int) -> Row:
        reached = {"step": steps[number].title, "step_number": number + 1, "steps": len(steps)}
        return reached | {"parts": parts, "parts_done": 0}

    if task.role == "plan":
        planned = enumerate(step.plan(context, state))
        parts = {Task(task.job, task.step, "part", place): part for place, part in planned}
        return parts or combination, reaching(task.step, len(parts))

    if task.role == "part":
        log.info("Job %s: %s, part %d of %d.", task.job, step.title, task.place + 1, held.parts)
        result = step.part(context, state, held.part)
        with replacing(_result_file(context, task.step, task.place)) as draft:
            draft.write_text(json.dumps(result), encoding="utf-8")
        return combination, {}

    results = [
        json.loads(_result_file(context, task.step, place).read_bytes()) for place in range(held.parts)
    ]
    data = {"data": json.dumps(held.data | (step.combine(context, state, results) or {}))}
    if task.step + 1 == len(steps):
        return {}, data
    return {Task(task.job, task.step + 1, "plan"): None}, data | reaching(task.step + 1, 0)


def _result_file(context: Context, step: int, place: int) -> Path:
    return context.scratch / f"result-{step}-{place}.json"


def _hold_on(site: Site, held: Claim) -> None:
    if tasks.renew(site.db, held.task, held.owner):
        return
    state = graph_state(site.db)
    if state.changing and state.owner and owners.is_own(state.owner):
        return  # a change that has begun is finished first
    log.warning("Job %s has ended, or another worker has taken over. Stopping this task.", held.task.job)
    # Compiled code cannot be interrupted. The pool starts a new process.
    os._exit(0)


class _ToFollower(logging.Handler):
    def __init__(self, context: Context, held: Claim) -> None:
        super().__init__(logging.INFO)
        self._context, self._data = context, held.data

    def emit(self, record: logging.LogRecord) -> None:
        text = folders.with_original_paths(self._context.scratch, self._data, record.getMessage())
        jobs.add_message(self._context.db, self._context.job_id, record.levelno, text)


@contextmanager
def _forwarding(context: Context, held: Claim) -> Iterator[None]:
    logger, handler = logging.getLogger("ppigraph"), _ToFollower(context, held)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
