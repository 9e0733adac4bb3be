"""Finding what is new in a watched folder, or at a watched URL."""

import hashlib
import os
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import psutil
import requests

from ppigraph.ingest import limits
from ppigraph.workers.errors import JobError, message_of

# Hidden files, and the names that browsers, editors and copying tools use until they have finished.
_UNFINISHED = re.compile(r"^[.~]|(~|\.(part|partial|filepart|crdownload|download|tmp))$", re.IGNORECASE)
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Found:
    seen: dict[str, Any]  # what the next look must not find again
    files: list[Path] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def _is_url(watch: str) -> bool:
    return "://" in watch


def checked(watch: str) -> str:
    if not _is_url(watch):
        if not (folder := Path(watch).expanduser().absolute()).is_dir():
            raise JobError(f"{folder} is not a folder. --watch takes a folder, or the URL of one file.")
        return str(folder)
    if not re.match(r"https?://[^/@?#]+/", watch):
        raise JobError("--watch takes an http or https URL of one file, with any login in ~/.netrc instead.")
    return watch


def look(watch: str | None, seen: dict[str, Any], downloads: Path) -> Found:
    if not watch:
        return Found(seen)
    try:
        return _look_at_url(watch, seen, downloads) if _is_url(watch) else _look_in_folder(Path(watch), seen)
    except requests.RequestException as error:
        # Its own message has the whole URL, which may carry a token.
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        return Found(seen, remarks=[f"Cannot download the watched file ({cause})."])
    except (OSError, JobError) as error:
        return Found(seen, remarks=[f"Cannot look for new files: {message_of(error)}"])


def _look_in_folder(folder: Path, seen: dict[str, Any]) -> Found:
    quiet_since = time.time() - float(os.environ.get("PPIGRAPH_SETTLE_SECONDS") or 30)
    present = {
        path: path.stat()
        for path in sorted(folder.iterdir())
        if path.is_file() and not _UNFINISHED.search(path.name)
    }
    marks = {path: f"{status.st_size}:{status.st_mtime_ns}" for path, status in present.items()}
    new = [path for path in present if seen.get(path.name) != marks[path]]
    being_written = _open_for_writing() if new else set()
    found = Found({path.name: marks[path] for path in present if path not in new})
    for path in new:
        if _changed_at(present[path]) > quiet_since or str(path.resolve()) in being_written:
            found.remarks.append(f"{path.name} may still be being copied, so it waits for the next run.")
        elif not os.access(path, os.R_OK):
            found.remarks.append(f"There is no permission to read {path.name}.")
        else:
            found.files.append(path)
            found.seen[path.name] = marks[path]
    return found


def _changed_at(status: os.stat_result) -> float:
    # A copy can carry any modification time, but not its change time. On Windows that is when the copy began.
    return max(status.st_ctime, status.st_mtime if status.st_mtime < time.time() + 60 else 0)


def _open_for_writing() -> set[str]:
    """Catches a copy that has stalled, if this host makes it and its system tells how files are opened."""
    paths = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            paths |= {file.path for file in process.open_files() if getattr(file, "mode", "r") != "r"}
    return paths


def _look_at_url(url: str, seen: dict[str, Any], downloads: Path) -> Found:
    conditions = {condition: seen[header] for header, condition in _VALIDATORS.items() if seen.get(header)}
    with requests.get(url, headers=conditions, stream=True, timeout=60) as response:
        response.raise_for_status()
        if response.status_code == requests.codes.not_modified:
            return Found(seen)
        path, digest = downloads / _name_of(response), hashlib.sha256()
        with path.open("wb") as file:
            for block in response.iter_content(2**20):
                file.write(block)
                digest.update(block)
                if file.tell() > limits.MAX_FILE_BYTES:
                    raise JobError(f"The watched file is over the limit of {limits.MAX_FILE_BYTES:,} bytes.")
    now = {header: response.headers.get(header) for header in _VALIDATORS} | {"sha256": digest.hexdigest()}
    return Found(now, [] if now["sha256"] == seen.get("sha256") else [path])


def _name_of(response: requests.Response) -> str:
    """The server's name for the file, after any redirect: it tells the release."""
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = PurePosixPath(
        (headers.get_filename() or unquote(urlsplit(response.url).path)).replace("\\", "/")
    ).name
    return re.sub(r"[^\w.() -]", "_", name).strip(". ") or "download"
