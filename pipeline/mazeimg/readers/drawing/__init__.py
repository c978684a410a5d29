"""The reader of drawings, screenshots and photos.

The network's reading comes first, and tells where a plain threshold disputes it. The threshold's is second.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from mazeimg.core.board import POOR, THICK, Board
from mazeimg.core.doubt import Doubt
from mazeimg.core.masks import Components
from mazeimg.core.picture import Array, Picture
from mazeimg.core.reading import NOTICED, DrawnReading, Offer
from mazeimg.readers.drawing import canvas, columns, network, trails, walls
from mazeimg.readers.drawing.view import View

Boards = Sequence[Board]

_IN_PIECES = 0.78
"""Where the floor is less joined than this, bridges may part it."""
_WEAVE_ZOOM = 2
"""The gaps between the corridors of a maze with bridges are narrow, and take a closer view."""
_MORE_UNSURE = 0.1
"""If rubbing out a line makes the network unsure of this much more of the maze, the line was its walls."""
_ONE_PIECE = 0.85
"""A line to follow has this share of the ink."""
_TRUST_IN_A_LINE = 0.98
"""Against the same ink as walls. So only ends that are given on the line make it win."""
_TRUST_IN_COARSE = 0.95
"""A coarser view is cleaner, in part because it loses thin walls."""
_NEAR_ZOOMS, _FAR_ZOOMS = (1.4, 0.7), (0.45, 2.1)
"""Other scales to try. The far ones are for a scale that was taken from what surrounds the maze."""
_BUDGET = 1_400_000
"""Other scales are tried up to so many pixels in all, so that a hopeless picture is declined quickly."""

_TRAIL = Doubt(
    "trail",
    "left out a line as a route that is already drawn in. It may hide a wall or an end: "
    "--block draws the one, and --start and --end give the other",
)
_LINE = Doubt("polarity", "the route follows the line that the ends are on. If that is a wall, move them")


class Drawing:
    """A picture with what its readings share. Nothing is computed until one of them is asked for."""

    def __init__(self, picture: Picture) -> None:
        self._picture = picture

    def offers(self, has_ends: bool) -> Iterator[Offer]:
        """The ways to read it, cheapest first. A line to follow shows no ends, and needs them given."""
        yield self._offer("network", lambda _: [walls.by_network(self._view)])
        yield self._offer("bridges", self._outlines, self._may_have_bridges)
        yield self._offer("threshold", lambda _: walls.by_threshold(self._sharper))
        yield self._offer("strokes", lambda _: walls.by_strokes(self._sharper), _is_unsure)
        yield self._offer("negative", lambda _: [walls.by_network(self._negative)], self._may_be_swapped)
        yield self._offer(
            "negative-threshold", lambda _: walls.by_threshold(self._negative), self._may_be_swapped
        )
        yield self._offer("colour", lambda _: walls.by_colour(self._view), self._may_be_swapped)
        spent = 0.0
        for zoom in (*_NEAR_ZOOMS, *_FAR_ZOOMS):
            if spent + (pixels := self._view.region.size * zoom**2) < _BUDGET:
                spent += pixels
                yield self._offer(
                    f"zoom-{zoom}", partial(self._zoomed, zoom), *[_is_unsure] * (zoom in _FAR_ZOOMS)
                )
        yield self._offer(
            "line", self._line, lambda boards: has_ends and any(map(_joins_no_openings, boards))
        )
        yield self._offer("field", lambda _: walls.of_field(self._rgb), _may_be_a_field)

    def _offer(
        self,
        name: str,
        read: Callable[[Boards], Iterable[DrawnReading]],
        is_worth_trying: Callable[[Boards], bool] = lambda boards: True,
    ) -> Offer:
        """An offer whose readings say so where a trail was rubbed out, and have their floor where it ran."""

        def readings(boards: Boards) -> Iterator[DrawnReading]:
            rubbed = self._prepared[2]
            for reading in read(boards):
                if rubbed is None:
                    yield reading
                elif reading.shows == "outlines" or rubbed.lies_on(reading.wall < 0.5):
                    yield replace(reading, doubts=(*reading.doubts, _TRAIL))

        return Offer(name, readings, lambda boards: is_worth_trying(_drawn(boards)), is_reusable=True)

    @cached_property
    def _prepared(self) -> tuple[View, Array, trails.Rubbed | None]:
        """The first view and the picture, both without running text and without a route that is drawn in."""
        rgb = canvas.opaque(self._picture)
        view, rgb = columns.view_past_text(rgb) or (View.of(*canvas.focused(rgb)), rgb)
        if (rubbed := trails.rubbed_out(view, rgb)) is None:
            return view, rgb, None
        cleaned = View.of(*canvas.focused(rubbed.rgb))
        if cleaned.prediction.unsure_share() > view.prediction.unsure_share() + _MORE_UNSURE:
            return view, rgb, None
        return cleaned, rubbed.rgb, rubbed

    @property
    def _view(self) -> View:
        return self._prepared[0]

    @property
    def _rgb(self) -> Array:
        return self._prepared[1]

    @cached_property
    def _negative(self) -> View:
        """The view with light and dark swapped. Of two equally wide materials, the darker is wall."""
        first = self._view
        return View.of(first.canvas, network.predict(~first.canvas.rgb), light=not first.light)

    @cached_property
    def _sharper(self) -> View:
        zoom = min(1 / self._view.canvas.scale, math.sqrt(walls.SHARP / self._view.region.size))
        return self._view.closer(self._rgb, zoom) if zoom > _NEAR_ZOOMS[0] else self._view

    def _outlines(self, _: Boards) -> Iterator[DrawnReading]:
        closer = self._view.closer(self._rgb, _WEAVE_ZOOM)
        return (replace(each, shows="outlines", ink=closer.ink) for each in walls.by_threshold(closer))

    def _zoomed(self, zoom: float, _: Boards) -> Iterator[DrawnReading]:
        """The network's reading at another scale, and upside down, which varies its mistakes."""
        scaled = canvas.Canvas.of(self._rgb, self._view.canvas.scale * zoom)
        turned = network.predict(np.ascontiguousarray(scaled.rgb[::-1, ::-1]))
        prediction = network.Prediction(*(np.ascontiguousarray(plane[::-1, ::-1]) for plane in turned))
        yield replace(
            walls.by_network(View.of(scaled, prediction)), trust=_TRUST_IN_COARSE if zoom < 1 else 1
        )

    def _line(self, boards: Boards) -> Iterator[DrawnReading]:
        """The ink as a line to follow, if it is much thinner than the corridors that it would leave."""
        walled = max(filter(_joins_no_openings, _drawn(boards)), key=lambda each: each.quality, default=None)
        for line in walls.of_line(self._view, self._rgb):
            if walled is None or line.corridor * line.map.size[0] / line.wall.shape[1] < walled.corridor / 2:
                yield replace(
                    line, trust=_TRUST_IN_A_LINE * (walled.quality if walled else 1), doubts=(_LINE,)
                )

    def _may_have_bridges(self, boards: Boards) -> bool:
        is_in_pieces = bool(boards) and boards[0].likeness.joined_floor < _IN_PIECES
        return is_in_pieces and self._view.region.size < canvas.LARGE

    def _may_be_swapped(self, boards: Boards) -> bool:
        if _is_unsure(boards) and self._view.region.size < _BUDGET:
            return True
        return bool(boards) and (~boards[0].floor[boards[0].inside()]).mean() > THICK


def _drawn(boards: Boards) -> Boards:
    return [board for board in boards if board.estimated]


def _is_unsure(boards: Boards) -> bool:
    """Whether the first reading showed no good maze."""
    return not boards or boards[0].quality < POOR


def _may_be_a_field(boards: Boards) -> bool:
    return _is_unsure(boards) or boards[0].likeness.long_corridors < 1


def _joins_no_openings(board: Board) -> bool:
    """Whether the walls are in one piece though they have several openings. A route would part them."""
    if board.outside is None or board.wall_chance is None or len(board.landmarks_of("opening")) < 2:
        return False
    pieces = Components.of((board.wall_chance > NOTICED) > board.outside()).areas
    return bool(pieces.max() > _ONE_PIECE * pieces.sum())
