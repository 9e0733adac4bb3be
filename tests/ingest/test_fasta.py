import pytest

from ppigraph.ingest.errors import InputError
from ppigraph.ingest.limits import MAX_SEQUENCE_LENGTH
from ppigraph.ingest.read import read_proteins, read_sequences
from support.samples import FASTA, stated, tables, written


def test_uniprots_headers_give_records_with_or_without_a_gene(read):
    contents = read(FASTA)

    columns = ["key", "role", "taxon", "reviewed", "gene", "name", "sequence"]
    assert contents.entries.select(columns).rows() == [
        ("P00001", "record", 4932, True, "ONE1", "NAD(+) kinase", "MKVLA"),
        ("Q00002", "record", 9606, False, None, "Unknown protein", "MAE"),
    ]


def test_other_ids_are_names_of_the_given_species(read):
    contents = read('>beta\'\\1 my "best" one\nMKV\n\n>P00001-2\nMKL\n', taxon=559292)

    assert stated(contents, "beta'\\1") == {
        "role": "name",
        "taxon": 4932,
        "name": 'my "best" one',
        "sequence": "MKV",
    }
    assert stated(contents, "P00001-2")["accessions"] == ["P00001"]
    assert contents.lines == {"beta'\\1": 1, "P00001-2": 4}


def test_what_gives_no_entry_is_counted(read):
    contents = read(">empty\n" + FASTA + ">P00001\nMKVLA\n>sp|P00001-2|ONE_YEAST Isoform 2\nMK\n")

    assert tables(contents) == tables(read(FASTA))
    assert (contents.rows, list(contents.skipped.values())) == (5, [1, 1, 1])


@pytest.mark.parametrize(
    "vary",
    [
        lambda text: "My proteins\n; a comment\n\n" + text,
        lambda text: text.replace("MKV\nLA", " mk v \n\nla*").replace(">", " > "),
        lambda text: text.replace(">", "\ufeff>"),
    ],
    ids=["title", "case and padding", "joined"],
)
def test_variants_give_the_clean_file(read, vary):
    assert tables(read(vary(FASTA))) == tables(read(FASTA))


def test_a_header_gives_the_gene_and_the_name(tmp_path):
    proteins = read_proteins(written(tmp_path, ">bare\nMKW\n" + FASTA))

    assert proteins["P00001"] == ("MKVLA", "ONE1", "NAD(+) kinase")
    assert proteins["bare"] == ("MKW", "", "")


def test_sequences_come_by_bare_id_in_file_order(tmp_path, caplog):
    sequences = read_sequences(written(tmp_path, ">z\nGATTACA\n>gone\n" + FASTA))

    assert list(sequences.items()) == [("z", "GATTACA"), ("P00001", "MKVLA"), ("Q00002", "MAE")]
    assert "no sequence, such as gone" in caplog.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FASTA + ">P00001\nMKVLL\n", "line 6: P00001 has a different sequence on line 1"),
        (">gene7\n" + "ATGGCGTTAN" * 3, "line 1: gene7 is a nucleotide sequence"),
        (">a\nMK-V\n", "a has '-' at position 3"),
        (">\nMKV\n", "line 1: the header has no id"),
        (FASTA + ">sp|P0", "line 6: .*cut short"),
        ("MKVLA" * 10 + "\n" + FASTA, "line 1: a sequence stands before the first header"),
        (">a\n" + "M" * (MAX_SEQUENCE_LENGTH + 1), "over the limit of 100,000 residues"),
        (">a\n" + "MKVLA\n" * MAX_SEQUENCE_LENGTH, "over the limit of 100,000 residues"),
        ("a\tb\n", "not FASTA"),
    ],
    ids=range(9),
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_sequences(written(tmp_path, text))
