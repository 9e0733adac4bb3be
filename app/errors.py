"""The one error that ppigraph raises on purpose."""


class Error(Exception):
    """Bad input, or a service that failed. The message names the cause and the way out."""
