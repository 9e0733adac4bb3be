"""status."""

from typing import Any

from ppigraph.cli.common import cli, with_results


@cli.command()
@with_results
def status(workspace: Any) -> Any:
    """Say what is loaded, how fresh the models are, and what to do next."""
    return workspace.status()
