"""Finding proteins, by name or by embedding, and the walks that embeddings are learnt from."""

import logging
import os
from collections.abc import Iterable

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.api.predictions import check_top
from ppigraph.errors import Error
from ppigraph.graph import proteins
from ppigraph.workers.naming import find_protein
from ppigraph.workers.wording import species_of

log = logging.getLogger(__name__)

_FOUND = ["id", "gene", "name", "taxon", "length", "known", "predicted", "locations", "families"]


class ProteinMethods(Methods):
    def find(self, text: str, *, taxon: int | None = None, top: int = 20) -> pd.DataFrame:
        """Proteins with every word of `text` in their description, ids or names, and what is known of each.

        Exact matches come first, then the best connected. `known` and `predicted` count partners.
        """
        check_top(top)
        if not (words := text.lower().split()):
            raise Error("Give a word to look for, such as a gene name or `kinase`.")
        rows = self._read(lambda db: proteins.search(db, words, taxon and species_of(taxon), top + 1))
        if len(rows) > top:
            log.info("More than %s proteins match; add a word or --taxon, or raise --top.", top)
        return pd.DataFrame(rows[:top], columns=_FOUND).astype({"taxon": "Int64", "length": "Int64"})

    def similar(
        self, protein: str, *, by: str | None = None, taxon: int | None = None, top: int = 10
    ) -> pd.DataFrame:
        """The nearest proteins of the same species, by the cosine of their vectors.

        `by` is "network" or "sequence"; by default the first, if the protein has interactions.
        """
        check_top(top)
        if by not in (None, *proteins.VECTORS):
            raise Error(f"There is no vector called {by!r}; choose from {', '.join(proteins.VECTORS)}.")
        match = self._read(lambda db: find_protein(db, protein, taxon))

        def usable() -> list[str]:
            return [
                name
                for name in self._read(lambda db: proteins.vectors_of(db, match.id))
                if by in (None, name)
            ]

        if not usable() and match.taxon:
            self._run("embed", taxon=match.taxon)
        if not (vectors := usable()):
            lacks = {"network": "interaction within its species", "sequence": "sequence"}
            raise Error(
                f"{match.id} has no {lacks[by] if by else ' and no '.join(lacks.values())} to compare."
            )
        rows = self._read(lambda db: proteins.nearest(db, match.id, vectors[0], top))
        return pd.DataFrame(rows, columns=["id", "gene", "name", "similarity"]).assign(by=vectors[0])

    def walks(
        self,
        *,
        metapath: str = "P-P",
        length: int = 10,
        per_protein: int = 4,
        seed: int = 0,
        taxon: int | None = None,
        held_out: PathLike | Iterable[tuple[str, str]] = (),
    ) -> pd.DataFrame:
        """Cypher-generated walks of `length` nodes, as the column `walk`: ids separated by spaces.

        `metapath` is P-P, P-L-P, P-F-P or a chain of them. No walk follows a `held_out` pair.
        """
        from ppigraph.workers.walking import pairs_in, walk_lines

        pairs = pairs_in(absolute(held_out)) if isinstance(held_out, str | os.PathLike) else list(held_out)
        species = taxon and species_of(taxon)
        options = {"metapath": metapath, "length": length, "per_protein": per_protein, "seed": seed}
        lines = self._read(lambda db: walk_lines(db, pairs, taxon=species, **options))
        return pd.DataFrame({"walk": lines}, dtype=str)
