"""The graph's format version: setting up an empty database, and bringing an older one up to date."""

import re
from collections.abc import Callable, Iterator

from ppigraph.graph import schema
from ppigraph.graph.database import Database
from ppigraph.graph.errors import GraphError

# MIGRATIONS[0] would take format 1 to format 2. Each must be safe to repeat, since it may be interrupted.
MIGRATIONS: list[Callable[[Database], None]] = []
_OLDEST_NEO4J = [5, 26]


def current_format() -> int:
    return 1 + len(MIGRATIONS)


def _declarations() -> Iterator[str]:
    for node in schema.NODES:
        yield (
            f"CREATE CONSTRAINT {node.label}_{node.key} IF NOT EXISTS "
            f"FOR (x:{node.label}) REQUIRE x.{node.key} IS UNIQUE"
        )
    for kind in schema.KINDS:
        pattern = f"(x:{kind.label})" if isinstance(kind, schema.Node) else f"()-[x:{kind.label}]-()"
        for name, about in kind.properties.items():
            if about.indexed:
                index = f"{about.indexed} INDEX {kind.label}_{name}"
                yield f"CREATE {index} IF NOT EXISTS FOR {pattern} ON (x.{name})"


def _declare(db: Database) -> None:
    for statement in _declarations():
        db.write(statement)
    db.write("CALL db.awaitIndexes(600)")


def _stored_format(db: Database) -> int | None:
    return db.read("OPTIONAL MATCH (s:State {id: 1}) RETURN max(s.format) AS format")[0]["format"]


def _labels_in_use(db: Database) -> list[str]:
    [row] = db.read("CALL db.labels() YIELD label RETURN collect(label) AS labels")
    ours = (node.label for node in schema.NODES if node.label in row["labels"])
    return [label for label in ours if db.read(f"MATCH (x:{label}) RETURN 1 LIMIT 1")]


def _check_version(db: Database) -> None:
    version = db.read("CALL dbms.components() YIELD versions RETURN versions[0] AS version")[0]["version"]
    if [int(part) for part in re.findall(r"\d+", version)[:2]] < _OLDEST_NEO4J:
        raise GraphError(f"The server is Neo4j {version}, and ppigraph needs 5.26 or later.")


def prepare(db: Database) -> None:
    """Make the database ready for this version of the product, or refuse it."""
    if (stored := _stored_format(db)) is None:
        # The nodes may also be those of a command that started beside this one, and has made the state.
        if (used := _labels_in_use(db)) and _stored_format(db) is None:
            raise GraphError(
                f"The database at {db.address.uri} holds somebody else's {' and '.join(used)} nodes, which "
                "ppigraph would change. Give it a database of its own, or unset NEO4J_URI."
            )
        _check_version(db)
        _declare(db)
        db.write("MERGE (s:State {id: 1}) ON CREATE SET s.format = $now, s.counter = 0", now=current_format())
    elif stored > current_format():
        raise GraphError(
            f"This graph has format {stored}, and this ppigraph reads formats up to "
            f"{current_format()}. Upgrade ppigraph."
        )
    elif stored < current_format():
        _migrate(db)


def _migrate(db: Database) -> None:
    from ppigraph.graph.changes import writer  # slow to import, and rarely needed here

    with writer(db):
        for version in range(_stored_format(db) or 1, current_format()):
            MIGRATIONS[version - 1](db)
            _declare(db)
            db.write("MATCH (s:State {id: 1}) SET s.format = $version", version=version + 1)


def claim(db: Database, workspace: str) -> bool:
    """Whether the graph belongs to this workspace. One that has no workspace yet now does."""
    [state] = db.read("MATCH (s:State {id: 1}) RETURN s.workspace AS workspace")
    if state["workspace"] is None:
        [state] = db.write(
            "MATCH (s:State {id: 1}) SET s.workspace = coalesce(s.workspace, $id) "
            "RETURN s.workspace AS workspace",
            id=workspace,
        )
    return state["workspace"] == workspace


def adopt(db: Database, workspace: str) -> None:
    db.write("MATCH (s:State {id: 1}) SET s.workspace = $id", id=workspace)
