"""Reruns the experiments of the two papers from a folder of data."""
