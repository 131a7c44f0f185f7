"""Lay out the nodes and edges that a statement returned."""

from __future__ import annotations

from dataclasses import dataclass

from afford.console import Answer, Edge, Node

MOST_NODES = 150
_CAPTIONS = ("text", "name", "lemma", "title", "predicate")


@dataclass(frozen=True)
class Spot:
    node: Node
    kind: str  # Word, Role, Predicate or Other, whatever the labels' prefix
    caption: str
    x: float  # from -1 to 1
    y: float


def lay_out(answer: Answer) -> tuple[dict[str, Spot], list[Edge]]:
    import networkx

    nodes = {node.id: node for node in answer.nodes[:MOST_NODES]}
    edges = [edge for edge in answer.edges if edge.start in nodes and edge.end in nodes]
    graph = networkx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((edge.start, edge.end) for edge in edges)
    places = networkx.spring_layout(graph, seed=0, iterations=150)
    return {key: _spot(node, *map(float, places[key])) for key, node in nodes.items()}, edges


def _spot(node: Node, x: float, y: float) -> Spot:
    kind = next((kind for kind in ("Word", "Role", "Predicate") if node.label.endswith(kind)), "Other")
    caption = next((str(node.properties[name]) for name in _CAPTIONS if node.properties.get(name)), node.label)
    return Spot(node, kind, caption, x, y)
