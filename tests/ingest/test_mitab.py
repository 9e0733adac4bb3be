import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.ingest.errors import InputError
from ppigraph.ingest.evidence import method_id
from ppigraph.ingest.read import read_file
from support.samples import DIP_HEADER, dip_row, mitab_row, stated, tables, written

GENETIC = "MI:0254(genetic interference)"


def test_dips_oddities_leave_clean_evidence(read):
    row = dip_row(
        a="DIP-9N|refseq:NP_000001.1|uniprotkb:P00001-2",
        b="DIP-2N|uniprotkb:Q13936,159",
        method=f"MI:0809,(bimolecular fluorescence complementation)|{GENETIC}|MI:0019(coip)|MI:0019(coip)",
        type_=f"MI:0218(physical interaction)|{GENETIC}|MI:0218(physical interaction)|MI:0915(x)",
        pubmed="|".join(f"pubmed:{id_}|pubmed:DIP-7S" for id_ in ("rtd:7680771", "22", "-1", "33")),
        taxa=("559292(yeast)", "-2(chemical synthesis)"),
    )

    contents = read(f"\t{DIP_HEADER}\tProcessing Status\t\n{row}")

    methods = ["bimolecular fluorescence complementation", "coimmunoprecipitation"]
    assert contents.claims.rows() == [
        ("DIP-2N", "DIP-9N", False, methods, ["binary", "co-complex"], ["33", "7680771"])
    ]
    assert stated(contents, "DIP-9N") == {
        "role": "mention",
        "accessions": ["P00001"],
        "xrefs": ["dip:DIP-9N", "refseq:NP_000001"],
        "taxon": 4932,
    }
    assert stated(contents, "DIP-2N") == {
        "role": "mention",
        "accessions": ["Q13936"],
        "xrefs": ["dip:DIP-2N"],
    }


@pytest.mark.parametrize(
    ("method", "type_", "columns", "kind"),
    [
        ("MI:0018", "MI:0915", {}, "binary"),
        ("MI:0096", "MI:0407", {}, "binary"),
        ("MI:0096", "MI:0407", {"source": 'psi-mi:"MI:0463"(biogrid)'}, "co-complex"),
        ("MI:0019", "MI:0407", {}, "co-complex"),
        ("MI:0114", "MI:0407", {"c16": 'psi-mi:"MI:1060"(spoke expansion)'}, "co-complex"),
        ("MI:0424", "MI:0407", {}, "enzymatic"),
        ("MI:0998(deubiquitinase assay)", "MI:0915", {}, "enzymatic"),
        ("MI:0045", "MI:0217", {}, "enzymatic"),
        ("MI:0045", "MI:0218", {}, "unspecified"),
        ("MI:0663", "MI:0403", {}, "unspecified"),
    ],
)
def test_kinds_follow_method_and_type(read, method, type_, columns, kind):
    assert read(mitab_row(method=method, type_=type_, **columns)).claims["kinds"].to_list() == [[kind]]


@pytest.mark.parametrize(
    ("columns", "reason"),
    [
        ({"method": GENETIC}, "genetic"),
        ({"type_": 'psi-mi:"MI:2373"(negative genetic interaction (sensu BioGRID))'}, "genetic"),
        ({"method": 'psi-mi:"MI:0063"(interaction prediction)'}, "predicted"),
        ({"method": "MI:0064"}, "predicted"),
        ({"type_": 'psi-mi:"MI:1110"(predicted interaction)'}, "predicted"),
        ({"b": 'chebi:"CHEBI:28304"'}, "compound"),
        ({"b": "intact:EBI-1", "c22": 'psi-mi:"MI:0320"(ribonucleic acid)'}, "RNA"),
        ({"b": "rnacentral:URS00000478B7_9606"}, "RNA"),
        ({"b": "intact:EBI-1", "c22": 'psi-mi:"MI:1302"(stable complex)'}, "complex"),
        ({"b": "-"}, "one interactor"),
    ],
)
def test_what_is_no_protein_interaction_is_counted_and_leaves_no_entry(read, columns, reason):
    contents = read(mitab_row() + mitab_row(a="uniprotkb:P00003", **columns))

    assert contents.entries["key"].to_list() == ["P00001", "P00002"]
    assert (contents.rows, contents.claims.height) == (2, 1)
    assert [(reason in text, count) for text, count in contents.skipped.items()] == [(True, 1)]


def test_a_methods_name_leads_back_to_its_id():
    assert [method_id(name) for name in ("two hybrid", "3D electron microscopy", "Y2H")] == [
        "MI:0018",
        "MI:0410",
        None,
    ]


def test_a_negative_flag_stays_apart_from_the_interaction(read):
    contents = read(mitab_row(c36="true", pubmed="pubmed:1") + mitab_row(c36="false", pubmed="pubmed:2"))

    assert contents.claims.select("negative", "pubmed").rows() == [(False, ["2"]), (True, ["1"])]


def test_names_keep_their_quotes_bars_and_backslashes(read):
    aliases = 'uniprotkb:"beta\'(1)|x"(gene name)|uniprotkb:Dmel\\CG1(orf name)|uniprotkb:YAL001C(locus name)'

    entry = stated(read(mitab_row(c5=aliases)), "P00001")

    assert (entry["gene"], entry["orf"], entry["synonyms"]) == ("beta'(1)|x", "YAL001C", ["Dmel\\CG1"])


