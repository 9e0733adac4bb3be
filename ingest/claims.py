"""Sums the rows of an interaction file up into claims, batch by batch.

A large file repeats a few thousand interactors and kinds of evidence. Python parses each of them once,
and all the work that is done for each row stays in Polars.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

import polars as pl

from ppigraph.ingest.entries import BadValue, Entry, entry_table
from ppigraph.ingest.evidence import Evidence
from ppigraph.ingest.files import InputFile
from ppigraph.ingest.tables import CLAIMS, Contents

T = TypeVar("T")

_SUBSTANTIAL_NETWORK = 1000  # pairs within one species; always enough to train on
_TEXTS = pl.List(pl.String)
_PAIR = ["a", "b", "negative"]


class _Codebook(Generic[T]):
    """Numbers the distinct rows of some columns, and parses each one to a value or a reason to skip."""

    def __init__(self, file: InputFile, parse: Callable[..., T | str]) -> None:
        self.values: list[T | str] = []
        self.first_lines: list[int] = []
        self._file = file
        self._parse = parse
        self._codes = pl.DataFrame(schema={"hash": pl.UInt64, "code": pl.UInt32})

    def encode(self, rows: pl.DataFrame, columns: Sequence[pl.Expr]) -> pl.Series:
        cells = rows.select("line", *(column.alias(f"cell{n}") for n, column in enumerate(columns)))
        cells = cells.with_columns(hash=pl.struct(pl.exclude("line")).hash())
        new = cells.filter(pl.col("hash").is_first_distinct()).join(
            self._codes, on="hash", how="anti", maintain_order="left"
        )
        codes = new.select("hash").with_row_index("code", len(self.values))
        self._codes = pl.concat([self._codes, codes.select("hash", "code")], rechunk=True)
        for line, *texts in new.drop("hash").iter_rows():
            try:
                self.values.append(self._parse(*texts))
            except BadValue as error:
                raise self._file.error(str(error), line) from None
            self.first_lines.append(line)
        return cells.select("hash").join(self._codes, on="hash", how="left", maintain_order="left")["code"]

    def column(self, attribute: str, dtype: pl.DataType | type[pl.DataType]) -> pl.Series:
        return pl.Series([getattr(value, attribute, None) for value in self.values], dtype=dtype)

    def reasons(self) -> pl.Series:
        return pl.Series(
            [value if isinstance(value, str) else None for value in self.values], dtype=pl.String
        )


class ClaimCollector:
    """Takes batches of rows. Each parser gets a row's cells and returns a value, or why to skip the row."""

    def __init__(
        self, file: InputFile, interactor: Callable[..., Entry | str], evidence: Callable[..., Evidence | str]
    ) -> None:
        self._file = file
        self._interactors = _Codebook[Entry](file, interactor)
        self._evidence = _Codebook[Evidence](file, evidence)
        self._batches: list[pl.DataFrame] = []

    def add(
        self,
        rows: pl.DataFrame,
        *,
        a: Sequence[pl.Expr],
        b: Sequence[pl.Expr],
        evidence: Sequence[pl.Expr],
        publications: pl.Expr | None = None,
    ) -> None:
        """`publications` gives PubMed ids joined by "|", one for each item of evidence where it can."""
        self._batches.append(
            rows.with_columns(
                a=self._interactors.encode(rows, a),
                b=self._interactors.encode(rows, b),
                evidence=self._evidence.encode(rows, evidence),
                publications=pl.lit("") if publications is None else publications,
            ).select("a", "b", "evidence", "publications")
        )

    def first_lines(self) -> dict[str, int]:
        """The line on which each key first stands."""
        found = zip(self._interactors.first_lines, self._interactors.values, strict=True)
        latest_first = sorted(found, key=lambda item: -item[0])
        return {entry.key: line for line, entry in latest_first if isinstance(entry, Entry)}

    def contents(self, format_: str, source: str) -> Contents:
        if not any(batch.height for batch in self._batches):
            raise self._file.error(f"this {format_} file holds no interactions")
        rows = pl.concat(self._batches)
        self._batches.clear()
        about_interactors = self._interactors.reasons()
        reasons = (
            about_interactors.gather(rows["a"])
            .fill_null(about_interactors.gather(rows["b"]))
            .fill_null(self._evidence.reasons().gather(rows["evidence"]))
        )
        rows = rows.filter(reasons.is_null())
        needed = (self._interactors.values[code] for code in pl.concat([rows["a"], rows["b"]]).unique())
        entries = entry_table(entry for entry in needed if isinstance(entry, Entry))
        claims = self._fold(rows, entries["key"])
        return Contents(
            format_,
            source,
            taxa=_main_species(entries, claims),
            rows=len(reasons),
            skipped=Counter(dict(reasons.drop_nulls().value_counts().sort("count").iter_rows())),
            entries=entries,
            claims=claims,
        )

    def _fold(self, rows: pl.DataFrame, keys: pl.Series) -> pl.DataFrame:
        # The keys are sorted, so their positions order pairs as the keys themselves would.
        position = self._interactors.column("key", pl.String).cast(pl.Enum(keys), strict=False).to_physical()
        a, b = pl.lit(position.gather(rows["a"])), pl.lit(position.gather(rows["b"]))
        negative = self._evidence.column("negative", pl.Boolean).gather(rows["evidence"])
        rows = rows.with_columns(a=pl.min_horizontal(a, b), b=pl.max_horizontal(a, b), negative=negative)
        rows = rows.sort(_PAIR).with_columns(claim=pl.struct(_PAIR).rle_id())
        pairs = rows.filter(pl.col("claim").is_first_distinct()).select(_PAIR)
        claims = {
            "a": keys.gather(pairs["a"]),
            "b": keys.gather(pairs["b"]),
            "negative": pairs["negative"],
            "methods": _union(
                rows["claim"], self._evidence.column("methods", _TEXTS).gather(rows["evidence"])
            ),
            "kinds": _union(rows["claim"], self._evidence.column("kinds", _TEXTS).gather(rows["evidence"])),
            "pubmed": _union(rows["claim"], self._pubmed_ids(rows)),
        }
        return pl.DataFrame(claims, schema=CLAIMS)

    def _pubmed_ids(self, rows: pl.DataFrame) -> pl.Series:
        """Each row's ids, less those that stand for a genetic or predicted item of its evidence."""
        publications = rows["publications"]
        used = self._evidence.column("used", pl.List(pl.Int64))
        mixed = used.is_not_null().gather(rows["evidence"]).arg_true()
        kept = []
        for code, text in rows[mixed].select("evidence", "publications").iter_rows():
            ids, positions = text.split("|"), used[code].to_list()
            kept.append("|".join(ids[n] for n in positions) if len(ids) > max(*positions, 1) else text)
        return publications.clone().scatter(mixed, kept).str.extract_all(r"[1-9][0-9]*")


