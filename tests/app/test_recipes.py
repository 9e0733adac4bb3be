import json
import runpy
from pathlib import Path

from ppigraph.graph.recipes import cookbook
from support import releases
from support.commands import command, refusal, rows
from support.small_graph import HOSTILE, plant

# Each recipe's parameters, the columns to look at, and the answer, after the changes that the test makes.
ANSWERS = {
    "about-pair": (
        "protein=g6 other=G1",
        "edge methods",
        [("PREDICTED_INTERACTION", None), ("TESTED_NEGATIVE", ["Y2H"])],
    ),
    "among-proteins": (
        "members=G1,G2,G3,G6 min_score=0.6",
        "label_a label_b status",
        [("G1", "G2", "known"), ("G2", "G3", "known"), ("G1", "G3", "predicted")],
    ),
    "between-families": ("family=cyclin other=Protein+kinase", "label_a label_b", [("G6", "G1")]),
    "colocated-partners": ("protein=G2", "label", []),
    "confirmed": ("release=2021-01-01", "label_a label_b rank", [("G3", "G5", 5)]),
    "direct-partners": ("protein=G1", "label", [("G1",), ("G2",)]),
    "from-publication": ("pubmed=1234", "other_papers", [(0,)] * 8),
    "hubs": ("top=1", "label known predicted", [("G1", 3, 2)]),
    "in-compartment": ("location=nucleus", "label_a label_b", [("G1", "G3")]),
    "likely-partners": ("protein=G1", "label score", [("G3", 0.9), ("G6", 0.5)]),
    "little-studied": ("partners=0", "label_a label_b", [("G2", HOSTILE)]),
    "missing-member": ("members=G1,G2,G4 top=1", "label support predicted_with", [("G3", 2.9, ["G1"])]),
    "model-changes": ("top=3", "label_b rose_by", [("G4", None), ("G6", 5), ("G3", 0)]),
    "partner-locations": ("protein=G1", "location labels", [("Cytoplasm", ["G4"]), ("Nucleus", ["G2"])]),
    "retired": ("release=3", "label_a label_b", [("G6", HOSTILE)]),
    "shared-partners": ("protein=G1 other=G3", "label", [("G2",), ("G4",)]),
    "shortest-path": ("protein=G2 other=G6", "label_b status", [("G1", "known"), ("G6", "predicted")]),
    "tested-negative": ("protein=G6", "label assays known_anyway", [("G1", ["Y2H"], False)]),
}


def _options(name, parameters):
    return ["query", "--recipe", name, *(f"--param={each.replace('+', ' ')}" for each in parameters.split())]


def _answer(name, parameters, columns):
    return [tuple(row[column] for column in columns.split()) for row in rows(*_options(name, parameters))]


def _operators(plan):
    return [plan["operatorType"], *(name for child in plan.get("children", ()) for name in _operators(child))]


def test_every_recipe_gives_the_answer_worked_out_by_hand(workspace, tmp_path):
    known = plant(workspace, tmp_path)
    workspace.ingest(
        releases.dip(tmp_path / "Scere20210101.txt", [*(set(known[:3]) | {(3, 5)}), *known[3:6], (1, 1)])
    )
    assert _answer("confirmed", "", "rank") == [(5,)]
    workspace.ingest(releases.sheet(tmp_path / "plate.csv", "a,b,result,assay", "G1,G6,negative,Y2H"))

    assert ANSWERS.keys() == cookbook().keys()
    for name, (parameters, columns, expected) in ANSWERS.items():
        assert _answer(name, parameters, columns) == expected, name
    assert _answer("shortest-path", "protein=G1 other=G6 min_score=0.6", "label_b")[1:] == [("G5",), ("G6",)]
    assert _answer("shortest-path", "protein=G1 other=G1", "step") == []
    assert (
        _answer("retired", "release=3 taxon=9606", "a") == _answer("from-publication", "pubmed=12", "a") == []
    )
    assert _answer("between-families", "family=Protein+kinase other=Protein+kinase", "rank") == [(1,)]
    assert workspace.query(recipe="likely-partners", protein=HOSTILE)["label"].tolist() == ["G2"]
    workspace.query("MATCH (p {gene: 'G4'}), (l {name: 'Nucleus'}) CREATE (p)-[:LOCATED_IN]->(l)", write=True)
    assert _answer("colocated-partners", "protein=G2", "label locations") == [("G4", ["Nucleus"])]

    for name, parameters, words in [
        ("likely-partner", "", "Did you mean 'likely-partners'"),
        ("likely-partners", "", "needs protein"),
        ("likely-partners", "protein=G1 tpo=3", "has no parameter 'tpo'"),
        ("likely-partners", "protein=G1 top=-1", "top must be a whole number"),
        ("likely-partners", "protein=G11", "Did you mean G1"),
        ("in-compartment", "location=nuclues", "Did you mean 'Nucleus'"),
        ("confirmed", "release=1999", "No release is called '1999'"),
    ]:
        assert words in refusal(*_options(name, parameters))
    assert "either Cypher, or a recipe" in refusal("query")


def test_every_recipe_starts_from_an_index(workspace):
    workspace.query(
        """UNWIND range(1, 500) AS n
        CREATE (a:Protein {id: 'a' + n, taxon: n % 50}), (b:Protein {id: 'b' + n}),
               (a)-[:PREDICTED_INTERACTION {rank: n}]->(b),
               (a)-[:INTERACTS_WITH]->(b), (a)-[:CONFIRMED_PREDICTION {release: 'r' + n}]->(b),
               (a)-[:RETIRED_INTERACTION {until: 'r' + n}]->(b), (a)-[:TESTED_NEGATIVE]->(b),
               (a)-[:LOCATED_IN]->(:Location {name: 'l' + n}), (a)-[:MEMBER_OF]->(:Family {name: 'f' + n})""",
        write=True,
    )
    examples = {"count": 5, "score": 0.5, "proteins": ["a1"]}
    with workspace.driver() as driver:
        driver.execute_query("CALL db.prepareForReplanning()")
        for name, recipe in cookbook().items():
            values = {each.name: examples.get(each.kind, "a1") for each in recipe.parameters}
            operators = _operators(
                driver.execute_query(f"EXPLAIN {recipe.cypher}", values, taxon=1).summary.plan
            )
            assert any("IndexSeek" in operator for operator in operators), name
            assert not [operator for operator in operators if "Scan" in operator], name


def test_the_cookbook_is_listed_without_a_database(tmp_path):
    listed = json.loads(command("recipes", "--format", "json", "-w", tmp_path / "none").stdout)
    assert [row["name"] for row in listed] == list(ANSWERS)
    assert cookbook()["hubs"].cypher in command("recipes", "hubs").stdout
    assert not (tmp_path / "none").exists()


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(Path(__file__).parents[2] / "scripts/write_docs.py"))["pages"]()
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, "run `python scripts/write_docs.py`"
