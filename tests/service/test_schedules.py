import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from ppigraph.ingest.example import write_example
from ppigraph.workers.service import watching
from ppigraph.workers.service.schedules import next_run
from support.cluster import QUICK, SMALL, wait_for
from support.commands import command, refusal, rows
from support.graphs import pairs

EVERY_SECOND = "* * * * * *"


@pytest.fixture
def settled(monkeypatch):
    monkeypatch.setenv("PPIGRAPH_SETTLE_SECONDS", "-1")


@pytest.fixture
def served(tmp_path):
    """The URL of a folder, and the status of each answer."""
    statuses = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.path.startswith("/latest"):
                self.send_response(302)
                self.send_header("Location", "/" + max(path.name for path in tmp_path.glob("*.txt")))
                self.end_headers()
            else:
                super().do_GET()

        def log_request(self, code="-", size="-"):
            statuses.append(code)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", statuses
        server.shutdown()


def test_a_dropped_release_becomes_a_new_model_and_new_edges(cluster, ws, start, tmp_path):
    def looks(count):
        for _ in range(count):
            last = cluster.cypher("MATCH (s:Schedule) RETURN s.looked_at")
            wait_for(lambda last=last: cluster.cypher("MATCH (s:Schedule) RETURN s.looked_at") != last)

    cluster.have_workers(1)
    cluster.start("scheduler")
    known, [old_model] = pairs(ws), ws.models()["id"]
    with cluster.training_held_up():
        ws.schedule_add("watch", EVERY_SECOND, timezone="Asia/Kolkata", watch=tmp_path, offline=True, **QUICK)
        [first] = wait_for(lambda: ws.jobs()["id"].tolist())
        shutil.copy(start.next_release, tmp_path)
        assert "never overlap" in refusal("schedule", "run", "watch")
        cluster.redis.stop()  # and with it all that redbeat knows
        cluster.redis.start()
        assert ws.jobs()["id"].tolist() == [first]

    second = wait_for(lambda: ws.jobs()["id"].tolist()[1:])[0]
    assert [cluster.ended(job)["state"] for job in (first, second)] == ["done", "done"]
    assert ws.releases()["name"].tolist()[-1] == "2021-01-01"
    assert pairs(ws) - known
    [active] = ws.models().query("status == 'active'")["id"]
    assert active != old_model
    assert cluster.cypher("MATCH ()-[p:PREDICTED_INTERACTION]->() RETURN DISTINCT p.model AS id") == [
        {"id": active}
    ]

    looks(2)
    reported_at = (cluster.folder / "report.html").stat().st_mtime
    assert reported_at > cluster.job(second)["ended_at"].to_native().timestamp()
    assert ws.jobs()["schedule"].tolist() == ["watch", "watch"]
    assert ws.schedule_list()["outcome"].tolist() == ["Nothing new."]
    ws.schedule_remove("watch")
    [scheduler] = (each for each, name in cluster.processes.items() if name == "scheduler")
    scheduler.terminate()
    assert scheduler.wait() == 0
    cluster.stop_all()


def test_new_files_load_oldest_first_and_a_bad_one_blocks_nothing(alone, start, tmp_path, settled):
    for release in (2, 1, 0, -1):
        write_example(tmp_path, **SMALL, release=release)
    (tmp_path / "a-login-page.txt").write_text("<html></html>")
    alone.schedule_add("watch", "0 2 * * *", watch=tmp_path, offline=True, **QUICK)

    message = refusal("schedule", "run", "watch")
    assert "2 watched file(s) were refused" in message
    assert "a-login-page.txt: this is a web page" in message
    assert "2019-01-01 is older" in message
    assert alone.releases()["name"].tolist()[2:] == ["2021-01-01", "2022-01-01"]
    assert alone.models()["status"].tolist() == ["superseded", "active"]

    assert "Nothing new" in command("schedule", "run", "watch").stderr
    assert alone.jobs()[["kind", "state"]].to_numpy().tolist() == [["scheduled", "failed"]]


def test_a_file_that_kills_its_process_blocks_nothing(alone, start, tmp_path, settled):
    shutil.copy(start.next_release, tmp_path)
    (tmp_path / "huge.txt").write_text("Reading this takes all memory.")
    alone.schedule_add("watch", "0 2 * * *", watch=tmp_path, offline=True, **QUICK)
    script = """import os, ppigraph
from ppigraph.workers import incoming
read = incoming.read_file
incoming.read_file = lambda path, **o: os.kill(os.getpid(), 9) if "huge" in path.name else read(path, **o)
ppigraph.open().schedule_run("watch")"""
    for _ in range(2):
        assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGKILL

    assert "huge.txt: the process died 2 times" in refusal("schedule", "run", "watch")
    assert alone.releases()["name"].tolist()[-1] == "2021-01-01"
    assert "Nothing new" in command("schedule", "run", "watch").stderr
    os.utime(tmp_path / "huge.txt", (0, 0))
    assert "huge.txt: the format is not recognised" in refusal("schedule", "run", "watch")


