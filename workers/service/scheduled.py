"""The job that a schedule starts: `run`, but each new file stands or falls alone."""

import logging
import re
from pathlib import Path

from ppigraph.graph.overview import release_list
from ppigraph.graph.schedules import update_schedule
from ppigraph.ingest.errors import InputError
from ppigraph.workers.errors import JobError
from ppigraph.workers.incoming import Incoming
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.loading import load
from ppigraph.workers.pipeline import RUN
from ppigraph.workers.running import cause_of

log = logging.getLogger(__name__)


def _order(file: Incoming) -> tuple:
    """Oldest release first, and last the tables whose names are looked up among what the others say."""
    contents = file.contents
    version = [int(number) for number in re.findall(r"\d+", contents.release or "")]
    return bool(contents.lines), bool(contents.lines and len(contents.claims)), version, file.path.name


def _load_each(context: Context, state: State, _: list) -> State:
    loaded = {release["sha256"] for release in release_list(context.db)}
    options = {"taxon": state["taxon"]} if state.get("taxon") else {}
    orders, refusals = {}, []

    def refuse(path: Path, error: InputError) -> None:
        refusals.append(str(error).replace(str(path), path.name))
        log.warning("Not loaded: %s", refusals[-1])

    for path in map(Path, state["files"]):
        try:
            if (file := Incoming(path, options)).sha256 not in loaded:
                orders[file] = _order(file)
        except InputError as error:
            refuse(path, error)
        except Exception as error:  # however reading fails, the other files go on
            refuse(path, InputError.at(path, None, cause_of(error)))
    for file in sorted(orders, key=orders.__getitem__):
        try:
            load(context.site, [file])
        except InputError as error:
            refuse(file.path, error)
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
