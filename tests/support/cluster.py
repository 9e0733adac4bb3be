"""A deployment in small: its own Neo4j, Redis and worker processes, and ways to catch them at their work."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import neo4j
import psutil
from filelock import FileLock

from ppigraph.graph.server.managed import ManagedServer
from support.commands import process
from support.redis_server import RedisServer

PATIENCE = 400  # seconds; only a failing test waits so long
LEASE_SECONDS = 8
SMALL = {"proteins": 150, "interactions": 500}
# Naming the kind makes each model active, whatever so small a fit is worth.
QUICK = {"model": "ranker", "top": 500, "settings": {"folds": 4, "networks": 1, "epochs": 2}}
# A commit shows property by property, and a deleted node reads as empty. Whoever changes a job or its tasks
# holds this lock until all of the change shows.
LOCKED_JOB = "MATCH (j:Job {id: $job}) SET j.lock = true REMOVE j.lock WITH j "


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def predicted(workspace):
    """All that the product predicts, in a form that can be compared."""
    return tuple(workspace.predictions()[["a", "b", "score", "reason"]].itertuples(index=False, name=None))


def owner_process(owner):
    return psutil.Process(int(owner.split(":")[-2]))


class Cluster:
    def __init__(self, folder, logs):
        self.folder, self.logs = folder, logs
        self.neo4j = ManagedServer(folder / "neo4j")
        self.address = self.neo4j.address(self.neo4j.start())
        self.bolt = neo4j.GraphDatabase.driver(
            self.address.uri, auth=self.address.auth, notifications_min_severity="OFF"
        )
        self.redis = RedisServer(logs)
        self.redis.start()
        self.processes = {}
        self.environment = {
            "NEO4J_URI": self.address.uri,
            "NEO4J_PASSWORD": self.address.password,
            "PPIGRAPH_WORKSPACE": str(folder),
            "PPIGRAPH_BROKER_URL": self.redis.url,
            "PPIGRAPH_LEASE_SECONDS": str(LEASE_SECONDS),
            "PPIGRAPH_SETTLE_SECONDS": "0.5",
            # Another project's, which must be ignored.
            "CELERY_BROKER_URL": "elsewhere://",
            "CELERY_RESULT_BACKEND": "elsewhere://",
        }

    def close(self):
        self.stop_all()
        self.redis.stop()
        self.bolt.close()

    def start(self, *arguments):
        with (self.logs / "services.log").open("a") as log:
            options = {"stdout": log, "stderr": subprocess.STDOUT, "start_new_session": True}
            started = process(*arguments, env=os.environ | self.environment, **options)
        self.processes[started] = arguments[0]
        return started

    def log(self):
        return (self.logs / "services.log").read_text()

    def have_workers(self, count):
        for _ in range(count - list(self.processes.values()).count("worker")):
            self.start("worker", "--threads", 1)

    def kill(self, started):
        """End a process and its children at once, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(started.pid, signal.SIGKILL)
        started.wait()
        del self.processes[started]

    def kill_worker_of(self, child):
        self.kill(next(started for started in self.processes if started.pid == child.ppid()))

    def kill_neo4j(self):
        def port_is_free():
            with suppress(OSError), socket.create_server(("127.0.0.1", running.bolt_port)):
                return True

        psutil.Process((running := self.neo4j.running()).pid).kill()
        wait_for(lambda: not self.neo4j.running())
        wait_for(port_is_free)  # a dying process gives up its memory first, and its sockets last

    def stop_all(self):
        for started in list(self.processes):
            self.kill(started)

    def cypher(self, statement, **parameters):
        with self.bolt.session(database="neo4j") as session:
            return session.run(statement, parameters).data()

    def job(self, job):
        return self.cypher(LOCKED_JOB + "RETURN properties(j) AS job", job=job)[0]["job"]

    def ended(self, job):
        return wait_for(lambda: (found := self.job(job)).get("ended_at") and found)

    def running(self, job, step):
        """The tasks of a step that workers hold now."""
        found = self.cypher(
            LOCKED_JOB
            + """WHERE j.step = $step MATCH (t:Task {job: j.id})
            WHERE t.owner IS NOT NULL AND t.step + 1 = j.step_number RETURN properties(t) AS task""",
            job=job,
            step=step,
        )
        return [row["task"] for row in found]

    @contextmanager
    def training_held_up(self):
        """Trainings stop after they have read the graph. Gives a function that waits for one to get there."""
        with FileLock(self.folder / "cache/sequences/lock"):
            yield lambda job: wait_for(lambda: self.running(job, "Finding homologues"))[0]

    @contextmanager
    def writing_held_up(self):
        """A write-back stops between its batches. Gives a function that waits for its process."""

        def writer():
            cypher = "MATCH (s:State) WHERE s.changing IS NOT NULL AND s.progress > 0 RETURN s.owner AS owner"
            return owner_process(wait_for(lambda: self.cypher(cypher))[0]["owner"])

        session = self.bolt.session(database="neo4j")
        try:
            locking = "MATCH ()-[p:PREDICTED_INTERACTION]->() SET p.lock = true"
            session.begin_transaction().run(locking).consume()
            yield writer
        finally:
            with suppress(neo4j.exceptions.DriverError):  # a test may have killed the server
                session.close()
            session.close()  # a close that failed leaves it open
