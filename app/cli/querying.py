"""query."""

from typing import Any

import click

from ppigraph.cli.common import cli, key_values, with_results


@cli.command()
@click.argument("cypher")
@click.option(
    "--param",
    "parameters",
    multiple=True,
    callback=key_values,
    metavar="NAME=VALUE",
    help="JSON, or else text.",
)
@click.option("--write", is_flag=True, help="Allow the query to change the graph.")
@with_results
def query(workspace: Any, cypher: str, parameters: dict[str, Any], write: bool) -> Any:
    """Run Cypher.

    \b
    Example:
      ppigraph query 'MATCH (:Protein {gene: $gene})-[p:PREDICTED_INTERACTION]-(b)
                      RETURN b.label, p.score ORDER BY p.rank LIMIT 10' --param gene=CDC28
    """
    return workspace.query(cypher, parameters, write=write)
