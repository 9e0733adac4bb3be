"""The job that a schedule starts: `run`, but each new file stands or falls alone."""

import errno
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polars.exceptions import PanicException

from ppigraph.graph.errors import GraphError
from ppigraph.graph.overview import release_list
from ppigraph.graph.reading import consistently
from ppigraph.graph.schedules import update_schedule
from ppigraph.ingest.errors import InputError
from ppigraph.workers.errors import JobError
from ppigraph.workers.incoming import Incoming
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.loading import load
from ppigraph.workers.pipeline import RUN
from ppigraph.workers.running import cause_of

log = logging.getLogger(__name__)

_MOST_DEATHS = 2  # one may be a power cut; and a task's third attempt is its last
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _order(file: Incoming) -> tuple:
    """Oldest release first, and last the tables whose names are looked up among what the others say."""
    contents = file.contents
    version = [int(number) for number in re.findall(r"\d+", contents.release or "")]
    return bool(contents.lines), bool(contents.lines and len(contents.claims)), version, file.path.name


@contextmanager
def _counting_deaths(file: Incoming, tallies: Path) -> Iterator[None]:
    """Refuse a file that keeps killing the process. The mark made here stays only if this one dies too."""
    tally = tallies / file.sha256
    if len(marks := tally.read_bytes() if tally.exists() else b"") >= _MOST_DEATHS:
        cause = (
            f"the process died {len(marks)} times while loading it, perhaps for want of memory; "
            "`touch` it to try again"
        )
        raise InputError.at(file.path, None, cause)
    tally.write_bytes(marks + b"x")
    try:
        yield
    finally:
        tally.write_bytes(marks)


def _load_each(context: Context, state: State, _: list) -> State:
    loaded = {release["sha256"] for release in consistently(context.db, lambda: release_list(context.db))}
    options = {"taxon": state["taxon"]} if state.get("taxon") else {}
    (tallies := context.site.cache / "loading" / state["schedule"]).mkdir(parents=True, exist_ok=True)
    orders, refusals = {}, []

    @contextmanager
    def standing_alone(path: Path) -> Iterator[None]:
        try:
            yield
        except (Exception, PanicException) as error:  # however it fails, the other files go on
            if isinstance(error, GraphError) or getattr(error, "errno", None) in _DISK_FULL:
                raise  # no fault of the file's
            refusal = error if isinstance(error, InputError) else InputError.at(path, None, cause_of(error))
            refusals.append(str(refusal).replace(str(path), path.name))
            log.warning("Not loaded: %s", refusals[-1])

    for path in map(Path, state["files"]):
        with standing_alone(path), _counting_deaths(file := Incoming(path, options), tallies):
            if file.sha256 not in loaded:
                orders[file] = _order(file)
    for file in sorted(orders, key=orders.__getitem__):
        with standing_alone(file.path), _counting_deaths(file, tallies):
            load(context.site, [file])
    shutil.rmtree(tallies, ignore_errors=True)
    return {"files": [], "refusals": refusals}


def _note_seen(context: Context, state: State, _: list) -> None:
    update_schedule(context.db, state["schedule"], seen=state["seen"])
    if not release_list(context.db):
        _report(state)


def _note_trained(context: Context, state: State, _: list) -> None:
    update_schedule(context.db, state["schedule"], releases=state["releases"])
    _report(state)


def _report(state: State) -> None:
    if refusals := state["refusals"]:
        raise JobError(
            f"The rest of the run is done, but {len(refusals):,} watched file(s) were refused, and are left "
            f"alone until they change. {' '.join(refusals)}"
        )


SCHEDULED = [
    Step(title="Loading new files", combine=_load_each),
    Step(title="Noting the files", combine=_note_seen),
    *RUN,
    Step(title="Noting the run", combine=_note_trained),
]
