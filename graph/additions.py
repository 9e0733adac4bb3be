"""What users have added to the graph beside the schema: nodes, edges, labels and properties, as JSON.

A user's own node has no key, so it is known by its labels and properties, and an edge by those and its ends.
"""

import json
from collections import Counter, defaultdict
from typing import Any

import pytz  # the driver's own time zones: with zoneinfo it mistakes the hour that comes twice in autumn
from neo4j import spatial, time

from ppigraph.graph import schema
from ppigraph.graph.database import Database, Row

_ROWS_AT_ONCE = 5000
_TIMES: dict[str, Any] = {kind.__name__: kind for kind in (time.Date, time.Time, time.DateTime)}
_POINTS = {
    7203: spatial.CartesianPoint,
    9157: spatial.CartesianPoint,
    4326: spatial.WGS84Point,
    4979: spatial.WGS84Point,
}
_ADDED = "[name IN keys(x) WHERE NOT name IN coalesce(kind.properties, []) | [name, x[name]]]"
_EDGES = f"""MATCH (a)-[x]->(b)
    WITH a, x, b, [each IN $kinds
        WHERE each.label = type(x) AND each.a IN labels(a) AND each.b IN labels(b)][0] AS kind
    WITH a, x, b, kind, {_ADDED} AS properties WHERE kind IS NULL OR properties <> []
    RETURN elementId(a) AS a, elementId(b) AS b, type(x) AS type, kind IS NULL AS is_own, properties"""
_NODES = f"""MATCH (x)
    WITH x, [each IN $kinds WHERE each.label IN labels(x) AND x[each.key] IS NOT NULL][0] AS kind
    WITH x, kind, {_ADDED} AS properties,
        [label IN labels(x) WHERE kind IS NULL OR label <> kind.label] AS labels
    WHERE kind IS NULL OR properties <> [] OR labels <> [] OR elementId(x) IN $ends
    RETURN elementId(x) AS id, kind.label AS kind, x[kind.key] AS key, labels, properties"""
_SET_LABELS = "FOREACH (label IN row.labels | SET x:$(label)) SET x += row.properties"
_ENDS = "MATCH (a) WHERE elementId(a) = row.a MATCH (b) WHERE elementId(b) = row.b"


def _encoded(value: Any) -> Any:
    """No property is a map, so one can stand for any type that JSON lacks."""
    if isinstance(value, list):
        return list(map(_encoded, value))
    if isinstance(value, bytes | bytearray):
        return {"bytes": value.hex()}
    if isinstance(value, spatial.Point):
        return {"point": list(value), "srid": value.srid}
    if isinstance(value, time.Duration):
        return {"duration": {n: getattr(value, n) for n in ("months", "days", "seconds", "nanoseconds")}}
    if (kind := type(value).__name__) in _TIMES:
        zone = getattr(value.tzinfo, "zone", None) if kind == "DateTime" else None
        return {"time": value.iso_format(), "type": kind, "zone": zone}
    return value


def _decoded(value: Any) -> Any:
    match value:
        case list():
            return list(map(_decoded, value))
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"point": coordinates, "srid": srid}:
            return _POINTS[srid](coordinates)
        case {"duration": parts}:
            return time.Duration(**parts)
        case {"time": text, "type": kind, "zone": zone}:
            moment = _TIMES[kind].from_iso_format(text)
            return moment.astimezone(pytz.timezone(zone)) if zone else moment
    return value


def read_additions(db: Database) -> dict[str, list[Row]]:
    """The `nodes` and `edges` that are a user's own or carry something that is, and those edges' ends."""

    def read(cypher: str, **parameters: Any) -> list[Row]:
        found = db.read(cypher, **parameters)
        return [row | {"properties": {n: _encoded(v) for n, v in row["properties"]}} for row in found]

    def about(kind: schema.Node | schema.Edge) -> Row:
        return {"label": kind.label, "properties": list(kind.properties)}

    edges = read(_EDGES, kinds=[about(e) | {"a": e.start.label, "b": e.end.label} for e in schema.EDGES])
    ends = list({edge[end] for edge in edges for end in "ab"})
    nodes = read(_NODES, kinds=[about(node) | {"key": node.key} for node in schema.NODES], ends=ends)
    return {"nodes": nodes, "edges": edges}


def put_back(db: Database, saved: dict[str, list[Row]]) -> None:
    """Make the graph hold these again. It deletes nothing, and is safe to repeat. Needs the lease."""
    if not saved["nodes"]:
        return
    present = read_additions(db)
    ids = _put_back_nodes(db, saved["nodes"], present["nodes"])
    standing = Counter(map(_likeness, present["edges"]))
    missing: list[Row] = []
    annotated: list[Row] = []
    for edge in (edge for edge in saved["edges"] if edge["a"] in ids and edge["b"] in ids):
        edge = edge | {end: ids[edge[end]] for end in "ab"}
        standing[_likeness(edge)] -= 1
        if standing[_likeness(edge)] < 0:
            (missing if edge["is_own"] else annotated).append(edge)
    _write(db, f"{_ENDS} CREATE (a)-[x:$(row.type)]->(b) SET x = row.properties", missing)
    _write(db, f"{_ENDS} MATCH (a)-[x]->(b) WHERE type(x) = row.type SET x += row.properties", annotated)


def _put_back_nodes(db: Database, saved: list[Row], present: list[Row]) -> dict[str, str]:
    """Gives the id that each has now, by the one that it was saved with."""
    ids, missing = {}, []
    standing: dict[str, list[str]] = defaultdict(list)
    for node in present:
        standing[_likeness(node)].append(node["id"])
    for node in (node for node in saved if not node["kind"]):
        if alike := standing[_likeness(node)]:
            ids[node["id"]] = alike.pop(0)
        else:
            missing.append(node)
    finds = {f"MATCH (x:{each.label} {{{each.key}: row.key}})": each.label for each in schema.NODES}
    groups = {find: [node for node in saved if node["kind"] == label] for find, label in finds.items()}
    for find, nodes in (groups | {"CREATE (x)": missing}).items():
        found = _write(db, f"{find} {_SET_LABELS} RETURN row.id AS old, elementId(x) AS new", nodes)
        ids.update({row["old"]: row["new"] for row in found})
    return ids


def _likeness(element: Row) -> str:
    return json.dumps(element | {"id": None, "labels": sorted(element.get("labels", []))}, sort_keys=True)


def _write(db: Database, cypher: str, rows: list[Row]) -> list:
    rows = [row | {"properties": {n: _decoded(v) for n, v in row["properties"].items()}} for row in rows]
    found = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = {"rows": rows[start : start + _ROWS_AT_ONCE]}
        found += db.run(f"UNWIND $rows AS row {cypher}", some, write=True, repeatable=False)[1]
    return found
