"""The scheduler: redbeat keeps the clock, and lets one scheduler run while any others stand by."""

import logging
import signal
import threading
import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from celery.beat import Service
from redbeat.schedulers import RedBeatScheduler, RedBeatSchedulerEntry, acquire_distributed_beat_lock

from ppigraph.graph.errors import GraphError
from ppigraph.graph.schedules import read_schedules, update_schedule
from ppigraph.workers.errors import USER_ERRORS
from ppigraph.workers.running import cause_of
from ppigraph.workers.service import schedules
from ppigraph.workers.service.broker import UNREACHABLE, Broker
from ppigraph.workers.service.logs import log_as_service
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
    site: Site
    _run: threading.Thread | None = None

    def mirror(self, broker: Broker) -> None:
        """Make Redis agree with the graph. A run that is missed or has to wait so stays due."""
        stale = {key.decode() for key in broker.redis.zrange(self.app.redbeat_conf.schedule_key, 0, -1)}  # type: ignore[union-attr]
        for name, schedule in read_schedules(self.site.db).items():
            last = datetime.fromtimestamp(schedule["looked_at"], UTC)
            times = [schedule["cron"], schedule["timezone"]]
            entry = _Entry(name, "ppigraph.schedule", args=times, last_run_at=last, app=self.app)
            entry.save().reschedule(last)
            stale.discard(entry.key)
        for key in stale:
            _Entry(key.removeprefix(self.app.redbeat_conf.key_prefix), app=self.app).delete()

    def apply_async(self, entry: _Entry, **_: Any) -> None:
        # The scheduler looks by itself, so that workers need not see the watched folder; and on the side,
        # so that a long download does not cost it its lock.
        if not (self._run and self._run.is_alive()):
            self._run = threading.Thread(target=self._start, args=[entry.name], daemon=True)
            self._run.start()

    def _start(self, name: str) -> None:
        try:
            if job := schedules.start(self.site, name, if_due=True):
                log.info("Schedule %s started job %s.", name, job)
        except schedules.Busy:
            pass
        except Exception as error:
            cause = cause_of(error)
            log.error(
                "Schedule %s could not start: %s", name, cause, exc_info=not isinstance(error, USER_ERRORS)
            )
            with suppress(GraphError):
                update_schedule(
                    self.site.db, name, looked_at=time.time(), outcome=f"Could not start. {cause}"
                )


def run_scheduler(site: Site) -> None:
    """Start each schedule when it is due, until stopped."""
    broker = Broker(site)
    broker.check()
    site.models.mkdir(exist_ok=True)  # refuses a workspace that is not the graph's
    log_as_service()
    service = Service(broker.app, scheduler_cls=_Scheduler)
    service.scheduler.site = site
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    log.info("Scheduler ready, on the workspace %s.", site.folder)
    with broker.present_as("scheduler"), suppress(KeyboardInterrupt):
        _keep_time(service, broker)
    with suppress(*UNREACHABLE):
        service.scheduler.close()


def _keep_time(service: Service, broker: Broker) -> None:
    scheduler, last_trouble = service.scheduler, None
    while True:
        pause, trouble = scheduler.max_interval, None
        try:
            if not (scheduler.lock and scheduler.lock.owned()):
                acquire_distributed_beat_lock(service)
            scheduler.mirror(broker)
            pause = scheduler.tick()
        except UNREACHABLE as error:
            trouble = broker.explain(error)
        except GraphError as error:
            trouble = str(error)
        if trouble and trouble != last_trouble:
            log.warning("%s The scheduler keeps trying.", trouble)
        last_trouble = trouble
        time.sleep(pause)
