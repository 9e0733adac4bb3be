"""What is loaded, how fresh the models are, and what to do next."""

from collections.abc import Iterator

import pandas as pd

from ppigraph.api.base import Methods
from ppigraph.graph import overview
from ppigraph.graph.database import Database
from ppigraph.graph.lease import graph_state
from ppigraph.graph.models import active_models, modelled_taxa
from ppigraph.workers.wording import species_label

_START = "`ppigraph run FILE...`, or `ppigraph run --example` for a simulated example"


class StatusMethods(Methods):
    def status(self) -> pd.DataFrame:
        """Rows of `item` and `value`. It never waits for a writer."""
        site = self._site
        rows: list[tuple[str, object]] = [("workspace", str(site.folder))]
        rows += _describe(site.db) if site.has_graph else [("database", "none yet"), ("next", _START)]
        return pd.DataFrame(rows, columns=["item", "value"])


def _describe(db: Database) -> Iterator[tuple[str, object]]:
    state, releases = graph_state(db), overview.release_list(db)
    yield "database", db.address.uri
    yield from overview.totals(db).items()
    if releases:
        last = releases[-1]
        yield "last release", f"{last['file']} ({last['source']} {last['name']}), loaded {last['loaded_at']}"

    models = {model["taxon"]: model for model in active_models(db)}
    tags = [overview.release_tag(release) for release in releases]
    for taxon in modelled_taxa(db):
        counts = overview.of_species(db, taxon)
        yield species_label(taxon), ", ".join(f"{count:,} {name}" for name, count in counts.items())
        if model := models.get(taxon):
            freshness = "up to date" if model["releases"] == tags else "releases have changed since"
            yield f"model of {taxon}", f"{model['id']}, trained {model['trained_at'][:16]}Z, {freshness}"
        else:
            yield f"model of {taxon}", "none"

    if state.changing and state.has_live_writer:
        yield "next", f"wait: ppigraph is {state.changing}, and these counts are still moving"
    elif state.changing:
        yield "next", f"any command finishes {state.changing}; `ppigraph db abandon` takes it back"
    elif not releases:
        yield "next", _START
    elif not models or any(model["releases"] != tags for model in models.values()):
        yield "next", "`ppigraph run` trains on what is loaded now"
    else:
        yield "next", "`ppigraph partners GENE`, `ppigraph predictions --top 20` or `ppigraph shortlist`"
