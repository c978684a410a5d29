"""Where things go on a page: the heading, the mazes, and a caption under each."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError, at_least, one_of
from mazeimg.core.picture import Array
from mazeimg.making import drawing, lettering
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.figures import Figure, Lines, Part, Polygon, Text
from mazeimg.making.grids import Grid
from mazeimg.making.lettering import Lettering
from mazeimg.making.shaped import Shaped

MM = 96 / 25.4
"""Pixels to a millimetre."""
PAPERS = {
    "a4": (210.0, 297.0),
    "letter": (215.9, 279.4),
    "a5": (148.0, 210.0),
    "a3": (297.0, 420.0),
    "b5": (176.0, 250.0),
    "legal": (215.9, 355.6),
    "tabloid": (279.4, 431.8),
}
_MILLIMETRES_IN = {"mm": 1, "cm": 10, "in": 25.4}
_SMALLEST_PAPER, _LARGEST_PAPER = 70, 1200  # A side in millimetres: a playing card's, and A0's.
PER_PAGE = {1: (1, 1), 2: (1, 2), 4: (2, 2), 6: (2, 3)}
"""The columns and rows on an upright page."""
PENCIL = 3.0
"""The narrowest corridor that takes a pencil, in millimetres."""

# In millimetres:
_MARGIN = 10  # Most printers can't print the outer 6.
_TITLE, _NAME, _NUMBER, _CAPTION = 8.0, 4.2, 3.8, 2.8  # The size of their letters.
_TITLE_ROW, _NAME_ROW, _CAPTION_ROW, _GUTTER = 13, 13, 7, 4
_NAME_LINE = 85
_SLIP_HEADING = 0.65  # A heading that each of several mazes has is this much smaller.
_DASH = 2  # Of the lines to cut along.
_LARGEST_PITCH = 22
_ROOMY = 4  # With corridors as wide, a page stays upright though they would be wider across it.
_GREY, _PALE = (95, 95, 95), (170, 170, 170)


def paper_size(paper: object) -> tuple[float, float]:
    """The width and height in millimetres of a paper that is given by its name or its sides.

    >>> paper_size("a5"), paper_size("10 x 20 cm")
    ((148.0, 210.0), (100.0, 200.0))
    """
    if isinstance(paper, str) and paper in PAPERS:
        return PAPERS[paper]
    side = r"(\d+(?:\.\d+)?)"
    match = re.fullmatch(rf"{side}[x\N{{MULTIPLICATION SIGN}}]{side}(mm|cm|in)", str(paper).replace(" ", ""))
    if match is None:
        raise UsageError(f"--paper takes {', '.join(PAPERS)}, or a size as 6x9in or 160x240mm, not {paper!r}")
    width, height = (float(match[k]) * _MILLIMETRES_IN[match[3]] for k in (1, 2))
    if min(width, height) < _SMALLEST_PAPER or max(width, height) > _LARGEST_PAPER:
        raise UsageError(f"--paper {paper}: a side may be from {_SMALLEST_PAPER} to {_LARGEST_PAPER} mm")
    return width, height


@dataclass(frozen=True)
class Style:
    """How a set looks. None is an option that wasn't given."""

    title: str | None
    name_label: str | None
    paper: str | None
    per_page: int | None
    scale: int | None
    wall: int | None
    colours: Colours

    @classmethod
    def of(cls, title: str | None, name_label: str | None, paper: str | None, *rest: Any) -> Style:
        """The style from the options as they were typed."""
        title = title and lettering.clean(title, "--title")
        name_label = name_label and lettering.clean(name_label, "--name-label")
        return cls(title, name_label, paper.lower() if isinstance(paper, str) else paper, *rest)

    def __post_init__(self) -> None:
        if self.paper is not None:
            paper_size(self.paper)
        if self.per_page is not None:
            one_of("--per-page", self.per_page, PER_PAGE)
        for flag, width in (("--scale", self.scale), ("--wall", self.wall)):
            if width is not None:
                at_least(flag, width, 1)

    @property
    def paged(self) -> bool:
        """Whether an option asks for pages, so that a PNG or an SVG is one too."""
        return bool(self.title or self.name_label or self.paper or self.per_page)


class Caption(NamedTuple):
    number: Lettering
    remark: Lettering


