import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets, which the project may not carry."""
    folder = os.environ.get("PPIGRAPH_TEST_DATA")
    if not folder:
        pytest.skip("PPIGRAPH_TEST_DATA does not name the folder of public data sets")
    return Path(folder).resolve()
