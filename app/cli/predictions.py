"""predictions, partners and score."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_results


@cli.command()
@taxon_option
@click.option("--top", type=int, metavar="N", help="How many.  [default: all]")
@with_results
def predictions(workspace: Any, **options: Any) -> Any:
    """List the predicted pairs, best first, each with its reason.

    A score is the chance that the pair is one of a hidden tenth of the known interactions, not a bench yield.

    \b
    Examples:
      ppigraph predictions --top 20
      ppigraph predictions --taxon 4932 --format tsv > yeast.tsv
    """
    return workspace.predictions(**options)


@cli.command()
@click.argument("protein", required=False)
@click.option("--fasta", type=click.Path(), help="Rank partners for these sequences, without storing them.")
@taxon_option
@click.option(
    "--top", type=int, metavar="N", help="Predicted partners of each.  [default: all; 10 with --fasta]"
)
@with_results
def partners(workspace: Any, protein: str | None, **options: Any) -> Any:
    """List a protein's predicted and known partners.

    PROTEIN is an accession, another id, a gene name or a synonym, in any letter case.

    \b
    Examples:
      ppigraph partners CDC28 --top 10
      ppigraph partners --fasta new.fasta --taxon 4932
    """
    return workspace.partners(protein, **options)


@cli.command()
@click.argument("pairs", type=click.Path())
@click.option("--fasta", type=click.Path(), help="Sequences of proteins that the graph lacks.")
@click.option(
    "--model", metavar="KIND", help="Use the newest model of this kind.  [default: the active model]"
)
@taxon_option
@click.option("--skip-unknown", is_flag=True, help="Leave the score blank for an unknown protein.")
@with_results
def score(workspace: Any, pairs: str, **options: Any) -> Any:
    """Score each row of a table of pairs, in order.

    \b
    Example:
      ppigraph score pairs.tsv --format tsv > scored.tsv
    """
    return workspace.score_batches(pairs, **options)
