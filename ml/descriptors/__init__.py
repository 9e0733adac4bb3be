"""Fixed-length numeric descriptions of protein sequences."""
