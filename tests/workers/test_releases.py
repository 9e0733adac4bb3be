import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ppigraph
from ppigraph.graph.lease import graph_state
from ppigraph.ingest.example import write_example
from support.commands import process, refusal, rows
from support.graphs import contents, pairs, wipe
from support.releases import PULL_DOWN, TWO_HYBRID, accession, counts, dip, node, sheet, uniprot

P1, P2, P3, P4, P9 = map(accession, (1, 2, 3, 4, 9))


def evidence(workspace, a, b, edge="INTERACTS_WITH"):
    return workspace.query(f"MATCH ({{id: $a}})-[r:{edge}]-({{id: $b}}) RETURN r", a=a, b=b)["r"].item()


def test_a_release_applies_its_difference_and_undo_takes_it_back(workspace, tmp_path):
    workspace.ingest(dip(tmp_path / "Scere20150101.txt", [(1, 2), (2, 3), (3, 4), (4, 4)]))
    before = contents(workspace)
    later = dip(tmp_path / "Scere20160101.txt", [(4, 4), (2, 1), (3, 2, [PULL_DOWN, TWO_HYBRID]), (1, 3)])

    assert counts(workspace.ingest(later, dry_run=True)) == [(1, 1, 1, 2)]
    assert contents(workspace) == before
    assert counts(workspace.ingest(later)) == [(1, 1, 1, 2)]
    assert pairs(workspace) == {(P1, P2), (P2, P3), (P1, P3), (P4, P4)}
    assert evidence(workspace, P2, P3)["kinds"] == ["binary", "co-complex"]
    assert evidence(workspace, P2, P3)["since"] == "2015-01-01"
    assert evidence(workspace, P3, P4, "RETIRED_INTERACTION")["until"] == "2016-01-01"
    changes = rows("releases", "diff", "20150101", later.name)
    assert [(row["change"], row["a"], row["b"]) for row in changes] == [
        ("added", P1, P3),
        ("removed", P3, P4),
        ("changed", P2, P3),
    ]

    assert rows("releases", "undo")[0]["file"] == later.name
    assert contents(workspace) == before
    workspace.releases_undo()
    assert contents(workspace) == set()
    assert "nothing to undo" in refusal("releases", "undo")


def test_one_series_never_moves_or_retires_another_s_pairs(workspace, tmp_path):
    workspace.ingest(dip(tmp_path / "Scere20150101.txt", [(1, 2), (2, 3)]))
    workspace.ingest(sheet(tmp_path / "ours.tsv", f"{P1}\t{P2}", f"{P2}\t{P3}"))
    assert counts(workspace.ingest(sheet(tmp_path / "more.tsv", f"{P1}\t{P3}", f"{P2}\t{P1}"))) == [
        (1, 0, 0, 1)
    ]
    assert evidence(workspace, P1, P2)["sources"] == ["DIP", "lab"]

    assert counts(workspace.ingest(dip(tmp_path / "Scere20160101.txt", [(2, node(3, P9))]))) == [(0, 1, 1, 0)]
    assert pairs(workspace) == {(P1, P2), (P2, P3), (P1, P3), (P2, P9)}
    assert evidence(workspace, P1, P2)["sources"] == evidence(workspace, P2, P3)["sources"] == ["lab"]
    assert pairs(workspace, "RETIRED_INTERACTION") == set()


def test_a_file_is_loaded_once_and_an_older_or_cut_release_only_by_force(workspace, tmp_path):
    chain = [(number, number + 1) for number in range(1, 41)]
    old, new = dip(tmp_path / "Scere20150101.txt", chain[1:]), dip(tmp_path / "Scere20160101.txt", chain)
    workspace.ingest(old, new)
    before, counter = contents(workspace), graph_state(workspace._site.db).counter

    assert counts(workspace.ingest(old, new)) == [(0, 0, 0, 39), (0, 0, 0, 40)]
    assert "older than 2016-01-01" in refusal("ingest", old)
    cut = dip(tmp_path / "Scere20170101.txt", chain[:20])
    assert "retire 20 of the 40 pairs" in refusal("ingest", uniprot(tmp_path / "good.tsv", {P1: "ABC1"}), cut)
    assert "no such file" in refusal("ingest", tmp_path / "missing.txt")
    assert (contents(workspace), graph_state(workspace._site.db).counter) == (before, counter)

    assert counts(workspace.ingest(old, force=True)) == [(0, 1, 0, 39)]
    assert counts(workspace.ingest(cut, force=True)) == [(1, 20, 0, 19)]


