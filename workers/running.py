"""Runs a job in the caller's process."""

import json
import tempfile
import uuid
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ppigraph.graph.lease import graph_state
from ppigraph.graph.ticker import every
from ppigraph.workers.job import Context, State, steps_of
from ppigraph.workers.site import Site


def _as_sent(value: Any) -> Any:
    """What a worker would be given, so that a job behaves here as it does there."""
    return json.loads(json.dumps(value))


def run_job(site: Site, kind: str, options: State) -> State:
    """The job's final state."""
    state = _as_sent(options)
    with (
        tempfile.TemporaryDirectory(prefix="ppigraph-") as scratch,
        every(5, lambda: site.is_connected and graph_state(site.db)),  # a running job keeps its server up
    ):
        context = Context(site, uuid.uuid4().hex[:12], Path(scratch))
        for step in steps_of(kind):
            parts = _as_sent(step.plan(context, state))
            progress = tqdm(parts, step.title, unit="part", disable=None if parts else True, leave=False)
            results = [_as_sent(step.part(context, state, part)) for part in progress]
            state |= _as_sent(step.combine(context, state, results) or {})
    return state
