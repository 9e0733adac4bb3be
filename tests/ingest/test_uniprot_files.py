import pytest

from ppigraph.ingest.errors import InputError
from support import samples
from support.samples import UNIPROT_TABLE, stated, tables

ONE = {
    "role": "record",
    "accessions": ["P00001"],
    "xrefs": ["refseq:NP_000001"],
    "taxon": 4932,
    "reviewed": True,
    "gene": "ONE1",
    "orf": "YAL001C",
    "synonyms": ["ONE_YEAST", "UNO"],
    "name": "NAD(+) kinase",
    "sequence": "MKVLA",
    "locations": ["Nucleolus", "Nucleus membrane"],
    "families": ["Kinase superfamily > PCL1,2 family", "Other family"],
}


def test_the_table_and_the_flat_file_say_the_same(read):
    table, flat = read(UNIPROT_TABLE), read(samples.FLAT_FILE)

    assert stated(table, "P00001") == ONE
    assert stated(flat, "P00001") == ONE | {"secondary": ["Q00009"]}
    parents = [("Nucleolus", "Nucleus"), ("Nucleus membrane", "Nucleus")]
    assert table.location_parents.rows() == flat.location_parents.rows() == parents


def test_an_orf_name_is_no_gene_name(read):
    entry = stated(read(UNIPROT_TABLE), "Q00002")

    assert (entry.get("gene"), entry["orf"], entry["name"]) == (None, "YBR002W", "Deleted in something 1")


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: text.replace("Reviewed\tEntry Name", "Status\tEntry name").replace(
            "RefSeq", "Cross-reference (RefSeq)"
        ),
        lambda text: "".join('"' + '";"'.join(line.split("\t")) + '"\r\n' for line in text.splitlines()),
        lambda text: "My proteins, March\n\n" + text.replace("\t", " \t ") + "\t\t\n",
        lambda text: text.replace("P00001", "p00001").replace("MKVLA", "mkvla").replace("Entry", "ENTRY"),
        lambda text: text + text,
    ],
    ids=["old names", "semicolons", "title and padding", "case", "joined"],
)
def test_variants_give_the_clean_table(read, vary):
    assert tables(read(vary(UNIPROT_TABLE))) == tables(read(UNIPROT_TABLE))


@pytest.mark.parametrize("name", ["5'-nucleotidase", 'B" subunit', '"Odd" protein', '"Open', "Dmel\\CG1\\"])
def test_a_name_keeps_its_apostrophe_quote_or_backslash(read, name):
    contents = read(UNIPROT_TABLE.replace("Deleted in something 1", name))

    assert stated(contents, "Q00002")["name"] == name


def test_inactive_entries_and_isoforms_are_counted(read):
    contents = read(
        "Entry\tProtein names\nP00001\tOne\nP00001-2\tOne\nP00002\tdeleted\nP00003\tMerged into P00001.\n",
        taxon=83333,
    )

    assert contents.entries.select("key", "taxon").rows() == [("P00001", 562)]
    assert (contents.rows, contents.skipped.total()) == (4, 3)


def test_an_id_mapping_result_links_what_was_asked_for(read):
    rows = ["P12398\tP0CS90\tSSC1", "NP_012579.1\tP0CS90\tSSC1", "P2RY12\tQ9H244\tP2RY12"]

    contents = read("From\tEntry\tGene Names\n" + "\n".join(rows))

    assert contents.entries.select("key", "secondary", "xrefs").rows() == [
        ("P0CS90", ["P12398"], ["refseq:NP_012579"]),
        ("Q9H244", None, None),
    ]


def test_a_table_of_old_and_new_accessions_holds_no_interactions(read):
    contents = read("New accession,Old accession\nP0CS90,P12398\n")

    assert stated(contents, "P0CS90") == {
        "role": "mention",
        "accessions": ["P0CS90"],
        "secondary": ["P12398"],
    }
    assert contents.claims.is_empty()


def test_the_vocabulary_gives_the_hierarchy(read):
    contents = read(samples.SUBCELL)

    assert contents.location_parents.rows() == [
        ("Nucleolus", "Nucleus"),
        ("Nucleus membrane", "Nucleus envelope"),
    ]
    assert (contents.release, contents.rows, contents.skipped.total()) == ("2026_01", 3, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (UNIPROT_TABLE.replace("Q00002", "P00001"), "line 3: P00001 appears twice, with different sequences"),
        (UNIPROT_TABLE.replace("Q00002", "Total"), "line 3: 'TOTAL' .* not a UniProt accession"),
        (UNIPROT_TABLE.replace("YBR002W", "2-Sep"), "line 3: '2-Sep' is a date"),
        (UNIPROT_TABLE[:-5], "line 3: Q00002 has 2 residues but a Length of 3"),
        (UNIPROT_TABLE[:-30], "cut short"),
        ("Entry\tSequence\n", "no rows"),
        (samples.FLAT_FILE[:-5], "line 1: .*cut short"),
        ("From\tTo\nP12398\tP0CS90\n", "id mapping or interactions"),
        ("old\tnew\nP12398\tSSC1\n", "line 2: 'SSC1' is not a UniProt accession"),
    ],
    ids=range(9),
)
def test_refusals(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_table_with_no_break_spaces_reads_the_same(read):
    assert tables(read(UNIPROT_TABLE.replace(" ", "\xa0"))) == tables(read(UNIPROT_TABLE))
