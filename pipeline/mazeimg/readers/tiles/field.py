"""The field of tiles in a picture: of the ways to cut it, the one that gives the fewest groups."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from mazeimg.core.border import median
from mazeimg.core.picture import Array, Picture
from mazeimg.lattice import tiled
from mazeimg.lattice.tiled import FEWEST, SQUARE
from mazeimg.readers.tiles import cutting, extent, features, groups
from mazeimg.readers.tiles.cutting import LINE, Cut

_FEWEST_TILES, _MOST_GROUPS, _MAIN_TWO, _MOST_MIXED = 12, 24, 0.7, 0.12
"""The limits of a field's size, its groups, the share of the commonest two, and `mixed`."""
FEW_GROUPS, TWO_MATERIALS = 6, 0.85
"""A plain field has so few groups, of which the main two have this share."""
_MINOR, _MIXED, _ENDLESS, _UNUSUAL = 10, 30, 5, 1.5
"""As how many more groups these count against a cut: tiles outside the main two groups and mixed groups (each
by its share), having no ends, and being oblong or not the likeliest lattice."""
_BOLD, _FEW_WALLS = 50, 0.03
"""A wall is twice as strong as a grid's line, and so many levels more. Fewer than this share are noise."""
_FADING = 20
"""In levels, of a plane through the tiles' brightness. Tiles in random shades give up to half of this."""
_CLEAR = 7.5
"""No other cut is tried after one with the disorder of a floor, a wall, two more things and two ends."""
_MOST_PARTS, _LOPSIDED = 8, 4
"""A texture repeats up to so many times in a tile, whose edges have so many times the changes of its rest."""
_FEWEST_SPACES, _STRAYS = 5, 0.02
"""So many blank rows in turn are spaces between lines of text, though this share may hold a glyph's tail."""
_AROUND, _PART = 2.5, 0.8
"""A field is looked at again with so many tiles round it, if that is less than this share of the picture."""


