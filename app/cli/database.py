"""db."""

from typing import Any

import click

from ppigraph.cli.common import cli, with_results, with_workspace


@cli.group()
def db() -> None:
    """Start, stop, back up or repair the database."""


@db.command()
@with_results
def start(workspace: Any) -> Any:
    """Start the workspace's Neo4j, and say how to connect to it."""
    return workspace.db_start()


@db.command()
@with_workspace
def stop(workspace: Any) -> None:
    """Stop the workspace's Neo4j. The next command starts it again."""
    click.echo("Neo4j has stopped." if workspace.db_stop() else "Neo4j was not running.", err=True)


@db.command()
@with_workspace
def abandon(workspace: Any) -> None:
    """Take back a change that cannot be finished."""
    change = workspace.db_abandon()
    click.echo(f"Taken back: {change}." if change else "No change is pending.", err=True)


@db.command()
@with_workspace
def adopt(workspace: Any) -> None:
    """Make this the graph's workspace, when the one with its model files is lost."""
    workspace.db_adopt()
    click.echo("The graph now belongs to this workspace. Train again to make new model files.", err=True)
