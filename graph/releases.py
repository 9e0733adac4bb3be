"""The ledger in the graph: each release, and the pages that hold what it said."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import polars as pl

from ppigraph.graph import elements
from ppigraph.graph.changes import Batch, to_parquet
from ppigraph.graph.database import Database, Row
from ppigraph.graph.edits import Edit
from ppigraph.graph.schema import LEDGER_PAGE, RELEASE

_ROWS_PER_PAGE = 200_000

Pages = dict[str, list[pl.DataFrame]]


def read_pages(db: Database, first: int, last: int, tables: Collection[str] | None = None) -> Pages:
    """The pages of the releases numbered `first` to `last`, by table and in order."""
    found = db.read(
        """MATCH (p:LedgerPage) WHERE $first <= p.release <= $last AND ($tables IS NULL OR p.table IN $tables)
        RETURN p.table AS table, p.rows AS rows ORDER BY p.release""",
        first=first,
        last=last,
        tables=tables and list(tables),
    )
    pages = defaultdict(list)
    for page in found:
        pages[page["table"]].append(pl.read_parquet(page["rows"]))
    return dict(pages)


def record(release: Row, tables: Mapping[str, pl.DataFrame]) -> Iterator[Batch]:
    number = release["number"]
    pages = [
        {"id": f"{number}/{name}/{page}", "release": number, "table": name, "rows": to_parquet(rows)}
        for name, table in tables.items()
        for page, rows in enumerate(table.iter_slices(_ROWS_PER_PAGE))
    ]
    for kind, rows in ((LEDGER_PAGE, pages), (RELEASE, [release])):
        yield from Edit(kind, elements.empty(kind), pl.DataFrame(rows, elements.columns_of(kind))).creates()


def erase(db: Database, number: int) -> Iterator[Batch]:
    for kind, key in ((RELEASE, "number"), (LEDGER_PAGE, "release")):
        rows = elements.select(db, kind, f"MATCH (x:{kind.label} {{{key}: $number}})", number=number)
        yield from Edit(kind, rows, elements.empty(kind)).deletes()
