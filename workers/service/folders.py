"""A job's folder in the workspace, with the copies of its input files."""

import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ppigraph.graph import jobs
from ppigraph.workers.job import State
from ppigraph.workers.running import new_job_id
from ppigraph.workers.site import Site

_INPUT_OPTIONS = ("files", "pairs", "fasta", "uniprot", "test")
_SECONDS_TO_SUBMIT = 24 * 3600


def folder_of(site: Site, job: str) -> Path:
    return site.folder / "jobs" / job


def _inputs(folder: Path, state: State) -> Iterator[tuple[str, str, Path]]:
    for option in _INPUT_OPTIONS:
        paths = state.get(option) or []
        for place, path in enumerate([paths] if isinstance(paths, str) else paths):
            # The name stays, since it tells the file's release.
            yield option, path, folder / "inputs" / f"{option}-{place}" / Path(path).name


def copy_inputs(folder: Path, state: State) -> None:
    from ppigraph.ingest.files import InputFile

    for _, path, copy in _inputs(folder, state):
        if not state.get("schedule"):  # a schedule's job refuses each file alone
            InputFile(path)  # refuses a folder, a pipe or too large a file
        copy.parent.mkdir(parents=True)
        shutil.copyfile(path, copy)


def with_copies(folder: Path, state: State) -> State:
    """The state with each input where this host finds it: hosts may mount the workspace anywhere."""
    copies: dict[str, list[str]] = {}
    for option, _, copy in _inputs(folder, state):
        copies.setdefault(option, []).append(str(copy))
    return state | {
        name: paths[0] if isinstance(state[name], str) else paths for name, paths in copies.items()
    }


def with_original_paths(folder: Path, state: State, message: str) -> str:
    for _, path, copy in _inputs(folder, state):
        message = message.replace(str(copy), path)
    return message


def remove(site: Site, job: str) -> None:
    shutil.rmtree(folder_of(site, job), ignore_errors=True)


def remove_finished(site: Site) -> None:
    # Only names that are job ids: a workspace may be a folder in which the user has `jobs` of their own.
    for folder in (site.folder / "jobs").glob("[0-9a-f]" * len(new_job_id())):
        job = jobs.read_job(site.db, folder.name)
        with suppress(FileNotFoundError):
            # A folder with no job yet is still being filled, unless its command died long ago.
            if job["ended_at"] if job else folder.stat().st_mtime < time.time() - _SECONDS_TO_SUBMIT:
                remove(site, folder.name)
