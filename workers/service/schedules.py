"""Adding schedules, and one run of a schedule: look, and start a job if anything is new."""

import logging
import re
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from filelock import FileLock, Timeout
from tzlocal import get_localzone_name

from ppigraph.graph import jobs
from ppigraph.graph.database import Row
from ppigraph.graph.overview import release_list, release_tag
from ppigraph.graph.schedules import add_schedule, read_schedules, update_schedule
from ppigraph.workers.errors import JobError
from ppigraph.workers.job import State
from ppigraph.workers.running import broker_url, new_job_id, run_here
from ppigraph.workers.service import watching
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)


class Busy(JobError):
    """A scheduled run has not ended, and runs never overlap."""


def next_run(cron: str, timezone: str, after: float) -> datetime:
    """
    >>> str(next_run("30 2 * * mon", "Europe/Berlin", 0))
    '1970-01-05 02:30:00+01:00'
    """
    return next(CronSim(cron, datetime.fromtimestamp(after, ZoneInfo(timezone))))


def due_at(schedule: Row) -> datetime:
    return next_run(schedule["cron"], schedule["timezone"], schedule["looked_at"])


def add(site: Site, name: str, cron: str, timezone: str | None, watch: str | None, options: State) -> None:
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise JobError(f"{name!r} cannot name a schedule: use up to 60 letters, digits, dots and hyphens.")
    timezone, now = timezone or get_localzone_name() or "UTC", time.time()
    if timezone not in available_timezones():
        raise JobError(f"There is no time zone {timezone!r}. Give one such as Europe/Berlin or UTC.")
    try:
        next_run(cron, timezone, now)
    except (CronSimError, StopIteration) as error:
        raise JobError(
            f"{cron!r} is not a cron expression ({str(error).lower() or 'it never comes due'}). Give minute, "
            "hour, day, month and weekday in quotes: '0 2 * * *' is 02:00 every night."
        ) from error
    watch = watch and watching.checked(watch)
    if name in read_schedules(site.db):
        raise JobError(f"There is a schedule {name!r} already. `ppigraph schedule remove {name}` removes it.")
    times = {"cron": cron, "timezone": timezone, "looked_at": now}
    add_schedule(
        site.db, {"name": name, **times, "watch": watch, "options": options, "seen": {}, "releases": []}
    )


def find(site: Site, name: str) -> Row:
    if schedule := read_schedules(site.existing_db).get(name):
        return schedule
    raise JobError(f"There is no schedule {name!r}. `ppigraph schedule list` lists them.")


def start(site: Site, name: str, *, if_due: bool = False) -> str | None:
    """Run a schedule now. Gives its job's id, if anything was new; without a broker, that job has ended."""
    find(site, name)
    site.prepare()
    try:
        with FileLock(site.folder / "schedules.lock", blocking=False):
            schedule = find(site, name)
            if if_due and due_at(schedule).timestamp() > time.time():
                return None
            jobs.tidy(site.db)
            if running := [job["id"] for job in jobs.job_list(site.db, active=True) if job["schedule"]]:
                raise Busy(f"The scheduled job {running[0]} has not ended, and runs never overlap.")
            with TemporaryDirectory(prefix="ppigraph-") as downloads:
                return _look_and_start(site, schedule, Path(downloads))
    except Timeout:
        raise Busy("Another scheduled run has not ended, and runs never overlap.") from None


def _look_and_start(site: Site, schedule: Row, downloads: Path) -> str | None:
    db, name, now = site.db, schedule["name"], time.time()
    found = watching.look(schedule.get("watch"), schedule["seen"], downloads)
    for remark in found.remarks:
        log.warning("Schedule %s: %s", name, remark)

    def note(outcome: str, **properties: object) -> None:
        update_schedule(db, name, looked_at=now, outcome=" ".join([outcome, *found.remarks]), **properties)

    if not found.files and list(map(release_tag, release_list(db))) == schedule["releases"]:
        note("Nothing new.", seen=found.seen)
        return None
    # The job itself notes the files as seen, once it has loaded or refused them.
    options = {"schedule": name, "files": list(map(str, found.files)), "seen": found.seen}
    options |= schedule["options"] | {"only_if_changed": True}
    if broker_url():
        from ppigraph.workers.service.dispatch import submit  # Celery is slow to import

        job = submit(site, "scheduled", options)
        note(f"Started job {job}.")
    else:
        job = new_job_id()
        note(f"Started job {job}.")
        run_here(site, "scheduled", options, job_id=job)
    return job
