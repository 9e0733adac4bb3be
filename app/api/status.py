"""What is loaded, how fresh the models are, and what to do next."""

from collections.abc import Iterator
from datetime import UTC, datetime

import pandas as pd

from ppigraph.api.base import Methods
from ppigraph.api.exporting import REPORT
from ppigraph.graph import overview
from ppigraph.graph.database import Database, Row
from ppigraph.graph.lease import graph_state
from ppigraph.graph.models import modelled_taxa, read_models
from ppigraph.workers.wording import species_label

_START = "`ppigraph run FILE...`, or `ppigraph run --example` for a simulated example"


class StatusMethods(Methods):
    def status(self) -> pd.DataFrame:
        """Rows of `item` and `value`. It never waits for a writer."""
        site = self._site
        rows: list[tuple[str, object]] = [("workspace", str(site.folder))]
        if (report := site.folder / REPORT).exists():
            written = datetime.fromtimestamp(report.stat().st_mtime, UTC).isoformat()
            rows.append(("report", f"{report}, written {_when(written)}"))
        rows += _describe(site.db) if site.has_graph else [("database", "none yet"), ("next", _START)]
        return pd.DataFrame(rows, columns=["item", "value"])


def _when(timestamp: str) -> str:
    return f"{timestamp[:10]} {timestamp[11:16]} UTC"


def _freshness(models: list[Row], tags: list[str]) -> tuple[str, bool]:
    """A species' models in words, and whether `run` has anything left to learn."""
    is_stale = models[-1]["releases"] != tags
    active = next((model for model in models if model["status"] == "active"), None)
    words = [f"{active['id']}, trained {_when(active['trained_at'])}" if active else "none"]
    if active:
        is_stale = is_stale and active["releases"] != tags
        newer = len(set(tags) - set(active["releases"]))
        behind = f"releases have changed since ({newer} new)" if newer else "releases have changed since"
        words.append("up to date" if active["releases"] == tags else behind)
    if models[-1]["status"] == "rejected":
        words.append(f"{models[-1]['id']} was rejected: `ppigraph models` says why")
    return ", ".join(words), is_stale


def _lack_of_model(db: Database, taxon: int) -> tuple[str, bool]:
    """As `_freshness`, for a species that has never been trained on."""
    from ppigraph.graph.species import pairs_within
    from ppigraph.workers.selection import FEWEST_INTERACTIONS

    if (pairs := pairs_within(db, taxon)) >= FEWEST_INTERACTIONS:
        return "none", True
    return f"none: it needs {FEWEST_INTERACTIONS} interactions within the species, and has {pairs}", False


def _describe(db: Database) -> Iterator[tuple[str, object]]:
    state, releases = graph_state(db), overview.release_list(db)
    yield "database", db.address.uri
    yield from overview.totals(db).items()
    if releases:
        last = releases[-1]
        yield (
            "last release",
            f"{last['file']} ({last['source']} {last['name']}), loaded {_when(last['loaded_at'])}",
        )

    models, tags = read_models(db), [overview.release_tag(release) for release in releases]
    stale = []
    for taxon in modelled_taxa(db):
        counts = overview.of_species(db, taxon)
        yield species_label(taxon), ", ".join(f"{count:,} {name}" for name, count in counts.items())
        own = [model for model in models if model["taxon"] == taxon]
        words, is_stale = _freshness(own, tags) if own else _lack_of_model(db, taxon)
        stale.append(is_stale)
        yield f"model of {taxon}", words

    if state.changing and state.has_live_writer:
        yield "next", f"wait: ppigraph is {state.changing}, and these counts are still moving"
    elif state.changing:
        yield "next", f"any command finishes {state.changing}; `ppigraph db abandon` takes it back"
    elif not releases:
        yield "next", _START
    elif not stale:
        yield "next", "`ppigraph run FILE` with a file of interactions: none is loaded yet"
    elif any(stale):
        yield "next", "`ppigraph run` trains on what is loaded now"
    elif not models:
        yield "next", "`ppigraph run FILE` with more interactions"
    elif not any(model["status"] == "active" for model in models):
        yield (
            "next",
            "load more interactions, or keep a model whatever its figures: `ppigraph train --model ranker`",
        )
    else:
        yield "next", "`ppigraph partners GENE`, `ppigraph predictions --top 20` or `ppigraph shortlist`"
