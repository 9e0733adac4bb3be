"""The errors of the graph layer."""


class GraphError(RuntimeError):
    """The database cannot do what was asked; the message names the cause and the way out."""


class LeaseLost(GraphError):
    """Another process became the writer, and finishes whatever this one had begun."""
