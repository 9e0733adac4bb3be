"""The public files, against the counts that were measured on them independently (their SOURCES.md)."""

import re
from functools import cache

import polars as pl
import pytest

from ppigraph.ingest.read import read_file, read_pairs, read_sequences

GENETIC = "genetic evidence only"


@pytest.fixture(scope="module")
def source(data):
    read = cache(read_file)
    return lambda name: read(next((data / "sources").glob(f"*/{name}*")))


def listed(path, row_pattern):
    """The cells of each table row that starts as given, with counts as numbers."""
    rows = re.findall(rf"^\| ({row_pattern}.*) \|$", path.read_text(), re.MULTILINE)
    return [
        [int(c.replace(",", "")) if re.fullmatch(r"[\d,]+", c) else c for c in row.split(" | ")]
        for row in rows
    ]


def test_every_file_is_read_with_all_its_rows(data, source):
    rows = listed(data / "sources/SOURCES.md", r"[\w.-]+\.[a-z]+ \|")
    assert {row[0] for row in rows} == {path.name for path in (data / "sources").glob("*/*")}

    for name, *cells in rows:
        count = int(str(cells[-2]).split()[0])
        # Its 12 interactions include complexes of three and of four.
        assert source(name).rows == (15 if name == "15144954.xml.gz" else count), name


def test_dip_pairs_and_nodes_differ_by_genetic_evidence_only(data, source):
    rows = listed(data / "sources/SOURCES.md", r"[A-Z][a-z]{4}\d{8}(?:CR)? \| \d")
    assert len(rows) == 18

    for name, _, _, nodes, _, _, _, pairs, *_ in rows:
        contents = source(f"{name}.")
        genetic = contents.skipped[GENETIC]
        assert contents.skipped.keys() <= {GENETIC}
        assert contents.claims.height == pairs - genetic, name
        assert nodes - 2 * genetic <= contents.entries.height <= nodes, name
        assert len(contents.taxa) == 1
        assert contents.series == f"DIP:{contents.taxa[0]}:{'core' if name.endswith('CR') else 'full'}"
    assert sum(source(f"{row[0]}.").skipped[GENETIC] for row in rows) == 119


def test_dip_releases_differ_as_listed(data, source):
    rows = listed(data / "sources/SOURCES.md", r"\w+ → ")
    assert len(rows) == 10

    for names, added, removed, *_, evidence_changed in rows:
        old, new = ({row[:2]: row for row in source(f"{name}.").claims.rows()} for name in names.split(" → "))
        assert (len(new.keys() - old.keys()), len(old.keys() - new.keys())) == (added, removed), names
        # The list leaves out the two pairs with two rows, and counts a repeated item as a change.
        assert sum(old[pair] != new[pair] for pair in old.keys() & new.keys()) <= evidence_changed + 2, names


@pytest.mark.parametrize(
    ("one", "other"), [("10075675.txt", "10075675.xml"), ("10049915.xml", "10049915-expanded")]
)
def test_two_forms_of_a_publication_give_the_same_claims(source, one, other):
    assert source(one).claims.rows() == source(other).claims.rows() != []
    assert (source(one).source, source(one).series) == (source(other).source, None)


def test_what_the_other_databases_skip(source):
    assert source("bantscheff").skipped == {"a compound, not a protein": 751}
    assert source("biogrid_test").skipped == {GENETIC: 26, "RNA, DNA or a gene, not a protein": 2}
    assert source("sampleFileMitab26").claims["negative"].to_list() == [True]
    assert source("intact.sample").series is None


def test_string_and_hprd_ids_are_in_their_mapping_files(data, source):
    links = read_file(next(data.glob("sources/formats/*.physical.links.*")), min_score=0)

    assert links.claims.height == 4471
    assert set(links.entries["key"]) <= set(source("4932.protein.aliases").entries["key"])
    mappings = source("HPRD_ID_MAPPINGS").entries
    assert mappings["accessions"].null_count() == 965
    unmapped = ~pl.col("a", "b").is_in(mappings["key"].implode())
    # The list has 13, but in 6 of those rows the id only has a space after it.
    assert source("BINARY_PROTEIN").claims.filter(pl.any_horizontal(unmapped)).height == 7


def test_yeasts_annotations(source):
    yeast, vocabulary = source("yeast.tsv").entries, source("subcell").location_parents

    # One of the 5,058 location comments is only a note.
    assert yeast.select(pl.col("sequence", "locations", "families").count()).row(0) == (6713, 5057, 4241)
    terms = {*vocabulary["name"], *vocabulary["parent"], "Cell surface", "Cell tip", "Lipid droplet"}
    assert {term for terms in yeast["locations"].drop_nulls() for term in terms} <= terms
    assert yeast.filter(gene="CDC28").select("key", "orf", "taxon").rows() == [("P00546", "YBR160W", 4932)]


def test_benchmark_pairs_and_sequences(data):
    rows = listed(data / "benchmarks/SOURCES.md", r"[a-z]+-[\w-]+ \|")
    assert len(rows) == 21

    for name, *_, pairs, positives, proteins, _, _, _, notes in rows:
        table = read_pairs(data / "benchmarks" / name / "pairs.tsv.gz")
        ids = set(pl.concat([table["a"], table["b"]]).unique())
        assert (table.height, table["label"].sum(), len(ids)) == (pairs, positives, proteins), name
        fasta = data / "benchmarks" / name / "sequences.fasta.gz"
        if fasta.exists() and "without sequence" not in notes:
            assert read_sequences(fasta).keys() == ids, name
