"""Writing a file or a folder so that others see all of it or none."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path of the same name to write to, and moves the result into place if the block succeeds.

    A file replaces the old one. A folder is dropped if there is one: two runs of a task make the same.
    """
    if not path.parent.is_dir():
        raise FileNotFoundError(2, "There is no such folder", str(path.parent))
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        try:
            draft.replace(path)
        except OSError:
            if not (draft.is_dir() and path.is_dir()):
                raise
