import csv
import datetime
import io

import openpyxl
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.ingest.errors import InputError
from ppigraph.ingest.read import read_pair_batches, read_pairs
from support.samples import BENCH_SHEET, stated, tables, written

CLEAN = "a\tb\tlabel\nCDC28\tCLN2\t1\nP00546\tSIC1\t0\nCKS1\tCLB2\t1\n"


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("About").append(["x", "y"])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_ids_become_names_with_their_lines(read):
    contents = read("CLN2 sp|P00546|CDK1_YEAST\n\nP00546 CLN2\nSIC1 P00546\n", taxon=559292)

    assert contents.claims.rows() == [
        ("CLN2", "P00546", False, [], ["unspecified"], []),
        ("P00546", "SIC1", False, [], ["unspecified"], []),
    ]
    assert stated(contents, "P00546") == {"role": "name", "taxon": 4932}
    assert contents.lines == {"CLN2": 1, "P00546": 1, "SIC1": 4}
    assert (contents.source, contents.series, contents.taxa, contents.rows) == ("lab", None, (4932,), 3)


@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
@pytest.mark.parametrize(
    "vary",
    [
        lambda text: text.partition("\n")[2],
        lambda text: "Screen of 3 March, plate 2\n\n" + text,
        lambda text: "Our screen\n" + text.partition("\n")[2],
        lambda text: (
            text.replace("a\tb\tlabel", "Bait\tPrey\tResult").replace("\t1", "\tYes").replace("\t0", "\tNO")
        ),
        lambda text: text.replace("a\tb", "Protein_1\tProtein_2").replace("\t", " \t ") + "\t\t\n\n",
        lambda text: "".join('"' + line.replace("\t", '"\t"') + '"\n' for line in text.splitlines()),
        lambda text: text + text,
    ],
    ids=["no header", "title", "title only", "words", "padding", "quotes", "joined"],
)
def test_variants_give_the_clean_table(read, vary, separator):
    assert tables(read(vary(CLEAN).replace("\t", separator))) == tables(read(CLEAN))


def test_ids_are_preferred_to_gene_names_wherever_they_stand(read):
    contents = read("Gene A,Gene B,UniProt B,UniProt A,PMID\nONE1,TWO2,P00002,P00001,11; 12\n")

    assert contents.claims.select("a", "b", "pubmed").rows() == [("P00001", "P00002", ["11", "12"])]


def test_a_first_row_that_only_looks_like_a_header_is_a_pair(read):
    assert read("P1,P2\nP2,P3\n").claims.height == 2


@pytest.mark.parametrize(
    "sheet", [BENCH_SHEET, workbook(csv.reader(io.StringIO(BENCH_SHEET)))], ids=["csv", "xlsx"]
)
def test_a_bench_sheet_comes_back_with_its_results(read, sheet):
    contents = read(sheet)

    assert contents.format == "bench sheet"
    assert contents.claims.rows() == [
        ("P00001", "P00002", False, ["Y2H"], ["binary"], []),
        ("P00001", "P00003", True, ["co-IP"], ["co-complex"], []),
    ]
    assert contents.entries["key"].to_list() == ["P00001", "P00002", "P00003"]
    assert (contents.rows, contents.skipped) == (4, {"no result, or an inconclusive one": 2})


def test_the_apostrophe_that_guards_a_formula_is_dropped(read):
    assert read("a,b\n'=ONE1,'TWO2\n").entries["key"].to_list() == ["'TWO2", "=ONE1"]


