"""The places that may be a typed grid's ends: its markers, then its openings, then its corners."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.candidate import Candidate, Role, Spot
from mazeimg.core.doubt import Doubt
from mazeimg.core.options import Options, Place
from mazeimg.core.picture import Mask, Point
from mazeimg.core.points import show
from mazeimg.core.typed import BLANK
from mazeimg.readers.exact import border
from mazeimg.readers.typed.lattice import Lattice
from mazeimg.readers.typed.markers import Markers
from mazeimg.readers.typed.materials import rim_of

_MOST_OPEN = 0.26
"""A border with more floor is no outer wall. The two openings of a maze of one room are just under it."""
_BESIDE = 1.5
"""An end this near an opening is in it."""
_ARROW = 3
"""How many characters an arrow such as `-->` takes, which points at an opening from outside."""
_SMALL = 25
"""In a grid of so few cells, two open ones side by side are two exits."""
_ROLES: tuple[Role, Role] = ("start", "end")
_Known = dict[Role, Point | None]
"""The ends that are marked or given, each with its cell, or with None where it is given by name."""


def placed(candidate: Candidate, markers: Markers, rooms: Lattice | None, options: Options) -> Candidate:
    """The candidate with its spots. Those that are not to be taken unasked are spare."""
    rim = _outer_wall(candidate, markers)
    walled = rim.open_share <= _MOST_OPEN
    openings = [_at_corner(spot, candidate.floor) if walled else spot for spot in rim.openings]
    spots = _marked(candidate, markers)
    weak = bool(spots) and not markers.usual and not any(marker.is_plain for marker in markers.found)
    if weak and not {spot.at for spot in spots} & set(_cells(openings)) and walled and len(openings) == 2:
        left_out = f"{markers.found[0].symbol!r} stands out, but was not taken as an end"
        openings = [openings[0]._replace(doubt=left_out), openings[1]]
        spots = [spot._replace(spare=True) for spot in spots]
    marked: _Known = {spot.role: spot.at for spot in spots if not spot.spare}
    given: _Known = {
        role: None if isinstance(place, str) else candidate.cell(place)
        for role, place in zip(_ROLES, (options.start, options.end), strict=True)
        if place is not None
    }
    candidate = _sealed(candidate, rim, [at for at in (*marked.values(), *given.values()) if at])
    if isinstance(options.end, str) and options.end.lower() == "exit":
        start = given.get("start") or marked.get("start") or _symbol_at(candidate, options.start)
        return replace(candidate, spots=(*spots, *_exits(candidate.floor, openings, walled, start)))

    # A place that is given by name is found among the spots, and so is the number of a candidate.
    by_name = None in given.values() or len(given) == len(_ROLES)
    site = _Site(candidate, rim, openings, rooms)
    found = None if by_name or not given else site.missing_ends(marked | given)
    chosen, note = found or site.missing_ends(marked) or (site.free(marked), "")
    if found and not set(given.values()) & {at for role, at in marked.items() if role not in given}:
        spots = [spot._replace(spare=spot.spare or spot.role in given) for spot in spots]
    taken = {spot.at for spot in (*spots, *chosen)}
    spare = [spot._replace(spare=True) for spot in openings if spot.at not in taken]
    spots += [spot._replace(extent=()) if spot.kind == "opening" else spot for spot in (*chosen, *spare)]
    notes = [note] if note and len(marked | given) < len(_ROLES) else []
    return replace(candidate, spots=tuple(spots), notes=(*candidate.notes, *notes))


def checked(candidate: Candidate, named: Sequence[Point]) -> Candidate:
    """With a doubt, unless the places that the text names are its ends, in either order and from 0 or 1."""
    ends = [candidate.pixel(at) for at in _cells([spot for spot in candidate.spots if not spot.spare])]
    spelled = {(x + first, y + first)[::order] for x, y in ends for first in (0, 1) for order in (1, -1)}
    if spelled.issuperset(named):
        return candidate
    doubt = f"the text names {' and '.join(map(show, named))}, perhaps row first, but the ends were guessed"
    message = f"{doubt}; --start X,Y and --end X,Y give them"
    return replace(candidate, doubts=(*candidate.doubts, Doubt("ends", message)))


class _Site(NamedTuple):
    """Where ends that nothing marks are looked for."""

    candidate: Candidate
    rim: border.Border
    openings: list[Spot]
    rooms: Lattice | None

    def free(self, known: _Known) -> list[Spot]:
        """The openings that no known end is in."""
        points = [at for at in known.values() if at]
        return [spot for spot in self.openings if not any(_is_at(spot, at) for at in points)]

    def missing_ends(self, known: _Known) -> tuple[list[Spot], str] | None:
        """The spots to choose the other ends from, and a note. None where nothing tells them."""
        floor, missing = self.candidate.floor, [role for role in _ROLES if role not in known]
        if not missing:
            return [], ""
        if not self.openings and self.rooms and (mouse := self.rooms.mouse_ends(self.candidate)):
            start, (goal, *others) = self.candidate.cell(mouse[0]), map(self.candidate.cell, mouse[1])
            spots = [Spot(start, "marker", "start"), Spot(goal, "marker", "end", extent=tuple(others))]
            note = "a micromouse maze: the start is at the bottom left, and the goal in the centre"
            return [spot for spot in spots if spot.role in missing], note
        walled = self.rim.open_share <= _MOST_OPEN and len(self.openings) == 2
        if walled or not (floor[0, 0] and floor[-1, -1]):
            free, sides = self.free(known), Counter(spot.side for spot in self.openings)
            if len(missing) in (len(free), sum(sides[spot.side] == 1 for spot in free)):
                return (free if len(free) == len(missing) else self.openings), ""
        corners = _corners(floor, self.rim, missing, known)
        return (
            (corners, "took the missing ends from the corners: top left to bottom right") if corners else None
        )


def _symbol_at(candidate: Candidate, place: Place | None) -> Point | None:
    cells = np.argwhere(candidate.symbols == place)[:1].tolist() if isinstance(place, str) else []
    return (cells[0][1], cells[0][0]) if cells else None


def _marked(candidate: Candidate, markers: Markers) -> list[Spot]:
    spots = []
    for role, marker in zip(_ROLES, (markers.start, markers.end), strict=True):
        if marker is not None:
            at, *others = dict.fromkeys(map(tuple, candidate.to_cells(np.array(marker.cells)).tolist()))
            doubt = (
                ""
                if markers.usual or marker.is_plain
                else f"took {marker.symbol!r} as the {role}, since it stands out"
            )
            spots.append(Spot(at, "marker", role, doubt=doubt, extent=tuple(others)))
    return spots


def _outer_wall(candidate: Candidate, markers: Markers) -> border.Border:
    """The grid's own border, or that of its walls where only blanks and markers lie beyond them."""
    floor, whole = candidate.floor, border.around_picture(candidate.floor)
    box = border.box_of_walls(floor)
    if whole.open_share <= _MOST_OPEN or min(floor[box].shape) < 3 or candidate.symbols is None:
        return whole
    inner = border.along(floor, box)
    beyond = candidate.symbols[inner.outside(floor.shape)]
    bare = np.count_nonzero(beyond != BLANK) <= 2 * _ARROW
    marked = all(
        inner.holds(at) or any(math.dist(at, spot.at) <= _ARROW + 1 for spot in inner.openings)
        for at in markers.points
    )
    return inner if inner.open_share <= _MOST_OPEN and inner.openings and bare and marked else whole