def test_any_file_can_be_made_a_series(workspace, tmp_path):
    options = {"series": "our screen", "taxon": 4932}
    workspace.ingest(sheet(tmp_path / "one.csv", "a,b", "x1,x2", "x2,x3"), **options)
    workspace.ingest(sheet(tmp_path / "two.csv", "a,b", "x1,x2"), **options)
    assert pairs(workspace) == {("x1", "x2")}


def test_a_negative_is_kept_and_removes_nothing(workspace, tmp_path):
    workspace.ingest(dip(tmp_path / "Scere20150101.txt", [(1, 2), (2, 3)]))
    workspace.ingest(
        sheet(tmp_path / "plate.csv", "a,b,result,assay", f"{P1},{P2},negative,Y2H", f"{P1},{P3},0,Y2H")
    )
    assert pairs(workspace) == {(P1, P2), (P2, P3)}
    assert pairs(workspace, "TESTED_NEGATIVE") == {(P1, P2), (P1, P3)}


_NODES = st.sampled_from([*map(node, range(1, 6)), node(6, None), node(7, P1)])
_ROWS = st.tuples(_NODES, _NODES, st.lists(st.sampled_from([TWO_HYBRID, PULL_DOWN]), min_size=1, max_size=2))
_RELEASES = st.tuples(st.sampled_from(["", "CR"]), st.booleans(), st.lists(_ROWS, min_size=1, max_size=6))


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(_RELEASES, min_size=2, max_size=4))
def test_any_sequence_of_releases_ends_as_the_last_alone_and_undoes_step_by_step(
    workspace, tmp_path_factory, releases
):
    def known():
        found = contents(workspace, without=["since"])
        return {edge for edge in found if isinstance(edge, tuple) and edge[1] == "INTERACTS_WITH"}

    folder, last, history = tmp_path_factory.mktemp("releases"), {}, []
    wipe(workspace._site.db)
    for year, (core, renamed, interactions) in enumerate(releases, 2001):
        changes = {node(2): node(2, P9), node(6, None): node(6, P3)} if renamed else {}
        interactions = [(changes.get(a, a), changes.get(b, b), methods) for a, b, methods in interactions]
        last[core] = dip(folder / f"Scere{year}0101{core}.txt", interactions)
        before = contents(workspace)
        workspace.ingest(last[core], force=True)
        if len(workspace.releases()) > len(history):
            history.append(before)
    in_order = known()

    for earlier in reversed(history):
        workspace.releases_undo()
        assert contents(workspace) == earlier
    workspace.ingest(*last.values())
    assert known() == in_order


def test_two_loads_at_once_and_a_killed_one_leave_whole_releases(workspace, tmp_path):
    size = {"proteins": 1500, "interactions": 15_000}
    first, other = (write_example(tmp_path, taxon=taxon, **size)[0] for taxon in (4932, 9606))
    db = workspace._site.db
    with process("ingest", first) as killed:
        while not graph_state(db).changing and killed.poll() is None:
            time.sleep(0.005)
        killed.kill()
    with process("ingest", other) as one, process("ingest", other) as two:
        errors = [command.communicate()[1] for command in (one, two)]
    assert (one.returncode, two.returncode) == (0, 0), errors

    releases = workspace.releases()
    assert releases["file"].tolist() == [first.name, other.name]
    assert len(pairs(workspace)) == releases["added"].sum()


def test_a_mistyped_workspace_is_not_set_up(tmp_path):
    with ppigraph.open(tmp_path / "typo") as workspace, pytest.raises(ppigraph.Error, match="no workspace"):
        workspace.predictions()
    assert "empty" in refusal("ingest", sheet(tmp_path / "empty.txt"), "--workspace", tmp_path / "typo")
    assert not (tmp_path / "typo").exists()
