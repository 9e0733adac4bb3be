"""query, recipes and browse."""

import sys
from pathlib import Path
from typing import Any

import click

from ppigraph.cli.common import as_json, chosen, cli, key_texts, taxon_option, with_results


def _recipe_names(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
    from ppigraph.graph.recipes import cookbook

    return [name for name in cookbook() if name.startswith(typed)]


@cli.command()
@click.argument("cypher", required=False)
@click.option("--recipe", metavar="NAME", shell_complete=_recipe_names, help="One of `ppigraph recipes`.")
@click.option(
    "--param", "texts", multiple=True, callback=key_texts, metavar="NAME=VALUE", help="JSON, or else text."
)
@taxon_option
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@with_results
def query(
    workspace: Any, cypher: str | None, texts: dict[str, str], taxon: int | None, **options: Any
) -> Any:
    """Run Cypher, or a recipe from the cookbook.

    \b
    Examples:
      ppigraph query --recipe shortest-path --param protein=CDC28 --param other=ACT1
      ppigraph query 'MATCH (:Protein {gene: $gene})-[p:PREDICTED_INTERACTION]-(b)
                      RETURN b.label, p.score ORDER BY p.rank LIMIT 10' --param gene=CDC28
    """
    # A recipe knows its parameters' types: as JSON, the release 4.40 would be 4.4.
    parameters = {
        name: text if options["recipe"] and text[:1] not in '["' else as_json(text)
        for name, text in texts.items()
    }
    return workspace.query(cypher, parameters | ({"taxon": taxon} if taxon else {}), **options)


@cli.command()
@click.argument("name", required=False, shell_complete=_recipe_names)
@with_results
def recipes(workspace: Any, name: str | None) -> Any:
    """List the cookbook's questions, or print the Cypher of one.

    \b
    Examples:
      ppigraph recipes missing-member
      ppigraph query --recipe missing-member --param members=ARP2,ARP3,ARC15
    """
    table = workspace.recipes(name)
    if chosen("format") not in (None, "table"):
        return table
    if name is None:
        return table.drop(columns="cypher")
    click.echo("// {question}\n// {parameters}\n{cypher}".format(**table.iloc[0]))
    return None


@cli.command()
@click.option("--open/--no-open", "launch", default=None, help="Open the page.  [default: on a terminal]")
@click.option("--show-password", is_flag=True, help="Print the password too.")
@with_results
def browse(workspace: Any, launch: bool | None, show_password: bool) -> Any:
    """Explore the graph in Neo4j Browser.

    It is served to this computer only, contacts no other, and stays up as long as the database does.

    \b
    Example:
      ppigraph browse --show-password
    """
    table = workspace.browse(launch=sys.stderr.isatty() if launch is None else launch)
    if show_password:
        table["password"] = Path(table.pop("password_file")[0]).read_text(encoding="utf-8")
    return table
