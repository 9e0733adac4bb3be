"""The error that every reader raises for bad input."""

from pathlib import Path


class InputError(ValueError):
    """A file or a service gave something unusable; the message names the cause and the way out."""

    @classmethod
    def at(cls, path: Path, line: int | None, cause: str) -> "InputError":
        place = f"{path}, line {line}" if line else str(path)
        return cls(f"{place}: {cause}")