@dataclass(frozen=True, eq=False)
class Layout:
    """A page, and how a maze of `grid` fits a place on it. Lengths are in pixels."""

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
        return np.asarray(np.array(paper_size(self.paper)[:: -1 if self.across else 1]) * MM)

    def of(self, grid: Grid) -> Layout:
        """The same page, for a maze of another grid."""
        return self if grid is self.grid else replace(self, grid=grid)

    @property
    def _is_cut(self) -> bool:
        """Whether it is to be cut into slips, each with a heading and a pupil's name of its own."""
        return self.per_page > 1 and bool(self.label) and not self.solved

    @property
    def _heading_height(self) -> float:
        rows = _TITLE_ROW * bool(self.title) + _NAME_ROW * bool(self.label)
        return rows * MM * (_SLIP_HEADING if self._is_cut else 1)

    @property
    def _shape(self) -> tuple[int, ...]:
        """The columns and rows of mazes."""
        width, height = self.size
        return PER_PAGE[self.per_page][:: -1 if width > height else 1]

    @cached_property
    def places(self) -> Array:
        """`(per_page, 2, 2)`: the top left and bottom right of each maze's room, above its caption."""
        heading, margin, gutter = np.array([0, self._heading_height]), _MARGIN * MM, _GUTTER * MM
        corner = margin + heading * (not self._is_cut)
        step = (self.size - corner + gutter - margin) / self._shape
        corners = corner + step * np.column_stack(np.divmod(np.arange(self.per_page), self._shape[0])[::-1])
        return np.stack(
            [corners + heading * self._is_cut, corners + step - gutter - (0, _CAPTION_ROW * MM)], axis=1
        )

    @cached_property
    def pitch(self) -> float:
        """From one wall to the next."""
        return float(
            min(*(self.places[0, 1] - self.places[0, 0]) / drawing.extent(self.grid), _LARGEST_PITCH * MM)
        )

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
        margin = _MARGIN * MM
        parts = [self._cuts()] if self._is_cut else self._heading(margin, margin, self.size[0] - 2 * margin)
        for (maze, caption), place in zip(mazes, self.places, strict=False):
            fit, middle, width = self.of(maze.grid), place.mean(axis=0), np.ptp(place[:, 0])
            half = drawing.extent(maze.grid) * fit.pitch / 2
            if self._is_cut:
                parts += self._heading(place[0, 0], place[0, 1] - self._heading_height, width)
            if colours.floor != WHITE:
                parts.append(Polygon(colours.floor, middle + half * [(-1, -1), (1, -1), (1, 1), (-1, 1)]))
            origin = middle - np.reshape(maze.grid.box, (2, 2)).mean(axis=0) * fit.pitch
            parts += drawing.draw(maze, origin, fit.pitch, fit.wall, colours, self.solved)
            parts += _caption(caption, middle[0], middle[1] + half[1] + (_CAPTION_ROW - 2) * MM, width)
        return Figure(self.size[0], self.size[1], WHITE, parts)

    def _heading(self, left: float, top: float, room: float) -> list[Part]:
        parts: list[Part] = []
        shrink = _SLIP_HEADING if self._is_cut else 1
        if self.title:
            size = _fitting(self.title, _TITLE * shrink, room)
            first = left + (room - self.title.width * size) / 2
            parts.append(Text(BLACK, self.title, first, top + 9 * MM * shrink, size))
            top += _TITLE_ROW * MM * shrink
        if self.label:
            size, baseline = _fitting(self.label, _NAME, room / 3), top + 8 * MM * shrink
            word = self.label.width * size
            length = min(_NAME_LINE * MM, room - word - 2 * MM)
            first, xs = left, left + word + 2 * MM + np.array([0, length])
            if self.label.leftwards:  # The pupil writes to the left of the word.
                first, xs = left + room - word, 2 * left + room - xs
            parts.append(Text(BLACK, self.label, first, baseline, size))
            if not self.solved:
                parts.append(Lines(_GREY, 0.2 * MM, np.array([[(x, baseline) for x in xs]])))
        return parts

    def _cuts(self) -> Part:
        """Dashed lines between the slips."""
        dashes, margin = [], _MARGIN * MM
        for axis, count in enumerate(self._shape):
            starts = np.arange(margin, self.size[1 - axis] - margin - _DASH * MM, 2 * _DASH * MM)
            step = (self.size[axis] - 2 * margin + _GUTTER * MM) / count
            for at in margin - _GUTTER * MM / 2 + step * np.arange(1, count):
                dashes += [[(at, along)[:: 1 - 2 * axis] for along in (s, s + _DASH * MM)] for s in starts]
        return Lines(_PALE, 0.15 * MM, np.array(dashes))


def oriented(upright: Layout, grids: Sequence[Grid] = ()) -> Layout:
    """The page upright or, where that widens the narrowest corridors of `grids`, on its side.

    It turns for a good deal more room, or for the little that lets a pencil through.
    """
    upright, across = (
        min(map(page.of, grids or [page.grid]), key=lambda layout: layout.corridor)
        for page in (upright, replace(upright, across=True))
    )
    is_wider = upright.corridor < _ROOMY and across.corridor > 1.15 * upright.corridor
    layout = across if is_wider or upright.corridor < PENCIL <= across.corridor else upright
    if layout.pitch <= 0:
        raise UsageError(
            f"--paper {layout.paper} has no room for {layout.per_page} mazes. Give a lower --per-page"
        )
    if layout.given_wall and layout.given_wall > (most := int(layout.pitch / 3)):
        advice = f"Give --wall {most} or less" if most else "Leave it out"
        raise UsageError(f"--wall {layout.given_wall} would choke the corridors on this page. {advice}")
    return layout


def usual_corridor(grid: Grid) -> float:
    """The corridors' width in millimetres under a title and a name line, on the tighter of A4 and Letter."""
    line = Lettering("", [], 1, plain=True)
    return min(
        oriented(Layout(grid, paper, 1, line, line, False, None)).corridor for paper in ("a4", "letter")
    )


def _fitting(line: Lettering, size: float, room: float) -> float:
    """The size in pixels for a line: `size` millimetres, or less where it wouldn't fit."""
    return min(size * MM, room / max(line.width, 1))


def _caption(caption: Caption, middle: float, baseline: float, room: float) -> list[Part]:
    indent = caption.number.width * _NUMBER * MM + 3 * MM * bool(caption.remark.text)
    size = _fitting(caption.remark, _CAPTION, room - indent)
    left = middle - (indent + caption.remark.width * size) / 2
    return [
        Text(BLACK, caption.number, left, baseline, _NUMBER * MM),
        Text(_GREY, caption.remark, left + indent, baseline, size),
    ]
