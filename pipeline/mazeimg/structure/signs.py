"""Gives a board's landmarks the roles that captions, arrows and sprites show."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from mazeimg.core.board import WIDE, Board
from mazeimg.core.census import census
from mazeimg.core.landmark import LABELLED, Landmark, Role
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Mask, Picture, Point
from mazeimg.core.points import around, nearest, points_in, rounded
from mazeimg.structure import pairs
from mazeimg.structure.ends import CLOSE_SECOND
from mazeimg.structure.pairs import Pair, Site

if TYPE_CHECKING:
    from mazeimg.readers.captions import Sign

_NARROWEST, _POOREST = WIDE, 0.5
"""A board with corridors of fewer pixels, or of a lower quality, is not worth the time."""
_RIVAL = 0.8
"""Nor is one with less than this share of the best one's quality."""
_MOST_PLACES = 6
_VAST = 200
"""On a page that is more corridors across, captions are read only at landmarks."""
DECIDES, _BEATS_COLOUR = 0.45, 0.8
"""Two ends' leans must differ by the first to tell the direction, and by the second to overrule colours."""
_MARKS = 0.5
"""A sign that leans so much marks an end, as a letter or an arrow does. A sprite may be decoration."""
_BESIDE = 2.5
"""A caption outside the maze, at no opening, may mean the floor within so many corridors."""
_CENTRED = 0.15
"""Where the maze round a place has its middle within so many corridors of it, it shows no way on."""


@dataclass
class Signs:
    """Reads a picture's signs for all its boards. Those mostly agree on the places, so each is read once."""

    picture: Picture
    options: Options
    _read: dict[tuple[Point, float], Sign] = field(default_factory=dict)
    """The sign at each pixel that was looked at, and the corridors' width that went with it."""
    _on_the_page: list[Sign] | None = None
    _best: float = 0
    """The quality of the best board so far."""

    def labelled(self, board: Board) -> Board:
        """The board with what the picture says about its ends, and a note on that."""
        self._best = max(self._best, board.quality)
        is_needed = self.options.start is None or self.options.end is None
        if (
            not is_needed
            or board.symbols is not None
            or board.corridor < _NARROWEST
            or board.quality < max(_POOREST, _RIVAL * self._best)
        ):
            return board
        if board.is_lattice and not board.estimated and len(census(self.picture).colours) <= 2:
            return board  # All of it is walls and floor.
        board = self._without_text(board)
        ranked = pairs.ranked(board)
        is_clear = _has_a_clear_leader(ranked)
        places = list(
            dict.fromkeys(place for pair in ranked[: 1 if is_clear else None] for place in pair[:2])
        )
        places = places[:_MOST_PLACES] or [Site((each,)) for each in board.landmarks if each.strength][:1]
        signs = dict(zip(places, self._at(board, places), strict=True))
        named = {sign.role for sign in signs.values() if sign.is_word}
        if len(named) == 1 or not (named or is_clear):
            captions = [sign for sign in self._captions(board) if sign.role not in named]
            markers = {Site((marker,)): sign for sign in captions if (marker := _marker(board, sign))}
            if is_clear or len(named | {sign.role for sign in markers.values()}) < 2:
                markers = {place: sign for place, sign in markers.items() if not place.lead.doubt}
            board = replace(board, landmarks=(*board.landmarks, *(place.lead for place in markers)))
            signs, is_clear = signs | markers, is_clear and not markers
        return _with_roles(board, signs, _by_difference(signs) if is_clear else _each_by_itself(signs))

    def _without_text(self, board: Board) -> Board:
        """A board with two openings, less the markers that are letters to collect on the way."""
        openings = [each.at for each in board.landmarks_of("opening") if not each.spare]
        inner = [
            each
            for each in board.landmarks_of("marker")
            if each.strength and all(math.dist(each.at, at) > board.span for at in openings)
        ]
        if len(openings) != 2 or all(each.spare for each in inner):
            return board
        some = sorted(inner, key=lambda each: -each.strength)[:_MOST_PLACES]
        signs = zip(some, self._at(board, [Site((each,)) for each in some]), strict=True)
        letters = {each: sign for each, sign in signs if len(sign.text) == 1}
        if len(letters) > 2:
            text = [each for each in inner if each in letters or each not in some]
        else:
            text = [each for each, sign in letters.items() if not sign.lean]
        marks = (each._replace(strength=0) if each in text else each for each in board.landmarks)
        return replace(board, landmarks=tuple(marks))

    def _at(self, board: Board, places: list[Site]) -> list[Sign]:
        from mazeimg.readers import captions
        from mazeimg.readers.drawing.canvas import opaque

        pixels, signs = [board.pixel(place.lead.at) for place in places], []
        is_vast = max(self.picture.size) >= _VAST * board.corridor
        all_walls = cache(lambda: self._walls(board))  # It has the picture's size, and may not be needed.
        for at, place in zip(pixels, places, strict=True):
            same = (key for key in self._read if math.dist(at, key[0]) < min(key[1], board.corridor))
            if (key := next(same, (at, board.corridor))) not in self._read:
                rows, columns = around(at, captions.WIDEST_VIEW * board.corridor + 1)
                rgb, origin = opaque(self.picture.cropped(rows, columns)), (columns.start, rows.start)
                here, *others = map(rounded, np.subtract([at, *pixels], origin))
                walls = None if is_vast else all_walls()[rows, columns]
                inward = _inward(board, place)
                self._read[key] = captions.sign_at(rgb, here, board.corridor, inward, others, walls)
            signs.append(self._read[key])
        return signs

    def _captions(self, board: Board) -> list[Sign]:
        from mazeimg.readers import captions
        from mazeimg.readers.drawing.canvas import opaque

        if self._on_the_page is None and max(self.picture.size) < _VAST * board.corridor:
            self._on_the_page = captions.find_captions(
                opaque(self.picture), board.corridor, self._walls(board)
            )
        return self._on_the_page or []

    def _walls(self, board: Board) -> Mask:
        return board.map.spread(board.inside() > board.floor, self.picture.size)


