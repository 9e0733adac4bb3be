"""Nodes and edges as tables: a node by its key, an edge by its ends `a` and `b`, then their properties."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import polars as pl
import pyarrow as pa

from ppigraph.graph.database import Database
from ppigraph.graph.schema import Edge, Node

Kind = Node | Edge

_ROWS_READ_AT_ONCE = 20_000
_TYPES: dict[str, pl.DataType] = {
    "string": pl.String(),
    "integer": pl.Int64(),
    "float": pl.Float64(),
    "boolean": pl.Boolean(),
    "datetime": pl.String(),  # ISO 8601
    "strings": pl.List(pl.String),
    "vector": pl.List(pl.Float32),
    "bytes": pl.Binary(),
}


def keys_of(kind: Kind) -> list[str]:
    return [kind.key] if isinstance(kind, Node) else ["a", "b"]


def columns_of(kind: Kind, properties: Sequence[str] | None = None) -> pl.Schema:
    """The columns of a kind's table, with all its properties or only some."""
    ends = {} if isinstance(kind, Node) else {"a": pl.String(), "b": pl.String()}
    names = kind.properties if properties is None else [*keys_of(kind), *properties]
    return pl.Schema(ends | {name: _TYPES[kind.properties[name].type] for name in names if name not in ends})


def empty(kind: Kind) -> pl.DataFrame:
    return pl.DataFrame(schema=columns_of(kind))


def match_ends(edge: Edge) -> str:
    """Cypher that binds `a` and `b` for row `i`."""
    start, end = edge.start, edge.end
    return f"MATCH (a:{start.label} {{{start.key}: $a[i]}}) MATCH (b:{end.label} {{{end.key}: $b[i]}})"


def match_row(kind: Kind) -> str:
    """Cypher that binds `x` to the element of row `i`."""
    if isinstance(kind, Node):
        return f"MATCH (x:{kind.label} {{{kind.key}: ${kind.key}[i]}})"
    # The limit only keeps the planner from reaching one end by walking from the other, which may be a hub.
    return f"{match_ends(kind)} WITH i, a, b LIMIT 1000000000 MATCH (a)-[x:{kind.label}]->(b)"


def _series(name: str, values: tuple, dtype: pl.DataType) -> pl.Series:
    if not isinstance(dtype, pl.List):
        return pl.Series(name, values, dtype, strict=False)
    # Arrow builds a column of lists many times faster than Polars does.
    return pl.Series(
        name, pa.array(values, pa.list_(pa.string() if dtype.inner == pl.String else pa.float32()))
    )


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Python's collector would scan the millions of lists in a large result again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def select(
    db: Database, kind: Kind, match: str, properties: Sequence[str] | None = None, /, **parameters: object
) -> pl.DataFrame:
    """The elements that `match` binds to `x`, and for an edge its ends to `a` and `b`."""
    columns = columns_of(kind, properties)

    def value(name: str) -> str:
        if name not in kind.properties:
            assert isinstance(kind, Edge)
            return f"{name}.{(kind.start if name == 'a' else kind.end).key}"
        return f"toString(x.{name})" if kind.properties[name].type == "datetime" else f"x.{name}"

    # The driver's cost is per record, so everything comes back as one.
    [found] = db.read(f"{match} RETURN collect([{', '.join(map(value, columns))}]) AS rows", **parameters)
    values = zip(*found["rows"], strict=True)
    series = [_series(name, each, columns[name]) for name, each in zip(columns, values, strict=False)]
    return pl.DataFrame(series or None, schema=columns)


def read_all(db: Database, kind: Kind, properties: Sequence[str] | None = None) -> pl.DataFrame:
    if isinstance(kind, Node):
        return select(db, kind, f"MATCH (x:{kind.label})", properties)
    return select(
        db, kind, f"MATCH (a:{kind.start.label})-[x:{kind.label}]->(b:{kind.end.label})", properties
    )


def _any(db: Database, kind: Kind) -> bool:
    pattern = f"(x:{kind.label})" if isinstance(kind, Node) else f"()-[x:{kind.label}]->()"
    return db.read(f"MATCH {pattern} RETURN count(x) AS count")[0]["count"] > 0


def read_keyed(
    db: Database, kind: Kind, keys: pl.DataFrame, properties: Sequence[str] | None = None
) -> pl.DataFrame:
    """Those of the elements named in `keys` that the graph has."""
    found = [pl.DataFrame(schema=columns_of(kind, properties))]
    if len(keys) and _any(db, kind):
        match = f"UNWIND range(0, $count - 1) AS i {match_row(kind)}"
        for part in keys.select(keys_of(kind)).iter_slices(_ROWS_READ_AT_ONCE):
            found.append(
                select(db, kind, match, properties, count=len(part), **part.to_dict(as_series=False))
            )
    return pl.concat(found)


def read_edges_at(
    db: Database, edge: Edge, end: str, keys: Sequence[str], *, chunk: int = 1000
) -> pl.DataFrame:
    """The edges whose end `a` or `b` is one of `keys`."""
    node = edge.start if end == "a" else edge.end
    match = (
        f"UNWIND $keys AS key MATCH ({end}:{node.label} {{{node.key}: key}}) MATCH (a)-[x:{edge.label}]->(b)"
    )
    starts = range(0, len(keys), chunk) if len(keys) and _any(db, edge) else ()
    return pl.concat(
        [empty(edge), *(select(db, edge, match, keys=list(keys[i : i + chunk])) for i in starts)]
    )
