"""Protein language models: ESM-2 vectors, their cache, and a pair model built on them."""
