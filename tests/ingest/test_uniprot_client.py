import os

import polars as pl
import pytest

from ppigraph.ingest import uniprot_service
from ppigraph.ingest.uniprot_client import Offline, fetch
from support.uniprot_server import UniProtServer, unreachable_url

SCHEMA = {"id": pl.String, "accession": pl.String, "taxon": pl.Int64, "xrefs": pl.List(pl.String)}


def wanted(*proteins):
    rows = [(p, p, 4932, None) if isinstance(p, str) else p for p in proteins]
    return pl.DataFrame(rows, schema=SCHEMA, orient="row")


@pytest.fixture
def server():
    with UniProtServer(page_size=100) as server:
        server.add(
            "P0CS90",
            gene_names="SSC1 ENS1 YJR045C",
            xref_refseq="NP_012579.1;",
            cc_subcellular_location="SUBCELLULAR LOCATION: Mitochondrion matrix, mitochondrion nucleoid.",
            protein_families="Heat shock protein 70 family",
        )
        server.add("P0CS91", organism_id=4932)
        yield server


@pytest.fixture
def ask(server, tmp_path):
    return lambda *proteins: fetch(wanted(*proteins), cache=tmp_path, base_url=server.url)


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(uniprot_service, "sleep", pauses.append)
    return pauses


def test_a_record_comes_with_its_annotations_and_release(ask):
    contents, outcomes = ask("P0CS90")

    entry = contents.entries.row(0, named=True)
    assert outcomes == {"P0CS90": "found"}
    assert (entry["role"], entry["gene"], entry["orf"], entry["taxon"]) == ("record", "SSC1", "YJR045C", 4932)
    assert entry["sequence"] == "MKVLAAGIVE"
    assert entry["locations"] == ["Mitochondrion nucleoid"]
    assert entry["families"] == ["Heat shock protein 70 family"]
    assert contents.location_parents.rows() == [("Mitochondrion nucleoid", "Mitochondrion matrix")]
    assert contents.release == "2026_01"


def test_every_id_gets_one_outcome(server, ask):
    server.retire("Q00001", "Q00002")
    server.retire("Q00002", "P0CS90")
    server.retire("Q00003")
    server.retire("P12398", "P0CS90", "P0CS91")

    contents, outcomes = ask("Q00001", "Q00003", "Q00004", "P12398", "SIM00001", ("lab7", None, None, None))

    assert outcomes == {
        "Q00001": "merged into P0CS90",
        "Q00003": "deleted",
        "Q00004": "unknown",
        "P12398": "ambiguous: P0CS90, P0CS91",
        "SIM00001": "not an accession",
        "lab7": "not an accession",
    }
    assert contents.entries.select("key", "secondary").rows() == [("P0CS90", ["Q00001"])]


def test_a_demerged_accession_is_resolved_by_refseq_or_by_taxon(server, ask):
    server.retire("P12398", "P0CS90", "P0CS91")
    server.add("P99999", organism_id=9606)
    server.add("P99998", organism_id=9598)
    server.retire("P00001", "P99999", "P99998")

    contents, outcomes = ask(("P12398", "P12398", 4932, ["refseq:NP_012579"]), ("P00001", "P00001", 9606, []))

    assert outcomes == {"P12398": "merged into P0CS90", "P00001": "merged into P99999"}
    assert contents.entries.select("key", "secondary").rows() == [
        ("P0CS90", ["P12398"]),
        ("P99999", ["P00001"]),
    ]


def test_a_protein_without_an_accession_is_found_by_its_xref(server, ask):
    server.add("A0A6A5PZC4", reviewed="unreviewed", xref_refseq="NP_012579.1;")
    unknown = [(f"DIP-{n}N", None, 4932, [f"refseq:NP_9{n:05d}"]) for n in range(60)]
    odd = ("odd", None, 4932, ["string:4932.x)OR(*"])

    contents, outcomes = ask(("DIP-400N", None, 4932, ["dip:DIP-400N", "refseq:NP_012579"]), odd, *unknown)

    assert [outcomes[id_] for id_ in ("DIP-400N", "DIP-7N", "odd")] == [
        "found",
        "unknown",
        "not an accession",
    ]
    assert contents.entries["key"].to_list() == ["P0CS90"]


