"""families, and its two tests."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_results
from ppigraph.cli.detaching import detachable
from ppigraph.cli.options import language_model_option, seed_option


@cli.group(invoke_without_command=True)
@taxon_option
@click.option("--top", type=int, metavar="N", help="How many.  [default: all]")
@with_results
def families(workspace: Any, **options: Any) -> Any:
    """List the families predicted for proteins that have none, or test the predictions.

    `run` predicts them, and names a family only where it is sure.

    \b
    Examples:
      ppigraph families --top 20
      ppigraph families precision
    """
    command = click.get_current_context().invoked_subcommand
    if command and (given := [name for name, value in options.items() if value is not None]):
        raise click.UsageError(f"--{given[0]} does not go before `{command}`.")
    return None if command else workspace.families(**options)


@families.command()
@taxon_option
@click.option(
    "--min-members", type=int, default=16, metavar="N", help="Smaller families are left out.  [default: 16]"
)
@click.option("--epochs", type=int, metavar="N", help="Of the published classifier.  [default: 200]")
@click.option(
    "--plots", type=click.Path(file_okay=False), metavar="DIR", help="Draw its training curves here."
)
@seed_option
@language_model_option
@with_results
@detachable
def evaluate(workspace: Any, **options: Any) -> Any:
    """Five-fold F1 of the default, the published classifier and their baselines.

    \b
    Example:
      ppigraph families evaluate --min-members 5 --plots plots
    """
    return workspace.families_evaluate(**options)


@families.command()
@taxon_option
@seed_option
@language_model_option
@with_results
@detachable
def precision(workspace: Any, **options: Any) -> Any:
    """Hide known families, and count how many of the edges that would be written are right.

    \b
    Example:
      ppigraph families precision --taxon 4932
    """
    return workspace.families_precision(**options)
