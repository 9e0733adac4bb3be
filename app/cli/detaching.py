"""The option --detach."""

import functools
from typing import Any

import click

from ppigraph.cli.common import Command, chosen


def detachable(command: Command) -> Command:
    """Goes below `with_results`. With --detach the command prints its job's id, or its row in a --format."""

    @click.option("--detach", is_flag=True, help="Hand the job to the workers, and print its id.")
    @functools.wraps(command)
    def run(workspace: Any, detach: bool, **options: Any) -> Any:
        if not detach:
            return command(workspace, **options)
        job = workspace.submit(command, **options)
        if chosen("format"):
            return workspace.jobs_show(job).drop(columns="messages")
        click.echo(job)
        return None

    return run
