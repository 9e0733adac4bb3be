"""Jobs that their command runs by itself."""

import subprocess
import sys

import pytest

import ppigraph
from ppigraph.graph import jobs
from support.cluster import predicted, wait_for
from support.commands import command, process, refusal, rows


def training(cluster):
    """The id of the one job, once it has read the graph."""
    return wait_for(lambda: cluster.cypher("MATCH (j:Job {step: 'Finding homologues'}) RETURN j.id"))[0][
        "j.id"
    ]


def test_a_finished_job_is_listed(alone, start):
    alone.ingest(start.next_release)
    [job] = rows("jobs")
    assert (job["kind"], job["state"], job["attempts"], job["error"]) == ("ingest", "done", 1, None)
    assert rows("jobs", "wait", job["id"])[0]["file"] == start.next_release.name
    assert "has ended already" in refusal("jobs", "cancel", job["id"])


def test_bad_input_and_dry_runs_leave_no_job(alone, start, tmp_path):
    (bad := tmp_path / "bad.txt").write_text("nonsense")
    refusal("ingest", bad)
    alone.ingest(start.next_release, dry_run=True)
    assert alone.jobs().empty


def test_a_job_whose_command_was_killed_has_failed(cluster, alone):
    with cluster.training_held_up(), process("train") as running:
        training(cluster)
        assert alone.jobs()["state"].tolist() == ["running"]
        running.kill()
    [job] = rows("jobs")
    assert job["state"] == "failed"
    assert "died" in job["error"]


def test_a_job_can_be_cancelled_from_another_command(cluster, alone, start):
    with cluster.training_held_up():
        running = process("train")
        assert rows("jobs", "cancel", training(cluster))[0]["state"] == "cancelled"
    assert "was cancelled" in running.communicate()[1]
    assert running.returncode == 1
    assert alone.jobs()["state"].tolist() == ["cancelled"]
    assert predicted(alone) == start.old


def test_only_the_newest_records_are_kept(alone, start, monkeypatch):
    monkeypatch.setattr(jobs, "KEPT", 2)
    alone.ingest(start.next_release)
    alone.releases_undo()
    alone.ingest(start.files[0])
    assert alone.jobs()["kind"].tolist() == ["undo", "ingest"]


def test_mistakes_get_one_message(alone):
    for name in ("show", "wait", "cancel"):
        assert "There is no job 'nope'" in refusal("jobs", name, "nope")
    for arguments in (["train", "--detach"], ["worker"], ["scheduler"]):
        assert "set PPIGRAPH_BROKER_URL" in refusal(*arguments)
    with pytest.raises(ppigraph.Error, match="not a job"):
        alone.submit("db_stop")


def test_listing_makes_no_workspace(tmp_path):
    for name in ("jobs", "schedule"):
        assert command("-w", tmp_path / "none", name, "--format", "json").stdout == "[]\n"
    assert not (tmp_path / "none").exists()


def test_celery_is_not_imported_without_a_broker(alone, start):
    script = f"""import sys, ppigraph, ppigraph.cli
with ppigraph.open() as ws: ws.ingest({str(start.files[0])!r}); ws.jobs()
print({{'celery', 'redis', 'kombu'}} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
