"""The errors that are the user's to hear about, from every layer."""

from ppigraph.graph.errors import GraphError
from ppigraph.ingest.errors import InputError
from ppigraph.ml.errors import ModelError


class JobError(RuntimeError):
    """A job cannot do what was asked; the message names the cause and the way out."""


USER_ERRORS = (GraphError, InputError, JobError, ModelError, OSError, MemoryError)


def message_of(error: BaseException) -> str:
    """One of USER_ERRORS, in words."""
    if isinstance(error, MemoryError):
        return "This job does not fit in memory. Take one species at a time, or use a larger machine."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
