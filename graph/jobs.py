"""The record of every job."""

import json
import logging
from contextlib import suppress
from typing import Any

from ppigraph.graph import owners
from ppigraph.graph.database import Database, Row, undeleted
from ppigraph.graph.errors import GraphError

ACTIVE = ("queued", "running")
KEPT = 500

_MOST_MESSAGES = 1000
_DIED = "The command that ran this job died before it finished. Run it again."
# The job is locked before it is read, so that racing workers take turns.
_LOCK = "SET j.lock = true REMOVE j.lock WITH j "
WHILE_ACTIVE = f"MATCH (j:Job {{id: $job}}) {_LOCK} WHERE j.state IN {list(ACTIVE)} "
_SUMMARY = """j {.id, .kind, .state, .step, .step_number, .steps, .parts, .parts_done, .attempts, .schedule,
    .error, .owner, created_at: toString(j.created_at), ended_at: toString(j.ended_at)}"""


def lease_milliseconds() -> int:
    return int(1000 * owners.lease_seconds())


def job_list(db: Database, *, active: bool = False) -> list[Row]:
    """Oldest first."""
    found = db.read(
        f"""MATCH (j:Job) WHERE NOT $only OR j.state IN {list(ACTIVE)}
        WITH j, {_SUMMARY} AS job ORDER BY j.created_at WHERE {undeleted("j")} RETURN job""",
        only=active,
    )
    return [row["job"] for row in found]


def read_job(db: Database, job: str, *, skip_messages: int = 0) -> Row | None:
    """Its summary, with `messages` as pairs of a logging level and a text."""
    cypher = f"""MATCH (j:Job {{id: $job}})
        WITH j, {_SUMMARY} AS job, coalesce(j.messages[$skip..], []) AS messages
        WHERE {undeleted("j")} RETURN job, messages"""
    found = db.read(cypher, job=job, skip=skip_messages)
    if found and found[0]["job"]["state"] not in ACTIVE:
        # A commit shows property by property, so the error or the results may lag until its lock is free.
        db.write(f"MATCH (j:Job {{id: $job}}) {_LOCK} RETURN 1", job=job)
        found = db.read(cypher, job=job, skip=skip_messages)
    return found[0]["job"] | {"messages": list(map(json.loads, found[0]["messages"]))} if found else None


def read_data(db: Database, job: str) -> dict[str, Any]:
    return json.loads(db.read("MATCH (j:Job {id: $job}) RETURN j.data AS data", job=job)[0]["data"])


def add_message(db: Database, job: str, level: int, text: str) -> None:
    with suppress(GraphError):  # a message is not worth waiting for, nor worth having twice
        db.run(
            WHILE_ACTIVE + "AND (size(j.messages) < $most OR $urgent) SET j.messages = j.messages + $message",
            {
                "job": job,
                "most": _MOST_MESSAGES,
                "urgent": level >= logging.WARNING,
                "message": json.dumps([level, text]),
            },
            write=True,
            repeatable=False,
        )


def note_own(db: Database, job: str, properties: Row) -> bool:
    """Create or update a job that its command runs by itself. False if it has been cancelled."""
    return bool(
        db.write(
            f"""MERGE (j:Job {{id: $job}}) ON CREATE SET j.state = 'running', j.created_at = datetime()
            {_LOCK} WHERE j.state = 'running' OR j.error = $died
            SET j += $properties, j.attempts = 1, j.lease_until = timestamp() + $milliseconds
            SET j.ended_at = CASE WHEN j.state <> 'running' THEN datetime() END RETURN 1""",
            job=job,
            properties={"state": "running", "error": None} | properties,
            died=_DIED,  # it was only frozen, as when a laptop sleeps
            milliseconds=lease_milliseconds(),
        )
    )


def end(db: Database, job: str, state: str, error: str | None = None) -> bool:
    """End a job and withdraw its tasks. False if it had ended already."""
    return bool(
        db.write(
            f"""{WHILE_ACTIVE} SET j.state = $state, j.error = $error, j.ended_at = datetime()
            WITH j CALL (j) {{ MATCH (t:Task {{job: j.id}}) DELETE t }} RETURN 1""",
            job=job,
            state=state,
            error=error,
        )
    )


def forget(db: Database, job: str) -> None:
    db.write("MATCH (j:Job {id: $job}) DELETE j", job=job)


def tidy(db: Database) -> None:
    """Fail the jobs whose own command has died, and drop the records of all but the newest."""
    [found] = db.read(
        f"""RETURN COUNT {{ (:Job) }} AS jobs, COLLECT {{
            MATCH (j:Job {{state: 'running'}}) WHERE j.owner IS NOT NULL
            WITH j, [j.id, j.owner, j.lease_until < timestamp()] AS job WHERE {undeleted("j")}
            RETURN job }} AS own"""
    )
    for job, owner, is_overdue in found["own"]:
        if is_overdue or owners.has_died(owner):
            end(db, job, "failed", _DIED)
    if found["jobs"] > KEPT:
        db.write(
            """MATCH (j:Job) WITH j ORDER BY j.created_at DESC SKIP $kept
            WHERE j.ended_at IS NOT NULL DELETE j""",
            kept=KEPT,
        )


def check_reachable(db: Database) -> None:
    """Raise at once if the server does not answer."""
    db.run("RETURN 1", {}, repeatable=False)


def progress_of(job: Row) -> str | None:
    """
    >>> progress_of({"step": "Fitting", "step_number": 5, "steps": 9, "parts": 2, "parts_done": 1})
    '5/9 Fitting: 1 of 2 parts'
    """
    if not job["step"]:
        return None
    parts = f": {job['parts_done']:,} of {job['parts']:,} parts" if job["parts"] else ""
    return f"{job['step_number']}/{job['steps']} {job['step']}{parts}"
