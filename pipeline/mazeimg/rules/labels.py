"""The labels of portals in a picture. They are paired by their looks, so any letter or symbol will do."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from mazeimg.core.board import WIDE
from mazeimg.core.masks import Components
from mazeimg.core.picture import Array
from mazeimg.core.texture import corridor_width
from mazeimg.rules.materials import APART, Materials, distances

_GAP = 0.25
"""In corridors. Strokes that are nearer than this belong to one label."""
_FACE = 0.8
"""What is printed on a badge lies within this share of its size. The rest is its outline and its blur."""
_SIDE, _UNLIKE = 32, 0.2
"""Labels are compared as blurred squares of this side. Two differ where a pixel does by this share."""


def free_standing(materials: Materials) -> Iterator[Array]:
    """The `x, y` of each figure that stands within the maze, touches no wall, and is no post."""
    ink = distances(materials.shown, materials.floor) > APART
    strokes = Components.of(ink)
    between_the_longest = strokes.select(2 * strokes.sizes < strokes.sizes.max())
    if (corridor := corridor_width(between_the_longest)) < WIDE:
        return
    small = strokes.select(strokes.sizes < corridor) & ink
    left, top, width, height = cv2.boundingRect((ink > small).view(np.uint8))
    post, gap = corridor_width(ink > small), np.ones((round(_GAP * corridor),) * 2, np.uint8)
    figures = Components.of(cv2.dilate(small.view(np.uint8), gap).view(bool))
    for number, (x, y, across, down) in enumerate(figures.boxes[1:], 1):
        window = figures.window(number)
        pixels = np.argwhere(small[window] & (figures.labels[window] == number))[:, ::-1] + (x, y)
        is_within = left < x and top < y and x + across < left + width and y + down < top + height
        size = np.ptp(pixels, axis=0)
        is_post = post / 2 < size.min() <= size.max() <= post and len(pixels) >= np.pi / 4 * size.prod()
        if is_within and not is_post:
            yield pixels


def hull(pixels: Array, share: float = 1) -> Array:
    """The `x, y` within the convex hull of some, which is shrunk to a share of its size."""
    corner, middle = pixels.min(axis=0), pixels.mean(axis=0)
    outline = cv2.convexHull((middle + share * (pixels - middle) - corner).round().astype(np.int32))
    mask = cv2.fillConvexPoly(np.zeros(np.ptp(pixels, axis=0)[::-1] + 1, np.uint8), outline, 1)
    return np.asarray(np.argwhere(mask)[:, ::-1] + corner)


def twins(materials: Materials, figures: list[Array], is_ink: bool) -> Array:
    """For each of some figures of one colour, the index of the first that looks the same.

    Badges go by what is printed on them, so plain ones are all alike. In the walls' ink, the shape counts.
    """
    side, ground = max(np.ptp(pixels, axis=0).max() + 1 for pixels in figures), materials.floor
    faces = [hull(pixels, _FACE) for pixels in figures]
    colours = materials.shown[tuple(np.vstack(faces).T[::-1])]
    apart = distances(colours, usual := np.median(colours, axis=0))
    if distances(usual, ground) > APART > np.median(apart):
        if apart.max() > 2 * APART:
            figures, ground = faces, usual
        elif not is_ink:
            return np.zeros(len(figures), np.intp)
    looks = np.array([_look(materials.shown, pixels, ground, side) for pixels in figures])
    firsts = np.full(len(looks), -1)
    while (left := np.flatnonzero(firsts < 0)).size:
        firsts[left[abs(looks[left] - looks[left[0]]).max(axis=1) <= _UNLIKE * 255]] = left[0]
    return firsts


def _look(shown: Array, pixels: Array, ground: Array, side: int) -> Array:
    """How a figure differs from its ground, in a square round its centre of mass, which aligns twins."""
    marks = shown[tuple(pixels.T[::-1])] - ground.astype(np.float32)
    places, scale = pixels - pixels.min(axis=0) + side, _SIDE / side
    centre = np.average(places, axis=0, weights=distances(marks, np.zeros(3)) ** 2 + 1)
    sheet = np.zeros((3 * side, 3 * side, 3), np.float32)
    sheet[tuple(places.T[::-1])] = marks
    placing = np.column_stack([np.eye(2) * scale, _SIDE / 2 - centre * scale])
    return cv2.warpAffine(cv2.GaussianBlur(sheet, (0, 0), max(1 / scale, 1)), placing, (_SIDE, _SIDE)).ravel()
