"""Keys and items: the search goes between the few places where something happens, not over all cells.

The places and the costs between them are a layout too, with links and no steps, so the one search serves
three times: to measure the links, to find their order, and to fill in the cells.
"""

from __future__ import annotations

import math

import numpy as np

from mazeimg.core.picture import Array
from mazeimg.searching.engines import engine
from mazeimg.searching.layout import END, LINK_OUT, STEP, STEPS, Found, Layout, linked

_MOST_PLACES = 200
"""Each takes a search of its own, and the bounds take time by their cube."""
_FEWEST_BITS = 4
"""With fewer keys and items, a search over all cells has at most eight layers, and is as quick."""


def pays(layout: Layout, via: list[int], ends: list[int]) -> bool:
    """Whether the way between two places is the same whatever the walker carries, and the places are few."""
    if layout.marks is None or layout.headed or layout.budget:
        return False
    bits = int(np.bitwise_or.reduce(layout.effects[:, 1])).bit_count()
    return bits >= _FEWEST_BITS and int(np.count_nonzero(layout.marks)) + len(via) + len(ends) < _MOST_PLACES


def search(layout: Layout, start: int, via: list[int], ends: list[int]) -> Found:
    """What `Engine.cheapest` finds, though it knows of no tie. Without `ends`, the route may end anywhere."""
    assert layout.marks is not None
    places = np.array([*dict.fromkeys([*ends, start, *via, *np.flatnonzero(layout.marks).tolist()])])
    ground = layout._replace(cells=layout.cells.copy(), marks=None, wanted=0)
    ground.cells[places] &= ~np.uint16(STEPS | LINK_OUT)  # A way that enters a place ends there.

    def from_place(source: int, target: int | None = None) -> Found:
        cells = ground.cells.copy()
        cells[source] = layout.cells[source]
        cells[[] if target is None else target] |= END
        return engine().cheapest(ground._replace(cells=cells), source, [])

    between = np.array([from_place(place).field[places] for place in places])
    apart, order = _bounds(between)
    places, between = places[order], between[np.ix_(order, order)]
    np.fill_diagonal(between, math.inf)
    sources, targets = np.nonzero(between < math.inf)
    cells = np.where(np.isin(places, ends or places), END, 0).astype(np.uint16)
    links = linked(cells, sources, targets, 0, between[sources, targets])
    small = Layout(cells, np.empty(0, STEP), links, None, layout.marks[places], layout.effects)
    first, *stages = (places.tolist().index(cell) for cell in (start, *via))
    tour = engine().cheapest(small._replace(wanted=layout.wanted, apart=apart), first, stages)

    field, so_far = np.full(len(layout.cells), math.inf), 0.0
    entered, ways = [np.empty(0, np.intp)], [np.empty(0, np.uint8)]
    field[places] = tour.field
    for source, target in zip([start, *places[tour.cells]], places[tour.cells], strict=False):
        leg = from_place(source, target)
        near = np.flatnonzero(leg.field <= leg.cost)
        field[near] = np.minimum(field[near], leg.field[near] + so_far)
        entered, ways, so_far = [*entered, leg.cells], [*ways, leg.ways], so_far + leg.cost
    cost = so_far if tour.cost < math.inf else math.inf
    return Found(cost, False, np.concatenate(entered), np.concatenate(ways), field)


def _bounds(between: Array) -> tuple[Array, list[int]]:
    """Two lower bounds on each distance, for kernel/bounds.c, and the order of the places in which they hold.

    One is the distance with all doors open. The other lies on Gromov's tree from place 0: two places share as
    much of their ways from there as any chain of places between them does.
    """
    least = np.minimum(between, between.T)
    for middle in range(len(least)):
        least = np.minimum(least, least[:, middle, None] + least[middle])
    least[least == math.inf] = 2 * least[least < math.inf].max()  # No route goes there, so any bound holds.
    shared = (least[0] + least[0, :, None] - least) / 2
    for middle in range(len(least)):
        shared = np.maximum(shared, np.minimum(shared[:, middle, None], shared[middle]))
    order = [0]
    while len(order) < len(least):  # Always on to the place that branches off last: round the tree.
        closeness = shared[order[-1]].copy()
        closeness[order] = -1
        order.append(int(closeness.argmax()))
    on_tree = least[0] + least[0, :, None] - 2 * shared
    return np.stack([least, on_tree], axis=-1)[np.ix_(order, order)], order
