"""The open tasks of the jobs that workers run.

A message from the broker only names a task. Whoever claims it here runs it, and only the claim's owner can
finish it, so a repeated message or a worker that was given up for dead changes nothing.
"""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal

from ppigraph.graph.database import Database, Row
from ppigraph.graph.jobs import WHILE_ACTIVE, lease_milliseconds

Role = Literal["plan", "part", "combine"]

_TASK = WHILE_ACTIVE + "MATCH (t:Task {id: $id}) "
_WHILE_OWNED = _TASK + "WHERE t.owner = $owner "
_CREATE = "CREATE (new:Task) SET new = task, new.attempts = 0, new.sent_at = timestamp()"


@dataclass(frozen=True)
class Task:
    job: str
    step: int
    role: Role
    place: int = 0  # among the parts of its step

    @property
    def id(self) -> str:
        return f"{self.job}/{self.step}/{self.role}/{self.place}"

    @classmethod
    def of(cls, id_: str) -> "Task":
        job, step, role, place = id_.split("/")
        return cls(job, int(step), role, int(place))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Claim:
    task: Task
    owner: str
    kind: str
    data: dict[str, Any]
    part: Any
    parts: int  # how many its step has


def _node(task: Task, part: Any = None) -> Row:
    return asdict(task) | {"id": task.id, "part": json.dumps(part)}


def _write(db: Database, cypher: str, task: Task, /, **parameters: Any) -> list[Row]:
    return db.write(cypher, job=task.job, id=task.id, **parameters)


def create_job(db: Database, job: str, kind: str, data: dict[str, Any], schedule: str | None) -> Task:
    """Queue a job, and give its first task."""
    first = Task(job, 0, "plan")
    db.write(
        f"""MERGE (j:Job {{id: $job}}) WITH j WHERE j.state IS NULL
        SET j += $properties, j.state = 'queued', j.created_at = datetime(), j.attempts = 0, j.messages = []
        WITH $first AS task {_CREATE}""",
        job=job,
        properties={"kind": kind, "data": json.dumps(data), "schedule": schedule},
        first=_node(first),
    )
    return first


def claim(db: Database, task: Task, owner: str) -> Claim | None:
    """None if the task is another's, is finished, or belongs to a job that has ended."""
    found = _write(
        db,
        f"""{_TASK} WHERE t.owner IS NULL OR t.owner = $owner
        WITH j, t, t.attempts + CASE WHEN t.owner IS NULL THEN 1 ELSE 0 END AS attempts
        SET t.attempts = attempts, t.owner = $owner, t.lease_until = timestamp() + $milliseconds,
            j.state = 'running',
            j.attempts = CASE WHEN attempts > j.attempts THEN attempts ELSE j.attempts END
        RETURN j.kind AS kind, j.data AS data, t.part AS part, coalesce(j.parts, 0) AS parts""",
        task,
        owner=owner,
        milliseconds=lease_milliseconds(),
    )
    for row in found:
        return Claim(task, owner, row["kind"], json.loads(row["data"]), json.loads(row["part"]), row["parts"])
    return None


def renew(db: Database, task: Task, owner: str) -> bool:
    cypher = _WHILE_OWNED + "SET t.lease_until = timestamp() + $milliseconds RETURN 1"
    return bool(_write(db, cypher, task, owner=owner, milliseconds=lease_milliseconds()))


def finish(db: Database, held: Claim, successors: dict[Task, Any], changes: Row) -> bool:
    """Close a task. The last one open also applies `changes` to the job, and opens `successors`.

    Gives whether this one did. `successors` maps each task to its part; with none, the job is done.
    """
    return bool(
        _write(
            db,
            f"""{_WHILE_OWNED} SET j.parts_done = j.parts_done + $is_part DELETE t
            WITH j WHERE $is_part = 0 OR j.parts_done = j.parts
            SET j += $changes FOREACH (task IN $successors | {_CREATE})
            FOREACH (_ IN CASE WHEN $successors = [] THEN [1] END |
                SET j.state = 'done', j.ended_at = datetime())
            RETURN 1""",
            held.task,
            owner=held.owner,
            is_part=int(held.task.role == "part"),
            changes=changes,
            successors=[_node(task, part) for task, part in successors.items()],
        )
    )


def give_up(db: Database, task: Task, owner: str, *, attempts: int, error: str) -> str | None:
    """Reopen a task or, once it has had `attempts`, fail its job with `error`.

    Gives the job's state, or None if the task is no longer this owner's.
    """
    found = _write(
        db,
        f"""{_WHILE_OWNED} REMOVE t.owner, t.lease_until SET t.sent_at = timestamp()
        WITH j, t.attempts >= $attempts AS is_spent
        CALL (j, is_spent) {{
            WITH j WHERE is_spent SET j.state = 'failed', j.error = $error, j.ended_at = datetime()
            WITH j MATCH (open:Task {{job: j.id}}) DELETE open
        }}
        RETURN CASE WHEN is_spent THEN 'failed' ELSE 'running' END AS state""",
        task,
        owner=owner,
        attempts=attempts,
        error=error,
    )
    return found[0]["state"] if found else None


def claimed(db: Database) -> list[Row]:
    """The `id`, `owner` and `lease_until` of every claimed task, and whether it is `overdue`."""
    found = db.read(
        """MATCH (t:Task) WHERE t.owner IS NOT NULL
        RETURN t.id AS id, t.owner AS owner, t.lease_until AS lease_until,
               t.lease_until < timestamp() AS overdue"""
    )
    return [task for task in found if None not in task.values()]  # one may end while it is being read


def unanswered(db: Database, seconds: float) -> list[Task]:
    """The tasks that nobody has claimed for so long since they were sent. They now count as sent again."""
    match = "MATCH (t:Task) WHERE t.owner IS NULL AND t.sent_at < timestamp() - $milliseconds "
    milliseconds = int(1000 * seconds)
    if not db.read(match + "RETURN 1 LIMIT 1", milliseconds=milliseconds):
        return []
    found = db.write(
        match + "WITH t ORDER BY t.sent_at, t.place SET t.sent_at = timestamp() RETURN t.id AS id",
        milliseconds=milliseconds,
    )
    return [Task.of(row["id"]) for row in found if row["id"]]  # null if its job has ended meanwhile
