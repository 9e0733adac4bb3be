"""The scheduler: redbeat keeps the clock, and lets one scheduler run while any others stand by."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from celery.beat import Service
from redbeat.schedulers import (
    RedBeatScheduler,
    RedBeatSchedulerEntry,
    acquire_distributed_beat_lock,
    get_redis,
)

from ppigraph.graph.errors import GraphError
from ppigraph.graph.schedules import read_schedules, update_schedule
from ppigraph.workers.errors import USER_ERRORS
from ppigraph.workers.running import cause_of
from ppigraph.workers.service import schedules
from ppigraph.workers.service.broker import UNREACHABLE, Broker
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)


class _Entry(RedBeatSchedulerEntry):
    """Its arguments are a cron expression and a time zone: redbeat's own entries all share one zone."""

    @property
    def due_at(self) -> datetime:
        cron, timezone = self.args
        return schedules.next_run(cron, timezone, self.last_run_at.timestamp())

    def is_due(self) -> tuple[bool, float]:
        seconds = self.due_at.timestamp() - time.time()
        return seconds <= 0, max(0, seconds)


class _Scheduler(RedBeatScheduler):
    Entry = _Entry
    run_schedule: Callable[[str], None]
    _thread: threading.Thread | None = None

    def setup_schedule(self) -> None:
        """Celery's own housekeeping entries are not wanted."""

    def mirror(self, site: Site) -> None:
        """Make Redis agree with the graph. That keeps a run due if it was missed, or has to wait."""
        stale = set(get_redis(self.app).zrange(self.app.redbeat_conf.schedule_key, 0, -1))
        for name, schedule in read_schedules(site.db).items():
            last = datetime.fromtimestamp(schedule["looked_at"], UTC)
            times = [schedule["cron"], schedule["timezone"]]
            entry = _Entry(name, "ppigraph.schedule", args=times, last_run_at=last, app=self.app)
            entry.save().reschedule(last)
            stale.discard(entry.key)
        for key in stale:
            _Entry(key.removeprefix(self.app.redbeat_conf.key_prefix), app=self.app).delete()

    def let_finish(self) -> None:
        """A look at a folder ends in moments. A thread that is cut off in compiled code can abort Python."""
        if self._thread and self._thread.is_alive():
            self._thread.join(timeout=5)

    def apply_async(self, entry: _Entry, **_: Any) -> None:
        # The scheduler looks by itself, so that workers need not see the watched folder; and on the side,
        # so that a long download does not cost it its lock.
        if not (self._thread and self._thread.is_alive()):
            self._thread = threading.Thread(target=self.run_schedule, args=[entry.name], daemon=True)
            self._thread.start()


def _start(site: Site, name: str) -> str | None:
    try:
        return schedules.start(site, name, if_due=True)
    except schedules.Busy:
        return None
    except Exception as error:
        outcome = f"Could not start. {cause_of(error)}"
        log.error("Schedule %s: %s", name, outcome, exc_info=not isinstance(error, USER_ERRORS))
        with suppress(GraphError):
            update_schedule(site.db, name, looked_at=time.time(), outcome=outcome)
        return None


def run_scheduler(site: Site, follow: Callable[[str], object]) -> None:
    """Start each schedule when it is due, until stopped. `follow` is called with the id of each job."""

    def run_schedule(name: str) -> None:
        if job := _start(site, name):
            log.info("Schedule %s started job %s.", name, job)
            follow(job)

    broker = Broker(site)
    with broker.serving_as("scheduler"):
        service = Service(broker.app, scheduler_cls=_Scheduler)
        service.scheduler.run_schedule = run_schedule
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            _keep_time(service, site)
        service.scheduler.let_finish()
        with suppress(*UNREACHABLE):
            service.scheduler.close()


def _keep_time(service: Service, site: Site) -> None:
    scheduler, has_warned = service.scheduler, False
    while True:
        pause = scheduler.max_interval
        try:
            if not (scheduler.lock and scheduler.lock.owned()):
                acquire_distributed_beat_lock(service)
            scheduler.mirror(site)
            pause, has_warned = scheduler.tick(), False
        except UNREACHABLE:
            pass  # `serving_as` says so
        except GraphError as error:
            if not has_warned:
                log.warning("%s The scheduler keeps trying.", error)
            has_warned = True
        time.sleep(pause)
