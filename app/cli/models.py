"""run, train and models."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_results
from ppigraph.cli.detaching import detachable
from ppigraph.cli.loading import force_option
from ppigraph.cli.options import language_model_option, settings_option, together

training_options = together(
    taxon_option,
    click.option("--model", metavar="KIND", help="ranker (the default), multimodal, mmi-forest or esm-pair."),
    click.option(
        "--top",
        type=int,
        metavar="N",
        help="Best pairs to store, beside each protein's 10.  [default: 100000]",
    ),
    click.option("--seed", type=int, metavar="N", help="The seed of all randomness.  [default: 0]"),
    language_model_option,
    settings_option,
)


@cli.command()
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option("--example", is_flag=True, help="Use the bundled simulated example.")
@click.option("--offline", is_flag=True, help="Do not ask UniProt for what is missing.")
@force_option
@training_options
@with_results
@detachable
def run(workspace: Any, files: tuple[str, ...], **options: Any) -> Any:
    """The main job: from files to scored edges and a report.

    It ingests, annotates, embeds, trains, predicts and writes back. Run again, it does only what changed.

    \b
    Examples:
      ppigraph run --example
      ppigraph run Scere20170205.txt.gz yeast.tsv.gz --offline
    """
    return workspace.run(*files, **options)


@cli.command()
@training_options
@with_results
@detachable
def train(workspace: Any, **options: Any) -> Any:
    """Train a model for each species, check it, and write its predictions.

    A model that does worse on hidden edges than the best baseline, or than the active model's settings, is
    rejected. Naming a kind with --model makes it active whatever its figures.

    \b
    Examples:
      ppigraph train
      ppigraph train --taxon 4932 --model mmi-forest
    """
    return workspace.train(**options)


@cli.group(invoke_without_command=True)
@taxon_option
@with_results
def models(workspace: Any, taxon: int | None) -> Any:
    """List the models, compare two, see score cut-offs, or roll back."""
    context = click.get_current_context()
    if not context.invoked_subcommand:
        return workspace.models(taxon=taxon)
    context.default_map = {context.invoked_subcommand: {"taxon": taxon}} if taxon else None
    return None


@models.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@with_results
def compare(workspace: Any, first: str, second: str) -> Any:
    """Show two models side by side, with how many of their best pairs they share."""
    return workspace.models_compare(first, second)


@models.command()
@taxon_option
@with_results
def cutoffs(workspace: Any, taxon: int | None) -> Any:
    """Show what share of the pairs above each score were hidden edges."""
    return workspace.models_cutoffs(taxon=taxon)


@models.command()
@click.argument("model", required=False)
@taxon_option
@with_results
def rollback(workspace: Any, model: str | None, taxon: int | None) -> Any:
    """Make MODEL active again; by default, the one before the active one."""
    return workspace.models_rollback(model, taxon=taxon)
