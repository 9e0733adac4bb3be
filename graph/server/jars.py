"""Neo4j's jars: fetched once into the user's cache, and checked against pinned digests."""

import csv
import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

import platformdirs
from filelock import FileLock
from jgo.maven import Artifact, MavenContext
from tqdm import tqdm

from ppigraph.graph.errors import GraphError

log = logging.getLogger(__name__)
# jgo would report a failed download a second time, in its own words.
logging.getLogger("jgo").addHandler(logging.NullHandler())


def user_cache() -> Path:
    return Path(os.environ.get("PPIGRAPH_CACHE") or platformdirs.user_cache_path("ppigraph")).absolute()


@dataclass(frozen=True)
class _Jar:
    artifact: Artifact
    sha256: str

    @property
    def path(self) -> Path:
        return Path(str(self.artifact.cached_path))

    def is_intact(self) -> bool:
        return self.path.exists() and hashlib.sha256(self.path.read_bytes()).hexdigest() == self.sha256

    def download(self) -> None:
        self.path.unlink(missing_ok=True)  # jgo trusts whatever it finds in its cache
        try:
            self.artifact.resolve()
        except (OSError, RuntimeError) as error:
            cause = "it is not in the repository" if type(error) is RuntimeError else type(error).__name__
            raise GraphError(
                f"Cannot download {self.path.name}, a part of Neo4j ({cause}). "
                "The first use needs a network: connect, or name a Maven mirror in PPIGRAPH_MAVEN_MIRROR, "
                "or your own server in NEO4J_URI."
            ) from error
        if not self.is_intact():
            self.path.unlink()
            raise GraphError(
                f"The downloaded {self.path.name} does not have its pinned SHA-256 checksum, so it was "
                "deleted. Try again, or name another Maven mirror in PPIGRAPH_MAVEN_MIRROR."
            )


def _pinned(purposes: tuple[str, ...]) -> list[_Jar]:
    mirror = os.environ.get("PPIGRAPH_MAVEN_MIRROR")
    maven = MavenContext(
        repo_cache=user_cache() / "maven",
        remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
        timeout=60,
    )
    table = (resources.files(__package__) / "jars.tsv").read_text(encoding="utf-8")
    return [
        _Jar(
            maven.project(row["group"], row["artifact"])
            .at_version(row["version"])
            .artifact(classifier=row["classifier"]),
            row["sha256"],
        )
        for row in csv.DictReader(table.splitlines(), delimiter="\t")
        if row["purpose"] in purposes
    ]


def class_path(*, browser: bool = False) -> list[Path]:
    """The server's jars, with Neo4j Browser's if asked; those missing or damaged are fetched."""
    jars = _pinned(("server", "browser") if browser else ("server",))
    user_cache().mkdir(parents=True, exist_ok=True)
    with FileLock(user_cache() / "maven.lock"):
        if missing := [jar for jar in jars if not jar.is_intact()]:
            log.info("Fetching Neo4j Community (GPLv3) into %s. This happens once.", user_cache())
            missing[0].download()  # alone, so that a dead network fails once and not eight times
            with ThreadPoolExecutor(8) as pool:
                downloads = pool.map(_Jar.download, missing[1:])
                list(tqdm(downloads, "Neo4j", len(missing), initial=1, unit="jar", disable=None, leave=False))
    return [jar.path for jar in jars]
