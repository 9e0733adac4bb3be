"""Loading files, and the ledger of releases."""

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.errors import Error
from ppigraph.graph.overview import release_list
from ppigraph.workers.wording import species_of

_COUNTS = ["added", "removed", "changed", "unchanged", "skipped"]
_LOADED = ["file", "source", "series", "release", *_COUNTS]


class LoadingMethods(Methods):
    def ingest(
        self,
        *files: PathLike,
        source: str | None = None,
        release: str | None = None,
        series: str | None = None,
        replaces: str | int | None = None,
        taxon: int | None = None,
        min_score: int | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> pd.DataFrame:
        """Load interactions, sequences or annotations: all the files or, if one is refused, none.

        Gives a row for each file, counting pairs for a file of interactions and proteins for any other.
        `series` makes a file the whole next release of that series. `replaces` makes it a correction of
        that release, by number, name or file. `taxon` is the species of ids that have none. `min_score` is
        STRING's cut-off. `force` loads an older or far smaller release.
        """
        if not files:
            raise Error("Name at least one file to load.")
        named = {
            "source": source,
            "release": release,
            "series": series,
            "taxon": taxon,
            "min_score": min_score,
        }
        if replaces is not None:
            from ppigraph.workers.history import find_release

            if len(files) > 1 or series or source:
                raise Error(
                    "--replaces takes one file, and neither --series nor --source: they stay as they are."
                )
            earlier = self._read(lambda db: find_release(db, replaces))
            named |= {"replaces": earlier["series"], "source": earlier["source"]}
        paths = [str(absolute(file)) for file in files]
        state = self._run("ingest", files=paths, force=force, dry_run=dry_run, **named)
        return pd.DataFrame(state["loaded"], columns=_LOADED)

    def annotate(self) -> pd.DataFrame:
        """Fetch missing sequences, locations and families from UniProt. Gives each id's outcome."""
        return pd.DataFrame(self._run("annotate")["annotated"], columns=["id", "outcome"])

    def releases(self) -> pd.DataFrame:
        """Every loaded file, in order."""
        columns = ["number", "name", "source", "series", "file", "loaded_at", *_COUNTS, "sha256"]
        return pd.DataFrame(self._read(release_list) if self._site.has_graph else [], columns=columns)

    def releases_diff(self, first: str | int, second: str | int, *, taxon: int | None = None) -> pd.DataFrame:
        """The pairs added, removed or changed between two releases, each given by number, name or file.

        `taxon` tells apart releases of one name.
        """
        from ppigraph.workers.history import compare_releases

        changes = self._read(lambda db: compare_releases(db, first, second, taxon and species_of(taxon)))
        return pd.DataFrame(changes.rows(), columns=changes.columns)

    def releases_undo(self) -> pd.DataFrame:
        """Take back the release that was loaded last. Gives its row."""
        return pd.DataFrame([self._run("undo")["undone"]], columns=_LOADED)

    def gaps(self) -> pd.DataFrame:
        """Proteins without a sequence or a name, best connected first, with any that each could really be."""
        from ppigraph.graph.proteins import incomplete
        from ppigraph.workers.history import candidates, picture_at

        lacking, unsure = self._read(lambda db: (incomplete(db), candidates(picture_at(db))))
        table = pd.DataFrame(lacking, columns=["id", "taxon", "interactions", "lacks"]).astype(
            {"taxon": "Int64"}
        )
        return table.assign(candidates=table["id"].map(unsure))
