"""The jobs that load releases and take them back."""

import logging
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from ppigraph.graph import proteins
from ppigraph.graph.changes import writer
from ppigraph.graph.database import Database, Row
from ppigraph.graph.overview import release_list
from ppigraph.graph.reading import consistently
from ppigraph.graph.revision import Revision
from ppigraph.ingest.admission import Admitted, admit
from ppigraph.ingest.difference import Difference, difference
from ppigraph.ingest.picture import Picture
from ppigraph.workers.errors import JobError
from ppigraph.workers.history import as_release, candidates, ledger_of, picture_at
from ppigraph.workers.incoming import OPTIONS, Incoming
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.site import Site
from ppigraph.workers.wording import some_of

log = logging.getLogger(__name__)

_COUNTS = ("added", "removed", "changed", "unchanged", "skipped")


@dataclass(frozen=True)
class _Planned:
    release: Row
    admitted: Admitted | None  # none for a file that is loaded already


def _repeat_of(file: Incoming, files: list[Incoming], releases: list[Row]) -> Row | None:
    """The release that makes this file a no-op. A superseded one, given alone, is a step back."""
    if not (release := file.loaded_as(releases)):
        return None
    newest = [other for other in releases if other["series"] == release["series"]][-1]
    return release if newest["sha256"] in (other.sha256 for other in files) else None


def _plan(db: Database, files: list[Incoming], force: bool) -> dict[Incoming, _Planned]:
    """Work out and check every file's change. Nothing is written."""
    releases = release_list(db)
    fresh = [file for file in files if not _repeat_of(file, files, releases)]
    picture = picture_at(db) if fresh else None
    plans = {}
    # A user's names are looked up last, among all that the other files say.
    order = {
        file: (bool(file.contents.lines), bool(file.contents.lines and len(file.contents.claims)))
        for file in fresh
    }
    for file in sorted(files, key=lambda file: order.get(file, (False, False))):
        if repeated := _repeat_of(file, files, releases):
            held = repeated["added"] + repeated["changed"] + repeated["unchanged"]
            counts = {"added": 0, "removed": 0, "changed": 0, "unchanged": held}
            plans[file] = _Planned(repeated | counts, None)
            continue
        assert picture
        release = file.as_release(len(releases) + 1)
        before = picture
        picture, admitted = admit(before, as_release(release), file.contents, file.path, force=force)
        _mention_new_sequences(file, before, admitted.difference)
        _mention_namesakes(release, releases)
        releases.append(release | admitted.counts)
        plans[file] = _Planned(releases[-1], admitted)
    if picture:
        _report_ambiguous(picture)
    return plans


def _mention_namesakes(release: Row, earlier: list[Row]) -> None:
    """A second plate and a corrected first one look alike, and results are never dropped on a guess."""
    same = [str(other["number"]) for other in earlier if other["file"] == release["file"]]
    if same and not release["whole"] and release["source"] not in ("UniProt", "UniProt REST"):
        log.info(
            "The rows of the earlier %s (release %s) still count. "
            "If this file corrects it, load it again with --replaces %s.",
            release["file"],
            ", ".join(same),
            same[-1],
        )


def _mention_new_sequences(file: Incoming, before: Picture, changes: Difference) -> None:
    """UniProt's files carry no date, so the last one loaded wins, and an older one must not do so unseen."""
    both = changes.rows["proteins"].select("id", new="sequence").join(before.tables["proteins"], "id")
    if ids := sorted(both.filter(pl.col("new") != pl.col("sequence"))["id"]):
        log.warning(
            "%s replaces the sequences of %s proteins: %s.", file.path.name, f"{len(ids):,}", some_of(ids)
        )


def _revision(db: Database, changes: Difference) -> Revision:
    return Revision(db, changes.touched, changes.rows, changes.moves)


