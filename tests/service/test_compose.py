"""With no container engine: the file is validated, and the services' commands run as plain processes."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.cluster import wait_for
from support.commands import refusal
from support.redis_server import conda_program, free_port, redis_program

ROOT = Path(__file__).parents[2]
PASSWORDS = {"NEO4J_PASSWORD": "graphsecret1", "REDIS_PASSWORD": "queuesecret2"}


def compose_config(variables):
    program = shutil.which("docker-compose") or conda_program("docker-compose", ">=2") / "bin/docker-compose"
    arguments = [
        "--file",
        ROOT / "docker-compose.yml",
        "--env-file",
        os.devnull,
        "config",
        "--format",
        "json",
    ]
    return subprocess.run([program, *arguments], env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    done = compose_config(PASSWORDS)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.replace("$$", "$"))["services"]


@pytest.mark.parametrize("missing", PASSWORDS)
def test_there_is_no_default_password(missing):
    done = compose_config({name: value for name, value in PASSWORDS.items() if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_every_service_is_locked_down(services):
    assert set(services) == {"neo4j", "redis", "worker", "scheduler"}
    for service in services.values():
        assert service["user"] not in ("root", "0")
        assert any(volume["type"] == "volume" for volume in service["volumes"])
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", []))
        command_lines = str([service.get("command"), service["healthcheck"]["test"]])
        assert not any(password in command_lines for password in PASSWORDS.values())
    assert services["worker"]["deploy"]["replicas"] == 2
    assert not {"container_name", "ports"} & set(services["worker"]), "either would stop it from scaling"


def test_the_image_is_built_from_files_that_a_clone_has():
    kept = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    assert "requirements.lock" in kept
    assert all((ROOT / name).exists() for name in kept)


def test_the_neo4j_image_is_the_version_that_the_tests_run(services, deployment):
    [server] = deployment.cypher("CALL dbms.components() YIELD versions")
    assert services["neo4j"]["image"] == f"neo4j:{server['versions'][0]}-community"
    known = {row["name"] for row in deployment.cypher("SHOW SETTINGS YIELD name")}
    for variable in services["neo4j"]["environment"].keys() - {"NEO4J_AUTH"}:
        assert variable.removeprefix("NEO4J_").replace("_", ".").replace("..", "_") in known


def test_the_services_commands_work_together(services, cluster, ws, start, tmp_path, monkeypatch):
    port, programs = str(free_port()), [Path(sys.executable).parent, Path(redis_program()).parent]
    monkeypatch.setenv("PATH", os.pathsep.join([*map(str, programs), os.environ["PATH"]]))
    broker = services["worker"]["environment"]["PPIGRAPH_BROKER_URL"]
    monkeypatch.setenv("PPIGRAPH_BROKER_URL", broker.replace("@redis:6379", f"@127.0.0.1:{port}"))
    monkeypatch.setenv("REDISCLI_AUTH", services["redis"]["environment"]["REDISCLI_AUTH"])

    def up(name, *arguments):
        command = [*services[name]["command"], *arguments]
        cluster.processes[subprocess.Popen(command, cwd=tmp_path, start_new_session=True)] = name

    def is_healthy(name):
        check = services[name]["healthcheck"]["test"][1:]
        if name == "redis":
            check[1:1] = ["-p", port]
        return subprocess.run(check, capture_output=True).returncode == 0

    up("redis", "--bind", "127.0.0.1", "--port", port)
    wait_for(lambda: is_healthy("redis"))
    with monkeypatch.context() as without_password:
        without_password.delenv("REDISCLI_AUTH")
        assert not is_healthy("redis")
    assert "No worker" in refusal("worker", "--check")
    up("worker")
    up("scheduler")
    assert ws.ingest(start.next_release)["release"].tolist() == ["2021-01-01"]
    wait_for(lambda: is_healthy("worker"))
    wait_for(lambda: is_healthy("scheduler"))