class Field:
    """The tiles, and the group of each."""

    def __init__(self, cut: Cut) -> None:
        self.cut, self.labels = cut, groups.grouped(cut)
        self.counts = np.bincount(self.labels.ravel())
        """How many tiles each group has, from the commonest on."""
        self.lone: list[int] = np.flatnonzero(self.counts == 1).tolist()
        """The groups of one tile."""
        self.main_share = float(self.counts[:2].sum() / self.labels.size)
        """The share of the tiles that the commonest two groups have."""
        self.area = self.labels.size * math.prod(cut.pitch)
        self.is_oblong = not math.isclose(*cut.pitch, rel_tol=SQUARE)

    @cached_property
    def mixed(self) -> float:
        """The share of the coarse differences between tiles that their groups leave unexplained.

        It is high for a wrong cut, and for a maze of lines, whose cells have like colours in unlike places.
        """
        labels = self.labels.ravel()
        coarse = features.layouts(self.cut.tones, 3).reshape(len(labels), 3, -1)
        left = coarse - groups.means(coarse, labels)[labels]
        return float(left.var(axis=2).mean() / max(coarse.var(axis=0).mean(), features.FLAT**2))

    @property
    def is_unevenly_lit(self) -> bool:
        """Whether the commonest tile fades across the field, as paper does in a photo."""
        own = self.labels == 0
        places, levels = np.c_[np.argwhere(own), own[own]], features.colours(self.cut.cells[own]).mean(axis=1)
        return bool(np.ptp(places @ np.linalg.lstsq(places, levels, rcond=None)[0]) > _FADING)

    @cached_property
    def patterns(self) -> Array:
        """How much the tiles of the two main groups vary within themselves."""
        return groups.means(features.spreads(self.cut.tones).ravel(), self.labels.ravel())[:2]

    @cached_property
    def _lines(self) -> list[Array]:
        """For each flat main group and each direction, the strengths of the lines between its tiles, or -1.

        Its tiles are all those with its plain middle, since a thick line gives a room a group of its own.
        """
        tiles, found = self.cut.tones, list[Array]()
        middles = features.middles(features.middles(tiles, 2), 2)
        colours, is_plain = features.colours(middles), features.spreads(middles) < features.FLAT
        for group in range(len(self.patterns)):
            alike = features.apart(colours, median(colours[self.labels == group])) < features.FLAT
            if (features.spreads(tiles[alike]) < features.FLAT).any():
                found += self.cut.lines_between(alike & is_plain)
        return found

    @property
    def has_texture(self) -> bool:
        """Whether the floor or the wall is more than a flat block: it has a pattern, or lines round it."""
        is_ruled = any((lines >= LINE).sum() > (lines >= 0).sum() / 2 for lines in self._lines)
        return is_ruled or bool(self.patterns.max() > features.FLAT / 4)

    @cached_property
    def has_thin_walls(self) -> bool:
        """Whether bold lines part some like tiles and not others, which a grid's lines don't."""
        for lines in self._lines:
            faintest = np.where(lines < 0, 255, lines).min(axis=1, keepdims=True)
            if (lines > 2 * faintest + _BOLD).sum() >= max(2, _FEW_WALLS * (lines >= 0).sum()):
                return True
        return False

    @cached_property
    def coarser(self) -> tuple[tuple[int, float], ...]:
        """Across and down: how many cells make one tile, and at which of them the first tile begins."""
        return tuple(_coarser(labels) for labels in (self.labels.T, self.labels))

    @property
    def is_cut_too_fine(self) -> bool:
        """Whether the lone tiles lie together, as a sprite's pieces do, or several cells make one tile."""
        lone = np.where((self.counts[self.labels] == 1)[..., None], features.colours(self.cut.cells), np.nan)
        steps = np.concatenate([abs(np.diff(lone, axis=axis)).max(axis=2).ravel() for axis in (0, 1)])
        are_pieces = 2 * np.isfinite(steps).sum() > max(len(self.lone), 2) or (steps < LINE).any()
        return bool(are_pieces or any(step > 1 for step, _ in self.coarser))

    @cached_property
    def is_tiles(self) -> bool:
        """Whether a few kinds of tile make up nearly all of it."""
        size = self.labels.size
        return bool(
            size >= _FEWEST_TILES
            and (min(self.labels.shape) > FEWEST or len(self.lone) > 1)
            and 2 <= len(self.counts) <= min(_MOST_GROUPS, size / 2)
            and self.main_share >= _MAIN_TWO
            and self.mixed <= _MOST_MIXED
            and not (self.is_cut_too_fine or self.has_thin_walls)
        )

    @property
    def is_a_drawing(self) -> bool:
        """Whether no other cut will make tiles of it: it has far too many groups, or walls between rooms."""
        are_rooms = len(self.counts) < FEW_GROUPS or self.main_share < _MAIN_TWO
        return len(self.counts) > 1.5 * _MOST_GROUPS or (are_rooms and self.has_thin_walls)

    @property
    def is_plain(self) -> bool:
        """Whether it has few groups, and is mostly two of them."""
        return len(self.counts) <= FEW_GROUPS and self.main_share >= TWO_MATERIALS

    @property
    def disorder(self) -> float:
        """About the number of groups. A wrong cut mixes tiles, or cuts the lone ones to pieces."""
        minor = 1 - self.main_share + len(self.counts) / self.labels.size
        oddities = _ENDLESS * (len(self.lone) < 2) + _UNUSUAL * self.is_oblong
        return len(self.counts) + _MINOR * minor + _MIXED * self.mixed + oddities


