"""Descriptors, embeddings, models and evaluation. Arrays in, arrays out."""
