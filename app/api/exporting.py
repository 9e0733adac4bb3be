"""Taking the graph elsewhere: files, NetworkX and the report."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from ppigraph.api.base import Methods, PathLike, absolute
from ppigraph.api.predictions import check_top
from ppigraph.workers.files import replacing

if TYPE_CHECKING:
    import networkx

    from ppigraph.workers.interactome import Interactome

log = logging.getLogger(__name__)

Edges = Literal["all", "known", "predicted"]
REPORT = "report.html"


class ExportMethods(Methods):
    def export(
        self,
        output: PathLike,
        *,
        format: str | None = None,
        taxon: int | None = None,
        edges: Edges = "all",
        top: int | None = None,
        min_score: float = 0,
        around: str | None = None,
    ) -> pd.DataFrame:
        """Write the edges as tsv, parquet, graphml, cx2 or mitab; by default, as the file's name says.

        `top` and `min_score` limit the predictions. `around` keeps a protein, its partners and the edges
        among them. Gives a row of counts.
        """
        from ppigraph.exporting.formats import writer_for
        from ppigraph.workers.outputs import check_replaceable

        path = absolute(output)
        write = writer_for(path, format)
        self._read(lambda db: check_replaceable(db, path))
        with replacing(path) as draft:
            network = self._interactome(taxon=taxon, edges=edges, top=top, min_score=min_score, around=around)
            write(network, draft)
        counts = {status: (network.edges["status"] == status).sum() for status in ("known", "predicted")}
        return pd.DataFrame([{"file": str(path), "proteins": len(network.proteins), **counts}])

    def to_networkx(
        self,
        *,
        taxon: int | None = None,
        edges: Edges = "all",
        top: int | None = None,
        min_score: float = 0,
        around: str | None = None,
    ) -> "networkx.Graph":
        """What `export` would write. Nodes are protein ids; an edge's `status` is known or predicted."""
        from ppigraph.exporting.networks import to_networkx

        return to_networkx(
            self._interactome(taxon=taxon, edges=edges, top=top, min_score=min_score, around=around)
        )

    def report(self, output: PathLike | None = None, *, taxon: int | None = None) -> Path:
        """Write one offline HTML page, by default report.html in the workspace. Gives its path."""
        from ppigraph.report.page import render
        from ppigraph.workers.reporting import gather

        self._site.existing_db.read("RETURN 1")
        path = absolute(output) if output else self._own_report()
        with replacing(path) as draft:
            draft.write_text(render(self._read(lambda db: gather(db, taxon))), encoding="utf-8")
        log.info("The report is at %s", path)
        return path

    def _own_report(self) -> Path:
        self._site.prepare()
        return self._site.folder / REPORT

    def _refresh_report(self) -> None:
        """Write the workspace's report, unless it shows the graph as it is."""
        from ppigraph.graph.models import modelled_taxa
        from ppigraph.report.page import state_of
        from ppigraph.workers.reporting import graph_fingerprint

        path = self._own_report()
        if state_of(path) == self._read(graph_fingerprint):
            log.info("The report is at %s", path)
        elif self._read(modelled_taxa):
            self.report()

    def _interactome(self, **options: Any) -> "Interactome":
        from ppigraph.workers.interactome import read_interactome

        check_top(options["top"])
        return self._read(lambda db: read_interactome(db, **options))
