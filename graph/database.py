"""The connection: every statement goes through here."""

import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

import neo4j
from neo4j import exceptions

from ppigraph.graph.address import Address
from ppigraph.graph.errors import GraphError

# Its failures reach the user once, as a GraphError.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

Row = dict[str, Any]

_UNREACHABLE = (exceptions.ServiceUnavailable, exceptions.SessionExpired, exceptions.DatabaseUnavailable)


def undeleted(node: str) -> str:
    """A condition to check once a node's properties are read: if it is deleted meanwhile, they are null."""
    return f"keys({node}) <> []"


class Database:
    """A Neo4j database, safe to share between threads."""

    def __init__(
        self, address: Address, *, revive: Callable[[], Address] | None = None, patience: float = 60
    ) -> None:
        """`revive` restarts a managed server; `patience` is how many seconds a lost server is waited for."""
        self.address = address
        self._revive = revive
        self._patience = patience
        self._has_answered = False
        self._driver = self._connect()

    def close(self) -> None:
        self._driver.close()

    def read(self, cypher: str, /, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self.run(cypher, parameters)[1]]

    def write(self, cypher: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that is safe to repeat, as one auto-commit transaction."""
        return [dict(record) for record in self.run(cypher, parameters, write=True)[1]]

    def run(
        self, cypher: str, parameters: Mapping[str, Any], *, write: bool = False, repeatable: bool = True
    ) -> tuple[list[str], list[neo4j.Record]]:
        """The columns and records of a statement. A repeatable one is tried again after a passing fault."""
        deadline, pause = None, 0.05
        while True:
            try:
                return self._run_once(cypher, parameters, write)
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                deadline = deadline or time.monotonic() + self._patience
                if not (repeatable and self._may_pass(error)) or time.monotonic() >= deadline:
                    raise GraphError(self._explain(error)) from error
                if isinstance(error, _UNREACHABLE):
                    self._follow_restart()
            time.sleep(pause)
            pause = min(2 * pause, 2)

    def _connect(self) -> neo4j.Driver:
        try:
            return neo4j.GraphDatabase.driver(
                self.address.uri,
                auth=self.address.auth,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            # The driver's own message would repeat the address, and a password if one was put in it.
            raise GraphError(
                "NEO4J_URI must look like bolt://host:7687 or neo4j+s://host, with no path. "
                "The login goes in NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error

    def _run_once(
        self, cypher: str, parameters: Mapping[str, Any], write: bool
    ) -> tuple[list[str], list[neo4j.Record]]:
        if not cypher.lstrip().upper().startswith("CYPHER"):
            cypher = f"CYPHER 5\n{cypher}"  # newer servers default to another dialect
        with self._driver.session(
            database=self.address.database,
            default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
            bookmark_manager=self._driver.execute_query_bookmark_manager,  # for clusters
            fetch_size=-1,
        ) as session:
            result = session.run(cypher, dict(parameters))
            self._has_answered = True
            return list(result.keys()), list(result)

    def _may_pass(self, error: Exception) -> bool:
        if isinstance(error, _UNREACHABLE):
            return self._has_answered or self._revive is not None
        if not isinstance(error, exceptions.Neo4jError):
            return False
        # IF NOT EXISTS does not cover an index that another command is making at the same moment.
        lost_a_race = ".Schema." in error.code and error.code.endswith("AlreadyExists")
        return lost_a_race or (isinstance(error, exceptions.TransientError) and "Memory" not in error.code)

    def _follow_restart(self) -> None:
        if self._revive and (address := self._revive()) != self.address:
            self.address, old = address, self._driver
            self._driver = self._connect()
            old.close()

    def _explain(self, error: Exception) -> str:
        uri = self.address.uri
        if isinstance(error, exceptions.AuthError):
            return (
                f"Neo4j at {uri} refused the username or password. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        if isinstance(error, _UNREACHABLE):
            return f"Cannot reach Neo4j at {uri}. Check that it is running, and that its disk is not full."
        if not isinstance(error, exceptions.Neo4jError):
            return f"Cannot talk to Neo4j at {uri}: {error}"
        if error.code.endswith("Statement.AccessMode"):
            return "This query changes the graph. To allow that, add --write (in Python, write=True)."
        if error.code.endswith("DatabaseNotFound"):
            return f"Neo4j at {uri} has no database {self.address.database!r}. Check NEO4J_DATABASE."
        if "Memory" in error.code:
            return f"Neo4j ran out of memory; ask for less, or raise PPIGRAPH_NEO4J_HEAP. {error.message}"
        return f"Neo4j says: {error.message}"