def test_a_file_that_is_still_being_copied_is_left_alone(tmp_path, monkeypatch):
    for name in ("done.txt", "big.txt.crdownload", ".big.txt.Xq3f", "~$plate.xlsx"):
        (tmp_path / name).write_text("data")
    (tmp_path / "folder").mkdir()
    found = watching.look(str(tmp_path), {}, tmp_path)
    assert (found.files, found.seen) == ([], {})
    assert found.remarks == ["done.txt may still be being copied, so it waits for the next run."]

    monkeypatch.setenv("PPIGRAPH_SETTLE_SECONDS", "-1")
    found = watching.look(str(tmp_path), {}, tmp_path)
    assert found.files == [tmp_path / "done.txt"]
    assert watching.look(str(tmp_path), found.seen, tmp_path).files == []
    (tmp_path / "done.txt").write_text("other data")
    assert watching.look(str(tmp_path), found.seen, tmp_path).files == [tmp_path / "done.txt"]


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux tells which files are open for writing")
def test_a_stalled_copy_is_left_alone(tmp_path, settled):
    with (tmp_path / "release.txt").open("w"):
        assert watching.look(str(tmp_path), {}, tmp_path).files == []


def test_a_url_is_downloaded_when_it_has_changed(served, tmp_path, tmp_path_factory):
    (url, statuses), downloads = served, tmp_path_factory.mktemp("downloads")
    (tmp_path / "Scere20160731.txt").write_text("old")
    first = watching.look(f"{url}/latest", {}, downloads)
    assert [(file.name, file.read_text()) for file in first.files] == [("Scere20160731.txt", "old")]
    assert watching.look(f"{url}/latest", first.seen, downloads).files == []
    assert statuses[-1] == 304
    assert watching.look(f"{url}/latest", {"sha256": first.seen["sha256"]}, downloads).files == []

    (newer := tmp_path / "Scere20170205.txt").write_text("new")
    os.utime(newer, (time.time() + 5,) * 2)
    assert watching.look(f"{url}/latest", first.seen, downloads).files == [downloads / newer.name]

    missing = watching.look(f"{url}/gone.txt?token=s3cret", first.seen, downloads)
    assert (missing.files, missing.seen) == ([], first.seen)
    assert missing.remarks == ["Cannot download the watched file (HTTP 404)."]


def test_a_watched_url_is_loaded_and_trained_on(alone, start, served, tmp_path):
    shutil.copy(start.next_release, tmp_path)
    alone.schedule_add("url", "0 2 * * *", watch=f"{served[0]}/latest", offline=True, **QUICK)
    assert alone.schedule_run("url")["status"].tolist() == ["active"]
    assert alone.releases()["name"].tolist()[-1] == "2021-01-01"
    assert alone.schedule_run("url").empty


def test_schedules_are_added_listed_and_removed(alone):
    [added] = rows("schedule", "add", "nightly", "0 2 * * *", "--timezone", "Asia/Kolkata", "--seed", 3)
    assert added["next_run"].endswith("T02:00:00+05:30")
    assert added["options"] == {"seed": 3}
    assert rows("schedule", "list") == [added]
    for arguments, cause in [
        (["nightly", "0 3 * * *"], "already"),
        (["x", "at night"], "not a cron expression"),
        (["x", "0 2 30 2 *"], "not a cron expression"),
        (["x", "0 2 * * *", "--timezone", "Mars/Olympus"], "no time zone"),
        (["x y", "0 2 * * *"], "cannot name"),
        (["x", "0 2 * * *", "--watch", "/no/such/folder"], "not a folder"),
        (["x", "0 2 * * *", "--watch", "http://me:s3cret@127.0.0.1/file"], ".netrc"),
        (["x", "0 2 * * *", "--model", "oracle"], "oracle"),
    ]:
        assert cause in refusal("schedule", "add", *arguments)
    assert command("schedule", "remove", "nightly").exit_code == 0
    assert "no schedule" in refusal("schedule", "remove", "nightly")
    assert rows("schedule") == []


@pytest.mark.parametrize(
    ("after", "runs"),
    [
        ("2027-03-27T12:00", ["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]),
        ("2027-10-30T12:00", ["2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"]),
    ],
)
def test_a_nightly_run_happens_once_when_the_clocks_change(after, runs):
    last = datetime.fromisoformat(after).replace(tzinfo=UTC)
    for expected in runs:
        last = next_run("30 2 * * *", "Europe/Berlin", last.timestamp() + 1)
        assert last.isoformat() == expected
