import json
import zipfile

import pytest

import ppigraph
from ppigraph.graph import formats
from ppigraph.graph.changes import Writer
from ppigraph.graph.errors import GraphError
from ppigraph.workers import site
from support.cluster import QUICK, predicted
from support.commands import command, refusal, rows
from support.graphs import contents, wipe
from support.readers import readers
from support.releases import dip


def everything(workspace):
    asked = [row[:2] for row in predicted(workspace)[::7]]
    return {
        "graph": contents(workspace),
        "releases": workspace.releases().to_json(),
        "models": workspace.models().to_json(),
        "schedules": workspace.schedule_list().to_json(),
        "predictions": predicted(workspace),
        "scores": workspace.score(asked)["score"].tolist(),
        "partners": workspace.partners("SIM00001").to_json(),
    }


def rewritten(backup, path, change):
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            if (content := change(name, old.read(name))) is not None:
                new.writestr(name, content)
    return path


def test_a_backup_of_the_managed_server_restores_on_another(cluster, start, request, monkeypatch, tmp_path):
    for name in ("NEO4J_URI", "PPIGRAPH_BROKER_URL"):
        monkeypatch.delenv(name)
    with ppigraph.open() as managed:
        first = contents(managed)
        managed.ingest(start.next_release)
        managed.schedule_add("nightly", "0 2 * * *")
        expected = everything(managed)
        [made] = rows("db", "backup", tmp_path)
    assert made["predictions"] == len(expected["predictions"])

    other = request.getfixturevalue("workspace")
    assert rows("db", "restore", made["file"]) == [made]
    assert everything(other) == expected
    other.releases_undo()  # the ledger came along
    assert {each for each in contents(other) if each[1] == "INTERACTS_WITH"} == {
        each for each in first if each[1] == "INTERACTS_WITH"
    }


def test_restoring_over_a_graph_is_one_change(cluster, alone, start):
    expected = everything(alone)
    alone.ingest(start.next_release)
    later_model = alone.train(**QUICK, seed=2)["id"][0]
    later = predicted(alone)
    assert "--force" in refusal("db", "restore", start.backup)
    with readers(cluster) as answers:
        alone.db_restore(start.backup, force=True)
    assert answers == {later, start.old}
    assert everything(alone) == expected
    assert not (cluster.folder / "models" / later_model).exists()


@pytest.mark.parametrize("ending", ["finish", "abandon"])
def test_an_interrupted_restore_is_all_or_nothing(alone, start, monkeypatch, ending):
    restored = everything(alone)
    alone.ingest(start.next_release)
    before, apply_batch = everything(alone), Writer._apply_batch

    def fail_midway(self, number, undoing):
        if number == 2:
            raise GraphError("The power failed.")
        apply_batch(self, number, undoing)

    with monkeypatch.context() as failing:
        failing.setattr(Writer, "_apply_batch", fail_midway)
        assert "db abandon" in refusal("db", "restore", start.backup, "--force")
    if ending == "abandon":
        assert alone.db_abandon() == "restoring start.zip"
    assert everything(alone) == (restored if ending == "finish" else before)


def test_a_bad_backup_changes_nothing(alone, start, tmp_path):
    def newer(name, content):
        return content.replace(b'"graph": 1', b'"graph": 2') if name.endswith("backup.json") else content

    alone.ingest(start.next_release)
    before, whole = contents(alone), start.backup.read_bytes()
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "flipped.zip").write_bytes(whole[:-9000] + bytes(100) + whole[-8900:])
    rewritten(start.backup, tmp_path / "no-table.zip", lambda name, data: None if "MEMBER" in name else data)
    rewritten(start.backup, tmp_path / "no-model.zip", lambda name, data: None if "models/" in name else data)
    for path in [start.next_release, *sorted(tmp_path.glob("*.zip"))]:
        assert "is damaged, or is not from" in refusal("db", "restore", path, "--force"), path
    from_the_future = rewritten(start.backup, tmp_path / "newer.zip", newer)
    assert "Upgrade ppigraph" in refusal("db", "restore", from_the_future, "--force")
    assert contents(alone) == before


