"""The command line: a thin layer over `Workspace`. Each module here adds its commands to `common.cli`."""

import importlib
import pkgutil

from ppigraph.cli.common import cli

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")


def main() -> None:
    cli(prog_name="ppigraph")
