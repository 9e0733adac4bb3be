"""export and report."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_option, with_workspace


@cli.command()
@click.option("--output", "-o", required=True, type=click.Path(dir_okay=False), help="The file to write.")
@click.option(
    "--format",
    type=click.Choice(["tsv", "parquet", "graphml", "cx2", "mitab"]),
    help="[default: the ending of the file's name]",
)
@taxon_option
@click.option("--edges", type=click.Choice(["all", "known", "predicted"]), default="all", show_default=True)
@click.option("--top", type=int, metavar="N", help="Only the best predictions.  [default: all]")
@click.option("--min-score", type=click.FloatRange(0, 1), default=0, help="Only predictions that score this.")
@click.option("--around", metavar="PROTEIN", help="Only this protein, its partners and the edges among them.")
@with_workspace
def export(workspace: Any, output: str, **options: Any) -> None:
    """Write the network for Cytoscape, Gephi, R or a database.

    Predicted edges are marked as such, and `ingest` never takes them back as evidence.

    \b
    Examples:
      ppigraph export --output yeast.parquet
      ppigraph export --output cdc28.cx2 --around CDC28 --min-score 0.05
      ppigraph export --output predicted.txt --format mitab --edges predicted --top 1000
    """
    written = workspace.export(output, **options).iloc[0]
    summary = "Wrote {file}: {proteins:,} proteins, {known:,} known and {predicted:,} predicted interactions."
    click.echo(summary.format(**written), err=True)


@cli.command()
@click.option(
    "--output", "-o", type=click.Path(dir_okay=False), help="[default: report.html in the workspace]"
)
@taxon_option
@click.option("--open", "launch", is_flag=True, help="Open it in a browser.")
@with_workspace
def report(workspace: Any, output: str | None, taxon: int | None, launch: bool) -> None:
    """Write one HTML page to search, explore and pass on.

    It holds the predictions with their reasons, each protein's network, the model's figures, a map of the
    proteins and what the last release changed. It needs no network.

    \b
    Example:
      ppigraph report --output yeast.html --open
    """
    path = workspace.report(output, taxon=taxon)
    if launch:
        click.launch(path.as_uri())
