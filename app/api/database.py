"""Operating the database."""

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.errors import Error
from ppigraph.graph import formats


class DatabaseMethods(Methods):
    def db_start(self) -> pd.DataFrame:
        """Start the workspace's server if it is not up. Gives what another Bolt client needs to connect."""
        site = self._site
        site.db.read("RETURN 1")
        address = site.db.address
        password_file = None if site.own_server else str(site.server.password_file)
        return pd.DataFrame(
            [{"uri": address.uri, "username": address.username, "password_file": password_file}]
        )

    def db_stop(self) -> bool:
        """Stop the workspace's server, and say whether it was up. The next command starts it again."""
        if self._site.own_server:
            raise Error("NEO4J_URI names a server of your own, which ppigraph neither starts nor stops.")
        self._site.close()
        return self._site.server.stop()

    def db_abandon(self) -> str | None:
        """Take back a change that cannot be finished. Gives what it was, if there was one."""
        from ppigraph.graph.changes import abandon

        return abandon(self._site.existing_db)

    def db_adopt(self) -> None:
        """Make this the graph's workspace, when the one that held its model files is lost."""
        formats.adopt(self._site.existing_db, self._site.prepare())

    def db_backup(self, file: PathLike = ".", *, force: bool = False) -> pd.DataFrame:
        """Write the graph and the models to a zip file, or to one named by the time in a folder."""
        from ppigraph.workers.backup import back_up

        return pd.DataFrame([back_up(self._site, absolute(file), force=force)])

    def db_restore(self, file: PathLike, *, force: bool = False) -> pd.DataFrame:
        """Bring back a backup: all of it or none. `force` replaces a graph that is not empty."""
        from ppigraph.workers.backup import restore

        return pd.DataFrame([restore(self._site, absolute(file), force=force)])
