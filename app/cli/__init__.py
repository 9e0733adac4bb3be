"""The command line: a thin layer over `Workspace`. Each module here adds its commands to `common.cli`."""

import importlib
import io
import pkgutil
import sys

from ppigraph.cli.common import cli

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # on Windows, a redirected result would be in the code page
    cli(prog_name="ppigraph")
