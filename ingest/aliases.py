"""Every name that the loaded files give each protein."""

import polars as pl

from ppigraph.ingest.names import Tier
from ppigraph.ingest.tables import Role


def names_of(entries: pl.DataFrame) -> pl.DataFrame:
    """Columns `id`, `name` and `tier`, given entries that know their protein's `id`."""
    is_users = pl.col("role") == Role.NAME
    xref = pl.col("xrefs")
    # A number alone means an Entrez gene; the other databases' numbers need their prefix.
    bare_xref = xref.list.eval(pl.element().str.replace(r"^entrez:|^[a-z]+:(.*\D.*)$", "${1}"))
    only_accession = pl.when(pl.col("accessions").list.len() == 1).then("accessions")
    sources = [
        (Tier.ID, pl.col("id")),
        (Tier.IDENTIFIER, pl.when(~is_users).then("key")),
        (Tier.IDENTIFIER, only_accession),
        (Tier.IDENTIFIER, pl.col("secondary")),
        (Tier.IDENTIFIER, xref),
        (Tier.IDENTIFIER, bare_xref),
        (Tier.GENE, pl.col("gene")),
        (Tier.GENE, pl.col("orf")),
        (Tier.SYNONYM, pl.col("synonyms")),
        (Tier.SYNONYM, pl.when(is_users).then("key")),
    ]
    parts = []
    for tier, source in sources:
        part = entries.select("id", name=source, tier=pl.lit(int(tier), pl.Int8))
        parts.append(part if part["name"].dtype == pl.String else part.explode("name", empty_as_null=False))
    names = pl.concat(parts).drop_nulls("name").with_columns(folded=pl.col("name").str.to_lowercase())
    return names.sort("id", "tier", "name").unique(["id", "folded"], keep="first", maintain_order=True)
