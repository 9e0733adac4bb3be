"""Putting the page together."""

import base64
import gzip
import json
import re
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2

from ppigraph.workers.reporting import Report

_SCRIPTS = ("common.js", "predictions.js", "network.js", "model.js", "map.js", "release.js", "main.js")
_STATE = re.compile(rb'<meta name="ppigraph-state" content="(\w+)">')


def _text(name: str, package: str = __package__) -> str:
    return files(package).joinpath(name).read_text("utf-8")


def _packed(value: Any) -> str:
    """A fifth of the size, and in an alphabet in which no name can be markup."""
    return base64.b64encode(
        gzip.compress(json.dumps(value, separators=(",", ":")).encode(), 6, mtime=0)
    ).decode()


def render(report: Report) -> str:
    return jinja2.Template(_text("page.html"), autoescape=True, undefined=jinja2.StrictUndefined).render(
        state=report.fingerprint,
        species=[
            {"taxon": each["taxon"], "name": each["name"], "data": _packed(each)} for each in report.species
        ],
        style=_text("style.css"),
        script="\n".join(map(_text, _SCRIPTS)),
        plotly=_text("package_data/plotly.min.js", "plotly"),
    )


def state_of(path: Path) -> str | None:
    """The fingerprint of the graph that a page was made from."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        if match := _STATE.search(file.read(1000)):
            return match[1].decode()
    return None
