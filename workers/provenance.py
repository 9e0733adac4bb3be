"""Which releases have reported interactions of a species."""

import json

from ppigraph.graph.bench import tables_about
from ppigraph.graph.database import Database, Row
from ppigraph.graph.overview import release_list
from ppigraph.ingest.formats import lab_table


def is_lab_table(release: Row) -> bool:
    return release["format"] in (lab_table.NAME, lab_table.BENCH_SHEET)


def releases_about(db: Database, taxon: int) -> list[Row]:
    """In order. A lab's table states no species, so what it added to the graph tells."""
    releases = release_list(db)
    tables = [release["name"] for release in releases if is_lab_table(release)]
    own = tables_about(db, taxon, tables) if tables else set()
    return [each for each in releases if taxon in json.loads(each["taxa"]) or each["name"] in own]
