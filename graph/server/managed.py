"""Starting, finding and stopping one workspace's server."""

import json
import logging
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil
from filelock import FileLock

from ppigraph.graph.address import Address
from ppigraph.graph.errors import GraphError
from ppigraph.graph.server import launch

log = logging.getLogger(__name__)

_START_SECONDS = 600  # recovery after a crash replays the transaction log
_STOP_SECONDS = 120


@dataclass(frozen=True)
class Running:
    """What is noted on disk once a server answers."""

    pid: int
    keeper_pid: int
    bolt_port: int
    http_port: int | None


class ManagedServer:
    def __init__(self, home: Path) -> None:
        self.home = home.resolve()
        self.password_file = self.home / "password"
        self._note = self.home / "server.json"

    def noted(self) -> Running | None:
        try:
            return Running(**json.loads(self._note.read_bytes()))
        except (FileNotFoundError, json.JSONDecodeError):
            return None

    def running(self) -> Running | None:
        """The live server. A note left by a killed one, or copied from another workspace, counts as none."""
        noted = self.noted()
        return noted if noted and _has_argument(noted.pid, launch.home_flag(self.home)) else None

    def address(self, running: Running) -> Address:
        password = self.password_file.read_text(encoding="utf-8")
        return Address(f"bolt://127.0.0.1:{running.bolt_port}", password=password, database="neo4j")

    def start(self, *, browser: bool = False) -> Running:
        """The running server, started now if need be; `browser` also has it serve Neo4j Browser."""
        with self._lock():
            running = self.running()
            if running is None or (browser and running.http_port is None):
                running = self._launch(browser)
            if not _has_argument(running.keeper_pid, str(self.home)):
                keeper = [sys.executable, "-P", "-m", "ppigraph.graph.server.keeper"]
                # Its folder is elsewhere, so that the keeper never holds the workspace open.
                pid = _detach([*keeper, str(self.home), str(running.pid)], Path(sys.prefix), os.devnull).pid
                running = replace(running, keeper_pid=pid)
                draft = self._note.with_suffix(".draft")
                draft.write_text(json.dumps(asdict(running)), encoding="utf-8")
                draft.replace(self._note)
            return running

    def stop(self) -> bool:
        """Stop the server, and say whether there was one."""
        if not self.home.exists():
            return False
        with self._lock():
            was_running = self.running() is not None
            self._end_processes()
            return was_running

    def _lock(self) -> FileLock:
        # The system releases it when its holder dies, so it cannot go stale.
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.home / "server.lock")

    def _end_processes(self) -> None:
        noted, flag = self.noted(), launch.home_flag(self.home)
        for pid in (pid for pid in psutil.pids() if _has_argument(pid, flag)):
            with suppress(psutil.NoSuchProcess):
                server = psutil.Process(pid)
                # One that was never noted may serve a deleted folder: it must not write its files here.
                if noted and noted.pid == pid:
                    server.terminate()
                    _wait_for_exit(pid, flag)
                server.kill()
                _wait_for_exit(pid, flag)

    def _launch(self, browser: bool) -> Running:
        from ppigraph.graph.server import jars  # the Maven client is slow to import

        launch.write_class_path(self.home, jars.class_path(browser=browser))
        self._end_processes()
        log.info("Starting Neo4j.")
        last = self.noted()
        bolt_port = _free_port(last.bolt_port if last else 0)  # the same again, for the user's other clients
        http_port = _free_port(0) if browser else None
        launch.write_settings(self.home, bolt_port, http_port)
        if not self.password_file.exists():
            self._make_password()
        console = self.home / "console.log"
        server = _detach(launch.server_command(self.home), self.home, console)
        try:
            deadline = time.monotonic() + _START_SECONDS
            while b" Started." not in console.read_bytes():
                if server.poll() is not None or time.monotonic() > deadline:
                    raise GraphError(f"Neo4j did not start: {_last_cause(console)} Its log is {console}.")
                time.sleep(0.05)
        except BaseException:
            server.kill()
            raise
        return Running(server.pid, 0, bolt_port, http_port)

    def _make_password(self) -> None:
        draft = self.password_file.with_suffix(".draft")
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_hex(24), encoding="utf-8")
        launch.set_initial_password(self.home, draft)
        draft.replace(self.password_file)


def _has_argument(pid: int, argument: str) -> bool:
    try:
        return argument in psutil.Process(pid).cmdline()
    except psutil.Error:
        return False


def _wait_for_exit(pid: int, argument: str) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    while _has_argument(pid, argument) and time.monotonic() < deadline:
        time.sleep(0.05)


def _free_port(preferred: int) -> int:
    for port in (preferred, 0):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)) as probe:
            return probe.getsockname()[1]
    raise GraphError("No port is free on 127.0.0.1 for Neo4j.")


def _detach(command: list[str], folder: Path, output: Path | str) -> subprocess.Popen[bytes]:
    """Start a process that outlives this one and its Ctrl-C."""
    with Path(output).open("wb") as sink:
        process = subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # so that it leaves no zombie
    return process


def _last_cause(console: Path) -> str:
    lines = console.read_text(encoding="utf-8", errors="replace").splitlines()
    causes = [line for line in lines if line.startswith(("Caused by", "Error")) or " ERROR " in line]
    return (causes or lines or ["it gave no reason"])[-1].removeprefix("Caused by: ").rstrip(".") + "."
