"""status and completion."""

from typing import Any

import click
from click.shell_completion import get_completion_class

from ppigraph.cli.common import cli, with_results


@cli.command()
@with_results
def status(workspace: Any) -> Any:
    """Say what is loaded, how fresh the models are, and what to do next."""
    return workspace.status()


@cli.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands, options and recipes.

    \b
    Put one of these in your shell's start-up file:
      eval "$(ppigraph completion bash)"
      eval "$(ppigraph completion zsh)"
      ppigraph completion fish | source
    """
    script = get_completion_class(shell)
    assert script
    click.echo(script(cli, {}, "ppigraph", "_PPIGRAPH_COMPLETE").source())
