"""The default model: it weighs the paths between two proteins, and learns from its own hidden edges."""
