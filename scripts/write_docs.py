"""Writes docs/graph.md from the schema and docs/cookbook.md from the recipes. A test holds both current."""

from collections.abc import Iterator
from pathlib import Path

from ppigraph.graph import schema
from ppigraph.graph.recipes import cookbook

DOCS = Path(__file__).parents[1] / "docs"
_FOR_QUERIES = (schema.PROTEIN, schema.LOCATION, schema.FAMILY, schema.RELEASE, schema.MODEL)

_GRAPH = """\
<!-- Written by scripts/write_docs.py from graph/schema.py. -->
# The graph

`INTERACTS_WITH` is exactly what is known now, and `PREDICTED_INTERACTION` is exactly what the active model
predicts now. A pair has at most one edge of each type. Between proteins an edge leaves the smaller id, so
match it without direction from one protein, and with a direction to see each pair once.
The [cookbook](cookbook.md) has queries to start from.

`strings` is a list of strings and `vector` a list of floats. A property with no value is absent.
"""

_COOKBOOK = """\
<!-- Written by scripts/write_docs.py from graph/recipes/. -->
# Cypher cookbook

```sh
ppigraph recipes                 # the questions
ppigraph recipes shortest-path   # one recipe's Cypher
ppigraph query --recipe shortest-path --param protein=CDC28 --param other=ACT1
```

In Python that is `ws.query(recipe="shortest-path", protein="CDC28", other="ACT1")`. Run by name, a recipe
takes a protein by any of its names, and a location or family in any letter case. `--taxon` chooses among
species; `$taxon` is otherwise the only one with a model, or null where the recipe allows that. Pasted
elsewhere, the Cypher needs ids and exact names. Every recipe starts from an index of [the graph](graph.md).

## Neo4j Browser

`ppigraph browse` restarts the workspace's database with Neo4j Browser, opens it, and names the file that
holds the password (`--show-password` prints it). The first use fetches Browser, 15 MB. It is served on
127.0.0.1 only, under a content policy that stops its calls to outside hosts, and ends when the database
stops: after half an hour without a query, or at `ppigraph db stop`. With `NEO4J_URI` set, use that server's
own Browser. This draws a protein's surroundings:

```cypher
MATCH path = (:Protein {gene: 'CDC28'})-[r:INTERACTS_WITH|PREDICTED_INTERACTION]-()
WHERE coalesce(r.score, 1) >= 0.05
RETURN path
```
"""


def _properties(kind: schema.Node | schema.Edge) -> Iterator[str]:
    if kind.properties:
        yield "| property | type | index | meaning |\n|---|---|---|---|"
        for name, about in kind.properties.items():
            index = "unique" if name == getattr(kind, "key", None) else (about.indexed or "").lower()
            meaning = about.meaning.replace("|", r"\|")
            yield f"| `{name}` | {about.type} | {index} | {meaning} |"
        yield ""


def _graph_page() -> Iterator[str]:
    yield _GRAPH
    sections: dict[str, list] = {
        "Nodes": list(_FOR_QUERIES),
        "Edges": schema.EDGES,
        "ppigraph's own records": [node for node in schema.NODES if node not in _FOR_QUERIES],
    }
    for title, kinds in sections.items():
        yield f"## {title}\n"
        for kind in kinds:
            is_node = isinstance(kind, schema.Node)
            pattern = (
                f"(:{kind.label})"
                if is_node
                else f"(:{kind.start.label})-[:{kind.label}]->(:{kind.end.label})"
            )
            yield f"### `{pattern}`\n\n{kind.meaning}\n"
            yield from _properties(kind)


def _cookbook_page() -> Iterator[str]:
    yield _COOKBOOK
    yield "## Recipes\n\n| recipe | question |\n|---|---|"
    yield from (f"| [{name}](#{name}) | {recipe.question} |" for name, recipe in cookbook().items())
    for name, recipe in cookbook().items():
        yield f"\n### {name}\n\n{recipe.question}\n"
        for each in recipe.parameters:
            yield f"- `{each.name}`: {each.meaning}" + (f" (default: {each.default})" if each.default else "")
        yield f"\n```cypher\n{recipe.cypher}\n```"


def pages() -> dict[Path, str]:
    made = {"graph.md": _graph_page(), "cookbook.md": _cookbook_page()}
    return {DOCS / name: "\n".join(lines).rstrip() + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
