"""The simulated example, as files in a workspace."""

import logging
from pathlib import Path

from ppigraph.ingest.example import write_example
from ppigraph.workers.files import replacing
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)


def example_files(site: Site) -> list[Path]:
    site.prepare()
    with replacing(site.folder / "example") as draft:
        names = [path.name for path in write_example(draft)]
    log.info("The example is simulated: its proteins and interactions are not real.")
    return [site.folder / "example" / name for name in names]