def test_a_sheet_with_no_results_yet_changes_nothing(read):
    contents = read(BENCH_SHEET.replace("Positive", "").replace("negative", ""))

    assert (tables(contents), contents.skipped.total()) == (([], [], []), 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a,b,score,rank,reason\nONE1,TWO2,0.9,1,Alike\n", "predictions, which are never loaded"),
        ("a,b,score\nONE1,TWO2,0.9\n", "predictions, which are never loaded"),
        ("a.id,b.id,p.score\nONE1,TWO2,0.9\n", "predictions, which are never loaded"),
        (CLEAN.replace("label", "growth"), "line 1: the column 'growth' looks like results"),
        (BENCH_SHEET.replace("negative", "weak"), "line 3: the result 'weak' is not understood"),
        (CLEAN.replace("CKS1", "2-Sep"), "line 4: '2-Sep' is a date"),
        (CLEAN.replace("CKS1", "01/10/2024"), "line 4: '01/10/2024' is a date"),
        (CLEAN.replace("CKS1", "45566"), "line 4: '45566' is a date"),
        (
            workbook([["a", "b"], ["ONE1", datetime.date(2024, 10, 1)]]),
            "line 2: '2024-10-01 00:00:00' is a date",
        ),
        (CLEAN.replace("SIC1", "#N/A"), "line 3: '#N/A' is not a protein"),
        (CLEAN.replace("SIC1", ""), "line 3: a protein is missing"),
        (CLEAN.replace("SIC1", "S" * 201), "line 3: .*over the limit of 200"),
        (CLEAN.replace("SIC1", "SIC\xe9").encode("cp1252"), "line 3: .*save the file as UTF-8"),
        (CLEAN + "A1\tB1\t1\tmore\n", "line 5: the row has 4 cells"),
        ('a,b\nONE1,"TWO2\nTRI3,FOR4\n', "line 2: a quoted cell is not closed"),
        ("ONE1 pp TWO2\nONE1 pp TRI3\n", "name the two protein columns a and b"),
    ],
    ids=range(16),
)
def test_refusals(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_names_that_resemble_dates_are_kept(read):
    contents = read("a,b\nsep-1,OCT4\njun-1,MARCH1\n")

    assert contents.entries["key"].to_list() == ["MARCH1", "OCT4", "jun-1", "sep-1"]
    assert read("a,b\n45566,7157\n14-3-3,7157\n").claims.height == 2


@pytest.mark.parametrize("written", ["12,345,678", "12.345.678", "12 345 678", "12345678.0", "PMID:12345678"])
def test_a_pubmed_id_survives_a_spreadsheets_number_format(read, written):
    assert read(f"a\tb\tpubmed\nONE1\tTWO2\t{written}\n").claims["pubmed"].to_list() == [["12345678"]]


def test_a_rounded_pubmed_id_is_refused(read):
    with pytest.raises(InputError, match=r"line 3: .*rounded"):
        read("a,b,pubmed\nONE1,TWO2,11\nONE1,TRI3,1.23E+07\n")


def test_scores_that_are_not_used_are_pointed_out(read, caplog):
    assert read("bait,prey,SaintScore\nONE1,TWO2,0.01\n").claims.height == 1
    assert "whatever its 'SaintScore'" in caplog.text


def test_pairs_come_row_for_row_with_their_other_columns(tmp_path):
    text = 'split,prey,bait,label,line\ntest,B1,sp|P00001|X,1,HeLa\n"two\nlines",B1,A1,,\ntest,B1,A1,0,\n'
    path = written(tmp_path, text)

    table = read_pairs(path)

    assert table.columns == ["a", "b", "line", "split", "label", "line_"]
    assert table.rows() == [
        ("sp|P00001|X", "B1", 2, "test", 1, "HeLa"),
        ("A1", "B1", 3, "two\nlines", None, ""),
        ("A1", "B1", 5, "test", 0, ""),
    ]
    batches = list(read_pair_batches(path, size=2))
    assert [batch.height for batch in batches] == [2, 1]
    assert pl.concat(batches).equals(table)


@pytest.mark.parametrize(("text", "cause"), [("a,b\n", "no pairs"), (">a b\nMK V\n", "not a table of pairs")])
def test_a_file_without_pairs_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_pairs(written(tmp_path, text))


names = st.text("Zq7'\"\\,;é", min_size=1, max_size=6)


@given(st.lists(st.tuples(names, names), min_size=1, max_size=5), st.sampled_from("\t,;"))
def test_any_name_that_a_spreadsheet_writes_comes_back(tmp_path_factory, pairs, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("a", "b"), *pairs])

    table = read_pairs(written(tmp_path_factory.getbasetemp(), text.getvalue()))

    assert table.select("a", "b").rows() == pairs


def test_a_long_table_without_publications_is_read_whole(read):
    lines = "".join(f"ENSG{row % 5000:011d}\tENSG{5000 + row // 5000:011d}\t1\n" for row in range(120_000))
    assert len(read(f"a\tb\tlabel\n{lines}", "pairs.tsv").claims) == 120_000
