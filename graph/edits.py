"""The batches that turn one table of nodes or edges into another."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from ppigraph.graph.changes import Batch
from ppigraph.graph.elements import Kind, columns_of, keys_of, match_ends, match_row
from ppigraph.graph.schema import Node

_ROWS_PER_BATCH = 5000
_BYTES_PER_BATCH = 4 * 2**20


@dataclass(frozen=True)
class Edit:
    """Elements as they are and as they should be. Only the properties in `after` are written."""

    kind: Kind
    before: pl.DataFrame
    after: pl.DataFrame

    @property
    def _keys(self) -> list[str]:
        return keys_of(self.kind)

    def _typed(self, rows: pl.DataFrame) -> pl.DataFrame:
        columns = columns_of(self.kind, [name for name in rows.columns if name not in self._keys])
        return rows.select(pl.col(name).cast(dtype) for name, dtype in columns.items())

    def created(self) -> pl.DataFrame:
        return self._typed(self.after).join(self.before, self._keys, "anti")

    def deleted(self) -> pl.DataFrame:
        return self.before.join(self.after, self._keys, "anti")

    def creates(self) -> Iterator[Batch]:
        for rows in _slices(self.created().sort(self._keys)):
            yield Batch(self._create(rows), rows, self._delete(), rows.select(self._keys))

    def updates(self) -> Iterator[Batch]:
        after = self._typed(self.after)
        names = [name for name in after.columns if name not in self._keys]
        differs = pl.any_horizontal(False, *(pl.col(n).ne_missing(pl.col(f"{n}_old")) for n in names))
        both = after.join(self.before.select(after.columns), self._keys, suffix="_old").filter(differs)
        for rows in _slices(both.sort(self._keys)):
            new = rows.select(after.columns)
            old = rows.select(*self._keys, *(pl.col(f"{name}_old").alias(name) for name in names))
            statement = f"{match_row(self.kind)} {self._set(new)}"
            yield Batch(statement, new, statement, old)

    def deletes(self) -> Iterator[Batch]:
        """For a whole inverse, `before` must hold every property, and a node's edges must go first."""
        for rows in _slices(self.deleted().sort(self._keys)):
            yield Batch(self._delete(), rows.select(self._keys), self._create(rows), rows)

    def batches(self) -> Iterator[Batch]:
        """All three, with the new in place before the old goes."""
        yield from self.updates()
        yield from self.creates()
        yield from self.deletes()

    def _values(self, rows: pl.DataFrame) -> dict[str, str]:
        types = {name: about.type for name, about in self.kind.properties.items()}
        return {
            name: f"datetime(${name}[i])" if types[name] == "datetime" else f"${name}[i]"
            for name in rows.columns
            if name in types
        }

    def _set(self, rows: pl.DataFrame) -> str:
        values = self._values(rows).items()
        return "SET " + ", ".join(f"x.{name} = {value}" for name, value in values if name not in self._keys)

    def _create(self, rows: pl.DataFrame) -> str:
        properties = ", ".join(f"{name}: {value}" for name, value in self._values(rows).items())
        element = f":{self.kind.label} {{{properties}}}"
        if isinstance(self.kind, Node):
            return f"CREATE ({element})"
        return f"{match_ends(self.kind)} CREATE (a)-[{element}]->(b)"

    def _delete(self) -> str:
        return f"{match_row(self.kind)} {'DETACH ' if isinstance(self.kind, Node) else ''}DELETE x"


def _slices(rows: pl.DataFrame) -> Iterator[pl.DataFrame]:
    bytes_per_row = max(1, rows.estimated_size() / max(1, len(rows)))
    return rows.iter_slices(max(1, min(_ROWS_PER_BATCH, int(_BYTES_PER_BATCH / bytes_per_row))))
