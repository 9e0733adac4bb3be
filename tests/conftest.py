import os
from pathlib import Path

import pytest
from hypothesis import settings

import ppigraph
from ppigraph.graph.database import Database
from ppigraph.graph.server.managed import ManagedServer
from support.graphs import wipe

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# The tests wipe their database, so they must never find the one that a developer works with.
for name in [name for name in os.environ if name.startswith("NEO4J_")]:
    del os.environ[name]
for name in ("PPIGRAPH_WORKSPACE", "PPIGRAPH_BROKER_URL"):
    os.environ.pop(name, None)
# Test servers live briefly, and would spend half their time on optimising code that hardly runs again.
os.environ["JDK_JAVA_OPTIONS"] = "-XX:TieredStopAtLevel=1"
# Two test processes share the cores, and threads that wait for a busy core only spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
if os.environ.get("PPIGRAPH_TEST_SERVER") and "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["PPIGRAPH_TEST_SERVER"] += "-" + os.environ["PYTEST_XDIST_WORKER"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, and all the service's share one deployment."""
    for item in items:
        group = (
            "service" if item.path.parent.name == "service" else f"{item.path.parent.name}.{item.path.stem}"
        )
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which the project may not carry."""
    folder = os.environ.get("PPIGRAPH_TEST_DATA")
    if not folder:
        pytest.skip("PPIGRAPH_TEST_DATA does not name the folder of public data sets")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def neo4j_address(tmp_path_factory):
    """One real server for all tests. PPIGRAPH_TEST_SERVER names a folder where it stays up between runs."""
    lasting = os.environ.get("PPIGRAPH_TEST_SERVER")
    server = ManagedServer(Path(lasting) if lasting else tmp_path_factory.mktemp("neo4j"))
    yield server.address(server.start())
    if not lasting:
        server.stop()


def _empty_workspace(address, folder, monkeypatch):
    db = Database(address)
    wipe(db)
    db.close()
    monkeypatch.setenv("NEO4J_URI", address.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", address.password)
    monkeypatch.setenv("PPIGRAPH_WORKSPACE", str(folder))
    return ppigraph.open()


@pytest.fixture
def workspace(neo4j_address, tmp_path, monkeypatch):
    """An empty workspace. The environment names it, so commands and subprocesses find it too."""
    with _empty_workspace(neo4j_address, tmp_path / "work space", monkeypatch) as opened:
        yield opened


@pytest.fixture(scope="module")
def example(neo4j_address, tmp_path_factory):
    """A workspace after `run --example`. A module uses this or `workspace`: they share a server."""
    with (
        pytest.MonkeyPatch.context() as monkeypatch,
        _empty_workspace(neo4j_address, tmp_path_factory.mktemp("example"), monkeypatch) as opened,
    ):
        opened.run(example=True, top=3000)
        yield opened
