"""Jobs, workers and schedules."""

import copy
import logging
from collections.abc import Callable
from typing import Any

import pandas as pd

from ppigraph.api.base import Detached, PathLike
from ppigraph.api.models import ModelMethods, training_options
from ppigraph.errors import Error
from ppigraph.graph import jobs
from ppigraph.graph.database import Row
from ppigraph.graph.schedules import read_schedules, remove_schedule

log = logging.getLogger(__name__)

_DETACHABLE = (
    "ingest",
    "annotate",
    "run",
    "train",
    "evaluate",
    "audit",
    "reproduce",
    "backtest",
    "families_evaluate",
    "families_precision",
)
_JOB = ["id", "kind", "state", "progress", "attempts", "created_at", "ended_at", "schedule", "error"]
_SCHEDULE = ["name", "cron", "timezone", "watch", "options", "next_run", "outcome"]


def _job_table(found: list[Row]) -> pd.DataFrame:
    rows = [
        job
        | {"progress": None if job["state"] == "done" else jobs.progress_of(job)}
        | {name: job[name] and f"{job[name][:19].rstrip('Z')}Z" for name in ("created_at", "ended_at")}
        for job in found
    ]
    return pd.DataFrame(rows, columns=_JOB)


class ServiceMethods(ModelMethods):
    def submit(self, command: str | Callable[..., Any], /, *arguments: Any, **options: Any) -> str:
        """Hand a command to the workers, as in `submit("train", seed=1)`. Gives the job's id at once."""
        detaching = copy.copy(self)
        detaching._detaches = True
        if isinstance(command, str):
            if command not in _DETACHABLE:
                raise Error(f"{command!r} is not a job; choose from {', '.join(_DETACHABLE)}.")
            command = getattr(type(self), command)
        assert callable(command)
        try:
            command(detaching, *arguments, **options)
        except Detached as detached:
            return detached.job
        raise Error("This command has no job to hand to the workers.")

    def jobs(self) -> pd.DataFrame:
        """The newest 500 jobs, oldest first. It never waits for a writer."""
        if not self._site.has_graph:
            return _job_table([])
        jobs.tidy(self._site.db)
        return _job_table(jobs.job_list(self._site.db))

    def jobs_show(self, job: str) -> pd.DataFrame:
        """One job's row, with the messages that workers have sent."""
        from ppigraph.workers.running import find_job

        jobs.tidy(self._site.existing_db)
        found = find_job(self._site, job)
        messages = ["Warning: " * (level >= logging.WARNING) + text for level, text in found["messages"]]
        return _job_table([found]).assign(messages=pd.Series([messages], dtype=object))

    def jobs_wait(self, job: str) -> pd.DataFrame:
        """Follow a job to its end. Gives its results, or raises its error."""
        from ppigraph.workers.service.dispatch import follow

        state = follow(self._site, job)
        if state.get("only_if_changed"):  # `run`, which ends with the report
            self._refresh_report()
        if "rows" not in state and "models" in state:
            return self._models_among(state["models"])
        if "annotated" in state:
            return pd.DataFrame(state["annotated"], columns=["id", "outcome"])
        return pd.DataFrame(
            [state["undone"]] if "undone" in state else state.get("rows", state.get("loaded"))
        )

    def jobs_cancel(self, job: str) -> pd.DataFrame:
        """Stop a job. A change to the graph that it has begun is finished first. Gives its row."""
        from ppigraph.workers.running import find_job

        jobs.tidy(self._site.existing_db)
        jobs.end(self._site.db, job, "cancelled")
        if (found := find_job(self._site, job))["state"] != "cancelled":
            raise Error(f"Job {job} has ended already: its state is {found['state']}.")
        return _job_table([found])

    def worker(self, *, processes: int = 1, threads: int | None = None, check: bool = False) -> None:
        """Run jobs until stopped. With `check`, only make sure that a worker is running on this host."""
        from ppigraph.workers.service.worker import check_present, run_worker

        if check:
            check_present(self._site, "worker")
        else:
            run_worker(self._site, processes=processes, threads=threads)

    def schedule_add(
        self,
        name: str,
        cron: str,
        *,
        timezone: str | None = None,
        watch: PathLike | None = None,
        offline: bool = False,
        **training: Any,
    ) -> pd.DataFrame:
        """At each time of `cron`, load what is new in the folder or URL `watch`, and retrain if need be.

        `timezone` is this computer's by default. The other options are those of `run`. Gives its row.
        """
        from ppigraph.workers.service import schedules

        given = training_options(**training) | {"offline": offline or None}
        options = {option: value for option, value in given.items() if value not in (None, {})}
        schedules.add(self._site, name, cron, timezone, None if watch is None else str(watch), options)
        table = self.schedule_list()
        return table[table["name"] == name].reset_index(drop=True)

    def schedule_list(self) -> pd.DataFrame:
        """Every schedule, with when it runs next and what came of its last run."""
        from ppigraph.workers.service.schedules import due_at

        found = read_schedules(self._site.db).values() if self._site.has_graph else []
        rows = [schedule | {"next_run": due_at(schedule).isoformat()} for schedule in found]
        return pd.DataFrame(rows, columns=_SCHEDULE)

    def schedule_remove(self, name: str) -> None:
        """Remove a schedule. A job that it has started goes on."""
        from ppigraph.workers.service.schedules import find

        find(self._site, name)
        remove_schedule(self._site.db, name)

    def schedule_run(self, name: str) -> pd.DataFrame:
        """Run a schedule now, which needs no scheduler and no Redis. Gives a row for each species' model."""
        from ppigraph.workers.service.schedules import start

        if job := start(self._site, name):
            return self.jobs_wait(job)
        log.info("Nothing new.")
        return self._models_among([])

    def scheduler(self, *, check: bool = False) -> None:
        """Start schedules when due, until stopped. With `check`, only make sure that this host runs one."""
        if check:
            from ppigraph.workers.service.worker import check_present

            check_present(self._site, "scheduler")
        else:
            from ppigraph.workers.service.scheduler import run_scheduler

            run_scheduler(self._site, self._follow_unattended)

    def _follow_unattended(self, job: str) -> None:
        try:
            self.jobs_wait(job)
        except Error as error:
            log.error("Job %s: %s", job, error)
