"""A real Redis: the one on PATH, else conda-forge's build, fetched once into the user's cache."""

import asyncio
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import redis
from filelock import FileLock

from ppigraph.graph.server.jars import user_cache


def conda_program(package, spec):
    """The folder in which a conda-forge package is installed."""
    prefix = user_cache() / "test-tools" / package
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            asyncio.run(_install(f"{package} {spec}", prefix))
            (prefix / "complete").touch()
    return prefix


async def _install(spec, prefix):
    import rattler

    downloads = prefix.parent / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)


def redis_program():
    return shutil.which("redis-server") or str(conda_program("redis-server", ">=7") / "bin/redis-server")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RedisServer:
    """Asks for a password, and by default keeps nothing on disk: a restart loses every message."""

    def __init__(self, folder):
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(12)
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self._process = None

    def start(self):
        settings = self.folder / "redis.conf"
        settings.write_text(f'bind 127.0.0.1\nport {self.port}\nrequirepass {self.password}\nsave ""\n')
        self._process = subprocess.Popen(
            [redis_program(), settings], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_for_redis(self.url, self._process)

    def stop(self):
        self._process.kill()
        self._process.wait()


def wait_for_redis(url, process):
    while process.poll() is None:
        with suppress(redis.ConnectionError), redis.Redis.from_url(url) as client:
            if client.ping():
                return
        time.sleep(0.05)
    raise AssertionError(f"Redis ended with status {process.returncode}")
