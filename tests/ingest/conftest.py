import pytest

from ppigraph.ingest.read import read_file
from support.samples import written


@pytest.fixture
def read(tmp_path):
    """Write a file and read it back."""
    return lambda content, name="input", **options: read_file(written(tmp_path, content, name), **options)