def _has_a_clear_leader(ranked: list[Pair]) -> bool:
    if not ranked or any(place.lead.spare or place.lead.doubt for place in ranked[0][:2]):
        return False
    return len(ranked) == 1 or ranked[0].score - ranked[1].score >= CLOSE_SECOND


def _inward(board: Board, place: Site) -> Array:
    """The direction that leads on from a place: from the outer wall, along its corridor, or to the middle."""
    from mazeimg.core.masks import labels_of

    x, y = at = next((each for each in place.landmarks if each.kind == "opening"), place.lead).at
    window = around(at, 1.5 * board.span)
    inside = board.inside()[window]
    parts = labels_of(inside & board.floor[window])
    for ahead in (inside, (parts == parts[y - window[0].start, x - window[1].start]) & (parts > 0)):
        if (
            ahead.any()
            and np.hypot(*(way := points_in(ahead, window).mean(axis=0) - at)) > _CENTRED * board.span
        ):
            return np.asarray(way)
    return np.asarray(np.divide(board.floor.shape[::-1], 2) - at)


def _marker(board: Board, caption: Sign) -> Landmark | None:
    """A marker on the floor at a caption, with a doubt if that stands outside. None if it is far off."""
    floor, at = board.floor & board.inside(), board.cell(caption.at)
    (left, top), (right, bottom) = board.cell(caption.box[:2]), board.cell(caption.box[2:])
    if board.span > 1 and not floor[top:bottom, left:right].all():  # Not into the hole of a letter.
        floor[top:bottom, left:right] = False
    cell = nearest(floor, at)
    if cell is None or caption.box.distance(board.pixel(cell)) > _BESIDE * board.corridor:
        return None
    is_inside = board.map.covers(caption.at) and board.inside()[at[::-1]]
    return Landmark(cell, "marker", doubt="" if is_inside else f"{caption.reason} stands at no opening")


def _by_difference(signs: dict[Site, Sign]) -> dict[Site, Role]:
    """The roles of two places that are plainly the ends: the one that leans more starts."""
    end, start = sorted(signs, key=lambda place: signs[place].lean)
    # A carrot's or an arrow's own colour says nothing, and nor do two markers of one colour.
    against = (place for place, role in ((start, "end"), (end, "start")) if place.role == role)
    is_opposed = start.role != end.role and any(not signs[place].lean for place in against)
    needed = _BEATS_COLOUR if is_opposed else DECIDES
    return {start: "start", end: "end"} if signs[start].lean - signs[end].lean >= needed else {}


def _each_by_itself(signs: dict[Site, Sign]) -> dict[Site, Role]:
    """The roles of places among which the ends are still to be chosen. A word overrules the other signs."""
    named = {sign.role for sign in signs.values() if sign.is_word}
    roles = {}
    for place, sign in signs.items():
        needed = _MARKS if place.role else DECIDES  # A green B is the end all the same.
        if sign.is_word or (sign.role not in named and sign.strength >= needed):
            roles[place] = sign.role
    return roles


def _with_roles(board: Board, signs: dict[Site, Sign], roles: dict[Site, Role]) -> Board:
    """The board whose landmarks have those roles, with a note on the signs at the ends that now lead."""
    changed: dict[Landmark, Landmark] = {}
    reasons = {}
    for place, role in roles.items():
        changed |= {each: each._replace(role=role) for each in place.landmarks}
        if (sign := signs[place]).lean:
            reasons[place.lead.at] = f"{sign.reason} shows the {role}"
        if sign.strength >= _MARKS:
            strength = LABELLED if sign.is_word else max(place.lead.strength, 1)
            changed[place.lead] = changed[place.lead]._replace(word=sign.text, strength=strength)
    if not changed:
        return board
    board = replace(board, landmarks=tuple(changed.get(each, each) for each in board.landmarks))
    ends = (each.at for pair in pairs.ranked(board)[:1] for place in pair[:2] for each in place.landmarks)
    note = ", and ".join(reasons[at] for at in dict.fromkeys(ends) if at in reasons)
    return replace(board, notes=(*board.notes, note)) if note else board
