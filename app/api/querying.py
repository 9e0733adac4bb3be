"""Cypher."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ppigraph.api.base import Methods
from ppigraph.graph.querying import run_query


class QueryMethods(Methods):
    def query(
        self,
        cypher: str,
        parameters: Mapping[str, Any] | None = None,
        /,
        *,
        write: bool = False,
        **named: Any,
    ) -> pd.DataFrame:
        """Run Cypher, with parameters as keywords or a mapping. Changing the graph needs `write`."""
        columns, rows = run_query(self._site.db, cypher, {**(parameters or {}), **named}, write=write)
        table = pd.DataFrame(rows, columns=columns)
        for place, column in enumerate(columns):
            # pandas would turn a column of ranks with a gap in it into floats.
            if table[column].dtype == float and not any(isinstance(row[place], float) for row in rows):
                table[column] = pd.array([row[place] for row in rows], dtype="Int64")
        return table
