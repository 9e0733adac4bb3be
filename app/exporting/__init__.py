"""The graph in other programs' formats. Each marks predictions, and `ingest` takes none back as evidence."""