def load(site: Site, files: list[Incoming], *, force: bool = False, dry_run: bool = False) -> list[Row]:
    """Load all the files or, if one is refused, none. Gives a row of counts for each."""
    known = release_list(site.db) if site.has_graph else []
    for file in files:
        if not _repeat_of(file, files, known):  # files are read before the lease is taken
            log.info("Read %s: %s.", file.path.name, _summary(file))
    db = site.db
    if dry_run:
        plans = consistently(db, lambda: _plan(db, files, force))
    else:
        with writer(db) as holder:
            plans = _plan(db, files, force)
            for file, plan in plans.items():
                if plan.admitted:
                    revision = _revision(db, plan.admitted.difference)
                    batches = revision.loading(
                        plan.release, plan.admitted.amendments.tables(), plan.admitted.reported
                    )
                    holder.apply(f"loading {file.path.name}", batches)
    for file in files:
        if not plans[file].admitted:
            log.info("%s is loaded already.", file.path.name)
    return [_row(plans[file].release, file.path.name) for file in files]


def _row(release: Row, file: str) -> Row:
    series = release["series"] if release["whole"] else None
    named = {"file": file, "source": release["source"], "series": series, "release": release["name"]}
    return named | {name: release[name] for name in _COUNTS}


def _summary(file: Incoming) -> str:
    contents = file.contents
    skipped = "; ".join(f"{count:,} ({reason})" for reason, count in contents.skipped.most_common())
    return f"{contents.format}, {contents.rows:,} rows" + (f", skipped {skipped}" if skipped else "")


def _report_ambiguous(picture: Picture) -> None:
    if cases := [f"{id_} ({options})" for id_, options in candidates(picture).items()]:
        log.warning(
            "%s proteins could each be one of several, and keep their own ids until a UniProt table "
            "settles it: %s. `ppigraph gaps` lists them.",
            f"{len(cases):,}",
            some_of(cases, 3),
        )


def report_gaps(db: Database) -> None:
    if lacking := proteins.incomplete(db):
        best = some_of([f"{row['id']} ({row['interactions']})" for row in lacking], 5)
        log.info(
            "%s proteins lack a sequence or a name; by number of interactions: %s. "
            "`ppigraph gaps` lists them, and a UniProt table or `ppigraph annotate` fills them in.",
            f"{len(lacking):,}",
            best,
        )


def _load_files(context: Context, state: State, _: list) -> State:
    options = {name: state[name] for name in OPTIONS if state.get(name) is not None}
    files = [Incoming(Path(path), options) for path in state["files"]]
    if not files:
        return {"loaded": []}
    return {
        "loaded": load(
            context.site, files, force=bool(state.get("force")), dry_run=bool(state.get("dry_run"))
        )
    }


def _report_counts(context: Context, state: State, _: list) -> None:
    for row in state["loaded"]:
        if row["added"] or row["removed"] or row["changed"]:
            log.info("%s: %s.", row["file"], ", ".join(f"{row[name]:,} {name}" for name in _COUNTS))


def _report(context: Context, state: State, _: list) -> None:
    if not state.get("dry_run") and any(row["added"] or row["changed"] for row in state["loaded"]):
        report_gaps(context.db)


def _choose_last(context: Context, state: State, _: list) -> State:
    db = context.site.existing_db
    if not (releases := consistently(db, lambda: release_list(db))):
        raise JobError("No release is loaded, so there is nothing to undo.")
    return {"undoing": releases[-1]}


def _undo(context: Context, state: State, _: list) -> State:
    # The release was chosen in an earlier step, so that running this one twice does not undo two.
    db, release = context.db, state["undoing"]
    with writer(db) as holder:
        releases = release_list(db)
        if release in releases[:-1]:
            raise JobError(f"{releases[-1]['file']} was loaded in the meantime, so nothing was undone.")
        if release in releases:
            number = release["number"]
            changes = difference(picture_at(db), picture_at(db, number - 1), ledger_of(db, number, number))
            holder.apply(f"undoing {release['file']}", _revision(db, changes).undoing(number))
    if remaining := release_list(db):
        log.info("The last release is now %s.", remaining[-1]["file"])
    return {"undone": _row(release, release["file"])}


LOAD = Step(title="Loading", combine=_load_files)
REPORT_COUNTS = Step(title="Counting", combine=_report_counts)
REPORT_GAPS = Step(title="Checking proteins", combine=_report)
INGEST = [LOAD, REPORT_GAPS]
UNDO = [Step(title="Finding the last release", combine=_choose_last), Step(title="Undoing", combine=_undo)]