def test_a_users_ensembl_or_refseq_id_is_found_as_written(server, ask):
    transcript = '"ENST0000000{0}.9; ENSP0000000{0}.4; ENSG00000001.19. [P0000{0}-1]";'
    server.add("P00001", gene_names="14-3-3", xref_ensembl_full=transcript.format(1))
    server.add("P00002", xref_ensembl_full=transcript.format(2))
    own = [(id_, None, 4932, []) for id_ in ("ENSP00000001.4", "ENSG00000001", "NP_012579")]

    contents, outcomes = ask(*own, ("X", None, 4932, ["ensembl:ENSG00000001", "ensembl:ENSP00000002"]))

    assert list(outcomes.values()) == ["found", "ambiguous: P00001, P00002", "found", "found"]
    assert contents.entries.select("key", "xrefs", "synonyms").row(0) == (
        "P00001",
        ["ensembl:ENSG00000001", "ensembl:ENSP00000001"],
        ["ENSP00000001.4"],
    )


def test_a_refusal_is_not_remembered_as_an_unknown_accession(server, ask):
    server.retire("Q00001", "P0CS90")
    server.script = [None, (403, {}, '{"message": "Forbidden"}')]
    with pytest.raises(Offline, match="HTTP 403"):
        ask("Q00001")

    assert ask("Q00001")[1] == {"Q00001": "merged into P0CS90"}


def test_many_ids_go_in_batches_and_pages_and_are_asked_once(server, ask):
    accessions = [f"Q{n:05d}" for n in range(300)]
    for accession in accessions:
        server.add(accession)
    server.retire("P12398")

    first, outcomes = ask(*accessions, "P12398")
    asked = len(server.requests)
    again, same_outcomes = ask(*accessions, "P12398")

    assert first.entries["key"].to_list() == accessions
    assert asked == len(server.requests) == 5
    assert (again.entries.rows(), again.release, same_outcomes) == (first.entries.rows(), "2026_01", outcomes)


@pytest.mark.parametrize("spoil", [lambda path: os.utime(path, (0, 0)), lambda path: path.write_text("{")])
def test_an_old_or_damaged_answer_is_fetched_again(server, ask, tmp_path, spoil):
    ask("P0CS90")
    spoil(next(tmp_path.rglob("*.json")))

    assert ask("P0CS90")[1] == {"P0CS90": "found"}
    assert len(server.requests) == 2


def test_a_busy_service_is_waited_for(server, ask, pauses):
    cut = (200, {"Content-Length": 999}, "Entry\tSequence\nP0CS90\tMK")
    server.script = [(503, {}, ""), (429, {"Retry-After": 7}, ""), (429, {"Retry-After": 9999}, ""), cut]

    contents, _ = ask("P0CS90")

    assert contents.entries["sequence"].to_list() == ["MKVLAAGIVE"]
    assert pauses == [0.5, 7, 60, 4]


def test_what_came_before_a_lasting_failure_is_kept(server, ask, pauses):
    server.script = [None] + [(500, {}, "")] * 7
    with pytest.raises(Offline, match=r"keeps failing \(HTTP 500\)"):
        ask("P0CS90", "Q00004")
    server.requests.clear()

    assert ask("P0CS90", "Q00004")[1] == {"P0CS90": "found", "Q00004": "unknown"}
    assert len(server.requests) == 1


@pytest.mark.parametrize("answered", [0, 1])
def test_a_web_page_is_not_taken_for_an_answer(server, ask, answered):
    server.script = [None] * answered + [(200, {}, "<!DOCTYPE html><html>Please log in</html>")]
    server.retire("Q00001", "P0CS90")
    with pytest.raises(Offline, match="a web page"):
        ask("Q00001")

    assert ask("Q00001")[1] == {"Q00001": "merged into P0CS90"}


def test_pages_that_lead_in_a_circle_end(server, ask):
    server.script = [(200, {"Link": '</uniprotkb/accessions?cursor=1>; rel="next"'}, "Entry\n")] * 2
    with pytest.raises(Offline, match="next page"):
        ask("P0CS90")


def test_no_network_is_said_at_once(tmp_path, pauses):
    with unreachable_url() as url:
        with pytest.raises(Offline, match="cannot be reached"):
            fetch(wanted("P0CS90"), cache=tmp_path, base_url=url)
        simulated = ("SIM00001", "SIM00001", 4932, ["dip:DIP-SIM00001N"])
        assert fetch(wanted(simulated), cache=tmp_path, base_url=url)[1] == {"SIM00001": "not an accession"}
    assert pauses == []
