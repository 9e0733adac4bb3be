"""The job that fills the graph's gaps from UniProt."""

import hashlib
import logging
import os
from collections import Counter
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import polars as pl

from ppigraph.graph.changes import to_parquet
from ppigraph.graph.reading import consistently
from ppigraph.ingest.identifiers import UNIPROT_ACCESSION
from ppigraph.ingest.ledger import LIVE
from ppigraph.ingest.picture import Picture
from ppigraph.ingest.tables import Contents
from ppigraph.ingest.uniprot_client import DEFAULT_BASE_URL, Offline, fetch
from ppigraph.workers.history import picture_at
from ppigraph.workers.incoming import Incoming
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.loading import load

log = logging.getLogger(__name__)

_SOURCE = "UniProt REST"


class _Fetched(Incoming):
    def __init__(self, contents: Contents) -> None:
        self.path, self.options, self.contents = Path("annotate"), {"source": _SOURCE}, contents

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(to_parquet(self.contents.entries)).hexdigest()


def _wanted(picture: Picture) -> pl.DataFrame:
    """Proteins without a sequence, or with neither location nor family, that were not fetched before."""
    tables, entries = picture.tables, picture.stored_entries
    fetched = entries.filter(
        pl.col("series").is_in([r.number for r in picture.releases if r.source == _SOURCE])
    )
    annotated = pl.concat([tables["located_in"]["a"], tables["member_of"]["a"]]).implode()
    is_accession = pl.col("id").str.contains(f"^(?:{UNIPROT_ACCESSION.pattern})$")
    lacking = tables["proteins"].filter(
        pl.col("sequence").is_null() | (is_accession & ~pl.col("id").is_in(annotated))
    )
    xrefs = (
        entries.filter(LIVE)
        .group_by("id")
        .agg(pl.col("xrefs").explode(empty_as_null=False).drop_nulls().unique().sort())
    )
    wanted = lacking.join(fetched, "id", "anti").join(xrefs, "id")
    return wanted.select("id", pl.when(is_accession).then("id").alias("accession"), "taxon", "xrefs").sort(
        "id"
    )


def _annotate(context: Context, state: State, _: list) -> State:
    site = context.site
    picture = consistently(site.existing_db, lambda: picture_at(site.db))
    wanted = _wanted(picture)
    if wanted.is_empty():
        return {"annotated": []}
    log.info("Asking UniProt about %s proteins.", f"{len(wanted):,}")
    url = os.environ.get("PPIGRAPH_UNIPROT_URL") or DEFAULT_BASE_URL
    contents, outcomes = fetch(wanted, cache=site.cache / "uniprot", base_url=url)
    if len(contents.entries):
        # Only what is missing: a sequence that the user loaded stays.
        with_sequence = picture.tables["proteins"].drop_nulls("sequence")["id"].implode()
        sequence = pl.when(~pl.col("key").is_in(with_sequence)).then("sequence").alias("sequence")
        load(site, [_Fetched(replace(contents, entries=contents.entries.with_columns(sequence)))])
    tally = Counter(outcome.split(" into")[0].split(":")[0] for outcome in outcomes.values())
    log.info("UniProt: %s.", ", ".join(f"{count:,} {outcome}" for outcome, count in tally.most_common()))
    return {"annotated": list(outcomes.items())}


def _annotate_if_online(context: Context, state: State, results: list) -> None:
    if not state.get("offline"):
        try:
            _annotate(context, state, results)
        except Offline as error:
            log.warning("%s Going on with what is loaded.", str(error).rstrip(".") + ".")


ANNOTATE = [Step(title="Annotating", combine=_annotate)]
IF_ONLINE = Step(title="Annotating", combine=_annotate_if_online)
