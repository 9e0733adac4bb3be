"""shortlist."""

from typing import Any

import click

from ppigraph.cli.common import chosen, cli, taxon_option, with_results


@cli.command()
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False), help="A .csv, .tsv or .xlsx.  [default: print]"
)
@click.option("--top", "-n", default=96, show_default=True, metavar="N", help="Rows, controls included.")
@taxon_option
@click.option("--baits", multiple=True, metavar="FILE|NAMES", help="One name a line, or names with commas.")
@click.option(
    "--exclude",
    multiple=True,
    type=click.Path(dir_okay=False),
    help="Pairs to leave out: another database, a table, or a plate that is not back yet. Can be repeated.",
)
@click.option(
    "--assay", metavar="NAME", help="Leave out this assay's negatives only.  [default: every assay's]"
)
@click.option("--positive-controls", default=0, metavar="N", help="Well-attested known pairs to add.")
@click.option("--random-controls", default=0, metavar="N", help="Random pairs to add.")
@click.option("--per-protein", type=int, metavar="N", help="Most pairs with one protein.  [default: 4 in 96]")
@click.option("--seed", default=0, show_default=True, metavar="N", help="For the random controls.")
@with_results
def shortlist(workspace: Any, output: str | None, **options: Any) -> Any:
    """Make a sheet of the best pairs for the bench.

    No protein and no publication may fill the plate. Fill in result (positive, negative or inconclusive),
    assay and date, and load the sheet with `ingest`: a positive becomes known, and a negative leaves later
    sheets.

    \b
    Examples:
      ppigraph shortlist --output plate1.xlsx --positive-controls 4 --random-controls 4
      ppigraph ingest plate1.xlsx         (once its results are filled in)
      ppigraph run                        (to learn from them)
      ppigraph shortlist --output plate2.csv --assay Y2H --baits CDC28,PHO85 --top 24
    """
    table = workspace.shortlist(output, **options)
    return table if output is None or chosen("format") else None