def _coarser(labels: Array) -> tuple[int, float]:
    """How many rows make one tile, and at which of them the first tile begins.

    Several do where nearly all changes of group lie so many rows apart, or where every other row is a space.
    """
    rows = 1 + np.nonzero(labels[1:] + labels[:-1] == 1)[0]  # Between the two main groups.
    for step in range(min(_MOST_PARTS, len(labels) // FEWEST), 1, -1):
        changes = np.bincount(rows % step, minlength=step)
        if len(set(rows)) > 1 and changes.max() > 2 * FEWEST + _LOPSIDED * (len(rows) - changes.max()):
            return step, int(changes.argmax())
    for first in (0, 1):
        spaces, rest = labels[first::2], labels[1 - first :: 2]
        blank = np.bincount(spaces.ravel()).argmax()
        fewest = _FEWEST_SPACES if blank in rest else 2  # A few rows of floor may be chance.
        is_written = (rest != blank).sum() >= _FEWEST_TILES
        if is_written and len(spaces) >= fewest and (spaces != blank).sum() <= 1 + _STRAYS * spaces.size:
            return 2, first + 0.5
    return 1, 0


def best(picture: Picture, lattices: Iterable[tuple[Array, Array]]) -> Field | None:
    """The tidiest field on these lattices. Unless one of the first two cuts is promising, there is none."""
    found, is_promising = list[Field](), False

    def cost(field: Field) -> float:
        """A part of the field has fewer groups than all of it, and is no better for that."""
        return field.disorder + _MINOR * (1 - field.area / max(each.area for each in found))

    for tried, field in enumerate(_candidates(picture, lattices)):
        if field.is_tiles:
            found.append(field)
            has_no_ends = len(field.counts) == 2 and field.counts[1] > 4 * _FEWEST_TILES
            if cost(field) < _CLEAR + _ENDLESS * has_no_ends:
                return field
        is_promising |= field.main_share >= _MAIN_TWO and not field.has_thin_walls
        if not found and tried < 2 and (field.is_a_drawing or (tried and not is_promising)):
            break
    return min(found, key=lambda field: cost(field) + _UNUSUAL * (field is not found[0]), default=None)


def _candidates(picture: Picture, lattices: Iterable[tuple[Array, Array]]) -> Iterator[Field]:
    """The fields on the picture's lattices, and then on those of the part where the best of them lies.

    Axes, panels and windows draw a lattice off its tiles, so it is found better without them.
    """
    cutter, tried = cutting.Cutter(picture), []
    for xs, ys in lattices:
        for field in _fields_on(cutter, xs, ys):
            tried.append(field)
            yield field
    if (near := min(tried, key=lambda field: field.disorder, default=None)) and near.mixed < 2 * _MOST_MIXED:
        corners = np.array([near.cut.xs[[0, -1]], near.cut.ys[[0, -1]]]).T
        around = corners + np.outer((-_AROUND, _AROUND), near.cut.pitch)
        (left, top), (right, bottom) = around.clip(0, picture.size).astype(int).tolist()
        part = picture.cropped(slice(top, bottom), slice(left, right))
        if math.prod(part.size) < _PART * math.prod(picture.size):
            for xs, ys in itertools.islice(tiled.lattices(part), 2):
                yield from _fields_on(cutter, xs + left, ys + top)


def _fields_on(cutter: cutting.Cutter, xs: Array, ys: Array) -> Iterator[Field]:
    """The field on a lattice, and on a coarser one if its groups show that."""
    if (cut := cutter.cut(xs, ys)) is None or (field := _field_of(cut, cutter.picture.size)) is None:
        return
    yield field
    coarser = []
    for edges, own, (step, first) in zip((xs, ys), field.cut[:2], field.coarser, strict=True):
        start = (np.searchsorted(edges, own[0]) + first + 0.5) % step - 0.5
        coarser.append(edges[0] + (edges[1] - edges[0]) * np.arange(start, len(edges) - 0.25, step))
    if min(map(len, coarser)) > FEWEST:
        yield from _fields_on(cutter, *coarser)


def _field_of(cut: Cut, size: tuple[int, int]) -> Field | None:
    """The likeliest rectangle of cells. It is the whole picture if that is plain, or alone has the ends."""
    is_flush = np.allclose([cut.xs[[0, -1]], cut.ys[[0, -1]]], np.outer(size, (0, 1)), atol=2)
    whole = _trimmed(cut) if is_flush else None
    if whole and whole.is_tiles and whole.is_plain:
        return whole
    part = (box := extent.field_box(cut)) and _trimmed(cut.part(*box))
    if part and (frame := extent.frame_round(cut, cut.place_of(part.cut))):
        part = Field(cut.part(*frame))
    return whole if whole and whole.is_tiles and (not part or len(part.lone) < 2) else part


def _trimmed(cut: Cut) -> Field:
    """The field without the cells that its groups show to be margin."""
    field = Field(cut)
    if len(field.counts) > 2 * _MOST_GROUPS:
        return field
    box = extent.inner_box(cut, field.labels)
    return _trimmed(cut.part(*box)) if field.labels[box].size < field.labels.size else field
