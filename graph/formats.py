"""The graph's format version: setting up an empty database, and bringing an older one up to date."""

from collections.abc import Callable, Iterator

from ppigraph.graph import schema
from ppigraph.graph.database import Database
from ppigraph.graph.errors import GraphError

# MIGRATIONS[0] would take format 1 to format 2. Each must be safe to repeat, since it may be interrupted.
MIGRATIONS: list[Callable[[Database], None]] = []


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
            if about.index:
                index = f"{about.index} INDEX {kind.label}_{name}"
                yield f"CREATE {index} IF NOT EXISTS FOR {pattern} ON (x.{name})"


def _declare(db: Database) -> None:
    for statement in _declarations():
        db.write(statement)
    db.write("CALL db.awaitIndexes(600)")


def prepare(db: Database) -> None:
    """Make the database ready for this version of the product, or refuse it."""
    states = db.read("MATCH (s:State {id: 1}) RETURN s.format AS format")
    if not states:
        _declare(db)
        db.write("MERGE (s:State {id: 1}) ON CREATE SET s.format = $now, s.counter = 0", now=current_format())
    elif states[0]["format"] > current_format():
        raise GraphError(
            f"This graph has format {states[0]['format']}, and this ppigraph reads formats up to "
            f"{current_format()}. Upgrade ppigraph."
        )
    elif states[0]["format"] < current_format():
        _migrate(db)


def _migrate(db: Database) -> None:
    from ppigraph.graph.changes import writer  # slow to import, and rarely needed here

    with writer(db):
        [state] = db.read("MATCH (s:State {id: 1}) RETURN s.format AS format")
        for version in range(state["format"], current_format()):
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