def _union(claim: pl.Series, lists: pl.Series) -> pl.Series:
    """For each claim in order, the sorted distinct items of its rows' lists."""
    items = pl.DataFrame({"claim": claim, "item": lists}).explode("item", empty_as_null=True)
    words = items["item"].drop_nulls().unique().sort()
    codes = items.with_columns(pl.col("item").cast(pl.Enum(words))).unique().sort("claim", "item")
    grouped = codes.group_by("claim", maintain_order=True).agg(pl.col("item").drop_nulls())
    return grouped["item"].cast(_TEXTS)


def species_of_ends(entries: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The taxa of each claim's `a` and `b`."""
    return claims.select(
        pl.col("a", "b").replace_strict(entries["key"], entries["taxon"], return_dtype=pl.Int64)
    )


def _main_species(entries: pl.DataFrame, claims: pl.DataFrame) -> tuple[int, ...]:
    """The species that is named most, then any other with a substantial network of its own."""
    ends = species_of_ends(entries, claims)
    named = pl.concat([ends["a"], ends["b"]]).drop_nulls()
    if named.is_empty():
        return ()
    first = named.mode().sort()[0]
    within = ends.filter(pl.col("a") == pl.col("b"), pl.col("a") != first)["a"].value_counts()
    return (first, *within.filter(pl.col("count") >= _SUBSTANTIAL_NETWORK)["a"].sort())
