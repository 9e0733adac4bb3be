"""Running a user's own Cypher."""

from collections.abc import Mapping
from typing import Any

from neo4j import graph, spatial, time

from ppigraph.graph.database import Database
from ppigraph.graph.reading import consistently

_SCALARS = (str, int, float, bool, type(None))


def _plain(value: Any) -> Any:
    """A result as ordinary Python: nodes and edges as their properties, a path as a list of both in turn."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, graph.Path):
        steps = [part for step in zip(value.relationships, value.nodes[1:], strict=True) for part in step]
        return _plain([value.start_node, *steps])
    if isinstance(value, graph.Relationship):
        return {"type": value.type, **_plain(dict(value))}
    if isinstance(value, graph.Node | dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, time.DateTime | time.Date | time.Time | time.Duration):
        return value.iso_format()
    return [_plain(each) for each in value] if isinstance(value, list | spatial.Point) else value


def run_query(
    db: Database, cypher: str, parameters: Mapping[str, Any], *, write: bool = False
) -> tuple[list[str], list[list[Any]]]:
    """Columns and rows. A write waits for the lease, so that it never lands in the middle of a change."""
    if write:
        from ppigraph.graph.changes import writer  # slow to import

        with writer(db):
            columns, records = db.run(cypher, parameters, write=True, repeatable=False)
    else:
        columns, records = consistently(db, lambda: db.run(cypher, parameters))
    return columns, [[_plain(value) for value in record] for record in records]
