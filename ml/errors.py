"""The error for data or settings that a model cannot work with."""


class ModelError(ValueError):
    """The message names the cause and the way out."""
