"""Taking up the tasks of dead workers, and those whose message was lost. Every worker does this in turn."""

import logging
from contextlib import suppress

from ppigraph.graph import jobs, owners, tasks
from ppigraph.graph.tasks import Task
from ppigraph.workers.running import cause_of
from ppigraph.workers.service import folders
from ppigraph.workers.service.broker import UNREACHABLE, Broker
from ppigraph.workers.site import Site

log = logging.getLogger("worker")

ATTEMPTS = 3


def try_again(site: Site, broker: Broker, task: Task, owner: str, cause: str) -> None:
    error = f"Job {task.job} failed {ATTEMPTS} times at the same point. {cause}"
    state = tasks.give_up(site.db, task, owner, attempts=ATTEMPTS, error=error)
    if state == "failed":
        log.error("%s", error)
    elif state:
        log.warning("Job %s: %s Trying again.", task.job, cause)
        jobs.add_message(site.db, task.job, logging.WARNING, f"{cause} Trying again.")
        broker.send([task])


class Recovery:
    def __init__(self, site: Site, broker: Broker) -> None:
        self._site, self._broker = site, broker
        self._overdue: set[tuple[str, int]] = set()

    def sweep(self) -> None:
        try:
            self._take_back()
            self._send_again()
            jobs.tidy(self._site.db)
            folders.remove_finished(self._site)
        except Exception as error:  # whatever it is, the next round must still come
            log.warning("Could not check on the jobs: %s", cause_of(error))

    def _take_back(self) -> None:
        claimed, overdue_before = tasks.claimed(self._site.db), self._overdue
        self._overdue = {(held["id"], held["lease_until"]) for held in claimed if held["overdue"]}
        for held in claimed:
            # When Neo4j has been away every lease is overdue, so live workers get one round to renew theirs.
            if owners.has_died(held["owner"]) or (held["id"], held["lease_until"]) in overdue_before:
                cause = (
                    f"Its worker, {owners.in_words(held['owner'])}, died or stopped answering; "
                    "it may have been killed, or have run out of memory."
                )
                try_again(self._site, self._broker, Task.of(held["id"]), held["owner"], cause)

    def _send_again(self) -> None:
        with suppress(*UNREACHABLE):
            # While the queue has messages, a waiting task may be among them.
            if self._broker.is_queue_empty() and (
                lost := tasks.unanswered(self._site.db, owners.lease_seconds() / 3)
            ):
                self._broker.send(lost)
