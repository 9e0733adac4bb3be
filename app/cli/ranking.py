"""explain and backtest."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_results
from ppigraph.cli.detaching import detachable
from ppigraph.cli.models import training_options


@cli.command()
@click.argument("a")
@click.argument("b")
@taxon_option
@click.option(
    "--paths", type=int, default=3, metavar="N", help="Paths for each kind of evidence.  [default: 3]"
)
@with_results
def explain(workspace: Any, a: str, b: str, **options: Any) -> Any:
    """Show what each kind of evidence adds to a pair's score.

    Contributions are in log-odds, and add up to those of the score. In a path, - is a known interaction and ~
    joins similar sequences.

    \b
    Example:
      ppigraph explain CDC28 CLB6
    """
    return workspace.explain(a, b, **options)


@cli.command()
@click.argument("since", required=False)
@click.argument("until", required=False)
@training_options
@with_results
@detachable
def backtest(workspace: Any, since: str | None, until: str | None, **options: Any) -> Any:
    """Train on an earlier release, and look for what later ones added.

    SINCE and UNTIL are releases, by name, file or number; by default, the species' first and last. The model
    is compared with L3, MPS and RNM. The graph and its models stay as they are.

    \b
    Examples:
      ppigraph backtest
      ppigraph backtest 2015-04-29 2017-02-05 --taxon 9606
    """
    return workspace.backtest(since, until, **options)


backtest.params = [option for option in backtest.params if option.name != "top"]  # it stores no predictions
