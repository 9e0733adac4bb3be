"""What is about to be loaded, and which release it becomes."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from ppigraph.graph.database import Row
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.read import read_file
from ppigraph.ingest.tables import Contents

OPTIONS = ("source", "release", "series", "replaces", "taxon", "min_score")


@dataclass(eq=False)
class Incoming:
    path: Path
    options: dict[str, Any] = field(default_factory=dict)  # those of OPTIONS that the user gave

    def __post_init__(self) -> None:
        if not self.path.is_file():
            cause = (
                "this is a folder; name the files in it" if self.path.is_dir() else "there is no such file"
            )
            raise InputError.at(self.path, None, cause)

    @cached_property
    def sha256(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def contents(self) -> Contents:
        return read_file(self.path, taxon=self.options.get("taxon"), min_score=self.options.get("min_score"))

    def loaded_as(self, releases: list[Row]) -> Row | None:
        """The last release that was this very file, unless it is now to be loaded in another way."""
        for release in reversed(releases):
            if release["sha256"] == self.sha256:
                then = json.loads(release["options"])
                return (
                    release if all(then.get(name) == value for name, value in self.options.items()) else None
                )
        return None

    def as_release(self, number: int) -> Row:
        """The properties of its node, but for the counts."""
        contents = self.contents
        source = self.options.get("source") or contents.source
        series = contents.series and source + contents.series.removeprefix(contents.source)
        # `--series` is for interactions: a protein table given beside them is not their next release.
        if len(contents.claims):
            series = self.options.get("series") or series
        series = self.options.get("replaces") or series  # the series of the release that it corrects
        return {
            "number": number,
            "source": source,
            "series": series or f"{source}:{self.sha256[:12]}",
            "name": self.options.get("release") or contents.release or self.path.name,
            "whole": series is not None,
            "file": self.path.name,
            "format": contents.format,
            "sha256": self.sha256,
            "options": json.dumps(self.options),
            "taxa": json.dumps(contents.taxa),
            "loaded_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "skipped": contents.skipped.total(),
        }
