"""Schedules. They live here rather than in Redis, so that losing Redis loses none."""

import json
from typing import Any

from ppigraph.graph.database import Database, Row, undeleted

_ENCODED = ("options", "seen")


def _encoded(properties: Row) -> Row:
    return {name: json.dumps(value) if name in _ENCODED else value for name, value in properties.items()}


def read_schedules(db: Database) -> dict[str, Row]:
    found = db.read(
        f"""MATCH (s:Schedule) WITH s, properties(s) AS schedule ORDER BY s.name
        WHERE {undeleted("s")} RETURN schedule"""
    )
    return {
        schedule["name"]: schedule | {name: json.loads(schedule[name]) for name in _ENCODED}
        for schedule in (row["schedule"] for row in found)
    }


def add_schedule(db: Database, schedule: Row) -> None:
    cypher = "MERGE (s:Schedule {name: $schedule.name}) ON CREATE SET s += $schedule"
    db.write(cypher, schedule=_encoded(schedule))


def update_schedule(db: Database, name: str, **properties: Any) -> None:
    db.write("MATCH (s:Schedule {name: $name}) SET s += $new", name=name, new=_encoded(properties))


def remove_schedule(db: Database, name: str) -> None:
    db.write("MATCH (s:Schedule {name: $name}) DELETE s", name=name)
