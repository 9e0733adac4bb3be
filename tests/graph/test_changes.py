import threading
from contextlib import suppress

import polars as pl
import pytest

from ppigraph.graph import elements
from ppigraph.graph.changes import Batch, Writer, abandon, writer
from ppigraph.graph.edits import Edit
from ppigraph.graph.errors import GraphError, LeaseLost
from ppigraph.graph.lease import graph_state
from ppigraph.graph.reading import consistently
from ppigraph.graph.schema import LOCATION


@pytest.fixture
def db(workspace):
    return workspace._site.db


def adding(*names):
    """One batch for each name."""
    for name in names:
        yield from Edit(LOCATION, elements.empty(LOCATION), pl.DataFrame({"name": [name]})).creates()


def names(db):
    return sorted(elements.read_all(db, LOCATION)["name"])


def interrupt_after(monkeypatch, batches, then):
    apply_batch, left = Writer._apply_batch, [batches]

    def counting(self, *arguments):
        if left[0] == 0:
            monkeypatch.setattr(Writer, "_apply_batch", apply_batch)
            then()
        left[0] -= 1
        apply_batch(self, *arguments)

    monkeypatch.setattr(Writer, "_apply_batch", counting)


def ctrl_c():
    raise KeyboardInterrupt


@pytest.mark.parametrize("done", [0, 1, 2])
def test_the_next_reader_finishes_an_interrupted_change(db, monkeypatch, done):
    interrupt_after(monkeypatch, done, ctrl_c)
    with suppress(KeyboardInterrupt), writer(db) as holder:
        holder.apply("adding", adding("a", "b", "c"))

    state = graph_state(db)
    assert (state.changing, state.owner, len(names(db))) == ("adding", None, done)
    assert consistently(db, lambda: names(db)) == ["a", "b", "c"]
    assert graph_state(db).counter == 1
    assert db.read("MATCH (b:Batch) RETURN b") == []


def test_a_change_that_cannot_finish_names_the_way_out_and_can_be_abandoned(db, workspace):
    one_row = pl.DataFrame({"x": [0]})
    failing = Batch("CREATE (:Location {name: 1 / $x[i]})", one_row, "WITH i", one_row)
    with pytest.raises(GraphError, match="db abandon"), writer(db) as holder:
        holder.apply("adding", [*adding("a", "b"), failing])
    with pytest.raises(GraphError, match="by zero"):
        consistently(db, lambda: names(db))
    assert "db abandon" in workspace.status()["value"].iloc[-1]

    assert abandon(db) == "adding"
    assert consistently(db, lambda: names(db)) == []
    assert abandon(db) is None


def test_a_writer_that_lost_its_lease_writes_nothing_more(db, monkeypatch):
    interrupt_after(
        monkeypatch, 1, lambda: db.write("MATCH (s:State) SET s.owner = 'other:1:x', s.lease_until = 0")
    )
    with pytest.raises(LeaseLost), writer(db) as holder:
        holder.apply("adding", adding("a", "b"))
    assert names(db) == ["a"]
    assert consistently(db, lambda: names(db)) == ["a", "b"]


def test_a_batch_sent_twice_is_applied_once(db, monkeypatch):
    apply_batch = Writer._apply_batch
    monkeypatch.setattr(
        Writer, "_apply_batch", lambda *arguments: [apply_batch(*arguments) for _ in range(2)]
    )
    with writer(db) as holder:
        holder.apply("adding", adding("a", "b"))
    assert names(db) == ["a", "b"]


def test_racing_writers_take_turns_and_readers_see_whole_changes(db):
    def write():
        with writer(db) as holder:
            count = len(names(db))
            holder.apply("adding", adding(*(f"{count + step:02d}" for step in range(3))))

    writers = [threading.Thread(target=write) for _ in range(4)]
    for thread in writers:
        thread.start()
    seen = set()
    while any(thread.is_alive() for thread in writers):
        seen.add(len(consistently(db, lambda: names(db))))
    assert names(db) == [f"{number:02d}" for number in range(12)]
    assert seen <= {0, 3, 6, 9, 12}
