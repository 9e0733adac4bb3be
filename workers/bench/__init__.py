"""Choosing the pairs for a plate."""

Pair = tuple[str, str]  # ids, the smaller first
