"""A field's tile set: a few tiles of each group, their colours, and what they stand on."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from mazeimg.core.picture import Array, Picture, Point, over
from mazeimg.readers.tiles import features, groups
from mazeimg.readers.tiles.field import Field

BEHIND = 0.3
"""A tile stands on a material that shows in this share of its rim."""
SAME_PAINT = 16
"""A thing within so many levels of the wall's colour may be a part of the wall."""
_MATERIAL = 0.08
"""A floor or a wall has at least this share of the tiles, unless nothing else has."""
_PLAIN_LEAD, _PLAINER = 0.15, 0.7
"""The floor shows behind the sprites by so much more than the wall does, or has this share of its ink."""
_MARK = 0.15
"""A figure with less contrast is a blemish, and says nothing about the floor."""
_EXAMPLES, _COMPARED = 12, 3
"""So many tiles stand for a group, from its darkest to its lightest. So many are looked into."""


class Tileset:
    """The measures of a field's groups. An array has a row for each group."""

    def __init__(self, field: Field, picture: Picture) -> None:
        self.field, self.picture, self.counts = field, picture, field.counts
        self.groups = range(len(field.counts))
        least = max(groups.RARE + 1, _MATERIAL * field.labels.size)
        self.materials = [group for group in self.groups if self.counts[group] >= least] or [0]
        """The groups that are common enough to be the floor."""

    @cached_property
    def _examples(self) -> list[tuple[Array, Array]]:
        """The rows and columns of some tiles of each group. The first is of middling brightness."""
        brightness, found = features.colours(self.field.cut.cells).sum(axis=2), []
        for group, count in enumerate(self.counts):
            rows, columns = np.nonzero(self.field.labels == group)
            ranks = np.linspace(0, count - 1, min(count, _EXAMPLES)).round().astype(np.intp)
            chosen = np.argsort(brightness[rows, columns])[np.roll(ranks, -(len(ranks) // 2))]
            found.append((rows[chosen], columns[chosen]))
        return found

    @cached_property
    def samples(self) -> list[Array]:
        """The tones of some tiles of each group."""
        return [self.field.cut.tones[places] for places in self._examples]

    def cell(self, group: int) -> Point:
        """The column and row of a typical tile of a group."""
        rows, columns = self._examples[group]
        return int(columns[0]), int(rows[0])

    def crop(self, cell: Point) -> Array:
        """A tile in the picture's own pixels."""
        (x, y), cut = cell, self.field.cut
        (top, bottom), (left, right) = np.round([cut.ys[y : y + 2], cut.xs[x : x + 2]]).clip(0).astype(int)
        return np.ascontiguousarray(over(self.picture.colours(np.s_[top:bottom, left:right])))

    def colours(self, group: int, floor: int | None = None) -> Array:
        """The RGB samples of a group's typical tile, without those that show the floor."""
        rgb = self.field.cut.cells[self.cell(group)[::-1]][1:-1, 1:-1].astype(float)
        if floor is None or group == floor:
            return np.asarray(rgb.reshape(-1, 3))
        off = self.off(group, floor)
        return np.asarray(rgb[off >= off.max() / 2])

    def colour(self, group: int, floor: int | None = None) -> Array:
        """The middle one of those colours."""
        colours = self.colours(group, floor)
        return np.asarray(colours[np.argsort(colours.sum(axis=1))[len(colours) // 2]])

    def off(self, group: int, material: int) -> Array:
        """How far each place in a group's typical tile is from the material."""
        return features.apart(self.samples[group][0], self.samples[material].mean(axis=0))

    def is_flat(self, group: int) -> bool:
        """Whether a group's tiles are of one colour."""
        return bool(features.spreads(self.samples[group][0, 1:-1, 1:-1]) < features.FLAT / 2)

    @cached_property
    def apart(self) -> Array:
        """How far the groups' colours are from each other."""
        palettes = np.array([self.field.cut.palettes[places].mean(axis=0) for places in self._examples])
        return features.distances(palettes, palettes)

    @cached_property
    def shown(self) -> dict[int, Array]:
        """For each material, how often each place in each group's tiles shows it."""
        own = [self.samples[material] for material in self.materials]
        varies = [
            np.sort(features.apart(tiles[:, None], tiles), axis=1)[:, min(1, len(tiles) - 1)] for tiles in own
        ]
        leeways = features.FLAT + np.array([np.sort(each, axis=None)[each.size * 3 // 4] for each in varies])
        shown = []
        for group, tiles in enumerate(self.samples):
            off = np.array(
                [features.apart(tiles[:_COMPARED, None], material).min(axis=1) for material in own]
            )
            shows = off < leeways[:, None, None, None]
            if group not in self.materials:  # Dark textures are near enough to pass for each other.
                shows &= off < off.min(axis=0) + features.FLAT / 4
            shown.append(shows.mean(axis=1))
        return dict(zip(self.materials, np.stack(shown, axis=1), strict=True))

    def cover(self, material: int) -> Array:
        """The share of the material that each group's tiles hide."""
        return np.asarray(1 - self.shown[material].mean(axis=(1, 2)))

    def behind(self, material: int) -> Array:
        """The share of each group's rim that shows the material."""
        shown = self.shown[material]
        return np.asarray((shown[:, [0, -1]].mean(axis=(1, 2)) + shown[..., [0, -1]].mean(axis=(1, 2))) / 2)

    @cached_property
    def floor(self) -> int | None:
        """The material that the sprites stand on. None where they fill their tiles."""
        if len(self.materials) == 1:
            return self.materials[0]
        votes = {}
        for material in self.materials:
            stands = (self.behind(material) >= BEHIND) & (self.cover(material) > 0)
            stands &= self.behind(material) + self.cover(material) >= 1  # Else it is a rim or a shadow on it.
            stands &= np.array([self.off(group, material).max() > _MARK for group in self.groups])
            shows = (self.behind(material) + 1 - self.cover(material)) / 2
            votes[material] = np.where(self.counts == 1, 1, 0.5) @ (stands * shows)
        best, second = sorted(votes, key=votes.__getitem__, reverse=True)[:2]
        if min(self.behind(best)[second], self.behind(second)[best]) >= 2 * BEHIND:
            # Both are figures on one ground, as crumbs and crosses are. The smaller lies on the floor.
            ink = {group: self.samples[group].std(axis=(1, 2)).mean() for group in (best, second)}
            plainer, other = sorted(ink, key=ink.__getitem__)
            return plainer if ink[plainer] < _PLAINER * ink[other] else None
        # An ore may lie in the wall, while the player stands on the floor.
        lies_in_second = (self.behind(second) > self.behind(best).clip(BEHIND)) & (
            self.cover(second) > BEHIND
        )
        is_split = (lies_in_second & (self.behind(second) + self.cover(second) >= 1))[self.field.lone].any()
        tile = self.samples[best][0]  # A tree and a sprite may both stand on the page, and no floor show.
        is_large = (features.apart(features.middles(tile, 0), features.grounds(tile)) > _MARK).mean() > 0.5
        is_a_sprite = is_large and features.are_figures(tile, BEHIND)
        return best if votes[best] - votes[second] >= _PLAIN_LEAD and not (is_split or is_a_sprite) else None
