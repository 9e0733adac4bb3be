"""The form that every job has: steps, each a plan, independent parts and a combination."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ppigraph.graph.database import Database
    from ppigraph.workers.site import Site

# Imported by name, so that a job pays only for the libraries that it uses.
JOBS = {
    "ingest": "ppigraph.workers.loading:INGEST",
    "undo": "ppigraph.workers.loading:UNDO",
    "annotate": "ppigraph.workers.annotating:ANNOTATE",
    "embed": "ppigraph.workers.pipeline:EMBED",
    "train": "ppigraph.workers.pipeline:TRAIN",
    "run": "ppigraph.workers.pipeline:RUN",
    "scheduled": "ppigraph.workers.service.scheduled:SCHEDULED",
    "evaluate": "ppigraph.workers.evaluating:EVALUATE",
    "audit": "ppigraph.workers.auditing:AUDIT",
    "reproduce": "ppigraph.workers.reproducing.job:REPRODUCE",
    "families-evaluate": "ppigraph.workers.family_testing:EVALUATE",
    "families-precision": "ppigraph.workers.family_testing:PRECISION",
    "backtest": "ppigraph.workers.backtesting:BACKTEST",
}

# A job's options and what its steps have added. JSON only: anything large is a file in `Context.scratch`.
State = dict[str, Any]


@dataclass(frozen=True)
class Context:
    """What a step may use, in whichever process it runs."""

    site: "Site"
    job_id: str
    scratch: Path  # shared by the job's steps, and removed when it ends

    @property
    def db(self) -> "Database":
        """The graph. A job that never asks for it needs no workspace and starts no server."""
        return self.site.db


def _no_parts(context: Context, state: State) -> Sequence[Any]:
    return []


def _nothing(*_: Any) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class Step:
    """Each of the three functions is safe to run twice, and takes and returns JSON values."""

    title: str
    plan: Callable[[Context, State], Sequence[Any]] = _no_parts
    part: Callable[[Context, State, Any], Any] = _nothing
    # Gets the parts' results in the plan's order; what it returns is added to the state.
    combine: Callable[[Context, State, list[Any]], State | None] = _nothing


def steps_of(kind: str) -> Sequence[Step]:
    module, name = JOBS[kind].split(":")
    return getattr(importlib.import_module(module), name)
