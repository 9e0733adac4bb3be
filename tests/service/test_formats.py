import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import ppigraph
from ppigraph.graph import formats
from ppigraph.graph.errors import GraphError
from ppigraph.workers import site
from support.commands import refusal, rows

FORMAT = "MATCH (s:State) RETURN s.format AS format"


def test_a_newer_graph_is_refused(workspace):
    workspace.query("MATCH (s:State) SET s.format = 2", write=True)
    assert "graph has format 2, and this ppigraph reads formats up to 1. Upgrade" in refusal("status")


def test_a_newer_workspace_is_refused(workspace):
    workspace.db_adopt()
    (workspace.folder / "workspace.json").write_text(json.dumps({"id": "x", "format": 2}))
    assert "has format 2, and this ppigraph reads formats up to 1. Upgrade" in refusal("status")


def test_an_older_graph_is_migrated_in_order_and_carries_on_after_a_failure(workspace, monkeypatch):
    calls = []

    def second(db):
        calls.append("second")
        if calls.count("second") == 1:
            raise GraphError("The power failed.")

    monkeypatch.setattr(formats, "MIGRATIONS", [lambda db: calls.append("first"), second])
    assert "power failed" in refusal("status")
    assert rows("query", FORMAT) == rows("query", FORMAT) == [{"format": 3}]
    assert calls == ["first", "second", "second"]


def test_an_older_workspace_is_migrated_once_and_keeps_its_graph(workspace, monkeypatch):
    workspace.db_adopt()
    card, calls = workspace.folder / "workspace.json", []
    before = json.loads(card.read_text())
    monkeypatch.setattr(site, "MIGRATIONS", [calls.append])
    rows("status")
    rows("status")
    assert calls == [workspace.folder]
    assert json.loads(card.read_text()) == before | {"format": 2}


def test_a_graph_can_be_adopted_by_another_workspace(workspace, tmp_path):
    workspace.db_adopt()
    with ppigraph.open(tmp_path / "other") as other:
        with pytest.raises(ppigraph.Error, match="db adopt"):
            other.db_backup(tmp_path)
        other.db_adopt()
        assert other.db_backup(tmp_path)["proteins"].tolist() == [0]


def test_services_that_start_together_set_up_an_empty_database(workspace):
    def first_use(_):
        with ppigraph.open() as opened:
            return opened.query(FORMAT)["format"].tolist()

    indexes = "SHOW INDEXES WHERE type IN ['RANGE', 'TEXT'] AND owningConstraint IS NULL"
    declared = set(workspace.query(indexes)["name"])
    for name in declared:
        workspace.query(f"DROP INDEX {name}", write=True)
    workspace.query("MATCH (s:State) DELETE s", write=True)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_use, range(4))) == [[1]] * 4
    assert set(workspace.query(indexes)["name"]) == declared
