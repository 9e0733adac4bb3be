"""jobs, worker, schedule and scheduler."""

from typing import Any

import click

from ppigraph.cli.common import chosen, cli, with_results, with_workspace
from ppigraph.cli.models import training_options

_check_option = click.option("--check", is_flag=True, help="Only tell whether one is running on this host.")


@cli.group(invoke_without_command=True)
@with_results
def jobs(workspace: Any) -> Any:
    """List the jobs, or show, follow or cancel one."""
    return None if click.get_current_context().invoked_subcommand else workspace.jobs()


@jobs.command("list")
@with_results
def list_jobs(workspace: Any) -> Any:
    """List the newest 500 jobs, oldest first."""
    return workspace.jobs()


@jobs.command()
@click.argument("job")
@with_results
def show(workspace: Any, job: str) -> Any:
    """Show a job's state, progress, attempts, error and messages."""
    table = workspace.jobs_show(job)
    if chosen("format") not in (None, "table"):
        return table
    return table.melt(var_name="item").explode("value").dropna()


@jobs.command()
@click.argument("job")
@with_results
def wait(workspace: Any, job: str) -> Any:
    """Follow a job to its end, and print its results."""
    return workspace.jobs_wait(job)


@jobs.command()
@click.argument("job")
@with_results
def cancel(workspace: Any, job: str) -> Any:
    """Stop a job. A change to the graph that it has begun is finished first."""
    return workspace.jobs_cancel(job)


@cli.command()
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=1,
    show_default=True,
    metavar="N",
    help="Tasks at once.",
)
@click.option("--threads", type=click.IntRange(1, 1024), metavar="N", help="For each.  [default: all cores]")
@_check_option
@with_workspace
def worker(workspace: Any, **options: Any) -> None:
    """Run the jobs that commands and schedules send to Redis.

    \b
    Example:
      export PPIGRAPH_BROKER_URL=redis://localhost:6379/0
      ppigraph worker --processes 4 --threads 1
    """
    workspace.worker(**options)


@cli.command()
@_check_option
@with_workspace
def scheduler(workspace: Any, check: bool) -> None:
    """Start each schedule when it is due. It needs Redis and a worker."""
    workspace.scheduler(check=check)


@cli.group(invoke_without_command=True)
@with_results
def schedule(workspace: Any) -> Any:
    """Load new releases and retrain, at set times."""
    return None if click.get_current_context().invoked_subcommand else workspace.schedule_list()


@schedule.command()
@click.argument("name")
@click.argument("cron")
@click.option("--timezone", metavar="ZONE", help="Such as Europe/Berlin.  [default: this computer's]")
@click.option(
    "--watch", metavar="DIR|URL", help="Load the new files of this folder, or the file at this URL."
)
@click.option("--offline", is_flag=True, help="Do not ask UniProt for what is missing.")
@training_options
@with_results
def add(workspace: Any, **options: Any) -> Any:
    """Add a schedule. CRON is minute, hour, day, month and weekday.

    At each of its times it does what `run` does. Nothing new means no retraining.

    \b
    Example:
      ppigraph schedule add nightly '0 2 * * *' --timezone Europe/Berlin --watch /data/releases
    """
    return workspace.schedule_add(**options)


@schedule.command("list")
@with_results
def list_schedules(workspace: Any) -> Any:
    """List the schedules, with when each runs next and what came of its last run."""
    return workspace.schedule_list()


@schedule.command()
@click.argument("name")
@with_workspace
def remove(workspace: Any, name: str) -> None:
    """Remove a schedule."""
    workspace.schedule_remove(name)
    click.echo(f"The schedule {name} is removed.", err=True)


@schedule.command()
@click.argument("name")
@with_results
def run(workspace: Any, name: str) -> Any:
    """Run a schedule now. This needs neither a scheduler nor Redis."""
    return workspace.schedule_run(name)
