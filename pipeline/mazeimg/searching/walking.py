"""One step at a time, in Python: what kernel/graph.h does in C. It follows given moves, and it lists the
states for the SciPy engine where a walker carries something."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mazeimg.searching.layout import BRIDGE, END, Layout


class Walker(NamedTuple):
    """A state of the search."""

    cell: int
    heading: int
    """The way of the last step, or `Walk.any_heading` or `Walk.halted`."""
    held: int
    budget: int
    stage: int
    """How many via points are behind it."""


class Walk:
    """The rules of a layout, for single walkers."""

    def __init__(self, layout: Layout, via: Sequence[int] = ()) -> None:
        self.layout, self.via, self.cells = layout, via, layout.cells.data
        self.steps, self.effects = layout.steps.tolist(), layout.effects.tolist()
        self.jump = self.any_heading = len(self.steps)
        self.halted = len(self.steps) + 1
        self.links = defaultdict(list)
        for source, *link in layout.links.tolist():
            self.links[source].append(link)

    def setting_out(self, cell: int) -> Walker:
        return Walker(cell, self.any_heading, self._effect(cell)[1], self.layout.budget, 0)

    def is_sliding(self, heading: int) -> bool:
        return self.layout.momentum and heading < self.any_heading

    def has_arrived(self, at: Walker) -> bool:
        is_done = at.stage == len(self.via) and not self.layout.wanted & ~at.held
        return bool(self.cells[at.cell] & END) and is_done and not self.is_sliding(at.heading)

    def moves(self, at: Walker) -> Iterator[tuple[int, float, Walker]]:
        """The way and the cost of each step that the rules allow, and where it puts the walker."""
        layout, sliding = self.layout, self.is_sliding(at.heading)
        for cell, way, factor, gives, toll in self._exits(at.cell, at.held, at.budget):
            turns = at.heading not in (self.any_heading, way)
            if turns and (sliding or self.cells[at.cell] & BRIDGE):
                continue
            held, budget, heading = at.held | gives, at.budget - toll, at.heading if way == self.jump else way
            cost = (layout.unit if layout.costs is None else layout.costs.item(cell)) * factor
            cost += (0 if sliding else layout.move) + (layout.turn if turns and way != self.jump else 0)
            if self.is_sliding(heading) and all(on[1] != way for on in self._exits(cell, held, budget)):
                heading = self.halted
            if not (layout.turn or self.is_sliding(heading) or self.cells[cell] & BRIDGE):
                heading = self.any_heading
            passes = at.stage < len(self.via) and self.via[at.stage] == cell and not self.is_sliding(heading)
            yield way, cost, Walker(cell, heading, held, budget, at.stage + passes)

    def _effect(self, cell: int) -> list[int]:
        effect: list[int] = self.effects[0 if self.layout.marks is None else self.layout.marks.item(cell)]
        return effect

    def _exits(self, cell: int, held: int, budget: int) -> Iterator[tuple[int, int, float, int, int]]:
        """The cells that admit a walker from here, each with the way, its factor, the gift and the toll."""
        bits = self.cells[cell]
        steps = [
            [cell + by, way, factor] for way, (by, factor, _) in enumerate(self.steps) if bits >> way & 1
        ]
        for target, way, factor in steps + self.links.get(cell, []):
            needs, gives, toll = self._effect(target)
            if not needs & ~held and toll <= budget:
                yield target, way, factor, gives, toll
