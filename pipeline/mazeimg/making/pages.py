"""Where things go on a page: the heading, the mazes, and a caption under each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array
from mazeimg.making import drawing
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.figures import Figure, Lines, Part, Polygon, Text
from mazeimg.making.grids import Grid
from mazeimg.making.lettering import Lettering
from mazeimg.making.shaped import Shaped

MM = 96 / 25.4
"""Pixels to a millimetre."""
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
PER_PAGE = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}
"""The columns and rows on an upright page."""
PENCIL = 3.0
"""The narrowest corridor that takes a pencil, in millimetres."""

# In millimetres:
_MARGIN = 10  # Most printers can't print the outer 6.
_TITLE, _NAME, _NUMBER, _CAPTION = 8.0, 4.2, 3.8, 2.8  # The size of their letters.
_TITLE_ROW, _NAME_ROW, _CAPTION_ROW, _GUTTER = 13, 13, 7, 4
_NAME_LINE = 85
_LARGEST_PITCH = 22
_ROOMY = 4  # With corridors as wide, a page stays upright though they would be wider across it.
_GREY = (95, 95, 95)


class Caption(NamedTuple):
    number: Lettering
    flags: Lettering


@dataclass(frozen=True, eq=False)
class Layout:
    """Pages for mazes of one grid. Lengths are in pixels."""

    grid: Grid
    paper: str
    per_page: int
    title: Lettering | None
    label: Lettering | None
    """The word under the title: before the name line, or alone on a key."""
    solved: bool
    given_wall: int | None
    across: bool = False
    """Whether the page lies on its side."""

    @property
    def size(self) -> Array:
        return np.asarray(np.array(PAPERS[self.paper][:: -1 if self.across else 1]) * MM)

    @cached_property
    def places(self) -> Array:
        """`(per_page, 2, 2)`: the top left and bottom right of each maze's room, above its caption."""
        cols, rows = PER_PAGE[self.per_page][:: -1 if self.across else 1]
        heading = _TITLE_ROW * bool(self.title) + _NAME_ROW * bool(self.label)
        corner = np.array([_MARGIN, _MARGIN + heading]) * MM
        step = (self.size - corner + (_GUTTER - _MARGIN) * MM) / (cols, rows)
        corners = corner + step * np.column_stack(np.divmod(np.arange(self.per_page), cols)[::-1])
        return np.stack([corners, corners + step - np.array([_GUTTER, _GUTTER + _CAPTION_ROW]) * MM], axis=1)

    @cached_property
    def pitch(self) -> float:
        """From one wall to the next."""
        return float(min(*np.ptp(self.places[0], axis=0) / drawing.extent(self.grid), _LARGEST_PITCH * MM))

    @property
    def wall(self) -> float:
        """By default a ninth of a gap, up to 0.9 mm. A line under 0.25 mm is lost in a photocopy."""
        gap = self.grid.narrowest * self.pitch
        return self.given_wall or min(max(gap / 9, min(0.25 * MM, gap / 4)), 0.9 * MM)

    @property
    def corridor(self) -> float:
        """The narrowest gap that a route passes, in millimetres."""
        return (self.grid.narrowest * self.pitch - self.wall) / MM

    def figure(self, mazes: Sequence[tuple[Shaped, Caption]], colours: Colours) -> Figure:
        parts = self._heading()
        half = drawing.extent(self.grid) * self.pitch / 2
        for (maze, caption), place in zip(mazes, self.places, strict=False):
            middle = place.mean(axis=0)
            if colours.floor != WHITE:
                parts.append(Polygon(colours.floor, middle + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)]))
            origin = middle - np.reshape(self.grid.box, (2, 2)).mean(axis=0) * self.pitch
            parts += drawing.draw(maze, origin, self.pitch, self.wall, colours, self.solved)
            baseline = middle[1] + half[1] + (_CAPTION_ROW - 2) * MM
            parts += _caption(caption, middle[0], baseline, np.ptp(place[:, 0]))
        return Figure(self.size[0], self.size[1], WHITE, parts)

    def _heading(self) -> list[Part]:
        parts: list[Part] = []
        top, left, room = _MARGIN * MM, _MARGIN * MM, self.size[0] - 2 * _MARGIN * MM
        if self.title:
            size = _fitting(self.title, _TITLE, room)
            parts.append(
                Text(BLACK, self.title, left + (room - self.title.width * size) / 2, top + 9 * MM, size)
            )
            top += _TITLE_ROW * MM
        if self.label:
            size, baseline = _fitting(self.label, _NAME, room / 3), top + 8 * MM
            first = left + self.label.width * size + 2 * MM
            line = np.array([[(first, baseline), (first + _NAME_LINE * MM, baseline)]])
            parts.append(Text(BLACK, self.label, left, baseline, size))
            if not self.solved:
                parts.append(Lines(_GREY, 0.2 * MM, line))
        return parts


def oriented(upright: Layout) -> Layout:
    """The page upright or, where that makes narrow corridors a good deal wider, on its side."""
    across = replace(upright, across=True)
    layout = across if upright.corridor < _ROOMY and across.pitch > 1.15 * upright.pitch else upright
    if layout.given_wall and layout.given_wall > (most := int(layout.pitch / 3)):
        advice = f"Give --wall {most} or less" if most else "Leave it out"
        raise UsageError(f"--wall {layout.given_wall} would choke the corridors on this page. {advice}")
    return layout


def _fitting(line: Lettering, size: float, room: float) -> float:
    """The size in pixels for a line: `size` millimetres, or less where it wouldn't fit."""
    return min(size * MM, room / max(line.width, 1))


def _caption(caption: Caption, middle: float, baseline: float, room: float) -> list[Part]:
    indent = caption.number.width * _NUMBER * MM + 3 * MM
    size = _fitting(caption.flags, _CAPTION, room - indent)
    left = middle - (indent + caption.flags.width * size) / 2
    return [
        Text(BLACK, caption.number, left, baseline, _NUMBER * MM),
        Text(_GREY, caption.flags, left + indent, baseline, size),
    ]
