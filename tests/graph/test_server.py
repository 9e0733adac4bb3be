import json
import os
import stat
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

import ppigraph
from ppigraph.graph.database import Database
from ppigraph.graph.server.managed import ManagedServer
from support.commands import process, refusal
from support.uniprot_server import unreachable_url


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_managed_server_is_shared_heals_and_stops_when_idle(tmp_path, monkeypatch):
    folder = tmp_path / "my data"
    server = ManagedServer(folder / "neo4j")
    try:
        together = [process("db", "start", "--workspace", folder, "--format", "json") for _ in range(2)]
        outputs = [command.communicate() for command in together]
        assert [command.returncode for command in together] == [0, 0], outputs
        first, second = (json.loads(output) for output, _ in outputs)
        assert first == second
        assert first[0]["uri"].startswith("bolt://127.0.0.1:")

        java = psutil.Process(server.running().pid)
        listening = [c.laddr.ip for c in java.net_connections() if c.status == psutil.CONN_LISTEN]
        assert listening and all(address.endswith("127.0.0.1") for address in listening)
        assert server.password_file.read_text() not in " ".join(java.cmdline())
        assert os.name == "nt" or stat.S_IMODE(server.password_file.stat().st_mode) == 0o600

        idle = 3
        with ppigraph.open(folder) as workspace:
            workspace.query("CREATE (:Note {text: 'kept'})", write=True)
            monkeypatch.setenv("PPIGRAPH_IDLE_MINUTES", str(idle / 60))
            java.kill()
            assert workspace.query("MATCH (n:Note) RETURN n.text AS text")["text"].tolist() == ["kept"]

        revived = server.running()
        other_client = Database(server.address(revived), patience=0)
        busy_until = time.monotonic() + 2 * idle
        while time.monotonic() < busy_until:
            other_client.read("RETURN 1")
            time.sleep(0.2)
        assert server.running() == revived
        wait_until(lambda: server.running() is None)
        other_client.close()
    finally:
        server.stop()


def test_a_copied_workspace_does_not_take_the_original_s_server(neo4j_address, tmp_path):
    [java] = [
        p
        for p in psutil.process_iter()
        if any(neo4j_address.uri.endswith(f":{c.laddr.port}") for c in _listening(p))
    ]
    note = {"pid": java.pid, "keeper_pid": 0, "bolt_port": 1, "http_port": None}
    (tmp_path / "server.json").write_text(json.dumps(note))
    assert ManagedServer(tmp_path).running() is None
    assert not ManagedServer(tmp_path).stop()
    assert java.is_running()


def _listening(candidate):
    try:
        return [c for c in candidate.net_connections() if c.status == psutil.CONN_LISTEN]
    except psutil.Error:
        return []


def test_a_jar_with_another_checksum_is_refused_and_deleted(tmp_path, monkeypatch):
    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"not a jar")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("PPIGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        monkeypatch.setenv("PPIGRAPH_CACHE", str(tmp_path / "cache"))
        assert "checksum" in refusal("db", "start", "--workspace", tmp_path / "data")
        mirror.shutdown()
    assert not list(tmp_path.rglob("*.jar"))


def test_no_network_on_first_use_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PPIGRAPH_CACHE", str(tmp_path / "cache"))
    with unreachable_url() as url:
        monkeypatch.setenv("PPIGRAPH_MAVEN_MIRROR", url)
        assert "needs a network" in refusal("db", "start", "--workspace", tmp_path / "data")


def test_a_wrong_password_is_named_and_not_shown(workspace, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-secret")
    message = refusal("status")
    assert "NEO4J_PASSWORD" in message
    assert "not-the-secret" not in message


@pytest.mark.parametrize("uri", ["localhost:7687", "bolt://neo4j:secret@127.0.0.1:1"])
def test_a_malformed_uri_is_explained(tmp_path, monkeypatch, uri):
    monkeypatch.setenv("NEO4J_URI", uri)
    message = refusal("status", "--workspace", tmp_path)
    assert "bolt://host:7687" in message
    assert "secret" not in message


def test_a_database_that_holds_another_project_is_left_alone(workspace):
    workspace.query("MATCH (s:State) DELETE s CREATE (:Batch {number: 7})", write=True)
    assert "somebody else's Batch nodes" in refusal("status")
    assert workspace._site.db.write("MATCH (b:Batch) DELETE b RETURN count(*) AS count") == [{"count": 1}]


def test_an_own_server_leaves_no_managed_one(workspace):
    workspace.query("RETURN 1")
    assert not (workspace.folder / "neo4j").exists()
    assert "neither starts nor stops" in refusal("db", "stop")