def _at_corner(opening: Spot, floor: Mask) -> Spot:
    """A gap of two cells has no middle. Where one of them is the first or the last corner, it is that."""
    corners = (0, 0), (floor.shape[1] - 1, len(floor) - 1)
    if len(opening.extent) == 1 and opening.extent[0] in corners:
        return opening._replace(at=opening.extent[0], extent=(opening.at,))
    return opening


def _cells(spots: list[Spot]) -> list[Point]:
    return [at for spot in spots for at in (spot.at, *spot.extent)]


def _is_at(opening: Spot, point: Point) -> bool:
    return point in opening.extent or math.dist(point, opening.at) <= _BESIDE


def _sealed(candidate: Candidate, rim: border.Border, points: list[Point]) -> Candidate:
    """With the margin as the outside, but for the way from an end out there to its opening."""
    if not (outside := rim.outside(candidate.floor.shape)).any():
        return candidate
    for point in (at for at in points if not rim.holds(at)):
        gate = min(_cells(rim.openings), key=lambda at: math.dist(at, point))
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(point, gate, strict=True))
        outside[top : bottom + 1, left : right + 1] = False
    return replace(candidate, outside=lambda: outside)


def _exits(floor: Mask, openings: list[Spot], walled: bool, start: Point | None) -> list[Spot]:
    """The gap that the start is in is no exit. With no outer wall, every other cell of the border is one."""
    if walled and floor.size > _SMALL:
        return [spot._replace(at=start, extent=()) if start in spot.extent else spot for spot in openings]
    return [Spot((x, y), "opening") for y, x in np.argwhere(floor & rim_of(floor.shape)).tolist()]


def _corners(floor: Mask, rim: border.Border, missing: list[Role], known: _Known) -> list[Spot]:
    """With a closed outer wall, the corners are the first and the last cell inside it."""
    inset = int(not rim.openings and not floor[0, 0] and min(floor.shape) > 2)
    first, last = (inset, inset), (floor.shape[1] - 1 - inset, len(floor) - 1 - inset)
    start = known.get("start") or (last if known.get("end") == first else first)
    corners = {"start": start, "end": first if start == last else last}
    spots = [Spot(corners[role], "marker", role) for role in missing]
    return spots if all(floor[spot.at[::-1]] for spot in spots) else []
