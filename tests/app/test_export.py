import csv
import re

import igraph
import pyarrow.parquet
import pytest
from ndex2.cx2 import RawCX2NetworkFactory

import ppigraph
from support.commands import command, refusal
from support.graphs import pairs
from support.small_graph import HOSTILE, plant

_TEXT = r'(?:"[^"\t]*"|[^|():"\t]+)'
_MITAB_ITEM = rf"{_TEXT}:{_TEXT}(?:\({_TEXT}\))?"


def _from_tsv(path):
    with path.open(encoding="utf-8", newline="") as file:
        found = list(csv.DictReader(file, delimiter="\t"))
    assert f"'{HOSTILE}" in {row["gene_b"] for row in found}
    return {(row["a"], row["b"]): (row["status"], float(row["score"] or 0)) for row in found}


def _from_parquet(path):
    found = pyarrow.parquet.read_table(path).to_pylist()
    assert HOSTILE in {row["gene_b"] for row in found}
    assert found[-1]["pubmed"] == ["1234"]
    return {(row["a"], row["b"]): (row["status"], row["score"] or 0) for row in found}


def _from_graphml(path):
    graph = igraph.Graph.Read_GraphML(str(path))
    assert HOSTILE in graph.vs["label"]
    return {
        tuple(sorted(end["id"] for end in edge.vertex_tuple)): (edge["status"], max(0, edge["score"]))
        for edge in graph.es
    }


def _from_cx2(path):
    network = RawCX2NetworkFactory().get_cx2network(str(path))
    nodes = {number: node["v"] for number, node in network.get_nodes().items()}
    assert HOSTILE in {node["name"] for node in nodes.values()}
    assert "EDGE_LINE_STYLE" in network.get_visual_properties()["edgeMapping"]
    return {
        (nodes[edge["s"]]["represents"], nodes[edge["t"]]["represents"]): (
            edge["v"]["status"],
            edge["v"].get("score", 0),
        )
        for edge in network.get_edges().values()
    }


def _from_mitab(path):
    header, *lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    found = {}
    for cells in lines:
        assert len(cells) == len(header) == 42
        assert [cells.pop(38), cells.pop(38)] == ["0" if cells[0] == cells[1] else "-"] * 2
        assert cells.pop(35) == "false"
        assert all(re.fullmatch(rf"-|{_MITAB_ITEM}(\|{_MITAB_ITEM})*", cell) for cell in cells)
        score = re.search(r"ppigraph-score:([\d.]+)", cells[14])
        status = "predicted" if cells[6] == 'psi-mi:"MI:0063"(interaction prediction)' else "known"
        found[tuple(cell.removeprefix("uniprotkb:") for cell in cells[:2])] = (
            status,
            float(score[1]) if score else 0,
        )
    return found


READERS = {
    "tsv": _from_tsv,
    "parquet": _from_parquet,
    "graphml": _from_graphml,
    "cx2": _from_cx2,
    "mitab": _from_mitab,
}


def test_other_readers_find_the_graph_and_ingest_finds_no_evidence_for_a_prediction(workspace, tmp_path):
    plant(workspace, tmp_path)
    known, predicted = pairs(workspace), workspace.predictions()
    expected = dict.fromkeys(known, ("known", 0)) | {
        (row.a, row.b): ("predicted", row.score) for row in predicted.itertuples()
    }
    for ending, read in READERS.items():
        path = tmp_path / f"graph.{ending}"
        assert "7 proteins, 8 known and 5 predicted" in command("export", "--output", path).stderr
        assert read(path) == expected, ending
        if ending != "mitab":
            assert re.search(
                "never loaded as evidence|format is not recognised|not UTF-8 text", refusal("ingest", path)
            )

    # Even with the columns that tell it from a lab's table cut away, the method marks a prediction.
    cut = [line.split("\t") for line in (tmp_path / "graph.tsv").read_text(encoding="utf-8").splitlines()]
    (tmp_path / "cut.tsv").write_text("".join(f"{row[0]}\t{row[1]}\t{row[10]}\n" for row in cut))
    assert workspace.ingest(tmp_path / "graph.mitab", tmp_path / "cut.tsv")["skipped"].tolist() == [5, 5]
    assert pairs(workspace) == known
    assert workspace.predictions().equals(predicted)


def test_a_part_of_the_graph_can_be_chosen(workspace, tmp_path):
    plant(workspace, tmp_path)

    def edges(**options):
        graph = workspace.to_networkx(**options)
        return {"".join(sorted(a[-1] + b[-1])) + status[0] for a, b, status in graph.edges(data="status")}

    assert edges(edges="predicted", top=2) == edges(edges="predicted", min_score=0.5) == {"13p", "16p"}
    assert edges(around="g2", top=1) == {"12k", "23k", "24p", "11k", "13p", "14k", "34k"}
    assert edges(around="g1", top=1) == {"11k", "12k", "14k", "23k", "34k", "13p"}  # 2-4 ranks below 1-3
    assert edges(around="g2", top=0) == edges(around="g2", edges="known") == {"12k", "23k", "11k"}
    assert workspace.to_networkx().nodes["P00001"] == {"gene": "G1", "label": "G1", "taxon": 4932}
    for ending in READERS:
        assert (
            workspace.export(tmp_path / f"empty.{ending}", edges="predicted", top=0).loc[0, "proteins"] == 0
        )

    assert "choose one with --format" in refusal("export", "--output", tmp_path / "graph.xyz")
    assert "no such folder" in refusal("export", "--output", tmp_path / "absent/graph.tsv")
    with pytest.raises(ppigraph.Error, match="No protein of Homo sapiens"):
        workspace.export(tmp_path / "human.tsv", taxon=9606)
    assert not (tmp_path / "human.tsv").exists()
