"""The patches of colour in a picture, which are its symbols. They are found, and painted over with floor."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core import texture
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import WIDE
from mazeimg.core.errors import UsageError
from mazeimg.core.maze import Maze, Thing
from mazeimg.core.options import Options
from mazeimg.core.passable import parse_colour
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.core.points import rounded
from mazeimg.rules import labels
from mazeimg.rules.materials import APART, MOST_COLOURS, Materials, commonest, distances
from mazeimg.rules.things import SMALLER

_NAMED = 150
"""A colour's name, such as `green`, fits the nearest colour within this distance."""
_LONGEST = 5
"""In corridors. A colour with a longer patch is a margin's, a grid's or a second wall's."""
_MOST_PATCHES = 2000
"""A colour with more is a pattern."""
_SPECK = 0.08
"""In corridors. Where a picture is not exact, a thinner patch is the blurred edge of another."""
_FRINGE = 2
"""So many pixels round such a patch are tinted by it."""
_OUTLINE = 0.15
"""A patch's outline is no thicker than this share of it."""
_SMALLEST = 0.15
"""In corridors. A shorter patch is dirt."""


class Patch(NamedTuple):
    name: str
    """Its colour, as `#rrggbb`. Where labels tell those of one colour apart, `/` and a number follow."""
    pixels: Array
    """Their `x, y`."""
    is_lifted: bool = False
    """Whether it was painted over, because a rule uses it. It is then no end."""

    def covers(self, pixel: Point) -> bool:
        return bool(np.hypot(*(self.pixels.mean(axis=0) - pixel)) <= self.side / 2)

    @property
    def side(self) -> float:
        """The longer one."""
        return float(np.ptp(self.pixels, axis=0).max() + 1)

    def on(self, maze: Maze) -> Thing | None:
        """The patch as elements of a maze's floor, or None where it lies beside that."""
        within, middle = maze.board.map, self.pixels.mean(axis=0)
        if not within.covers(rounded(middle)):
            return None
        cells = np.unique(within.to_cells(self.pixels), axis=0)
        cells = cells[maze.mask[cells[:, 1], cells[:, 0]]]
        if not len(cells):
            return None
        centres, low, high = within.to_pixels(cells), self.pixels.min(axis=0), self.pixels.max(axis=0)
        is_covered = ((centres >= low) & (centres <= high)).all(axis=1)
        is_covered[nearest := np.hypot(*(centres - middle).T).argmin()] = True
        return Thing(self.name, rounded(cells[nearest]), cells[is_covered], self.side)


def named(text: str, names: list[str]) -> str | None:
    """Of some colours as `#rrggbb`, the one that a text such as `red` means. None where it means none."""
    try:
        wanted = np.array(parse_colour(text, "--collect")[:3])
    except UsageError:
        return None
    apart = {name: np.linalg.norm(np.array([*bytes.fromhex(name[1:7])]) - wanted) for name in names}
    return min((name for name in names if apart[name] <= _NAMED), key=apart.__getitem__, default=None)


def paired_colours(attempt: Attempt) -> dict[str, str]:
    """For an exact picture that failed: a colour that suggests `keys`, and one that suggests `portals`.

    Either has two or three patches, which for portals are of one size.
    """
    if attempt.picture is None or attempt.error is None or attempt.board is None:
        return {}
    materials = Materials.of(attempt.picture, attempt.options, attempt.board)
    colours = reversed(_sides([] if materials.tolerance else find(materials)).items())
    return {"keys" if _has_key(sides) else "portals": name for name, sides in colours if 2 <= len(sides) <= 3}


def _has_key(sides: list[float]) -> bool:
    return min(sides) < SMALLER * max(sides)


def _sides(patches: list[Patch]) -> dict[str, list[float]]:
    sides = defaultdict(list)
    for patch in patches:
        sides[patch.name].append(patch.side)
    return sides


def lifted(materials: Materials, options: Options) -> tuple[Array | None, tuple[Patch, ...]]:
    """The picture's RGB with floor in the place of its patches, or None where it has none; and the patches.

    A patch that may mark an end stays in the picture.
    """
    patches = find(materials)
    colours = _sides(patches)
    of_ends = {named(place, [*colours]) for place in options.places if isinstance(place, str)}
    wanted = {named(text, [*colours]) for text in (options.collect or "").split(",")}
    wanted |= {name for name, sides in colours.items() if options.keys and _has_key(sides)}
    if options.portals:
        patches = _by_label(materials, patches, wanted | of_ends)
        wanted |= {name for name, sides in _sides(patches).items() if len(sides) > 1}
    patches = [each._replace(is_lifted=each.name in wanted) for each in patches if each.name not in of_ends]
    chosen = [patch for patch in patches if patch.is_lifted]
    clean = materials.shown.copy() if chosen else None
    for patch in chosen:
        assert clean is not None
        _paint_over(clean, patch, materials)
    return clean, tuple(patches)


