"""Keeps UniProt's answers on disk, one file for each request, so that an interrupted run loses nothing."""

import hashlib
import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

MAX_AGE_SECONDS = 56 * 24 * 3600  # UniProt makes a release about every eight weeks


class AnswerCache:
    def __init__(self, folder: Path, base_url: str) -> None:
        self.answers: dict[str, Any] = {}
        self.release: str | None = None
        self._folder = Path(folder, hashlib.sha256(base_url.encode()).hexdigest()[:12])
        for path in sorted(self._folder.glob("*.json")):
            # What is damaged, or what another process has just removed, is asked for again.
            with suppress(OSError, ValueError, KeyError, TypeError):
                if time.time() - path.stat().st_mtime > MAX_AGE_SECONDS:
                    path.unlink()
                else:
                    self._take(**json.loads(path.read_bytes()))

    def add(self, answers: dict[str, Any], release: str | None) -> None:
        self._take(answers, release)
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{time.time_ns()}-{uuid.uuid4().hex[:8]}.json"
        path.write_text(json.dumps({"answers": answers, "release": release}))

    def _take(self, answers: dict[str, Any], release: str | None) -> None:
        self.answers |= answers
        self.release = release or self.release
