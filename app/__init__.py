"""Which protein pairs to test next, and why.

with ppigraph.open("ppigraph-data") as ws:
    ws.run("Scere20170205.txt", "yeast.tsv")
    ws.partners("CDC28")
"""

import os
from typing import TYPE_CHECKING, Any

from ppigraph.errors import Error

if TYPE_CHECKING:
    from ppigraph.api.workspace import Workspace

__all__ = ["Error", "Workspace", "open"]


def open(workspace: str | os.PathLike[str] | None = None) -> "Workspace":
    """The workspace in a folder: by default `PPIGRAPH_WORKSPACE`, else `./ppigraph-data`."""
    from ppigraph.api.workspace import Workspace  # imported late, so that `ppigraph --help` is quick

    return Workspace(workspace)


def __getattr__(name: str) -> Any:
    if name != "Workspace":
        raise AttributeError(f"module 'ppigraph' has no attribute {name!r}")
    from ppigraph.api.workspace import Workspace

    return Workspace
