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
# How --help groups the commands. Any other comes last.
_SECTIONS = {
    "Start here": "run status partners predictions report shortlist",
    "Ask": "find explain score similar families query recipes browse export",
    "Load and train": "ingest annotate gaps releases train models",
    "Test methods": "evaluate backtest audit reproduce features walks",
}


def taxon_id(text: str) -> int:
    if str(text).isdecimal() and 0 < int(text) < 2**62:
        return int(text)
    from ppigraph.workers.wording import species_called

    if not (taxon := species_called(text)):
        raise ValueError(
            f"{text!r} is not an NCBI taxon id, such as 9606, or a well-known species, such as human."
        )
    return taxon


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
    "--taxon", type=taxon_id, metavar="N", help="The species: an NCBI taxon id, or a name such as human."
)


def _clear_line() -> str:
    """On a terminal, a progress bar may be on the line."""
    return "\r\033[K" if sys.stderr.isatty() else ""


class _Root(click.Group):
    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        left = dict(sorted(self.commands.items()))
        width = max(map(len, left))
        for title, names in [*_SECTIONS.items(), ("Operate", "")]:
            listed = [left.pop(name) for name in names.split() or list(left) if name in left]
            with formatter.section(title):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str(200)) for each in listed]
                )

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except ppigraph.Error as error:
            raise click.ClickException(str(error)) from None
        except KeyboardInterrupt:
            click.echo(f"{_clear_line()}Interrupted.", err=True)
            context.exit(_INTERRUPTED)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(f"{_clear_line()}{prefix}{record.getMessage()}", err=True)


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
      ppigraph shortlist --output plate.xlsx

    `ppigraph COMMAND --help` gives each command's options and examples.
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


def key_texts(context: click.Context, option: click.Parameter, items: tuple[str, ...]) -> dict[str, str]:
    """A callback for NAME=VALUE options."""
    texts = {}
    for item in items:
        name, equals, text = item.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{item!r} is not NAME=VALUE.")
        texts[name] = text
    return texts


def as_json(text: str) -> Any:
    """The value that the text spells in JSON, else the text."""
    try:
        return json.loads(text, parse_constant=str)
    except json.JSONDecodeError:
        return text


def key_values(context: click.Context, option: click.Parameter, items: tuple[str, ...]) -> dict[str, Any]:
    """As `key_texts`, but a value is JSON if it can be."""
    return {name: as_json(text) for name, text in key_texts(context, option, items).items()}
