"""What all the entries of each protein add up to: its node, its locations and its families."""

from collections import Counter
from itertools import pairwise

import polars as pl

from ppigraph.ingest.aliases import names_of
from ppigraph.ingest.ledger import LIVE
from ppigraph.ingest.names import Tier
from ppigraph.ingest.tables import FAMILY_SEPARATOR, Role

_ENDS = {"a": pl.String, "b": pl.String}


def _best(entries: pl.DataFrame, column: str, *, users_first: bool = False) -> pl.DataFrame:
    """Each protein's value from its newest UniProt record, else a user's newest entry, else any other."""
    role, is_live = pl.col("role"), LIVE.alias("is_live")
    authority = (
        pl.when(role == Role.RECORD).then(2).when(role == Role.NAME).then(1 + users_first).otherwise(0)
    )
    stated = entries.drop_nulls(column).select(
        "id",
        column,
        is_live,
        authority.alias("authority"),
        (pl.col("key") == pl.col("id")).and_(not users_first).alias("is_own"),
        # Databases of interactions rank by content, so that the order of loading does not matter.
        pl.when(authority > 0).then("since").otherwise(0).alias("age"),
        "mapping",
        "key",
    )
    order = ["is_live", "authority", "is_own", "age", "mapping", "key"]
    ties = [] if isinstance(entries.schema[column], pl.List) else [column]
    return stated.sort(order + ties).unique("id", keep="last").select("id", column)


def protein_rows(entries: pl.DataFrame) -> pl.DataFrame:
    """One row for each `id` of the entries, with the properties of its node."""
    is_users_guess = (pl.col("role") == Role.NAME) & pl.col("found")
    entries = entries.with_columns(taxon=pl.when(~is_users_guess).then("taxon"))
    names = names_of(entries.filter(LIVE | ~LIVE.any().over("id")))
    is_shown = (pl.col("tier") != Tier.ID) & ~pl.col("name").str.contains(r"^[a-z]+:.*\D|^\d+$")
    token = pl.format("{}={}|", "tier", pl.col("folded").str.replace_all("|", " ", literal=True))
    rows = names.group_by("id").agg(aliases=pl.col("name").filter(is_shown), lookup=token.str.join())
    for column in ("gene", "orf", "name", "taxon", "sequence"):
        rows = rows.join(_best(entries, column, users_first=column == "sequence"), "id", "left")
    return rows.select(
        "id",
        "gene",
        pl.coalesce("gene", "orf", "id").alias("label"),
        "name",
        "taxon",
        "sequence",
        pl.col("sequence").str.len_bytes().cast(pl.Int64).alias("length"),
        "aliases",
        "lookup",
    )


def _memberships(entries: pl.DataFrame, column: str) -> pl.DataFrame:
    stated = _best(entries.filter(LIVE), column).explode(column, empty_as_null=False)
    return stated.select(a="id", b=column).drop_nulls().unique()


def location_rows(entries: pl.DataFrame, parents: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Edges from proteins to locations, and from locations up to their parents."""
    return _memberships(entries, "locations"), parents.filter(LIVE).select(a="name", b="parent").unique()


def family_rows(entries: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Edges from proteins to their narrowest families, and from families up to their parents."""
    members = _memberships(entries, "families")
    leaves = {text: tuple(text.split(FAMILY_SEPARATOR)) for text in members["b"].unique()}
    paths = {path[:depth] for path in leaves.values() for depth in range(1, len(path) + 1)}
    # Many families have a "Type 1 subfamily". Where a name has several parents, it is given in full.
    uses = Counter(name for name, _ in {(path[-1], path[-2]) for path in paths if len(path) > 1})

    def name(path: tuple[str, ...]) -> str:
        return path[-1] if len(path) == 1 or uses[path[-1]] == 1 else f"{name(path[:-1])}, {path[-1]}"

    steps = {
        (name(narrower), name(broader))
        for path in leaves.values()
        for broader, narrower in pairwise(path[:depth] for depth in range(1, len(path) + 1))
    }
    named = pl.col("b").replace({text: name(path) for text, path in leaves.items()})
    upwards = pl.DataFrame(sorted(steps), schema=_ENDS, orient="row")
    return members.with_columns(named).unique(), upwards.filter(pl.col("a") != pl.col("b"))
