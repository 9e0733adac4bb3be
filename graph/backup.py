"""The whole graph as tables, and the change that turns any graph into those tables. Both need the lease."""

from collections.abc import Iterator, Mapping

import polars as pl

from ppigraph.graph import elements, schema
from ppigraph.graph.changes import Batch
from ppigraph.graph.database import Database
from ppigraph.graph.edits import Edit
from ppigraph.graph.elements import Kind
from ppigraph.graph.schema import INTERACTS_WITH, PREDICTED_INTERACTION, STATE, Node

# These describe work in progress on one server, not its content.
_PASSING: list[Kind] = [STATE, schema.BATCH, schema.JOB, schema.TASK]
_NODES = [node for node in schema.NODES if node not in _PASSING]
KINDS: list[Kind] = [*_NODES, *schema.EDGES]

_NODES_READ_AT_ONCE = 5000
_PAGES_READ_AT_ONCE = 4


def name_of(kind: Kind) -> str:
    return kind.label if isinstance(kind, Node) else f"{kind.start.label}-{kind.label}-{kind.end.label}"


def read_table(db: Database, kind: Kind) -> pl.DataFrame:
    """Every element of a kind, fetched in pieces that a small server can hold."""
    if not isinstance(kind, Node):
        starts = elements.read_all(db, kind.start, [])[kind.start.key].to_list()
        return elements.read_edges_at(db, kind, "a", starts, chunk=250)
    size = _PAGES_READ_AT_ONCE if kind is schema.LEDGER_PAGE else _NODES_READ_AT_ONCE
    pieces = elements.read_all(db, kind, []).iter_slices(size)
    return pl.concat([elements.empty(kind), *(elements.read_keyed(db, kind, keys) for keys in pieces)])


def is_empty(db: Database) -> bool:
    return not any(len(elements.read_all(db, node, [])) for node in _NODES if node is not schema.SCHEDULE)


def restoration(
    db: Database, tables: Mapping[Kind, pl.DataFrame], *, workspace: str, format_: int
) -> Iterator[Batch]:
    edits = {kind: Edit(kind, read_table(db, kind), tables[kind]) for kind in KINDS}
    for node in _NODES:
        yield from edits[node].updates()
        yield from edits[node].creates()

    # A prediction goes before its pair becomes known, and comes only after its pair has ceased to be.
    predicted, known = edits[PREDICTED_INTERACTION], tables[INTERACTS_WITH]
    still_open = predicted.before.join(known, ["a", "b"], "anti")
    yield from Edit(PREDICTED_INTERACTION, predicted.before, still_open).deletes()
    for edge in schema.EDGES:
        if edge is not PREDICTED_INTERACTION:
            yield from edits[edge].batches()
    yield from Edit(PREDICTED_INTERACTION, still_open, predicted.after).batches()

    for node in _NODES:
        yield from edits[node].deletes()
    state = pl.DataFrame({"id": [1], "format": [format_], "workspace": [workspace]})
    yield from Edit(STATE, elements.read_keyed(db, STATE, state, state.columns), state).updates()
