"""BioGRID's, HPRD's and STRING's own formats."""

import pytest

from ppigraph.ingest.errors import InputError
from support import samples
from support.samples import stated

LINKS_NAME = "4932.protein.physical.links.v12.0.txt"
HPRD_NAME = "BINARY_PROTEIN_PROTEIN_INTERACTIONS.txt"


def test_biogrid_keeps_physical_protein_pairs(read):
    contents = read(samples.BIOGRID)

    methods = ["affinity chromatography technology", "two hybrid"]
    assert contents.claims.rows() == [
        ("BioGRID:31", "BioGRID:32", False, methods, ["binary", "co-complex"], ["11"])
    ]
    assert contents.skipped == {"genetic evidence only": 1, "RNA, DNA or a gene, not a protein": 1}
    assert stated(contents, "BioGRID:31") == {
        "role": "mention",
        "accessions": ["P00001"],
        "xrefs": ["biogrid:31"],
        "taxon": 4932,
        "gene": "ONE1",
    }


@pytest.mark.parametrize(
    ("name", "series", "release"),
    [
        ("BIOGRID-ORGANISM-Homo_sapiens-4.4.230.tab3.txt", "BioGRID:9606:full", "4.4.230"),
        (
            "BIOGRID-ORGANISM-Escherichia_coli_K12-4.4.230.tab3.txt",
            "BioGRID:Escherichia_coli_K12:full",
            "4.4.230",
        ),
        ("BIOGRID-MV-Physical-4.4.230.tab3.txt", "BioGRID:all:core", "4.4.230"),
        ("BIOGRID-ALL-LATEST.tab3.txt", "BioGRID:all:full", None),
        ("BIOGRID-GENE-31-4.4.230.tab3.txt", None, None),
    ],
)
def test_biogrids_series(read, name, series, release):
    contents = read(samples.BIOGRID, name)

    assert (contents.series, contents.release) == (series, release)


def test_a_stray_tab_shifts_no_column_unseen(read):
    shifted = samples.HPRD.replace("\t", "\t\t", 1)

    with pytest.raises(InputError, match=r"line 2: the row has more than 8 columns"):
        read(samples.HPRD.replace("\n", "\t\n") + shifted)


def test_hprd_links_and_mappings_meet_at_its_ids(read):
    links, mappings = read(samples.HPRD, HPRD_NAME), read(samples.HPRD_MAPPINGS)

    assert links.series == "HPRD:9606:full"
    assert links.claims.rows() == [
        (
            "HPRD:00001",
            "HPRD:00002",
            False,
            ["in vivo", "two hybrid"],
            ["binary", "unspecified"],
            ["11", "12"],
        )
    ]
    assert "gene" not in stated(links, "HPRD:00002")
    assert stated(links, "HPRD:00001")["xrefs"] == ["hprd:00001", "refseq:NP_000001"]
    assert stated(mappings, "HPRD:00001")["xrefs"] == ["entrez:216", "hprd:00001", "refseq:NP_000001"]
    assert stated(mappings, "HPRD:00001")["accessions"] == ["P00001", "Q00009"]


@pytest.mark.parametrize(("min_score", "pairs"), [(None, 1), (400, 2), (0, 2), (901, 0)])
def test_string_links_are_cut_off_by_score(read, min_score, pairs):
    contents = read(samples.STRING_LINKS, LINKS_NAME, min_score=min_score)

    assert (contents.claims.height, contents.skipped.total()) == (pairs, 4 - 2 * pairs)
    assert (contents.series, contents.release) == ("STRING:4932:full", "12.0")


@pytest.mark.parametrize("separator", ["\t", ","])
def test_string_links_keep_their_cut_off_with_any_separator(read, separator):
    contents, spaced = read(samples.STRING_LINKS.replace(" ", separator)), read(samples.STRING_LINKS)

    assert (contents.claims.rows(), contents.skipped) == (spaced.claims.rows(), spaced.skipped)


def test_string_aliases_give_the_current_accession(read):
    assert stated(read(samples.STRING_ALIASES), "4932.YAL001C") == {
        "role": "mention",
        "accessions": ["P00001"],
        "xrefs": ["refseq:NP_000001", "string:4932.YAL001C"],
        "taxon": 4932,
        "gene": "ONE1",
        "orf": "YAL001C",
    }
    assert stated(read(samples.STRING_INFO), "4932.YAL001C")["gene"] == "ONE1"


@pytest.mark.parametrize("carrier", ["YAL001C", "YBL002W"])
def test_identical_twins_get_their_own_accessions_whichever_carries_uniprots_entry(read, carrier):
    rows = [(orf, f"P0000{n}", "Ensembl_UniProt") for orf in ("YAL001C", "YBL002W") for n in (1, 2)]
    rows += [(carrier, "P00001", "UniProt_AC"), (carrier, "YAL001C", "UniProt_GN_OrderedLocusNames")]
    rows += [(carrier, "ONE1A", "UniProt_GN_Name")]

    contents = read(
        "#string_protein_id\talias\tsource\n" + "".join("4932.{}\t{}\t{}\n".format(*r) for r in rows)
    )

    assert contents.entries.select("accessions", "gene").rows() == [(["P00001"], "ONE1A"), (["P00002"], None)]


@pytest.mark.parametrize(
    ("text", "name", "options", "cause"),
    [
        (samples.STRING_LINKS, "4932.protein.links.v12.0.txt", {}, "functional associations"),
        ("#node1\tnode2\tcombined_score\nONE1\tTWO2\t0.9\n", "input", {}, "functional associations"),
        (samples.STRING_LINKS, LINKS_NAME, {"min_score": 1001}, "from 0 to 1000"),
        (samples.STRING_LINKS[:-2], LINKS_NAME, {}, "cut short"),
        (samples.HPRD[:-2], HPRD_NAME, {}, "cut short"),
        (samples.BIOGRID[:-20], "input", {}, "line 5: .*cut short"),
        (samples.BIOGRID.replace("\t", ","), "input", {}, "original download"),
    ],
    ids=["functional", "saved network", "cut-off", "cut STRING", "cut HPRD", "cut BioGRID", "resaved"],
)
def test_refusals(read, text, name, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, name, **options)
