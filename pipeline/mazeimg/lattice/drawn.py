"""The lattice of a drawn or photographed maze, with each wall decided from all the pixels along its edge."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.masks import dilate, rim_of
from mazeimg.core.picture import Array, Mask
from mazeimg.lattice import edges, exact
from mazeimg.lattice.bands import Bands
from mazeimg.lattice.mesh import Mesh, meshes

_LEAST_COHERENCE = 0.8
"""Printed mazes reach 0.85 to 0.97. The walls of one that is drawn freehand keep to no mesh so well."""
_SPARSE_COHERENCE, _MOST_POSTS = 0.86, 0.8
"""It takes this coherence to believe in a lattice where walls touch less than this share of the posts."""
_PARTLY = (0.25, 0.9)
"""The outline runs through a room of whose middle it encloses between these shares."""
_THIN = 0.35
"""Walls below this share of the pitch are lines, with a post at every corner, or the faces of blocks."""
_FINE, _MOST_UNSURE_IF_FINE = 1.8, 0.005
"""Corridors of so many pitches make any drawing fit roughly, so that only this share may be unsure."""
_UNLIKE = 3
"""Walls that are so many times as thick one way are blocks, with one to a pitch along x and two along y."""
_UNSURE = (0.2, 0.8)
_MOST_UNSURE = 0.06
"""The share of the elements that may be part wall and part floor. On a wrong lattice far more are."""
_NEARBY, _MOST_UNSURE_NEARBY = 9, 0.115
"""In a square of so many elements a side, that share may be unsure or broken. More, and the mesh slipped."""
_LEAST_SEEN = 0.25
"""An element of which less than this share shows is hidden."""
_FEWEST = 5
"""The fewest elements along a side: those of two rooms and their walls."""
_SQUARE = np.ones((3, 3), np.uint8)


class Lattice(NamedTuple):
    """A maze's elements: 2n+1 a side for n rooms with walls between them, or one for each block."""

    chance: Array
    """Each element's probability of being wall."""
    inside: Mask
    """The elements within the outer wall, which is one of them. A maze may have any outline."""
    broken: Mask
    """The walls that have a gap, which is too short for a door."""
    unsure: Mask
    """The elements that are hidden, or as much like a wall as like a way."""
    bands: Bands
    has_rooms: bool

    def drawn(self, elements: Mask, shape: tuple[int, ...]) -> Mask:
        """The pixels of these few elements, in an array like the one that the lattice was found in."""
        pixels = np.zeros(shape, np.uint8)
        for row, column in np.argwhere(elements).tolist():
            corners = self.bands.within(np.s_[row : row + 1, column : column + 1]).corners()
            cv2.fillConvexPoly(pixels, corners.reshape(4, 2)[[0, 1, 3, 2]].round().astype(np.int32), (1,))
        return pixels.view(bool)

    def mended(self, chance: Array) -> Array:
        """A drawing's wall chances with the gaps in its broken walls closed."""
        return np.asarray(np.maximum(chance, self.drawn(self.broken, chance.shape), dtype=chance.dtype))


def find(chance: Array, outside: Mask | None, corridor: float, hidden: Mask | None = None) -> Lattice | None:
    """The lattice of a drawing's wall chances. None for a round, hexagonal or freehand maze.

    `corridor` is a rough width in pixels, and `hidden` is where a sticker or a marker may cover walls.
    """
    inside = np.ones(chance.shape, bool) if outside is None else ~outside
    chance = chance.astype(np.float32) * dilate(inside, corridor / 4)
    for mesh in meshes(chance, corridor):
        if mesh.coherence < _LEAST_COHERENCE or (lattice := _read(mesh, chance, inside)) is None:
            continue
        if corridor < _FINE * mesh.pitch or lattice.unsure.mean() <= _MOST_UNSURE_IF_FINE:
            return lattice if hidden is None else _with_hidden(lattice, hidden)
    return None


def _read(mesh: Mesh, chance: Array, inside: Mask) -> Lattice | None:
    """The elements on one mesh, or None where they don't account for the walls."""
    narrow = sorted(min(each, 1 - each) for each in mesh.thickness)
    if narrow[1] > max(_THIN, _UNLIKE * narrow[0]):
        return None
    flat = mesh.flattened(chance)
    bands = Bands.of_rooms(mesh)
    walls, broken = edges.walls(flat, bands)
    has_rooms = not _are_blocks(walls >= 0.5, mesh.thickness)
    if not has_rooms:
        bands = Bands.of_blocks(mesh)
        walls = bands.means(flat)
        broken = np.zeros(walls.shape, bool)
    enclosed = bands.means(mesh.flattened(inside.astype(np.float32)))
    within = _rooms_within(enclosed, walls < 0.5) if has_rooms else enclosed > 0.5
    if (box := _extent(walls >= 0.5, within, has_rooms)) is None:
        return None
    walls, broken, within = (walls * within)[box], (broken & within)[box], within[box]
    if has_rooms:
        if not _is_used(walls, within, mesh.coherence):
            return None
        posts = walls[::2, ::2]  # Between thick walls, one that is plainly missing is meant to be.
        posts[:] = within[::2, ::2] & ((posts > _UNSURE[0]) | (max(mesh.thickness) < _THIN))
        gates = _narrow_openings(walls, broken, within)
        walls[gates], broken[gates] = 0, False
    unsure = _is_unsure(walls)
    nearby = cv2.blur(
        (unsure | broken).astype(np.float32), (_NEARBY, _NEARBY), borderType=cv2.BORDER_CONSTANT
    )
    if unsure.sum() > _MOST_UNSURE * within.sum() or nearby.max() > _MOST_UNSURE_NEARBY:
        return None
    return Lattice(walls, within, broken, unsure, bands.within(box), has_rooms)


