"""ingest, annotate, gaps and releases."""

from typing import Any

import click

from ppigraph.cli.common import cli, taxon_id, taxon_option, with_results
from ppigraph.cli.detaching import detachable

force_option = click.option(
    "--force", is_flag=True, help="Load a release that is older, or far smaller, than the last."
)


@cli.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(), metavar="FILE...")
@click.option("--source", metavar="NAME", help="The database or lab.  [default: from the content]")
@click.option(
    "--release", metavar="NAME", help="The release's date or version.  [default: from the file's name]"
)
@click.option("--series", metavar="NAME", help="Load the file as the whole next release of this series.")
@click.option("--replaces", metavar="RELEASE", help="Load the file as a correction of this earlier one.")
@click.option("--taxon", type=taxon_id, metavar="N", help="The species of ids that state none.")
@click.option("--min-score", type=click.IntRange(0, 1000), help="STRING's cut-off.  [default: 700]")
@force_option
@click.option("--dry-run", is_flag=True, help="Count what would change, and change nothing.")
@with_results
@detachable
def ingest(workspace: Any, files: tuple[str, ...], **options: Any) -> Any:
    """Load interactions, sequences or annotations.

    The format is told from the content. A database's whole download replaces its last release; any other
    file only adds. Counts are of pairs for a file of interactions, and of proteins for any other.

    \b
    Examples:
      ppigraph ingest Scere20170205.txt.gz yeast.tsv.gz
      ppigraph ingest our-screen.xlsx --taxon 4932 --source "Our lab"
      ppigraph ingest plate.csv          (a shortlist, with its results filled in)
      ppigraph ingest plate-corrected.csv --replaces plate.csv
    """
    return workspace.ingest(*files, **options)


@cli.command()
@with_results
@detachable
def annotate(workspace: Any) -> Any:
    """Fetch missing sequences, locations and families from UniProt.

    Prints what became of every id that was asked for.
    """
    return workspace.annotate()


@cli.command()
@with_results
def gaps(workspace: Any) -> Any:
    """List the proteins without a sequence or a name, best connected first."""
    return workspace.gaps()


@cli.group(invoke_without_command=True)
@with_results
def releases(workspace: Any) -> Any:
    """List the loaded files, compare two, or undo the last.

    \b
    Examples:
      ppigraph releases
      ppigraph releases diff 2016-07-31 2017-02-05
    """
    return None if click.get_current_context().invoked_subcommand else workspace.releases()


@releases.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@taxon_option
@with_results
def diff(workspace: Any, first: str, second: str, taxon: int | None) -> Any:
    """List the pairs added, removed or changed from release A to B, each a number, name or file."""
    return workspace.releases_diff(first, second, taxon=taxon)


@releases.command()
@with_results
def undo(workspace: Any) -> Any:
    """Take back the release that was loaded last."""
    return workspace.releases_undo()
