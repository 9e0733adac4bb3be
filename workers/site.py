"""A workspace folder and the graph that goes with it."""

import json
import tempfile
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ppigraph.graph import formats
from ppigraph.graph.address import Address
from ppigraph.graph.database import Database
from ppigraph.graph.server.managed import ManagedServer
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing

# MIGRATIONS[0] would take a workspace folder from format 1 to format 2. Each must be safe to repeat.
MIGRATIONS: list[Callable[[Path], None]] = []


class Site:
    """Makes nothing on disk, and starts no server, until it is asked for something that needs one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        self.own_server = Address.from_environment()
        self.server = ManagedServer(self.folder / "neo4j")
        self._card = self.folder / "workspace.json"
        self._db: Database | None = None
        self._connecting = threading.Lock()

    @property
    def has_graph(self) -> bool:
        return self.own_server is not None or self.server.password_file.exists()

    @property
    def is_connected(self) -> bool:
        return self._db is not None

    @property
    def db(self) -> Database:
        with self._connecting:
            if self._db is None:
                if self._card.exists() or not self.own_server:
                    self.prepare()
                revive = None if self.own_server else self._start_server
                db = Database(self.own_server or self._start_server(), revive=revive)
                try:
                    formats.prepare(db)
                except BaseException:
                    db.close()
                    raise
                self._db = db
            return self._db

    @property
    def existing_db(self) -> Database:
        """The graph, for a question that makes no sense of an empty one: a mistyped folder is not set up."""
        if not self.has_graph:
            raise JobError(
                f"There is no workspace at {self.folder}. Name yours with --workspace, or start one with "
                "`ppigraph run FILE...`."
            )
        return self.db

    @property
    def cache(self) -> Path:
        """For whatever can be computed or fetched again."""
        return self.subfolder("cache")

    @property
    def models(self) -> Path:
        """Holds a folder for each model of the graph, named by its id."""
        if not formats.claim(self.db, self.prepare()):
            raise JobError(
                f"This graph's model files are in another workspace than {self.folder}. Name that one with "
                "--workspace; if it is lost, run `ppigraph db adopt` and train again."
            )
        return self.subfolder("models")

    def subfolder(self, name: str) -> Path:
        self.prepare()
        (self.folder / name).mkdir(exist_ok=True)
        return self.folder / name

    def prepare(self) -> str:
        """Make the folder a workspace of the current format, and give its id."""
        current = 1 + len(MIGRATIONS)
        card = self._read_card()
        if card is None or card["format"] < current:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "workspace.lock"):
                card = self._read_card() or self._write_card(uuid.uuid4().hex, current)
                for version in range(card["format"], current):
                    MIGRATIONS[version - 1](self.folder)
                    card = self._write_card(card["id"], version + 1)
        if card["format"] > current:
            raise JobError(
                f"The workspace {self.folder} has format {card['format']}, and this ppigraph reads formats "
                f"up to {current}. Upgrade ppigraph."
            )
        return card["id"]

    def close(self) -> None:
        """Drop the connection. A managed server stays up until it has been idle for a while."""
        if self._db is not None:
            self._db.close()
            self._db = None

    def _start_server(self) -> Address:
        return self.server.address(self.server.start())

    def _read_card(self) -> dict | None:
        try:
            return json.loads(self._card.read_bytes())
        except FileNotFoundError:
            return None
        except json.JSONDecodeError as error:
            raise JobError(f"{self._card} is damaged ({error}). Restore it from a backup.") from error

    def _write_card(self, id_: str, version: int) -> dict:
        card = {"id": id_, "format": version}
        with replacing(self._card) as draft:
            draft.write_text(json.dumps(card), encoding="utf-8")
        return card


@contextmanager
def any_site(site: Site) -> Iterator[Site]:
    """The workspace if there is one, else one that lasts for the block. Its server starts only if used."""
    if site.has_graph and site.folder.exists():
        yield site
        return
    with tempfile.TemporaryDirectory(prefix="ppigraph-") as folder:
        passing = Site(Path(folder))
        try:
            yield passing
        finally:
            passing.close()
            passing.server.stop()
