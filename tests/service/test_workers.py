import os
import signal
from contextlib import closing
from functools import partial

import pytest
import redis

import ppigraph
from ppigraph.ingest.example import write_example
from ppigraph.workers.service.broker import Broker
from ppigraph.workers.site import Site
from support.cluster import LEASE_SECONDS, QUICK, owner_process, predicted, wait_for
from support.commands import command, process, refusal, rows
from support.graphs import contents
from support.redis_server import free_port


def test_with_no_worker_a_command_says_so_and_keeps_waiting(cluster, ws, start):
    cluster.stop_all()
    with process("ingest", start.next_release, "--format", "tsv") as following:
        assert "No worker is listening" in following.stderr.readline()
        assert ws.jobs()[["kind", "state"]].to_numpy().tolist() == [["ingest", "queued"]]
        cluster.have_workers(2)
        out, err = following.communicate()
    assert following.returncode == 0
    assert f"Read {start.next_release.name}" in err
    assert "2021-01-01" in out, "the copy kept the name that tells its release"
    assert ws.jobs()["state"].tolist() == ["done"]


def test_workers_predict_what_one_process_does(cluster, ws, start):
    cluster.have_workers(2)
    assert ws.train(**QUICK, seed=1)["status"].tolist() == ["active"]
    assert predicted(ws) == start.new
    assert "Learning from hidden edges, part 4 of 4" in cluster.log()
    [job] = ws.jobs()["id"]
    wait_for(lambda: not (cluster.folder / "jobs" / job).exists())


def test_workers_evaluate_as_one_process_does(cluster, ws, start, tmp_path, monkeypatch):
    cluster.have_workers(2)
    table = tmp_path / "pairs.tsv"
    ws.query("MATCH (a)-[:INTERACTS_WITH]->(b) RETURN a.id AS a, b.id AS b, 1 AS label").to_csv(
        table, sep="\t", index=False
    )
    arguments = ["evaluate", table, "--uniprot", start.files[1], "--model", "l3", "--folds", 2]
    job = command(*arguments, "--detach").stdout.strip()
    on_workers = rows("jobs", "wait", job)
    monkeypatch.delenv("PPIGRAPH_BROKER_URL")
    assert len(on_workers) == 2
    assert on_workers == rows(*arguments)


def test_a_detached_job_needs_its_input_no_longer(cluster, ws, tmp_path):
    cluster.have_workers(2)
    files = write_example(tmp_path, proteins=40, interactions=60, taxon=4932)
    [job] = rows("ingest", *files, "--detach")
    for file in files:
        file.unlink()
    assert job["kind"] == "ingest"
    assert [row["file"] for row in rows("jobs", "wait", job["id"])] == [file.name for file in files]
    assert files[0].name in command("jobs", "show", job["id"]).stdout


def test_a_bad_file_fails_at_once_under_the_name_that_the_user_gave(cluster, ws, tmp_path):
    cluster.have_workers(2)
    before = contents(ws)
    (bad := tmp_path / "login.txt").write_text("<html>Please log in</html>")
    assert refusal("ingest", bad).startswith(f"{bad}: this is a web page")
    assert str(tmp_path / "missing.txt") in refusal("ingest", tmp_path / "missing.txt")
    assert ws.jobs()[["state", "attempts"]].to_numpy().tolist() == [["failed", 1]]
    assert contents(ws) == before


def test_a_task_outlasts_its_lease_until_it_is_cancelled(cluster, ws, start):
    cluster.have_workers(2)
    with cluster.training_held_up() as reached:
        job = ws.submit("train", **QUICK, seed=1)
        task = reached(job)
        wait_for(lambda: reached(job)["lease_until"] > task["lease_until"] + 1000 * LEASE_SECONDS / 4)
        assert reached(job)["owner"] == task["owner"]
        assert "Finding homologues" in ws.jobs()["progress"][0]
        child = owner_process(task["owner"])
        assert rows("jobs", "cancel", job)[0]["state"] == "cancelled"
        wait_for(lambda: not child.is_running())
    assert "cancelled" in refusal("jobs", "wait", job)
    assert predicted(ws) == start.old
    wait_for(lambda: not (cluster.folder / "jobs" / job).exists())


def test_ctrl_c_leaves_the_job_to_the_workers(cluster, ws):
    cluster.have_workers(2)
    with cluster.training_held_up() as reached:
        job = ws.submit("train", **QUICK)
        reached(job)
        cluster.cypher("MATCH (j:Job) SET j.messages = ['[20, \"Following.\"]']")
        # A shell's background job, as this test may be, ignores Ctrl-C and passes that on.
        heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        with process("jobs", "wait", job, preexec_fn=heed_ctrl_c) as following:
            assert following.stderr.readline() == "Following.\n"
            following.send_signal(signal.SIGINT)
            assert f"jobs cancel {job}" in following.communicate()[1]
        assert cluster.job(job)["state"] == "running"
    assert cluster.ended(job)["state"] == "done"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:s3cret@127.0.0.1:{closed}/0", "Cannot reach Redis at 127.0.0.1"),
        ("redis://:s3cret@127.0.0.1:{open}/0", "refused the password"),
        ("redis://:s3cret/x@127.0.0.1:{open}/0", "must look like"),
        ("redis://127.0.0.1:{open}/0?password=s3cret", "must look like"),
        ("redis://:s3cret;x@127.0.0.1:{open}/0", "must look like"),
        ("redis://:s3cret@127.0.0.1:{open}?db=1", "must look like"),
        ("amqp://:s3cret@127.0.0.1:{closed}", "must look like"),
    ],
)
def test_a_broker_that_fails_is_named_and_its_password_is_not(cluster, ws, monkeypatch, url, cause):
    monkeypatch.setenv("PPIGRAPH_BROKER_URL", url.format(closed=free_port(), open=cluster.redis.port))
    for name in ("train", "worker", "scheduler"):
        message = refusal(name)
        assert cause in message
        assert "s3cret" not in message
    assert ws.jobs().empty


def test_an_untrusted_certificate_is_not_taken_for_a_stopped_broker(cluster):
    error = redis.ConnectionError("Error 1 connecting. [SSL: CERTIFICATE_VERIFY_FAILED] self-signed")
    with closing(Broker(Site(cluster.folder))) as broker:
        assert "?ssl_ca_certs=" in broker.explain(error)


def test_a_job_from_another_workspace_is_refused(cluster, start, tmp_path):
    with ppigraph.open(tmp_path / "other") as other, pytest.raises(ppigraph.Error, match="another workspace"):
        other.ingest(start.next_release)
    assert not any((tmp_path / "other/jobs").iterdir())


def test_workers_clear_away_only_their_own_abandoned_folders(cluster):
    cluster.have_workers(2)
    abandoned, users_own = (cluster.folder / "jobs" / name for name in ("0123456789ab", "slurm-run1"))
    for folder in (users_own, abandoned):
        folder.mkdir(parents=True)
        os.utime(folder, (0, 0))
    wait_for(lambda: not abandoned.exists())
    users_own.rmdir()


def test_a_worker_stops_cleanly_when_asked(cluster, ws, start):
    cluster.have_workers(2)
    cluster.kill(next(iter(cluster.processes)))
    [worker] = cluster.processes
    ws.ingest(start.files[1])
    worker.terminate()
    assert worker.wait() == 0
    cluster.kill(worker)
