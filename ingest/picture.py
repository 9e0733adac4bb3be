"""The graph that a ledger adds up to, as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from ppigraph.ingest import proteins
from ppigraph.ingest.identity import identify
from ppigraph.ingest.ledger import LIVE, Ledger
from ppigraph.ingest.tables import Role
from ppigraph.ingest.user_names import identify_names

PAIR = ["a", "b"]
EVIDENCE = ["methods", "kinds", "pubmed"]


@dataclass(frozen=True)
class Release:
    """What the ledger's numbers stand for."""

    number: int
    source: str
    series: str
    name: str
    whole: bool
    taxa: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Picture:
    ledger: Ledger
    releases: Sequence[Release]

    @cached_property
    def modelled(self) -> list[int]:
        return sorted({taxon for release in self.releases for taxon in release.taxa})

    @cached_property
    def entries(self) -> pl.DataFrame:
        """The ledger's entries, each with its protein's `id`."""
        is_users = pl.col("role") == Role.NAME
        known = identify(self.ledger.entries.filter(~is_users))
        named = identify_names(self.ledger.entries.filter(is_users), known, self.modelled)
        return pl.concat([known.with_columns(found=True), named])

    @cached_property
    def stored_entries(self) -> pl.DataFrame:
        """The entries of proteins that get a node. A mapping file alone makes none."""
        has_node = ~pl.col("mapping") | (LIVE & (pl.col("role") != Role.MENTION))
        return self.entries.filter(has_node.any().over("id"))

    @cached_property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Every node, and every edge but those between proteins."""
        located_in, location_parents = proteins.location_rows(
            self.stored_entries, self.ledger.location_parents
        )
        member_of, family_parents = proteins.family_rows(self.stored_entries)
        return {
            "proteins": proteins.protein_rows(self.stored_entries),
            "locations": _names(located_in, location_parents),
            "families": _names(member_of, family_parents),
            "located_in": located_in,
            "member_of": member_of,
            "location_parents": location_parents,
            "family_parents": family_parents,
        }

    def between_proteins(self, claims: pl.DataFrame) -> pl.DataFrame:
        """Claims with the ids of proteins, the smaller first, for the series' own."""
        ids = self.entries.lazy().select("series", "key", "id")
        placed = claims.lazy()
        for end in PAIR:
            placed = placed.join(ids.rename({"key": end, "id": f"id_{end}"}), ["series", end])
        ends = "id_a", "id_b"
        return placed.with_columns(a=pl.min_horizontal(ends), b=pl.max_horizontal(ends)).drop(ends).collect()

    def interactions(self, pairs: pl.DataFrame | None = None) -> dict[str, pl.DataFrame]:
        """What the claims add up to, for these pairs of proteins or for all."""
        claims = self.between_proteins(self.ledger.claims)
        if pairs is not None:
            claims = claims.join(pairs, PAIR, "semi")
        is_negative = pl.col("negative")
        known = self.summed(claims.filter(LIVE, ~is_negative))
        retired = self.summed(claims.filter(~LIVE, ~is_negative).join(known, PAIR, "anti"))
        negative = self.summed(claims.filter(LIVE, is_negative))
        return {"known": known.drop("until"), "retired": retired, "negative": negative.drop("until")}

    def summed(self, claims: pl.DataFrame) -> pl.DataFrame:
        claims = claims.select(
            *PAIR,
            pl.concat_list(_decoded("series", {r.number: r.source for r in self.releases})).alias("sources"),
            *(pl.col(name).fill_null([]) for name in EVIDENCE),
            "since",
            "until",
        )
        is_shared = pl.struct(PAIR).is_duplicated()  # most pairs have one claim, and need no merging
        lists = pl.col("sources", *EVIDENCE).explode(empty_as_null=False).unique().sort()
        merged = (
            claims.filter(is_shared).group_by(PAIR).agg(lists, pl.col("since").min(), pl.col("until").max())
        )
        names = {release.number: release.name for release in self.releases}
        pairs = pl.concat([claims.filter(~is_shared), merged])
        return pairs.with_columns(_decoded("since", names), _decoded("until", names))


def _decoded(column: str, meanings: Mapping[int, str]) -> pl.Expr:
    return pl.col(column).replace_strict(meanings, default=None, return_dtype=pl.String)


def _names(members: pl.DataFrame, parents: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([members["b"], parents["a"], parents["b"]]).unique().to_frame("name")
