"""Running the command line as a user does."""

import json
import subprocess
import sys

from click.testing import CliRunner

from ppigraph.cli import cli


def command(*arguments):
    """Run a command in this process. The result has exit_code, stdout and stderr."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def rows(*arguments):
    result = command(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*arguments):
    """The one message of a command that must fail."""
    result = command(*arguments)
    assert result.exit_code != 0
    assert result.stdout == ""
    assert result.stderr.count("Error: ") == 1
    return result.stderr.partition("Error: ")[2]


def process(*arguments, **options):
    """Start a command as a process of its own."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-m", "ppigraph", *map(str, arguments)], **(pipes | options))
