"""A lab's own table of pairs, or a bench sheet that comes back with its results."""

import logging
import re
from dataclasses import replace
from functools import partial

import polars as pl

from ppigraph.ingest import pairs, sheets
from ppigraph.ingest.claims import ClaimCollector
from ppigraph.ingest.entries import Entry, named_entry
from ppigraph.ingest.evidence import Evidence, Term, weigh
from ppigraph.ingest.files import RESAVED, InputFile
from ppigraph.ingest.formats import Options, string_links
from ppigraph.ingest.identifiers import bare_id
from ppigraph.ingest.tables import Contents

log = logging.getLogger(__name__)

NAME = "pair table"
BENCH_SHEET = "bench sheet"  # the format of a table of predictions that has results too
ORDER = 3

NO_RESULT = "no result, or an inconclusive one"
_BATCH_ROWS = 100_000
_PREDICTION_NAMES = {"reason", "model", "predicted", "prediction"}
_DATABASE_NAMES = {
    "interactiondetectionmethod",
    "interactiondetectionmethods",
    "experimentalsystemtype",
    "combinedscore",
}
_SCORE = re.compile("score|probability|confidence|fdr$|[pq]value$")
_ASSAY_NAMES = ("assay", "method", "methods", "technique")
_PUBMED_NAMES = ("pubmed", "pmid", "pmids", "pubmedid")


def recognises(file: InputFile) -> bool:
    return pairs.find_layout(file) is not None


def read(file: InputFile, options: Options) -> Contents:
    layout = pairs.find_layout(file)
    assert layout
    columns = dict(zip(sheets.names(layout.header), layout.columns, strict=True)) if layout.header else {}
    if {"node1", "combinedscore"} <= columns.keys():  # a network saved from STRING's site
        raise file.error(string_links.NOT_PHYSICAL)
    if columns.keys() & _DATABASE_NAMES:
        # Read as plain pairs, its genetic, negative and low-scoring rows would all become interactions.
        raise file.error(f"this is a database's table, but {RESAVED}", layout.first_line)
    has_results = "label" in layout.columns
    if not has_results and _are_predictions(columns):
        raise file.error(
            "this is a table of predictions, which are never loaded as evidence; "
            "to load bench results, add a result column (positive, negative or inconclusive)"
        )

    if not has_results and (scores := [columns[name] for name in columns if _SCORE.search(name)]):
        log.warning("%s: every row is loaded as an interaction, whatever its %r.", file.name, scores[0])

    def column(names: tuple[str, ...]) -> pl.Expr:
        return next((pl.col(columns[name]) for name in names if name in columns), pl.lit(""))

    collector = ClaimCollector(file, partial(_interactor, options.taxon), _evidence)
    for rows in pairs.batches(file, layout, _BATCH_ROWS):
        if not has_results:
            _check_for_results(file, rows, layout)
        collector.add(
            rows,
            a=[pl.col("a")],
            b=[pl.col("b")],
            evidence=[pl.col("label") if has_results else pl.lit(1), column(_ASSAY_NAMES)],
            publications=_pubmed_ids(file, rows, column(_PUBMED_NAMES)),
        )
    contents = collector.contents(BENCH_SHEET if _are_predictions(columns) else NAME, "lab")
    lines = collector.first_lines()
    return replace(contents, lines={key: lines[key] for key in contents.entries["key"]})


def _are_predictions(columns: dict[str, str]) -> bool:
    """The columns that `score`, `predictions`, `partners` and `export` write, or a query's `p.score`."""
    names = set(columns)
    queried = any(label.endswith((".score", ".rank", ".reason")) for label in columns.values())
    return (
        queried
        or names == {"a", "b", "score"}
        or {"score", "rank"} <= names
        or bool(names & _PREDICTION_NAMES)
    )


def _check_for_results(file: InputFile, rows: pl.DataFrame, layout: pairs.Layout) -> None:
    """Results under a name that we do not know would make interactions of the negative ones."""
    for column in rows.drop("a", "b", "line"):
        outcomes = {pairs.OUTCOMES.get(word.lower(), "other") for word in column.unique()}
        if 0 in outcomes and "other" not in outcomes:
            cause = f"the column {column.name!r} looks like results; name it result, or remove it"
            raise file.error(cause, layout.first_line)


def _pubmed_ids(file: InputFile, rows: pl.DataFrame, cells: pl.Expr) -> pl.Expr:
    """Without DOIs, and without the decimals and separators that a spreadsheet gives a number."""
    # Selected first: `cells` may be a constant, which Polars cannot filter a table of several chunks by.
    checked = rows.select("line", is_rounded=cells.str.contains(r"^\d([.,]\d+)?[eE]\+?\d+$"))
    for line in checked.filter("is_rounded")["line"].head(1):
        raise file.error("a spreadsheet has rounded the PubMed id; format the column as text", line)
    whole = cells.str.replace(r"^(\d\d?)[,.'\s](\d{3})[,.'\s](\d{3})$", "${1}${2}${3}")
    return whole.str.replace_all(r"\.0\b|\b10\.\d+/\S+", "")


def _interactor(taxon: int | None, text: str) -> Entry:
    return named_entry(bare_id(text), taxon)


def _evidence(label: int | None, assay: str) -> Evidence | str:
    return NO_RESULT if label is None else weigh([Term("", assay)], [], negative=not label)
