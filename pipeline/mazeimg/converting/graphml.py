"""A maze as a graph of junctions, dead ends and ends, joined by corridors."""

from __future__ import annotations

from typing import Any

import numpy as np

from mazeimg.converting.chains import chains
from mazeimg.core.blueprint import Blueprint
from mazeimg.core.picture import Array, Point

Record = dict[str, Any]

_KINDS = ("alone", "dead_end", "corridor", "junction")
"""What a node is that has so many corridors, or more."""
_TYPES = {str: "string", int: "int", float: "double"}


def graph(blueprint: Blueprint) -> tuple[list[Record], list[Record]]:
    """The nodes and the edges. A length is in moves, or without a lattice in the picture's pixels."""
    marked = [*filter(None, [blueprint.start]), *blueprint.ends]
    pairs, lengths, stops = (_on_lattice if blueprint.has_lattice else _traced)(blueprint, marked)
    numbers, inverse = np.unique(np.r_[pairs.ravel(), stops], return_inverse=True)
    pairs = inverse[: pairs.size].reshape(-1, 2)
    kinds = [_KINDS[degree] for degree in np.bincount(pairs.ravel(), minlength=len(numbers)).clip(0, 3)]
    for order, node in reversed(list(enumerate(inverse[pairs.size :]))):
        kinds[node] = "start" if order == 0 and blueprint.start else "end"
    cells = blueprint.cells(numbers)
    nodes = [
        {"kind": kind, "x": x, "y": y} | ({"column": column, "row": row} if blueprint.has_lattice else {})
        for kind, (x, y), (column, row) in zip(
            kinds, blueprint.to_pixels(cells).tolist(), cells.tolist(), strict=True
        )
    ]
    edges = [
        {"source": source, "target": target, "length": length}
        for (source, target), length in zip(pairs.tolist(), lengths.tolist(), strict=True)
    ]
    return nodes, edges


def _numbers(blueprint: Blueprint, points: Any) -> Array:
    return np.asarray(np.reshape(points, (-1, 2)).round().astype(np.intp) @ (1, blueprint.size[0]))


def _on_lattice(blueprint: Blueprint, marked: list[Point]) -> tuple[Array, Array, Array]:
    """Each corridor's two cells, its length, and the cells of the marked places."""
    links, stops = blueprint.links(), _numbers(blueprint, marked)
    if blueprint.in_rooms:  # An opening leads to no other room.
        degrees = np.bincount(links.ravel(), minlength=blueprint.floor.size)
        is_gate = (degrees[links] == 1) & (blueprint.cells(links) % 2 == 0).any(axis=2)
        links = links[~is_gate.any(axis=1)]
    found = chains(links, stops)
    steps = blueprint.lengths(np.column_stack([found.nodes[:-1], found.nodes[1:]]))
    return found.ends, found.sums(steps) // (1 + blueprint.in_rooms), stops


def _traced(blueprint: Blueprint, marked: list[Point]) -> tuple[Array, Array, Array]:
    from mazeimg.converting import tracing

    lines, stops = tracing.corridors(blueprint, marked)
    scale = blueprint.board.corridor / blueprint.board.span
    lengths = np.array([np.hypot(*np.diff(line, axis=0).T).sum() * scale for line in lines]).round(1)
    pairs = _numbers(blueprint, [line[[0, -1]] for line in lines]).reshape(-1, 2)
    return pairs, lengths, _numbers(blueprint, stops)


def encode(blueprint: Blueprint) -> bytes:
    """GraphML. It holds only numbers and our own words, so nothing needs escaping."""
    nodes, edges = graph(blueprint)

    def data(record: Record) -> str:
        return "".join(f'<data key="{key}">{value}</data>' for key, value in record.items())

    ends = [(edge.pop("source"), edge.pop("target")) for edge in edges]
    rows = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{_TYPES[type(value)]}"/>'
            for owner, records in (("node", nodes), ("edge", edges))
            for record in records[:1]
            for key, value in record.items()
        ),
        '<graph edgedefault="undirected">',
        *(f'<node id="n{number}">{data(node)}</node>' for number, node in enumerate(nodes)),
        *(
            f'<edge source="n{a}" target="n{b}">{data(edge)}</edge>'
            for (a, b), edge in zip(ends, edges, strict=True)
        ),
        "</graph>\n</graphml>\n",
    ]
    return "\n".join(rows).encode()
