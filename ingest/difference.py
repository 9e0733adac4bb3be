"""What must change in the graph to get from one picture to another."""

from dataclasses import dataclass

import polars as pl

from ppigraph.ingest.ledger import KEYS, Ledger, digest
from ppigraph.ingest.picture import PAIR, Picture

_NODE_KEYS = {"proteins": ["id"], "locations": ["name"], "families": ["name"]}


@dataclass(frozen=True)
class Difference:
    touched: dict[str, pl.DataFrame]  # for each table, the keys of the rows that may differ
    rows: dict[str, pl.DataFrame]  # what those rows should be; a touched key with no row is to go
    moves: pl.DataFrame  # `old` and `new` id of each entry that now is another protein


def moves_between(before: Picture, after: Picture) -> pl.DataFrame:
    keys = KEYS["entries"]
    both = before.entries.select(*keys, old="id").join(after.entries.select(*keys, new="id"), keys)
    return both.filter(pl.col("old") != pl.col("new"))


def claims_of(entries: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The claims that have one of the entries at an end."""
    ends = (entries.select("series", pl.col("key").alias(end)) for end in PAIR)
    return pl.concat([claims.join(end, end.columns, "semi") for end in ends])


def difference(before: Picture, after: Picture, amendments: Ledger) -> Difference:
    """`amendments` are those of the release that one picture has and the other lacks."""
    touched, rows = {}, {}
    for name, new in after.tables.items():
        old, keys = before.tables[name], _NODE_KEYS.get(name, PAIR)
        both = pl.concat([table.select(*keys, digest(*new.columns)) for table in (old, new)])
        touched[name] = both.filter(pl.col("digest").is_unique()).select(keys).unique()
        rows[name] = new.join(touched[name], keys, "semi")

    moves = moves_between(before, after)
    keys = KEYS["claims"]
    claims = pl.concat([amendments.claims.select(keys), claims_of(moves, before.ledger.claims.select(keys))])
    pairs = pl.concat([picture.between_proteins(claims).select(PAIR) for picture in (before, after)]).unique()
    for name, table in after.interactions(pairs).items():
        touched[name], rows[name] = pairs, table
    return Difference(touched, rows, moves.select("old", "new").unique())
