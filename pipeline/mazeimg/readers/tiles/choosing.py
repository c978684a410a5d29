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
FEW_GROUPS, TWO_MATERIALS = 6, 0.85
"""A plain field has so few groups, of which the main two have this share."""
_MINOR, _MIXED, _ENDLESS, _UNUSUAL = 10, 30, 5, 1.5
"""As how many more groups these count against a cut: tiles outside the main two groups and mixed groups (each
by its share), having no ends, and being oblong or not the likeliest lattice."""
_STROKES, _ONE_WALL = 0.12, 0.8
"""A piece of a line leaves this share of its tile blank, and a drawing has this share of such tiles. Unless
the second share of them is alike, they are no tile of wall."""
_LOPSIDED = 4
"""Where every other cut parts so many times as many unlike tiles as the rest, only those are cuts."""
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
    def is_oblong(self) -> bool:
        return not math.isclose(*self.cut.pitch, rel_tol=SQUARE)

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
        cut, found = self.cut, []
        shades = np.where(self.labels == group, cut.cells[:, :, 1:-1:2, 1:-1:2, 1].mean(axis=(2, 3)), np.nan)
        for lines, rows in (cut.levels[1:-1], shades), (cut.uprights[:, 1:-1].T, shades.T):
            found.append(np.where(abs(np.diff(rows, axis=0)) < _BOLD / 2, lines, np.int16(-1)))
        return found

    def ruled_part(self) -> tuple[slice, slice]:
        """The rows and columns without those at the border that lack the lines of a ruled floor."""
        found = []
        for lines, labels in zip(self.lines_within(0)[::-1], (self.labels, self.labels.T), strict=True):
            ruled, pairs = (lines >= LINE).sum(axis=0), (lines >= 0).sum(axis=0)
            is_page = (
                (4 * ruled < pairs) & (2 * pairs > labels.shape[1]) & (3 * ruled.sum() > 2 * pairs.sum())
            )
            first, last = np.flatnonzero(~is_page)[[0, -1]].tolist()
            found.append(slice(first, last + 1) if last - first >= FEWEST else slice(0, len(labels)))
        return found[0], found[1]

    @property
    def is_cut_too_fine(self) -> bool:
        """Whether the lone tiles lie together, as a sprite's pieces do, or all rows or columns come twice."""
        is_lone = self.counts[self.labels] == 1
        touching = (is_lone[1:] & is_lone[:-1]).sum() + (is_lone[:, 1:] & is_lone[:, :-1]).sum()
        for lines, first in itertools.product((self.labels, self.labels.T), (0, 1)):
            changes = (lines[1:] != lines[:-1]).sum(axis=1)
            if (
                np.count_nonzero(changes) > 1
                and changes[first::2].sum() > 2 * FEWEST + _LOPSIDED * changes[1 - first :: 2].sum()
            ):
                return True
        return bool(2 * touching > max(len(self.lone), 2) or (touching, len(self.lone)) == (1, 2))

    @property
    def has_texture(self) -> bool:
        """Whether the floor or the wall is more than a flat block: it has a pattern, or lines round it."""
        lines = (self.lines_within(group)[0] for group in (0, 1))
        is_ruled = any((each >= LINE).sum() > (each >= 0).sum() / 2 for each in lines)
        return is_ruled or bool(self.patterns.max() > likeness.FLAT / 4)

    @cached_property
    def has_walls_between(self) -> bool:
        """Whether bold lines part some plain tiles and not others. Those are walls, and no grid."""
        for group in np.flatnonzero(self.patterns < likeness.FLAT).tolist():
            for lines in self.lines_within(group):
                faintest = np.where(lines < 0, 255, lines).min(axis=1, keepdims=True)
                if (lines > 2 * faintest + _BOLD).sum() >= max(2, _FEW_WALLS * (lines >= 0).sum()):
                    return True
        return False

    @cached_property
    def has_strokes(self) -> bool:
        """Whether ink runs out of many tiles, in many ways, as the lines of a maze do.

        A wall's tile may show the floor too, but is the same each time.
        """
        tiles = likeness.tones(self.cut.cells[self.counts[self.labels] > 1])
        some = tiles[:, 1::3, 1::3].reshape(-1, 3)
        ground = some[np.argsort(some.sum(axis=1))[len(some) // 2]]
        off = likeness.apart(some, ground)
        if not len(far := some[off > max(likeness.FLAT, np.sort(off)[-len(off) // 50] / 2)]):
            return False
        ink = np.sort(far, axis=0)[len(far) // 2] - ground
        is_ink = (tiles - ground) @ ink > 0.5 * ink @ ink
        has_ground = (likeness.apart(tiles, ground) < likeness.FLAT / 2).mean(axis=(1, 2)) > _STROKES
        pieces = is_ink[
            has_ground & (is_ink[:, [0, -1]].any(axis=(1, 2)) | is_ink[..., [0, -1]].any(axis=(1, 2)))
        ]
        through = (pieces.all(axis=axis).any(axis=1).sum() for axis in (1, 2))  # No glyph runs both ways.
        if len(pieces) < _STROKES * len(tiles) or min(through) < _FEW_WALLS * len(tiles):
            return False
        usual = pieces.mean(axis=0) > 0.5
        is_usual = (pieces != usual).sum(axis=(1, 2)) < usual.sum() / 3
        return bool(is_usual.mean() < _ONE_WALL)

    @property
    def is_a_field(self) -> bool:
        """Whether a few kinds of tile make up nearly all of it."""
        size, common = self.labels.size, self.counts[self.counts > 1]
        return bool(
            size >= _FEWEST_TILES
            and (min(self.labels.shape) > FEWEST or len(self.lone) > 1)
            and 2 <= len(self.counts) <= min(_MOST_GROUPS, size / 2)
            and self.main_share >= _MAIN_TWO
            and common[:3].sum() + min(len(self.lone), _MOST_LONE) >= _MAIN_THREE * size
            and self.mixed <= _MOST_MIXED
            and not (self.has_walls_between or self.is_cut_too_fine or self.has_strokes)
        )

    @property
    def is_plain(self) -> bool:
        """Whether it has few groups, and is mostly two of them."""
        return len(self.counts) <= FEW_GROUPS and self.main_share >= TWO_MATERIALS

    @property
    def is_a_drawing(self) -> bool:
        """Whether it is so unlike a field that no other cut will make one of it."""
        return len(self.counts) > 1.5 * _MOST_GROUPS or (
            self.has_walls_between and len(self.counts) < FEW_GROUPS
        )

    @property
    def is_clear(self) -> bool:
        """Whether no other cut can be better."""
        if len(self.counts) == 2:
            return bool(self.counts[1] > 4 * _FEWEST_TILES)
        has_ends = 2 <= len(self.lone) <= np.clip(self.labels.size // 10, 2, _MOST_LONE)
        return bool(has_ends) and not self.is_oblong and self.is_plain

    @property
    def disorder(self) -> float:
        """About the number of groups. A wrong cut mixes tiles, or cuts the lone ones to pieces."""
        minor = 1 - self.main_share + len(self.counts) / self.labels.size
        faults = (
            _MINOR * minor + _MIXED * self.mixed + _ENDLESS * (len(self.lone) < 2) + _UNUSUAL * self.is_oblong
        )
        return len(self.counts) + faults


def tiles_of(picture: Picture) -> Tiles | None:
    """The picture's field. None for a photo, a drawing of lines, and whatever else has none."""
    found: list[Tiles] = []
    for tried, cut in enumerate(cutting.cuts(picture)):
        if (part := field.field_of(cut)) is None:
            continue
        tiles = _grouped(part)
        # Tiles that go on beyond a mixed field were too unlike to take in, as those of a photo are.
        goes_on = (
            np.sum((cut.levels[:-1] > _BOLD) & (cut.uprights[:, :-1] > _BOLD)) > 1.25 * tiles.labels.size
        )
        if tiles.is_a_field and not (goes_on and tiles.main_share < TWO_MATERIALS):
            found.append(tiles)
            if tiles.is_clear:
                break
        elif not found and tried < 2 and tiles.is_a_drawing:
            break
    return min(found, key=lambda tiles: tiles.disorder + _UNUSUAL * (tiles is not found[0]), default=None)


def _grouped(cut: Cut) -> Tiles:
    """The field's groups, once they have shown what else is not of it."""
    tiles = Tiles(cut, groups.grouped(cut.cells))
    while len(tiles.counts) <= 2 * _MOST_GROUPS and (smaller := _smaller(tiles)) is not None:
        tiles = Tiles(smaller, groups.grouped(smaller.cells))
    return tiles


def _smaller(tiles: Tiles) -> Cut | None:
    """The field without its labels, the page round its lines or the spaces between its glyphs, if any."""
    cut, labels = tiles.cut, tiles.labels
    for box in field.trimmed(labels), tiles.ruled_part():
        if labels[box].size < labels.size:
            return cut.part(*box)
    for axis, first in itertools.product((0, 1), repeat=2):
        lines = np.moveaxis(labels, axis, 0)
        gaps, fewest = (
            lines[1 - first :: 2],
            _FEWEST_TILES if lines[1 - first, 0] in lines[first::2] else FEWEST,
        )
        if len(gaps) >= fewest and len(lines[first::2]) >= FEWEST and not np.ptp(gaps):
            return cut.every_other(axis, first)
    return None
