"""Looking at a whole graph, and emptying one."""

import json


def wipe(db):
    db.write("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
    db.write("MATCH (n) WHERE NOT n:State CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS")
    db.write("MATCH (s:State) SET s = {id: 1, format: 1, counter: 0}")


def pairs(workspace, edge="INTERACTS_WITH"):
    found = workspace.query(f"MATCH (a)-[:{edge}]->(b) RETURN a.id AS a, coalesce(b.id, b.name) AS b")
    assert not found.duplicated().any()
    return set(found.itertuples(index=False, name=None))


def contents(workspace, *, without=()):
    """Every protein, location, family and edge with its properties, as a set."""

    def frozen(properties):
        return json.dumps(
            {key: value for key, value in properties.items() if key not in without}, sort_keys=True
        )

    nodes = workspace.query("MATCH (n:Protein|Location|Family) RETURN properties(n) AS p")
    edges = workspace.query(
        "MATCH (a)-[r]->(b) RETURN coalesce(a.id, a.name), type(r), coalesce(b.id, b.name), properties(r)"
    )
    return {frozen(p) for p in nodes["p"]} | {(a, kind, b, frozen(p)) for a, kind, b, p in edges.to_numpy()}
