"""Runs a job: on workers if a broker is set, else in the caller's process."""

import json
import os
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ppigraph.graph import jobs, owners
from ppigraph.graph.database import Row
from ppigraph.graph.errors import GraphError
from ppigraph.graph.lease import graph_state
from ppigraph.graph.ticker import every
from ppigraph.ingest.errors import InputError
from ppigraph.ml.errors import ModelError
from ppigraph.workers.errors import USER_ERRORS, JobError, message_of
from ppigraph.workers.job import Context, State, steps_of
from ppigraph.workers.site import Site


def broker_url() -> str | None:
    return os.environ.get("PPIGRAPH_BROKER_URL") or None


def new_job_id() -> str:
    return uuid.uuid4().hex[:12]


def cause_of(error: BaseException) -> str:
    """What a job's record says of the error that ended it."""
    return message_of(error) if isinstance(error, USER_ERRORS) else f"{type(error).__name__}: {error}"


def find_job(site: Site, job: str, *, skip_messages: int = 0) -> Row:
    if found := jobs.read_job(site.existing_db, job, skip_messages=skip_messages):
        return found
    raise JobError(f"There is no job {job!r}. `ppigraph jobs` lists them.")


def run_job(site: Site, kind: str, options: State) -> State:
    """The job's final state."""
    if not broker_url() or options.get("dry_run"):
        return run_here(site, kind, options)
    from ppigraph.workers.service.dispatch import follow, submit  # Celery is slow to import

    return follow(site, submit(site, kind, options))


def run_here(site: Site, kind: str, options: State, *, job_id: str | None = None) -> State:
    """Run a job in this process, and give its final state."""
    state = _as_sent(options)
    record = _Record(site, job_id or new_job_id(), kind, state)
    try:
        with (
            tempfile.TemporaryDirectory(prefix="ppigraph-") as scratch,
            every(min(1, owners.lease_seconds() / 6), record.note),  # this also keeps a managed server up
        ):
            context, steps = Context(site, record.id, Path(scratch)), steps_of(kind)
            for number, step in enumerate(steps, 1):
                record.reach(step=step.title, step_number=number, steps=len(steps), parts=0, parts_done=0)
                parts, results = _as_sent(step.plan(context, state)), []
                record.reach(parts=len(parts))
                for part in tqdm(
                    parts, step.title, unit="part", disable=None if parts else True, leave=False
                ):
                    results.append(_as_sent(step.part(context, state, part)))
                    record.reach(parts_done=len(results))
                record.check_in()
                state |= _as_sent(step.combine(context, state, results) or {})
    except BaseException as error:
        with suppress(GraphError):  # the error at hand says more
            record.fail(error)
        raise
    record.note(state="done", data=json.dumps(state))
    return state


def _as_sent(value: Any) -> Any:
    """What a worker would be given, so that a job behaves here as it does there."""
    return json.loads(json.dumps(value))


class _Record:
    """A job's node, kept only once the job itself has turned to the graph."""

    def __init__(self, site: Site, id_: str, kind: str, options: State) -> None:
        self.id = id_
        self._site = site
        self._is_wanted = not options.get("dry_run")
        self._is_cancelled = False
        self._properties = {"kind": kind, "owner": owners.new_owner(), "schedule": options.get("schedule")}
        self._first_counter: int | None = None

    def reach(self, **progress: Any) -> None:
        if self._is_cancelled:
            raise JobError(f"Job {self.id} was cancelled.")
        self._properties = self._properties | progress

    def check_in(self) -> None:
        """A combination may change the graph, so it never begins after a cancellation."""
        self.note()
        self.reach()

    def note(self, **outcome: Any) -> None:
        if not self._site.is_connected:
            return
        db = self._site.db
        if self._first_counter is None or not self._is_wanted:
            self._first_counter = graph_state(db).counter
        if self._is_wanted:
            self._is_cancelled = not jobs.note_own(db, self.id, self._properties | outcome)

    def fail(self, error: BaseException) -> None:
        if not self._site.is_connected or self._is_cancelled:
            return
        jobs.check_reachable(self._site.db)  # a lost server is not waited for a second time
        if isinstance(error, KeyboardInterrupt):
            self.note(state="cancelled")
        elif self._is_refusal(error):
            jobs.forget(self._site.db, self.id)
        else:
            self.note(state="failed", error=cause_of(error))

    def _is_refusal(self, error: BaseException) -> bool:
        """A user's mistake that changed nothing leaves no trace either."""
        return (
            isinstance(error, InputError | JobError | ModelError)
            and not self._properties["schedule"]
            and self._first_counter in (None, graph_state(self._site.db).counter)
        )