def test_an_escaped_quote_ends_no_name(read):
    entry = stated(read(mitab_row(c5='uniprotkb:"b\\"|x"(gene name)')), "P00001")

    assert entry["gene"] == 'b"|x'


def test_biogrid_is_keyed_by_its_own_ids(read):
    others = "biogrid:31|entrez gene/locuslink:ONE1|uniprot/swiss-prot:P00001|refseq:NP_000001"
    contents = read(mitab_row(a="entrez gene/locuslink:85", c3=others, source='psi-mi:"MI:0463"(biogrid)'))

    entry = stated(contents, "BioGRID:31")
    assert (contents.source, entry["gene"], entry["accessions"]) == ("BioGRID", "ONE1", ["P00001"])
    assert entry["xrefs"] == ["biogrid:31", "entrez:85", "refseq:NP_000001"]


@pytest.mark.parametrize(
    ("name", "series", "release"),
    [
        ("Scere20170205.txt", "DIP:4932:full", "2017-02-05"),
        ("Scere20170205CR (1).txt", "DIP:4932:core", "2017-02-05"),
        ("dip20170205.txt", "DIP:all:full", "2017-02-05"),
        ("Scere20170205_kinases.txt", None, None),
        ("Scere20170205.kinases.txt", None, None),
        ("BIOGRID-ALL-4.4.230.mitab.txt", None, None),
    ],
)
def test_only_a_whole_download_has_a_series(read, name, series, release):
    contents = read(dip_row(), name)

    assert (contents.series, contents.release) == (series, release)


def test_an_intact_download_needs_its_name_and_many_publications(read):
    rows = [mitab_row(pubmed=f"pubmed:{n}", c32=f"20{n:02d}/01/31") for n in range(1, 61)]

    whole = read("".join(rows), "human.txt")

    assert (whole.series, whole.release) == ("IntAct:9606:full", "2060-01-31")
    assert read("".join(rows), "search.txt").series is None
    assert read("".join(rows[:5]), "human.txt").series is None


def test_a_species_download_full_of_others_never_replaces_the_whole_database(read):
    rows = [
        mitab_row(
            f"intact:EBI-1{n}", f"intact:EBI-2{n}", pubmed=f"pubmed:{n}", taxa=[9606 if n % 3 else 10116] * 2
        )
        for n in range(1, 61)
    ]

    assert read("".join(rows), "rat.txt").series == "IntAct:rat:full"


def test_taxa_are_the_species_with_a_network_of_their_own(read):
    sizes = {9606: 1200, 559292: 1000, 10090: 999}
    rows = [
        mitab_row(f"intact:EBI-{taxon}", f"intact:EBI-{taxon}0{n}", taxa=(taxon, taxon), width=15)
        for taxon, size in sizes.items()
        for n in range(size)
    ]

    assert read("".join(rows)).taxa == (9606, 4932)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (mitab_row()[:60], "of 42 columns.*cut short"),
        (mitab_row(c36="maybe"), "negative flag is 'maybe'"),
        (mitab_row(c10="pubmed:1"), "expected a taxid"),
        (mitab_row(a=""), "id is missing"),
    ],
    ids=["cut", "flag", "shifted", "no id"],
)
def test_a_broken_row_is_named(read, row, cause):
    with pytest.raises(InputError, match=f"input, line 4: .*{cause}"):
        read(f"#{DIP_HEADER}\n{mitab_row()}\n{row}")


@pytest.mark.parametrize(
    "resave", [lambda row: row.replace("\t", ";"), lambda row: f'"{row}"'.replace("\t", '"\t"')]
)
def test_a_resaved_file_is_not_taken_for_plain_pairs(read, resave):
    row = dip_row(method=GENETIC, type_=GENETIC, width=17).strip()
    with pytest.raises(InputError, match="original download"):
        read(f"{resave(DIP_HEADER)}\n{resave(row)}\n")


evidence = st.lists(st.sampled_from(["MI:0018", "MI:0019", "MI:0424", "MI:0254"]), min_size=1, max_size=3)


@given(
    st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4), evidence), min_size=1, max_size=8), st.randoms()
)
def test_the_order_of_rows_sides_and_evidence_means_nothing(tmp_path_factory, rows, random):
    def read_rows(rows):
        text = "".join(
            dip_row(
                f"DIP-{a}N",
                f"DIP-{b}N",
                method="|".join(ms),
                pubmed="|".join(f"pubmed:1{m[3:]}|pubmed:DIP-1S" for m in ms),
            )
            for a, b, ms in rows
        )
        return read_file(written(tmp_path_factory.getbasetemp(), text))

    shuffled = [(*random.sample([a, b], 2), random.sample(ms, len(ms))) for a, b, ms in rows]
    random.shuffle(shuffled)

    contents = read_rows(rows)
    assert tables(read_rows(shuffled)) == tables(contents)
    physical = {(f"DIP-{min(a, b)}N", f"DIP-{max(a, b)}N") for a, b, ms in rows if set(ms) != {"MI:0254"}}
    assert contents.claims.select("a", "b").rows() == sorted(physical)
