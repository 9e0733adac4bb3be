import csv
from collections import Counter
from itertools import combinations

import openpyxl
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.workers.bench.spread import Literature, spread
from support import releases
from support.commands import command, refusal, rows
from support.graphs import contents, pairs
from support.small_graph import HOSTILE, plant

COLUMNS = ["a", "b", "gene_a", "gene_b", "score", "rank", "reason", "result", "assay", "date"]


def _sheet(path, *options):
    result = command("shortlist", "--output", path, *options)
    assert result.exit_code == 0, result.stderr
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file)), result.stderr


def _fill_in(path, sheet, results, assay):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS)
        writer.writeheader()
        writer.writerows(
            row | {"result": result, "assay": assay} for row, result in zip(sheet, results, strict=True)
        )


def _ranks(*options):
    return [row["rank"] for row in rows("shortlist", "--per-protein", 9, *options)]


def test_two_plates_go_to_the_bench_and_come_back(workspace, tmp_path):
    plant(workspace, tmp_path)
    known, path = pairs(workspace), tmp_path / "plate.csv"
    sheet, said = _sheet(path, "--top", 6, "--positive-controls", 1, "--random-controls", 1)
    assert list(sheet[0]) == COLUMNS
    assert [row["rank"] for row in sheet] == ["1", "2", "3", "4", "", ""]
    assert sheet[0]["reason"] == "G1 is near G3. Not reported in DIP 2020-01-01."
    assert sheet[3]["gene_b"] == f"'{HOSTILE}"
    assert "No bench yield is promised" in said
    listed = [(row["a"], row["b"]) for row in sheet]
    assert listed[4] in known
    assert listed[5] not in known | pairs(workspace, "PREDICTED_INTERACTION")

    before = contents(workspace)
    assert workspace.ingest(path).loc[0, "skipped"] == 6
    assert contents(workspace) == before

    _fill_in(path, sheet, ["positive", "negative", "inconclusive", "", "negative", "negative"], "Y2H")
    assert "holds results that are not loaded" in refusal("shortlist", "--output", path)
    workspace.ingest(path)
    assert pairs(workspace) == known | {listed[0]}  # the failed positive control is still known
    assert pairs(workspace, "TESTED_NEGATIVE") == {listed[1], *listed[4:]}
    assert _ranks() == _ranks("--assay", "yeast two-hybrid") == [3, 4, 5]

    second, said = _sheet(path, "--top", 3, "--assay", "Co-IP", "--random-controls", 1)
    assert [(row["rank"], row["assay"]) for row in second] == [("2", "Co-IP"), ("3", "Co-IP"), ("", "Co-IP")]
    assert second[0]["reason"].endswith("Negative in Y2H. Not reported in DIP 2020-01-01, lab.")
    assert "until some of your own results in Co-IP" in said
    _fill_in(path, second, ["positive", "negative", ""], "Co-IP")
    workspace.ingest(path)
    assert pairs(workspace) == known | {*listed[:2]}
    assert pairs(workspace, "TESTED_NEGATIVE") == {*listed[1:3], *listed[4:]}
    assert "found 1 of 2 predicted pairs positive in Y2H" in command("shortlist", "--assay", "Y2H").stderr
    # The interval is that of R's binom.test(2, 3).
    assert "a yield of 67% (95% interval 9% to 99%)" in command("shortlist").stderr


def test_a_corrected_sheet_replaces_the_first_even_after_later_loads(workspace, tmp_path):
    plant(workspace, tmp_path)
    known, path = pairs(workspace), tmp_path / "plate.csv"
    sheet, _ = _sheet(path, "--top", 2)
    first, second = ((row["a"], row["b"]) for row in sheet)
    _fill_in(path, sheet, ["positive", "negative"], "Y2H")
    workspace.ingest(path, source="Our lab")
    workspace.ingest(releases.sheet(tmp_path / "later.csv", "a,b", "G2,G5"))
    known |= {("P00002", "P00005")}
    before = contents(workspace)

    _fill_in(path, sheet, ["negative", "positive"], "Y2H")
    assert rows("ingest", path, "--replaces", "plate.csv")[0]["source"] == "Our lab"
    assert (pairs(workspace), pairs(workspace, "TESTED_NEGATIVE")) == (known | {second}, {first})
    assert workspace.query(recipe="confirmed")["rank"].tolist() == [2]
    workspace.releases_undo()
    assert contents(workspace) == before

    _fill_in(path, sheet, ["inconclusive", ""], "Y2H")
    workspace.ingest(path, replaces=3)
    assert (pairs(workspace), pairs(workspace, "TESTED_NEGATIVE")) == (known, set())
    assert "takes one file" in refusal("ingest", path, path, "--replaces", 3)


def test_a_plate_names_the_ids_that_may_be_retired(workspace, tmp_path):
    plant(workspace, tmp_path)
    assert "may be a retired one" not in command("shortlist").stderr
    workspace.query("MATCH (p:Protein {gene: 'G3'}) SET p.label = p.id REMOVE p.gene", write=True)
    assert "Check P00003 first" in command("shortlist").stderr


def test_no_output_replaces_a_loaded_file_or_unloaded_results(workspace, tmp_path):
    plant(workspace, tmp_path)
    table, results = tmp_path / "yeast.tsv", releases.sheet(tmp_path / "r.tsv", "a\tb\tresult", "G1\tG3\t1")
    before = table.read_bytes(), results.read_bytes()
    for name in ("export", "shortlist"):
        assert "loaded as release 2" in refusal(name, "--output", table)
        assert "results that are not loaded" in refusal(name, "--output", results)
    assert (table.read_bytes(), results.read_bytes()) == before
    for _ in range(2):
        assert command("export", "--output", tmp_path / "out.parquet").exit_code == 0


