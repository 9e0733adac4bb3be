"""Jobs: plain functions that join files, the graph and the models."""
