"""Writing a release's difference into the graph, with its effect on the predictions."""

from collections.abc import Iterator, Mapping

import polars as pl

from ppigraph.graph import elements, releases, schema
from ppigraph.graph.changes import Batch
from ppigraph.graph.database import Database, Row
from ppigraph.graph.edits import Edit
from ppigraph.graph.schema import CONFIRMED_PREDICTION, PREDICTED_FAMILY, PREDICTED_INTERACTION, PROTEIN

Tables = Mapping[str, pl.DataFrame]

_PAIR = ["a", "b"]
_NODES = {"proteins": PROTEIN, "locations": schema.LOCATION, "families": schema.FAMILY}
_EDGES = {
    "known": schema.INTERACTS_WITH,
    "retired": schema.RETIRED_INTERACTION,
    "negative": schema.TESTED_NEGATIVE,
    "located_in": schema.LOCATED_IN,
    "member_of": schema.MEMBER_OF,
    "location_parents": schema.LOCATION_PART_OF,
    "family_parents": schema.FAMILY_PART_OF,
}
_VECTORS = [name for name, about in PROTEIN.properties.items() if about.type == "vector"]


class Revision:
    """Made while holding the lease. Table names are those of `_NODES` and `_EDGES`."""

    def __init__(self, db: Database, touched: Tables, rows: Tables, moves: pl.DataFrame) -> None:
        self._db = db
        self._moves = dict(moves.sort("new").iter_rows())
        self._edits: dict[str, Edit] = {}
        for name, node in _NODES.items():
            staying = elements.read_keyed(db, node, rows[name], rows[name].columns)
            leaving = elements.read_keyed(db, node, touched[name].join(rows[name], node.key, "anti"))
            self._edits[name] = Edit(node, pl.concat([leaving, staying], how="diagonal"), rows[name])
        new_ids = self._edits["proteins"].created()["id"].implode()
        for name, edge in _EDGES.items():
            keys = (
                touched[name].filter(~pl.col("a").is_in(new_ids)) if edge.start is PROTEIN else touched[name]
            )
            if edge.end is PROTEIN:
                keys = keys.filter(~pl.col("b").is_in(new_ids))
            self._edits[name] = Edit(edge, elements.read_keyed(db, edge, keys), rows[name])

        self._gone = self._edits["proteins"].deleted()
        self._newly_known = self._edits["known"].created().select(_PAIR)
        self._displaced = {
            "predictions": self._at_gone_proteins(
                PREDICTED_INTERACTION, elements.read_keyed(db, PREDICTED_INTERACTION, self._newly_known)
            ),
            "family_predictions": self._displaced_families(),
        }

    def loading(self, release: Row, amendments: Tables, reported: pl.DataFrame) -> Iterator[Batch]:
        """The whole change. `reported` are the pairs that the release itself brings: only they confirm."""
        confirmed = self._displaced["predictions"].join(self._newly_known, _PAIR, "semi")
        confirmed = confirmed.join(reported, _PAIR, "semi").with_columns(release=pl.lit(release["name"]))
        confirmations = self._confirmations(confirmed, withdrawn=confirmed.clear())
        yield from self._batches(confirmations)
        kept_for_undo = self._displaced | {
            "vectors": self._gone.select("id", *_VECTORS),
            "old_confirmations": confirmations.before,
            "new_confirmations": confirmations.after,
        }
        yield from releases.record(release, {**amendments, **kept_for_undo})

    def undoing(self, number: int) -> Iterator[Batch]:
        """The whole change, bringing back what the release displaced if its model is still the active one."""
        pages = releases.read_pages(self._db, number, number)

        def kept(name: str, kind: elements.Kind) -> pl.DataFrame:
            return pl.concat([elements.empty(kind), *pages.get(name, ())], how="diagonal")

        proteins = self._edits["proteins"]
        vectors = kept("vectors", PROTEIN).select("id", *_VECTORS)
        yield from self._batches(
            self._confirmations(
                kept("old_confirmations", CONFIRMED_PREDICTION),
                withdrawn=kept("new_confirmations", CONFIRMED_PREDICTION),
            )
        )
        blank = proteins.created().select("id", *(pl.lit(None, vectors.schema[v]).alias(v) for v in _VECTORS))
        yield from Edit(PROTEIN, blank, vectors).updates()

        active = self._db.read("MATCH (m:Model {status: 'active'}) RETURN collect(m.id) AS ids")[0]["ids"]
        predictions = kept("predictions", PREDICTED_INTERACTION).filter(pl.col("model").is_in(active))
        predictions = predictions.join(self._edits["known"].after, _PAIR, "anti")
        present = elements.read_keyed(self._db, PREDICTED_INTERACTION, predictions)
        yield from Edit(PREDICTED_INTERACTION, present, predictions).creates()
        families = kept("family_predictions", PREDICTED_FAMILY)
        present = elements.read_edges_at(self._db, PREDICTED_FAMILY, "a", families["a"].unique().to_list())
        yield from Edit(PREDICTED_FAMILY, present, families.join(present, "a", "anti")).creates()
        yield from releases.erase(self._db, number)

    def _batches(self, confirmations: Edit) -> Iterator[Batch]:
        # A prediction goes before its pair becomes known, and a node outlasts its edges.
        for kind, rows in zip(
            (PREDICTED_INTERACTION, PREDICTED_FAMILY), self._displaced.values(), strict=True
        ):
            yield from Edit(kind, rows, rows.clear()).deletes()
        for name in _NODES:
            yield from self._edits[name].updates()
            yield from self._edits[name].creates()
        for edit in [*(self._edits[name] for name in _EDGES), confirmations]:
            yield from edit.batches()
        for name in _NODES:
            yield from self._edits[name].deletes()

    def _at_gone_proteins(self, edge: schema.Edge, *others: pl.DataFrame) -> pl.DataFrame:
        ids = self._gone["id"].to_list()
        ends = _PAIR if edge.end is PROTEIN else ["a"]
        found = [elements.read_edges_at(self._db, edge, end, ids) for end in ends]
        return pl.concat([*found, *others]).unique(_PAIR)

    def _displaced_families(self) -> pl.DataFrame:
        with_a_family = self._edits["member_of"].created()["a"].unique().to_list()
        gone = self._edits["families"].deleted()["name"].to_list()
        return self._at_gone_proteins(
            PREDICTED_FAMILY,
            elements.read_edges_at(self._db, PREDICTED_FAMILY, "a", with_a_family),
            elements.read_edges_at(self._db, PREDICTED_FAMILY, "b", gone),
        )

    def _confirmations(self, added: pl.DataFrame, *, withdrawn: pl.DataFrame) -> Edit:
        """The record of confirmed predictions follows its proteins when they merge or change their ids."""
        stranded = self._at_gone_proteins(CONFIRMED_PREDICTION)
        gone = set(self._gone["id"])
        ends = [pl.col(end).replace({old: self._moves.get(old) for old in gone}) for end in _PAIR]
        moved = stranded.join(withdrawn, _PAIR, "anti").with_columns(ends).drop_nulls(_PAIR)
        moved = moved.with_columns(a=pl.min_horizontal(_PAIR), b=pl.max_horizontal(_PAIR))
        after = pl.concat([added.select(stranded.columns), moved]).unique(_PAIR, keep="first")
        keys = pl.concat([rows.select(_PAIR) for rows in (after, stranded, withdrawn)]).unique()
        return Edit(CONFIRMED_PREDICTION, elements.read_keyed(self._db, CONFIRMED_PREDICTION, keys), after)
