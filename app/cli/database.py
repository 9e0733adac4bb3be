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


@db.command()
@click.argument("file", type=click.Path(), default=".")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@with_results
def backup(workspace: Any, file: str, force: bool) -> Any:
    """Write the graph and the models to one zip file.

    If FILE is a folder, as the default is, the file goes there and is named by the time.
    """
    return workspace.db_backup(file, force=force)


@db.command()
@click.argument("file", type=click.Path())
@click.option("--force", is_flag=True, help="Replace a graph that is not empty.")
@with_results
def restore(workspace: Any, file: str, force: bool) -> Any:
    """Bring back the graph and the models of a backup, on any server."""
    return workspace.db_restore(file, force=force)
