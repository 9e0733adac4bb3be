"""Who said what: every series' entries and claims in its own ids, and how a release amends them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from ppigraph.ingest.tables import CLAIMS, ENTRIES, LOCATION_PARENTS, Contents

_NUMBER = pl.Int32()
# A series goes by the number of its first release. `until` is the release that dropped the row, if any.
_BOOKKEEPING = {"series": _NUMBER, "since": _NUMBER, "until": _NUMBER}

# `since` is when an entry last changed; `mapping` marks one from a file that only describes proteins;
# `pinned` is the protein that a user's name meant when it was loaded.
_ENTRIES = pl.Schema({**ENTRIES, **_BOOKKEEPING, "mapping": pl.Boolean(), "pinned": pl.String()})
_CLAIMS = pl.Schema({**CLAIMS, **_BOOKKEEPING})
_PARENTS = pl.Schema({**LOCATION_PARENTS, **_BOOKKEEPING})

KEYS = {
    "entries": ["series", "key"],
    "claims": ["series", "a", "b", "negative"],
    "location_parents": ["series", "name", "parent"],
}
LIVE = pl.col("until").is_null()


def digest(*columns: str) -> pl.Expr:
    """One number for a row's values, so that large tables can be compared in little memory."""
    return pl.struct(columns).hash().alias("digest")


@dataclass(frozen=True)
class Ledger:
    """Either everything said so far, or one release's amendments: the rows that it adds, changes or drops."""

    entries: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=_ENTRIES))
    claims: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=_CLAIMS))
    location_parents: pl.DataFrame = field(default_factory=partial(pl.DataFrame, schema=_PARENTS))

    @classmethod
    def replayed(cls, pages: Mapping[str, list[pl.DataFrame]]) -> "Ledger":
        """The ledger that stored amendments add up to, given each table's pages in order."""
        return cls(**{name: _latest(pages[name], keys) for name, keys in KEYS.items() if pages.get(name)})

    def tables(self) -> dict[str, pl.DataFrame]:
        return {name: getattr(self, name) for name in KEYS}

    def amended(self, amendments: "Ledger") -> "Ledger":
        return Ledger(
            **{
                name: pl.concat([getattr(self, name).join(rows, KEYS[name], "anti"), rows])
                for name, rows in amendments.tables().items()
            }
        )

    def amendments(self, contents: Contents, *, series: int, release: int) -> "Ledger":
        """How `contents` differs from the last that its series said."""
        changes = {}
        for name, rows in self.tables().items():
            old = rows.filter(pl.col("series") == series, LIVE)
            changes[name] = _difference(old, getattr(contents, name), KEYS[name][1:], series, release)
        changes["entries"] = changes["entries"].with_columns(
            since=pl.when(LIVE).then(pl.lit(release, _NUMBER)).otherwise("since"),
            mapping=pl.col("mapping").fill_null(contents.claims.is_empty()),
        )
        return Ledger(**changes)


def _latest(pages: list[pl.DataFrame], keys: list[str]) -> pl.DataFrame:
    rows = pl.concat(pages)
    return rows.filter(pl.struct(keys).is_last_distinct())


def _difference(
    old: pl.DataFrame, new: pl.DataFrame, keys: list[str], series: int, release: int
) -> pl.DataFrame:
    stated = digest(*new.columns)
    fresh = new.filter(~stated.is_in(old.select(stated).to_series().implode()))
    kept = fresh.join(old.select(*keys, "since"), keys, "left", maintain_order="left").with_columns(
        series=pl.lit(series, _NUMBER), since=pl.col("since").fill_null(pl.lit(release, _NUMBER))
    )
    dropped = old.join(new, keys, "anti").with_columns(until=pl.lit(release, _NUMBER))
    return pl.concat([dropped, kept], how="diagonal").select(old.columns)
