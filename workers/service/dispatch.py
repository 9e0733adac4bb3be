"""Handing a job to the workers, and following it."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing

from tqdm import tqdm

from ppigraph.graph import jobs, tasks
from ppigraph.graph.database import Row
from ppigraph.graph.owners import lease_seconds
from ppigraph.workers.errors import JobError
from ppigraph.workers.job import State
from ppigraph.workers.running import broker_url, find_job, new_job_id
from ppigraph.workers.service import folders
from ppigraph.workers.service.broker import UNREACHABLE, Broker
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.2
_NO_WORKER = "No worker is listening. The job waits until one starts: `ppigraph worker`, on this workspace."


def submit(site: Site, kind: str, options: State) -> str:
    """Queue a job, and give its id."""
    job = new_job_id()
    folder = folders.folder_of(site, job)
    with closing(Broker(site)) as broker:
        broker.check()
        try:
            folders.copy_inputs(folder, options)
            db = site.db if options.get("files") else site.existing_db
            site.models.mkdir(exist_ok=True)  # no worker would see the files of another workspace
            folder.mkdir(parents=True, exist_ok=True)
            first = tasks.create_job(db, job, kind, options, options.get("schedule"))
        except BaseException:
            folders.remove(site, job)
            raise
        broker.send([first])
    return job


def detach(site: Site, kind: str, options: State) -> str:
    """As `submit`, for a user who will not follow the job."""
    if options.get("dry_run"):
        raise JobError("A dry run leaves no job behind, so it cannot be detached.")
    job = submit(site, kind, options)
    with closing(Broker(site)) as broker:
        _Listeners(broker, grace=0).check(job)
    return job


def follow(site: Site, job: str) -> State:
    """Show a job's progress and messages until it ends, and give its final state."""
    try:
        with tqdm(disable=None, leave=False, bar_format="{desc} [{elapsed}]") as bar:
            for found in _updates(site, job):
                for level, text in found["messages"]:
                    log.log(level, "%s", text)
                bar.set_description_str(jobs.progress_of(found) or "Queued")
    except KeyboardInterrupt:
        log.info("Job %s goes on. `ppigraph jobs cancel %s` stops it.", job, job)
        raise
    if found["state"] == "done":
        return jobs.read_data(site.db, job)
    raise JobError(found["error"] or f"Job {job} was cancelled.")


def _updates(site: Site, job: str) -> Iterator[Row]:
    """The job as it moves on, with only its new messages. The last is the job when it has ended."""
    found = find_job(site, job)
    told = len(found["messages"])
    broker = Broker(site) if broker_url() and not found["owner"] else None
    listeners = broker and _Listeners(broker, grace=lease_seconds() / 5)
    try:
        yield found
        while found["state"] in jobs.ACTIVE:
            if listeners:
                listeners.check(job)
            elif found["owner"]:
                jobs.tidy(site.db)
            time.sleep(_POLL_SECONDS)
            yield (found := find_job(site, job, skip_messages=told))
            told += len(found["messages"])
    finally:
        if broker:
            broker.close()


class _Listeners:
    """Says when no worker listens, and gives up when Redis stays away for longer than a restart takes."""

    def __init__(self, broker: Broker, grace: float) -> None:
        self._broker = broker
        self._grace = grace  # after a restart of Redis, workers need a moment to report again
        self._answered_at = time.monotonic()
        self._quiet_from = self._answered_at
        self._has_told = False

    def check(self, job: str) -> None:
        now = time.monotonic()
        try:
            is_heard = self._broker.has("worker")
        except UNREACHABLE as error:
            if now > self._answered_at + max(60, 2 * lease_seconds()):
                raise JobError(
                    f"{self._broker.explain(error)} Job {job} goes on when Redis is back; "
                    f"`ppigraph jobs wait {job}` follows it."
                ) from None
            self._quiet_from = time.monotonic() + self._grace
            return
        self._answered_at = now
        if is_heard:
            self._quiet_from, self._has_told = now + self._grace, False
        elif now >= self._quiet_from and not self._has_told:
            log.warning(_NO_WORKER)
            self._has_told = True