def test_a_workbook_keeps_names_as_text_and_loads_back(workspace, tmp_path):
    plant(workspace, tmp_path)
    workspace.shortlist(path := tmp_path / "plate.xlsx", top=4)
    book = openpyxl.load_workbook(path)
    sheet = book["Pairs"]
    assert [cell.value for cell in sheet[1]] == COLUMNS
    assert (sheet["D5"].value, sheet["D5"].data_type, sheet["F5"].value) == (HOSTILE, "s", 4)
    assert "not reported in DIP 2020-01-01" in book["About"]["A2"].value

    sheet["H5"], sheet["I5"] = "positive", "Y2H"
    book.save(path)
    assert releases.counts(workspace.ingest(path)) == [(1, 0, 0, 0)]
    assert pairs(workspace, "CONFIRMED_PREDICTION") == {("P00002", "P00007")}


def test_baits_and_exclusions_narrow_the_list(workspace, tmp_path):
    plant(workspace, tmp_path)
    baits = releases.sheet(tmp_path / "baits.txt", "Our baits for May", "Bait", "g2", "# and", "P00005")
    assert _ranks("--baits", baits) == _ranks("--baits", "G2,G5") == [3, 4, 5]
    assert _ranks("--baits", baits, "--top", 3, "--per-protein", 1) == [3, 4, 5]

    table = releases.sheet(tmp_path / "theirs.tsv", "G3\tg1", "G1\tSTRANGER")
    database = releases.dip(tmp_path / "other.txt", [(4, 2)])
    assert _ranks("--exclude", table, "--exclude", database) == [2, 4, 5]
    assert rows("shortlist", "--exclude", table)[0]["reason"].endswith("DIP 2020-01-01, theirs.tsv.")
    workspace.shortlist(tmp_path / "out.csv", top=2)
    assert _ranks("--exclude", tmp_path / "out.csv") == [3, 4, 5]
    assert "Only 5 of the 96" in command("shortlist").stderr

    for options, words in [
        (["--baits", releases.sheet(tmp_path / "typo.txt", "G1", "G22")], "typo.txt, line 2: No protein"),
        (["--baits", tmp_path / "absent.txt"], "no such file"),
        (["--exclude", releases.sheet(tmp_path / "alien.tsv", "X1\tX2")], "none of its pairs"),
        (["--top", 4, "--random-controls", 4], "The controls must number from 0 to 3"),
        (["--positive-controls", 9], "can serve as positive controls"),
        (["--top", 10**6], "--top must be from 1 to 10,000"),
        (["--output", tmp_path / "plate.pdf"], "must end in .csv"),
    ]:
        assert words in refusal("shortlist", *options)


def _candidates(listed):
    return [{"a": a, "b": b, "rank": rank} for rank, (a, b) in enumerate(listed)]


def test_neither_a_hub_nor_a_screen_fills_the_plate():
    of_hub = [("hub", f"h{n}") for n in range(100)]
    of_screen = [(f"s{n}", f"t{n}") for n in range(100)]
    others = [(f"x{n}", f"y{n}") for n in range(100)]
    known = [(a, "bait", ["screen"]) for a, _ in of_screen] + [
        (f"u{n}", f"v{n}", [f"{n}"]) for n in range(900)
    ]

    chosen = spread(_candidates(of_hub + of_screen + others), 96, Literature(known))

    assert Counter(row["a"][0] for row in chosen) == {"h": 4, "s": 24, "x": 68}


def test_baits_share_the_plate_evenly_until_one_runs_out():
    listed = [(bait, f"{bait}{n}") for bait, count in (("x", 50), ("y", 50), ("z", 2)) for n in range(count)]
    known = [("y", "p", ["screen"]), *((f"u{n}", f"v{n}", [f"{n}"]) for n in range(9))]

    def shares(wells, baits):
        chosen = spread(
            [row for row in _candidates(listed) if row["a"] in baits], wells, Literature(known), baits=baits
        )
        return Counter(row["a"] for row in chosen)

    assert shares(12, {"x", "y"}) == {"x": 6, "y": 6}
    assert shares(12, {"x", "z"}) == {"x": 10, "z": 2}


def test_the_only_publication_may_fill_the_plate():
    listed = [(f"s{n}", f"t{n}") for n in range(100)]
    chosen = spread(
        _candidates([*listed, ("new", "unlinked")]), 96, Literature((a, "z", ["1"]) for a, _ in listed)
    )
    assert [row["rank"] for row in chosen] == list(range(96))


@given(
    st.lists(st.sampled_from(list(combinations("abcdefgh", 2))), unique=True),
    st.integers(1, 30),
    st.none() | st.integers(1, 3),
)
def test_a_plate_is_in_order_and_full_unless_a_stated_limit_forbids(listed, wells, per_protein):
    chosen = spread(_candidates(listed), wells, Literature([("a", "z", ["1"])]), per_protein=per_protein)

    ranks = [row["rank"] for row in chosen]
    assert ranks == sorted(set(ranks))
    if per_protein is None:
        assert len(chosen) == min(wells, len(listed))
    else:
        assert max(Counter(row[end] for row in chosen for end in "ab").values(), default=0) <= per_protein