def test_a_backup_overwrites_nothing_unasked(alone, tmp_path):
    (taken := tmp_path / "notes.txt").write_text("mine")
    assert "--force" in refusal("db", "backup", taken)
    assert taken.read_text() == "mine"
    assert command("db", "backup", taken, "--force").stderr == ""


def test_a_backup_keeps_what_users_have_added(workspace, tmp_path):
    def graph():
        shown = "[labels({0}), properties({0})]".format
        edge = f"[type(x), properties(x), {shown('b')}]"
        edges = f"COLLECT {{ MATCH (a)-[x]->(b) RETURN {edge} ORDER BY type(x) }}"
        found = db.read(f"MATCH (a:!State&!Job&!LedgerPage) RETURN {shown('a')} AS node, {edges} AS edges")
        return sorted(json.dumps(row, sort_keys=True, default=repr) for row in found)

    db = workspace._site.db
    workspace.ingest(dip(tmp_path / "Scere20200101.txt", [(1, 2)]))
    db.write(
        """MATCH (p:Protein {id: 'P00001'})-[known]->(q) SET p:Bait, p.freezer = 3, known.checked = true
        CREATE (p)-[:`KEPT IN` {row: 1}]->(box:`Box) DELETE (x`)<-[:INTERACTS_WITH]-(q), (), (), (:Protein),
            (box)-[:NEXT]->(n:Note $note), (box)-[:NEXT]->(n)
        SET n += {at: datetime('2027-10-31T02:30:00.123456789+01:00[Europe/Berlin]'),
            local: localdatetime('2020-01-01T01:02'), utc: datetime('2020-01-01T01:02Z'),
            days: [date('2020-02-29')], noon: time('12:00-03:30'),
            late: localtime('23:59:59.000000001'), took: duration('P1M-2DT-3.5S'), whole: 1.0, odd: 0.0 / 0,
            here: point({latitude: 1, longitude: 2}), there: point({x: 1, y: 2, z: 3})}""",
        note={"odd ` name": "it's", "scan": b"\x00\xff", "none": []},
    )
    expected, backup = graph(), workspace.db_backup(tmp_path)["file"][0]
    wipe(db)
    workspace.db_restore(backup)
    assert graph() == expected
    assert db.read("MATCH (n:Note) RETURN toString(n.at) AS at, toString(n.took) AS took") == [
        {"at": "2027-10-31T02:30:00.123456789+01:00[Europe/Berlin]", "took": "P1M-2DT-3.5S"}
    ]

    db.write("MATCH (p:Bait)-[kept:`KEPT IN`]->() SET p.freezer = 4 DELETE kept CREATE (:Later)")
    workspace.db_restore(backup, force=True)
    assert db.write("MATCH (n:Later) DELETE n RETURN count(*) AS left") == [{"left": 1}]
    assert graph() == expected


def test_a_restore_is_refused_while_a_job_is_open(cluster, ws, start):
    job = ws.submit("train")
    assert job in refusal("db", "restore", start.backup, "--force")


def test_an_older_backup_is_migrated(start, workspace, monkeypatch):
    migrated = []
    monkeypatch.setattr(site, "MIGRATIONS", [lambda folder: migrated.extend(folder.glob("models/*"))])
    monkeypatch.setattr(formats, "MIGRATIONS", [lambda db: db.write("MATCH (m:Model) SET m.seed = 7")])
    workspace.db_restore(start.backup)
    assert len(migrated) == 1
    assert workspace.models()["seed"].tolist() == [7]
    assert workspace.query("MATCH (s:State) RETURN s.format AS format")["format"].tolist() == [2]
    assert json.loads((workspace.folder / "workspace.json").read_text())["format"] == 2