def _by_label(materials: Materials, patches: list[Patch], taken: set[str | None]) -> list[Patch]:
    """The patches and the labels, where those that look alike share a name. The `taken` colours stay.

    A colour in which no two look alike stays one name. The walls' colour counts only where two do.
    """
    ink = f"#{bytes(materials.wall).hex()}"
    figures = [Patch(ink, pixels) for pixels in labels.free_standing(materials)]
    owners = np.full(materials.shown.shape[:2], -1, np.int32)
    wholes = [patch for patch in patches if patch.name in taken]
    # A smaller one that lies within another is its colour, or what is printed on it.
    for each in sorted(figures + patches, key=lambda each: -each.side):
        if (owner := owners[rounded(each.pixels.mean(axis=0))[::-1]]) < 0 and each.name not in taken:
            wholes.append(each._replace(pixels=labels.hull(each.pixels)))
            owners[tuple(wholes[-1].pixels.T[::-1])] = len(wholes) - 1
        elif owner >= 0 and wholes[owner].name == ink:
            wholes[owner] = wholes[owner]._replace(name="" if each.name in taken else each.name)
    found = []
    for name in dict.fromkeys(each.name for each in wholes if each.name):
        group = [each for each in wholes if each.name == name]
        firsts = labels.twins(materials, [each.pixels for each in group], name == ink)
        has_twin = np.bincount(firsts)[firsts] > 1
        if name != ink and (name in taken or not has_twin.any() or not firsts.any()):
            found += group
        else:
            found += [group[k]._replace(name=f"{name}/{firsts[k]}") for k in np.flatnonzero(has_twin)]
    return found


def _paint_over(clean: Array, patch: Patch, materials: Materials) -> None:
    """Put floor on a patch and its blurred edge, and on its outline where floor lies all round that."""
    outline = max(_FRINGE, round(_OUTLINE * patch.side)) if patch.side >= WIDE else 0
    (left, top), (right, bottom) = (
        (patch.pixels.min(axis=0) - outline - 2).clip(0),
        patch.pixels.max(axis=0) + outline + 3,
    )
    shown = materials.shown[top:bottom, left:right]
    beyond = np.ones(shown.shape[:2], np.uint8)
    beyond[patch.pixels[:, 1] - top, patch.pixels[:, 0] - left] = 0
    away = cv2.distanceTransform(beyond, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    covered = away == 0
    if (distances(shown[(away > outline) & (away <= outline + 1)], materials.floor) <= APART).all():
        covered = away <= outline
    elif materials.tolerance:
        covered |= (away <= _FRINGE + 1) & (distances(shown, materials.wall) > 2 * APART)
    clean[top:bottom, left:right][covered] = materials.floor


def _is_blend(materials: Materials) -> Mask:
    """Whether each pixel lies between the floor's colour and the walls', as a soft edge does."""
    along = materials.wall.astype(np.float32) - materials.floor
    offsets = materials.shown.astype(np.float32) - materials.floor
    share = (offsets @ along / float(along @ along)).clip(0, 1)
    return distances(offsets, share[..., None] * along) <= APART


def find(materials: Materials) -> list[Patch]:
    """The connected parts of each colour that is neither of the materials."""
    shown, floor, wall, tolerance, _ = materials
    is_odd = ~_is_blend(materials)
    corridor = texture.corridor_width(is_odd | materials.is_nearer_floor())
    if corridor < WIDE and not tolerance:  # Here no edge is soft, so a grey is meant too.
        is_odd = (shown != floor).any(axis=2) & (shown != wall).any(axis=2)
    speck = np.ones((max(2, round(_SPECK * corridor)) if tolerance else 1,) * 2, np.uint8)
    patches = []
    for _ in range(MOST_COLOURS):
        if not (solid := cv2.erode(is_odd.view(np.uint8), speck).view(bool)).any():
            break
        colour, same = commonest(shown[solid], tolerance)[0], np.zeros_like(is_odd)
        same[is_odd] = distances(shown[is_odd], colour) <= tolerance
        is_odd = is_odd & ~same
        _, parts, boxes, _ = cv2.connectedComponentsWithStats(
            same.view(np.uint8), connectivity=4 if corridor < WIDE else 8
        )
        kept = np.unique(parts[cv2.erode(same.view(np.uint8), speck).view(bool)])
        kept = kept[boxes[kept, 2:4].max(axis=1) >= _SMALLEST * corridor]
        if len(kept) <= _MOST_PATCHES and boxes[kept, 2:4].max(initial=0) <= _LONGEST * corridor:
            for label, (x, y, width, height, _) in zip(kept, boxes[kept], strict=True):
                pixels = np.argwhere(parts[y : y + height, x : x + width] == label)[:, ::-1] + (x, y)
                patches.append(Patch(f"#{bytes(colour).hex()}", pixels))
    return patches
