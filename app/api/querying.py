"""Cypher: the user's own, the cookbook's, and other clients."""

import logging
import webbrowser
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import pandas as pd

from ppigraph.api.base import Methods
from ppigraph.errors import Error
from ppigraph.graph.querying import run_query
from ppigraph.graph.recipes import cookbook
from ppigraph.workers.recipes import arguments_for, find_recipe

if TYPE_CHECKING:
    import neo4j
    import py2neo

log = logging.getLogger(__name__)


def _table(columns: list[str], rows: list[list[Any]]) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=columns)
    for place, column in enumerate(columns):
        # pandas would turn a column of ranks with a gap in it into floats.
        if table[column].dtype == float and not any(isinstance(row[place], float) for row in rows):
            table[column] = pd.array([row[place] for row in rows], dtype="Int64")
    return table


class QueryMethods(Methods):
    def query(
        self,
        cypher: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        /,
        *,
        recipe: str | None = None,
        write: bool = False,
        **named: Any,
    ) -> pd.DataFrame:
        """Run Cypher, or a `recipe` by name, with parameters as keywords or a mapping.

        A query that changes the graph needs `write`. A recipe takes proteins by any of their names.
        """
        given = {**(parameters or {}), **named}
        if cypher is not None and recipe is None:
            return _table(*run_query(self._site.db, cypher, given, write=write))
        if cypher is not None or recipe is None:
            raise Error("Give either Cypher, or a recipe with --recipe; `ppigraph recipes` lists them.")
        found = find_recipe(recipe)
        return _table(*self._read(lambda db: run_query(db, found.cypher, arguments_for(db, found, given))))

    def recipes(self, name: str | None = None) -> pd.DataFrame:
        """The cookbook, or one recipe of it: columns name, parameters, question and cypher."""
        chosen = [find_recipe(name)] if name else cookbook().values()
        rows = [
            (each.name, " ".join(map(str, each.parameters)), each.question, each.cypher) for each in chosen
        ]
        return pd.DataFrame(rows, columns=["name", "parameters", "question", "cypher"])

    def browse(self, *, launch: bool = True) -> pd.DataFrame:
        """Serve Neo4j Browser on loopback, and `launch` it. Gives its url, username and password_file."""
        site = self._site
        if site.own_server:
            raise Error(
                "NEO4J_URI names a server of your own, whose Browser ppigraph cannot set up. Open that "
                "server's HTTP address (usually port 7474), and log in as NEO4J_USERNAME."
            )
        running = site.server.start(browser=True) if site.has_graph else None
        site.close()  # serving Browser takes a restart
        address = site.existing_db.address
        assert running
        login = {"dbms": address.uri.replace("://", f"://{address.username}@"), "db": address.database}
        url = f"http://127.0.0.1:{running.http_port}/browser/?{urlencode(login, safe=':/@')}"
        password_file = str(site.server.password_file)
        log.info("Log in as %s, with the password that is in the file %s.", address.username, password_file)
        if launch:
            webbrowser.open(url)
        return pd.DataFrame([{"url": url, "username": address.username, "password_file": password_file}])

    def driver(self) -> "neo4j.Driver":
        """A new official Neo4j driver for this graph, for the caller to close."""
        import neo4j

        address = self._site.existing_db.address
        return neo4j.GraphDatabase.driver(address.uri, auth=address.auth, telemetry_disabled=True)

    def py2neo(self) -> "py2neo.Graph":
        """This graph for existing py2neo code. py2neo is no longer maintained: prefer `query`."""
        try:
            import py2neo
        except ImportError:
            raise Error("py2neo is not installed. Add it with `pip install 'ppigraph[py2neo]'`.") from None
        address = self._site.existing_db.address
        return py2neo.Graph(address.uri, auth=address.auth, name=address.database)