def _is_unsure(chances: Array) -> Mask:
    return (chances > _UNSURE[0]) & (chances < _UNSURE[1])


def _are_blocks(walls: Mask, thickness: tuple[float, float]) -> bool:
    """Whether the narrow rows are only the faces of blocks, rather than walls or ways between like things."""
    if any(_THIN < each < 1 - _THIN for each in thickness):
        return False
    column, row = (int(each < 0.5) for each in thickness)
    return exact.are_faces(walls[row:, column:])


def _rooms_within(enclosed: Array, floor: Mask) -> Mask:
    """The rooms that the outline encloses, and the elements round them.

    An outline sags into an opening and cuts across a notch. So a room that it runs through is inside, unless
    it is open to the outside on two sides.
    """
    shares = np.zeros_like(enclosed)
    shares[1::2, 1::2] = enclosed[1::2, 1::2]
    beyond = np.pad(shares < _PARTLY[0], 2, constant_values=True)
    doors, (height, width) = np.pad(floor, 2), floor.shape
    exits = sum(
        doors[2 + y :, 2 + x :][:height, :width] & beyond[2 + 2 * y :, 2 + 2 * x :][:height, :width]
        for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))
    )
    rooms = (shares >= _PARTLY[1]) | ((shares >= _PARTLY[0]) & (exits < 2))
    return cv2.dilate(rooms.view(np.uint8), _SQUARE).view(bool)


def _extent(walls: Mask, within: Mask, has_rooms: bool) -> tuple[slice, slice] | None:
    """The rows and columns of the maze. With rooms they run from outer wall to outer wall, however bold."""
    box = []
    for axis in (1, 0):
        lines = np.flatnonzero((walls & within if has_rooms else within).any(axis=axis))
        if has_rooms and len(lines):
            rooms = 1 + 2 * np.flatnonzero((within > walls)[1::2, 1::2].any(axis=axis))
            rooms = rooms[(rooms >= lines[0]) & (rooms <= lines[-1])]
            lines = np.r_[rooms - 1, rooms + 1]
        if not len(lines) or np.ptp(lines) + 1 < _FEWEST:
            return None
        box.append(slice(int(lines.min()), int(lines.max()) + 1))
    return box[0], box[1]


def _is_used(chances: Array, within: Mask, coherence: float) -> bool:
    """Whether the walls need so fine a lattice. Any drawing fits one that is fine enough."""
    sides = chances.copy()
    sides[::2, ::2] = sides[1::2, 1::2] = 0
    walls = sides >= 0.5
    for lines in (walls[1::2, ::2].any(axis=0), walls[::2, 1::2].any(axis=1)):
        if np.gcd.reduce(np.diff(np.flatnonzero(lines))) > 1 and lines.size > _FEWEST:
            return False
    touched = cv2.dilate(walls.view(np.uint8), _SQUARE).view(bool)[::2, ::2]
    is_clean = coherence >= _SPARSE_COHERENCE and _is_unsure(sides).sum() <= _MOST_UNSURE * walls.sum()
    return bool(is_clean or touched[within[::2, ::2]].mean() >= _MOST_POSTS)


def _with_hidden(lattice: Lattice, hidden: Mask) -> Lattice:
    """The lattice, unsure also of each place for a wall of which too little shows."""
    covered = lattice.bands.means(lattice.bands.mesh.flattened(hidden.astype(np.float32))) > 1 - _LEAST_SEEN
    if lattice.has_rooms:
        covered[::2, ::2] = covered[1::2, 1::2] = False
    return lattice._replace(unsure=lattice.unsure | (covered & lattice.inside & (lattice.chance < 0.5)))


def _narrow_openings(walls: Array, broken: Mask, within: Mask) -> Mask:
    """The gaps in an outer wall that has no two whole openings, where no inner wall is broken likewise."""
    rim = rim_of(within)
    gaps: Mask = broken & rim
    is_meant = np.count_nonzero(rim & (walls < 0.5)) < 2 and gaps.sum() <= 2 and not (broken > rim).any()
    return gaps & is_meant
