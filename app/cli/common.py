"""The root command, and what every other is made with. Nothing slow may be imported here."""

import functools
import json
import logging
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import ppigraph

if TYPE_CHECKING:
    from ppigraph.api.workspace import Workspace

Command = Callable[..., Any]

FORMATS = ("table", "tsv", "csv", "json")
_INTERRUPTED = 130


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value:
        context.meta[f"ppigraph.{option.name}"] = value


def _anywhere(*names: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that may stand before or after the command's name."""
    return click.option(*names, expose_value=False, callback=_remember, **attributes)


_workspace_option = _anywhere(
    "--workspace",
    "-w",
    metavar="DIR",
    help="The workspace.  [default: $PPIGRAPH_WORKSPACE, else ./ppigraph-data]",
)
format_option = _anywhere("--format", type=click.Choice(FORMATS), help="Only table, the default, rounds.")
taxon_option = click.option(
    "--taxon", type=click.IntRange(1, 2**62), metavar="N", help="The species, as an NCBI taxon id."
)


class _Root(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ppigraph.Error as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            context.exit(_INTERRUPTED)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar may be on the line.
        clear = "\r\033[K" if sys.stderr.isatty() else ""
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(f"{clear}{prefix}{record.getMessage()}", err=True)


_MESSAGES = _Messages()


@click.group(cls=_Root, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="ppigraph")
@_workspace_option
@format_option
def cli() -> None:
    """Which protein pairs to test next, and why.

    \b
    Examples:
      ppigraph run --example
      ppigraph run Scere20170205.txt.gz yeast.tsv.gz
      ppigraph partners CDC28
    """
    log = logging.getLogger("ppigraph")
    log.setLevel(logging.INFO)
    log.addHandler(_MESSAGES)


def chosen(option: str) -> Any:
    """The value of an option that may stand anywhere."""
    return click.get_current_context().meta.get(f"ppigraph.{option}")


def open_workspace() -> "Workspace":
    return click.get_current_context().with_resource(ppigraph.open(chosen("workspace")))


def with_workspace(command: Command) -> Command:
    """Adds --workspace, and passes the open workspace first."""

    @_workspace_option
    @functools.wraps(command)
    def opened(**options: Any) -> Any:
        return command(open_workspace(), **options)

    return opened


def with_results(command: Command) -> Command:
    """As `with_workspace`; adds --format, and prints the DataFrame, or batches of them, that is returned."""

    @format_option
    @with_workspace
    @functools.wraps(command)
    def printing(workspace: "Workspace", **options: Any) -> None:
        if (results := command(workspace, **options)) is not None:
            from ppigraph.printing import print_results

            print_results(results, chosen("format") or "table")

    return printing


def key_values(context: click.Context, option: click.Parameter, items: tuple[str, ...]) -> dict[str, Any]:
    """A callback for NAME=VALUE options. A value is JSON if it can be, else text."""
    values = {}
    for item in items:
        name, equals, text = item.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{item!r} is not NAME=VALUE.")
        try:
            values[name] = json.loads(text, parse_constant=str)
        except json.JSONDecodeError:
            values[name] = text
    return values
