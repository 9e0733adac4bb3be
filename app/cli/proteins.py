"""find, similar and walks."""

import sys
from typing import Any

import click

from ppigraph.cli.common import chosen, cli, taxon_option, with_results


@cli.command()
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@taxon_option
@click.option("--top", type=int, default=20, show_default=True, metavar="N", help="How many.")
@with_results
def find(workspace: Any, words: tuple[str, ...], **options: Any) -> Any:
    """Look proteins up by description, gene or id, and say what is known of each.

    \b
    Examples:
      ppigraph find CDC28
      ppigraph find DNA gyrase --taxon E.coli
    """
    return workspace.find(" ".join(words), **options)


@cli.command()
@click.argument("protein")
@click.option(
    "--by", type=click.Choice(["network", "sequence"]), help="[default: network, if it has interactions]"
)
@taxon_option
@click.option("--top", type=int, default=10, show_default=True, metavar="N", help="How many.")
@with_results
def similar(workspace: Any, protein: str, **options: Any) -> Any:
    """List the nearest proteins by embedding.

    \b
    Example:
      ppigraph similar CDC28 --by sequence
    """
    return workspace.similar(protein, **options)


@cli.command()
@click.option(
    "--metapath", default="P-P", show_default=True, metavar="M", help="P-P, P-L-P, P-F-P or a chain of them."
)
@click.option("--length", type=int, default=10, show_default=True, metavar="N", help="Nodes in each walk.")
@click.option(
    "--per-protein", type=int, default=4, show_default=True, metavar="N", help="Walks from each protein."
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, metavar="N", help="Same seed, same walks."
)
@taxon_option
@click.option("--held-out", type=click.Path(), metavar="PAIRS", help="Interactions that no walk may follow.")
@with_results
def walks(workspace: Any, held_out: str | None, **options: Any) -> Any:
    """Print Cypher-generated walks, one per line.

    P is a protein, L a location and F a family. Spaces within a name become underscores.

    \b
    Example:
      ppigraph walks --metapath P-P-L-P --length 20 --seed 1
    """
    table = workspace.walks(held_out=held_out or (), **options)
    if chosen("format") not in (None, "table"):
        return table
    sys.stdout.writelines(f"{walk}\n" for walk in table["walk"].tolist())
    return None
