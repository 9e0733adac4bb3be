"""From the graph's tables to the arrays that models take."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import polars as pl
from scipy import sparse

from ppigraph.graph import species
from ppigraph.graph.database import Database
from ppigraph.graph.reading import consistently
from ppigraph.ingest.picture import Picture
from ppigraph.ml.network import KIND_BITS, Network
from ppigraph.workers.naming import one_species


def read_networks(db: Database, taxa: Iterable[int]) -> dict[int, Network]:
    """The species as the graph has them now, all at one moment."""
    tables = consistently(db, lambda: {taxon: species.tables(db, taxon) for taxon in taxa})
    return {taxon: _network(taxon, each) for taxon, each in tables.items()}


def read_network(db: Database, taxon: int | None = None) -> Network:
    """One species; with no `taxon`, the graph's only modelled one."""
    taxon = one_species(db, taxon)
    return read_networks(db, [taxon])[taxon]


def networks_in(picture: Picture, taxa: Iterable[int]) -> dict[int, Network]:
    """The species as a picture from `history` has them."""
    tables = picture.tables | picture.interactions()
    return {taxon: _network(taxon, tables) for taxon in taxa}


def fingerprint(*parts: object) -> str:
    """A digest of networks, arrays and plain values."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, Network):
            papers = part.publications
            annotations = part.ids, part.labels, part.names, part.sequences, part.compartments, part.families
            part = fingerprint(
                *annotations, part.edges, part.kinds, part.self_interacting, papers.indptr, papers.indices
            )
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()[:32]


def _network(taxon: int, tables: Mapping[str, pl.DataFrame]) -> Network:
    proteins = tables["proteins"].filter(pl.col("taxon") == taxon).sort("id")
    ids = proteins["id"].to_list()
    places = pl.col("a", "b").replace_strict(ids, range(len(ids)), default=None, return_dtype=pl.Int32)
    known = tables["known"].select(places, "kinds", "pubmed").drop_nulls(["a", "b"]).sort("a", "b")
    is_loop = pl.col("a") == pl.col("b")
    edges = known.filter(~is_loop)
    bits = sum(pl.col("kinds").list.contains(kind).cast(pl.UInt8) * bit for kind, bit in KIND_BITS.items())
    papers = edges.select("pubmed").with_row_index().explode("pubmed", empty_as_null=False).drop_nulls()
    cells = papers["index"].to_numpy(), papers["pubmed"].rank("dense").to_numpy() - 1
    return Network(
        taxon=taxon,
        ids=ids,
        labels=proteins["label"].to_list(),
        names=proteins["name"].fill_null("").to_list(),
        sequences=proteins["sequence"].fill_null("").to_list(),
        compartments=_with_ancestors(ids, tables["located_in"], tables["location_parents"]),
        families=_with_ancestors(ids, tables["member_of"], tables["family_parents"]),
        self_interacting=np.isin(np.arange(len(ids)), known.filter(is_loop)["a"].to_numpy()),
        edges=edges.select("a", "b").to_numpy(order="c", writable=True).astype(np.int32),
        kinds=edges.select(bits).to_series().to_numpy().astype(np.uint8),
        publications=sparse.csr_array(
            (np.ones(len(papers), bool), cells), shape=(len(edges), papers["pubmed"].n_unique())
        ),
    )


def _grouped(edges: pl.DataFrame) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for a, b in edges.sort("a", "b").iter_rows():
        groups[a].append(b)
    return groups


def _with_ancestors(ids: list[str], members: pl.DataFrame, parents: pl.DataFrame) -> list[list[str]]:
    """Each protein's terms and all that lie above them, broadest first."""
    own, above = _grouped(members), _grouped(parents)

    @cache
    def lineage(terms: tuple[str, ...]) -> list[str]:
        found = list(reversed(terms))
        for term in found:
            found += [parent for parent in above.get(term, ()) if parent not in found]
        return found[::-1]

    return [lineage(tuple(own.get(id_, ()))) for id_ in ids]
