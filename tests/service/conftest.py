import os
from dataclasses import dataclass
from pathlib import Path

import pytest

import ppigraph
from ppigraph.ingest.example import write_example
from support.cluster import QUICK, SMALL, Cluster, predicted


@dataclass(frozen=True)
class Start:
    """A small species with a model of seed 0, and what seeds 0 and 1 predict when trained in process."""

    backup: Path
    files: list[Path]
    next_release: Path
    old: tuple
    new: tuple


@pytest.fixture(scope="session")
def deployment(tmp_path_factory):
    lasting = os.environ.get("PPIGRAPH_TEST_SERVER")
    folder = Path(f"{lasting}-service") if lasting else tmp_path_factory.mktemp("deployment")
    cluster = Cluster(folder, tmp_path_factory.mktemp("services"))
    yield cluster
    cluster.close()
    if not lasting:
        cluster.neo4j.stop()


@pytest.fixture(scope="session")
def start(deployment, tmp_path_factory):
    folder = tmp_path_factory.mktemp("start")
    files = write_example(folder, **SMALL)
    deployment.cypher("MATCH (n) WHERE NOT n:State DETACH DELETE n")
    deployment.cypher("MATCH (s:State) SET s = {id: 1, format: 1, counter: 0}")
    with ppigraph.open(deployment.folder) as managed:
        managed.ingest(*files)
        managed.train(**QUICK, seed=0)
        old = predicted(managed)
        managed.db_backup(folder / "start.zip")
        managed.train(**QUICK, seed=1)
        new = predicted(managed)
    assert old != new
    return Start(folder / "start.zip", files, write_example(folder, **SMALL, release=1)[0], old, new)


@pytest.fixture(scope="module")
def _module_processes(deployment):
    """A module's tests share their workers."""
    yield
    deployment.stop_all()


@pytest.fixture
def cluster(deployment, start, _module_processes, monkeypatch):
    """The deployment, as it was at the start. The environment names its Neo4j, Redis and workspace."""
    for name, value in deployment.environment.items():
        monkeypatch.setenv(name, value)
    deployment.cypher("MATCH (n:Job|Task) DELETE n")
    with ppigraph.open() as workspace:
        workspace.db_restore(start.backup, force=True)
    return deployment


@pytest.fixture
def ws(cluster):
    with ppigraph.open() as workspace:
        yield workspace


@pytest.fixture
def alone(cluster, monkeypatch):
    """The same workspace, with no broker."""
    monkeypatch.delenv("PPIGRAPH_BROKER_URL")
    with ppigraph.open() as workspace:
        yield workspace
