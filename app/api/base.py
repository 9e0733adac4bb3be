"""What all of a workspace's methods share."""

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ppigraph.errors import Error
from ppigraph.graph.database import Database
from ppigraph.graph.reading import consistently
from ppigraph.workers.errors import USER_ERRORS, message_of
from ppigraph.workers.job import State
from ppigraph.workers.site import Site, any_site

T = TypeVar("T")
PathLike = str | os.PathLike[str]


def absolute(path: PathLike) -> Path:
    return Path(path).expanduser().absolute()


@contextmanager
def user_errors() -> Iterator[None]:
    """Turns every layer's errors into the one that users catch."""
    try:
        yield
    except BrokenPipeError:
        raise
    except USER_ERRORS as error:
        raise Error(message_of(error)) from error


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    if not inspect.isgeneratorfunction(method):
        return user_errors()(method)

    @functools.wraps(method)
    def generator(*args: Any, **kwargs: Any) -> Iterator[Any]:
        with user_errors():
            yield from method(*args, **kwargs)

    return generator


class Detached(Exception):
    """Ends a command once its job is with the workers."""

    def __init__(self, job: str) -> None:
        self.job = job


class Methods:
    """A subclass's public methods raise `ppigraph.Error`. They import their jobs late, to start quickly."""

    _site: Site
    _detaches = False

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_"):
                setattr(cls, name, _guarded(member))

    def _run(self, kind: str, **options: Any) -> State:
        """Run a job to its end, and give its final state."""
        from ppigraph.workers.running import run_job

        if self._detaches:
            from ppigraph.workers.service.dispatch import detach

            raise Detached(detach(self._site, kind, options))
        return run_job(self._site, kind, options)

    def _run_anywhere(self, kind: str, **options: Any) -> State:
        """Run a job that needs no workspace, and leave none behind."""
        from ppigraph.workers.running import run_here

        with any_site(self._site) as site:
            if site is self._site or self._detaches:
                return self._run(kind, **options)
            return run_here(site, kind, options)  # with no workspace, there are no workers

    def _read(self, read: Callable[[Database], T]) -> T:
        """Read the graph as it is between two changes."""
        db = self._site.existing_db
        return consistently(db, lambda: read(db))
