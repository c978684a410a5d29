"""The field of tiles in a picture: of the ways to cut it, the one that gives the fewest groups."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mazeimg.core.picture import Array, Picture
from mazeimg.lattice.tiled import FEWEST, SQUARE
from mazeimg.readers.tiles import cutting, field, groups, likeness
from mazeimg.readers.tiles.cutting import LINE, Cut

_FEWEST_TILES, _MOST_GROUPS, _MOST_LONE = 12, 24, 4
_MAIN_TWO, _MAIN_THREE, _MOST_MIXED = 0.7, 0.88, 0.12
"""A field's commonest two groups have the first share of it, and three with a few lone tiles the second."""
_CLEAR_GROUPS, _CLEAR_SHARE = 6, 0.8
"""No other cut is tried after one with so few groups, and its ends, whose main two groups have this share."""
_MINOR, _MIXED, _ENDLESS, _UNUSUAL = 10, 30, 5, 1.5
"""As how many more groups these count against a cut: tiles outside the main two groups and mixed groups (each
by its share), having no ends, and being oblong or not the likeliest lattice."""
_BOLD, _FEW_WALLS = 50, 0.03
"""A wall is twice as strong as a grid's line, and so many levels more. Fewer than this share are noise."""


@dataclass(frozen=True, eq=False)
class Tiles:
    """A field, with each tile's group."""

    cut: Cut
    labels: Array

    @cached_property
    def counts(self) -> Array:
        """How many tiles each group has, from the commonest on."""
        return np.bincount(self.labels.ravel())

    @property
    def lone(self) -> list[int]:
        """The groups of one tile."""
        return [int(group) for group in np.flatnonzero(self.counts == 1)]

    @property
    def main_share(self) -> float:
        return float(self.counts[:2].sum() / self.labels.size)

    @cached_property
    def mixed(self) -> float:
        """The share of the coarse differences between tiles that their groups leave unexplained.

        It is high for a wrong cut, and for a maze of lines, whose cells have like colours in unlike places.
        """
        labels = self.labels.ravel()
        coarse = likeness.layouts(likeness.tones(self.cut.cells), 3).reshape(len(labels), 3, -1)
        left = coarse - groups.means(coarse, labels)[labels]
        return float(left.var(axis=2).mean() / max(coarse.var(axis=0).mean(), 1e-9))

    @cached_property
    def patterns(self) -> Array:
        """How much the tiles of the two main groups vary within themselves."""
        spreads = likeness.tones(self.cut.cells).std(axis=(2, 3)).max(axis=2)
        return groups.means(spreads.ravel(), self.labels.ravel())[:2]

    def lines_within(self, group: int) -> list[Array]:
        """The strengths of the level and the upright lines between two tiles of a group. Elsewhere, -1."""
        both = (self.cut.levels[1:-1], self.labels), (self.cut.uprights[:, 1:-1].T, self.labels.T)
        return [
            np.where((rows[1:] == group) & (rows[:-1] == group), lines, np.int16(-1)) for lines, rows in both
        ]

    @property
    def has_texture(self) -> bool:
        """Whether the floor or the wall is more than a flat block: it has a pattern, or lines round it."""
        lines = (self.lines_within(group)[0] for group in (0, 1))
        is_ruled = any((each >= LINE).sum() > (each >= 0).sum() / 2 for each in lines)
        return is_ruled or bool(self.patterns.max() > likeness.FLAT / 4)

    @property
    def has_walls_between(self) -> bool:
        """Whether bold lines part some plain tiles and not others. Those are walls, and no grid."""
        for group in np.flatnonzero(self.patterns < likeness.FLAT).tolist():
            for lines in self.lines_within(group):
                faintest = np.where(lines < 0, 255, lines).min(axis=1, keepdims=True)
                if (lines > 2 * faintest + _BOLD).sum() >= max(2, _FEW_WALLS * (lines >= 0).sum()):
                    return True
        return False

    @property
    def is_a_field(self) -> bool:
        """Whether a few kinds of tile make up nearly all of it."""
        size, common = self.labels.size, self.counts[self.counts > 1]
        return bool(
            size >= _FEWEST_TILES
            and 2 <= len(self.counts) <= min(_MOST_GROUPS, size / 2)
            and self.main_share >= _MAIN_TWO
            and common[:3].sum() + min(len(self.lone), _MOST_LONE) >= _MAIN_THREE * size
            and self.mixed <= _MOST_MIXED
            and not self.has_walls_between
        )

    @property
    def is_clear(self) -> bool:
        """Whether no other cut can be better."""
        if len(self.counts) == 2:
            return bool(self.counts[1] > 4 * _FEWEST_TILES)
        has_ends = 2 <= len(self.lone) <= _MOST_LONE
        return has_ends and len(self.counts) <= _CLEAR_GROUPS and self.main_share >= _CLEAR_SHARE

    @property
    def disorder(self) -> float:
        """About the number of groups. A wrong cut mixes tiles, or cuts the lone ones to pieces."""
        minor = 1 - self.main_share + len(self.counts) / self.labels.size
        is_oblong = not math.isclose(*self.cut.pitch, rel_tol=SQUARE)
        faults = _MINOR * minor + _MIXED * self.mixed + _ENDLESS * (len(self.lone) < 2) + _UNUSUAL * is_oblong
        return len(self.counts) + faults


def tiles_of(picture: Picture) -> Tiles | None:
    """The picture's field. None for a photo, a drawing of lines, and whatever else has none."""
    found: list[Tiles] = []
    for cut in cutting.cuts(picture):
        if (part := field.field_of(cut)) is not None and (tiles := _grouped(part)).is_a_field:
            found.append(tiles)
            if tiles.is_clear:
                break
    return min(found, key=lambda tiles: tiles.disorder + _UNUSUAL * (tiles is not found[0]), default=None)


def _grouped(cut: Cut) -> Tiles:
    """The field's groups, once they have shown what else is not of it, such as the spaces between glyphs."""
    labels = groups.grouped(cut.cells)
    while labels.max() < 2 * _MOST_GROUPS and labels[box := field.trimmed(labels)].size < labels.size:
        cut = cut.part(*box)
        labels = groups.grouped(cut.cells)
    for axis, first in itertools.product((0, 1), repeat=2):
        lines = np.moveaxis(labels, axis, 0)
        gaps = lines[1 - first :: 2]
        if len(gaps) >= FEWEST and not np.ptp(gaps) and gaps[0, 0] not in lines[first::2]:
            cut = cut.every_other(axis, first)
            labels = groups.grouped(cut.cells)
    return Tiles(cut, labels)
