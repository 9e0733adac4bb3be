import pytest

from support.commands import command, refusal
from support.graphs import pairs
from support.releases import accession, dip, node, sheet
from support.uniprot_server import UniProtServer, unreachable_url

P1, P2, P3, P4, P5, P9 = map(accession, (1, 2, 3, 4, 5, 9))


@pytest.fixture
def release(tmp_path):
    return dip(tmp_path / "Scere20150101.txt", [(node(9, P9, "NP_000001"), 2), (3, 2), (node(7, None), 2)])


def test_annotate_fills_gaps_joins_retired_accessions_and_accounts_for_every_id(
    workspace, release, tmp_path, monkeypatch
):
    workspace.ingest(release, sheet(tmp_path / "own.fasta", f">{P2}", "MWWWKKK"))
    with UniProtServer() as uniprot:
        monkeypatch.setenv("PPIGRAPH_UNIPROT_URL", uniprot.url)
        uniprot.add(P1, gene_names="SSC1", xref_refseq="NP_000001.1;")
        uniprot.add(P5, organism_id=9606)
        uniprot.add(P2, gene_names="TIM44", cc_subcellular_location="SUBCELLULAR LOCATION: Mitochondrion.")
        uniprot.retire(P9, P1, P5)
        uniprot.retire(P3)

        outcomes = dict(workspace.annotate().to_numpy())
        asked = len(uniprot.requests)
        again = workspace.annotate()

    assert outcomes == {P2: "found", P9: f"merged into {P1}", P3: "deleted", "DIP-7N": "unknown"}
    assert pairs(workspace) == {(P1, P2), (P2, P3), ("DIP-7N", P2)}
    assert pairs(workspace, "LOCATED_IN") == {(P2, "Mitochondrion")}
    assert workspace.query("MATCH (p:Protein {gene: 'TIM44'}) RETURN p.sequence").iloc[0, 0] == "MWWWKKK"
    assert set(again["id"]) == set(workspace.gaps()["id"]) == {P3, "DIP-7N"}
    assert (len(uniprot.requests), len(workspace.releases())) == (asked, 3)


def test_with_no_network_annotate_fails_and_run_goes_on(workspace, release, monkeypatch):
    with unreachable_url() as url:
        monkeypatch.setenv("PPIGRAPH_UNIPROT_URL", url)
        result = command("run", release)
        assert "UniProt" in refusal("annotate")
    assert result.exit_code == 0
    assert "Going on with what is loaded" in result.stderr
    assert "Not modelled: Saccharomyces cerevisiae (4932) has 3" in result.stderr
    assert len(pairs(workspace)) == 3
