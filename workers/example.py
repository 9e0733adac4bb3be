"""The simulated example, as files in a workspace."""

import logging
from pathlib import Path

from ppigraph.graph.database import Database
from ppigraph.graph.models import modelled_taxa
from ppigraph.ingest.example import write_example
from ppigraph.ingest.taxa import SIMULATED_TAXON
from ppigraph.workers.files import replacing
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)


def warn_if_beside_real_data(db: Database) -> None:
    if SIMULATED_TAXON in (taxa := modelled_taxa(db)) and len(taxa) > 1:
        log.warning(
            "This workspace holds the simulated example too, whose pairs will stand among the real ones "
            "unless you give --taxon. To keep them apart, give real data a --workspace of its own."
        )


def example_files(site: Site) -> list[Path]:
    site.prepare()
    with replacing(site.folder / "example") as draft:
        names = [path.name for path in write_example(draft)]
    log.info("The example is simulated: its proteins and interactions are not real.")
    return [site.folder / "example" / name for name in names]
