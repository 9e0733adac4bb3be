"""NetworkX, GraphML and Cytoscape's CX2."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from ppigraph.printing import one_line
from ppigraph.workers.interactome import Interactome

if TYPE_CHECKING:
    import networkx

Attributes = dict[str, Any]

_CX_TYPES: dict[type, str] = {
    pl.String: "string",
    pl.Int64: "long",
    pl.Float64: "double",
    pl.List: "list_of_string",
}


def _stated(table: pl.DataFrame) -> Iterator[Attributes]:
    return ({k: v for k, v in row.items() if v is not None} for row in table.iter_rows(named=True))


def _edges(network: Interactome) -> pl.DataFrame:
    return network.edges.drop("gene_a", "gene_b")


def to_networkx(network: Interactome) -> "networkx.Graph":
    import networkx

    graph = networkx.Graph()
    graph.add_nodes_from((row.pop("id"), row) for row in _stated(network.proteins))
    graph.add_edges_from((row.pop("a"), row.pop("b"), row) for row in _stated(_edges(network)))
    return graph


def write_graphml(network: Interactome, path: Path) -> None:
    import networkx

    def as_xml_allows(table: pl.DataFrame) -> pl.DataFrame:
        table = table.with_columns(pl.col(pl.List(pl.String)).list.join("|"))
        return table.with_columns(pl.col(pl.String).map_elements(one_line, pl.String))

    graph = to_networkx(Interactome(as_xml_allows(network.proteins), as_xml_allows(network.edges)))
    networkx.write_graphml(graph, path, named_key_ids=True)


def _by_status(known: str, predicted: str) -> Attributes:
    looks = [{"v": "known", "vp": known}, {"v": "predicted", "vp": predicted}]
    return {"type": "DISCRETE", "definition": {"attribute": "status", "type": "string", "map": looks}}


_STYLE = {
    "default": {
        "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
        "node": {"NODE_SHAPE": "ellipse", "NODE_BACKGROUND_COLOR": "#DDE5EC"},
        "edge": {"EDGE_WIDTH": 2},
    },
    "nodeMapping": {
        "NODE_LABEL": {"type": "PASSTHROUGH", "definition": {"attribute": "name", "type": "string"}}
    },
    "edgeMapping": {
        "EDGE_LINE_STYLE": _by_status("solid", "dashed"),
        "EDGE_LINE_COLOR": _by_status("#0072B2", "#D55E00"),
    },
}


def write_cx2(network: Interactome, path: Path) -> None:
    # Cytoscape labels a node by `name`, and NDEx finds it by `represents`.
    proteins = network.proteins.rename({"id": "represents", "name": "description", "label": "name"})
    edges = _edges(network).with_columns(
        interaction=pl.col("status").replace({"known": "interacts with", "predicted": "predicted"})
    )
    numbers = {id_: number for number, id_ in enumerate(proteins["represents"])}

    def declared(table: pl.DataFrame) -> Attributes:
        return {name: {"d": _CX_TYPES[dtype.base_type()]} for name, dtype in table.schema.items()}

    declarations = {"nodes": declared(proteins), "edges": declared(edges.drop("a", "b"))}
    aspects: dict[str, list] = {
        "attributeDeclarations": [declarations | {"networkAttributes": {"name": {"d": "string"}}}],
        "networkAttributes": [{"name": path.stem}],
        "nodes": [{"id": number, "v": row} for number, row in enumerate(_stated(proteins))],
        "edges": [
            {"id": number, "s": numbers[row.pop("a")], "t": numbers[row.pop("b")], "v": row}
            for number, row in enumerate(_stated(edges))
        ],
        "visualProperties": [_STYLE],
    }
    document = [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name, "elementCount": len(items)} for name, items in aspects.items()]},
        *({name: items} for name, items in aspects.items()),
        {"status": [{"error": "", "success": True}]},
    ]
    path.write_text(json.dumps(document), encoding="utf-8")
