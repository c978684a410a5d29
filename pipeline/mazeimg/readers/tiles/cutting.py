"""A picture cut into cells along a lattice, with the lines that run between them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazeimg.core.picture import Array, Mask, Picture, over
from mazeimg.readers.tiles import features

LINE, EDGE = 6, 256
"""The least step in a channel that is a line, and the strength that stands for the picture's own edge."""
_SAMPLES, _SAMPLE_PIXELS = (5, 14), 1.6
"""A cell is shrunk to so many samples a side. At so many pixels each, the outer ones hold the grid lines."""
_LINE_REACH = 0.08
"""How far from a cut a grid line's edge may lie, as a share of the pitch."""
_ALONG = np.array([0.25, 0.5, 0.75])
"""The places along a cell's side at all of which a line must show."""


class Cut(NamedTuple):
    """The cells of a lattice, of which a field's tiles are some."""

    xs: Array
    ys: Array
    """The pixel positions of the cells' edges. The outer ones may lie a little beyond the picture."""
    cells: Array
    """RGB samples, by row and column of the lattice, and then by row and column within the cell."""
    tones: Array
    palettes: Array
    """The cells' features of these names."""
    uprights: Array
    levels: Array
    """How strong a line or step runs down each cell's left side, and along its top. Both include the last."""

    @property
    def pitch(self) -> tuple[float, float]:
        return float(self.xs[1] - self.xs[0]), float(self.ys[1] - self.ys[0])

    def part(self, rows: slice, columns: slice) -> Cut:
        more_rows, more_columns = (slice(part.start, part.stop + 1) for part in (rows, columns))
        lines = self.uprights[rows, more_columns], self.levels[more_rows, columns]
        samples = self.cells[rows, columns], self.tones[rows, columns], self.palettes[rows, columns]
        return Cut(self.xs[more_columns], self.ys[more_rows], *samples, *lines)

    def place_of(self, part: Cut) -> tuple[slice, slice]:
        """The rows and columns that a part was taken from."""
        return slice(*self.ys.searchsorted(part.ys[[0, -1]])), slice(*self.xs.searchsorted(part.xs[[0, -1]]))

    def lines_between(self, mask: Mask) -> Iterator[Array]:
        """The strengths of the level, and then the upright lines between two of these cells, or -1."""
        turned = self.uprights.T, self.cells.transpose(1, 0, 3, 2, 4), mask.T
        for lines, cells, own in (self.levels, self.cells, mask), turned:
            rows = features.colours(cells[:, :, [0, cells.shape[2] // 2, -1], None, 1:-1])
            top, _, bottom = np.moveaxis(features.apart(rows, rows[:, :, 1:2]), 2, 0)
            thick = np.minimum(bottom[:-1], top[1:])  # A line that is wider than `_LINE_REACH`.
            yield np.where(own[1:] & own[:-1], np.maximum(lines[1:-1], thick), -1)


class Cutter:
    """Cuts one picture along several lattices. Its pixels are converted only for the first."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._lattices: list[tuple[Array, Array]] = []

    @cached_property
    def _pixels(self) -> tuple[Array, Image.Image]:
        rgb = np.ascontiguousarray(over(self.picture.colours()))
        return rgb, Image.fromarray(rgb)

    def cut(self, xs: Array, ys: Array) -> Cut | None:
        """The cells between these edges. None if an earlier lattice had the same."""
        if any(_is_within(xs, across) and _is_within(ys, down) for across, down in self._lattices):
            return None
        self._lattices.append((xs, ys))
        rgb, image = self._pixels
        cells, lines = _shrunk(image, xs, ys), (_lines(rgb, xs, ys), _lines(rgb.swapaxes(0, 1), ys, xs).T)
        tones = features.tones(cells)
        return Cut(xs, ys, cells, tones, features.palettes(tones), *lines)


def _is_within(edges: Array, others: Array) -> bool:
    """Whether some edges are a run of the others, to half a pixel."""
    run = others[abs(others - edges[0]).argmin() :][: len(edges)]
    return len(run) == len(edges) and bool(abs(run - edges).max() < 0.5)


def _shrunk(image: Image.Image, xs: Array, ys: Array) -> Array:
    """The cells' samples. What lies beyond the picture repeats its edge."""
    side = int(np.clip(max(xs[1] - xs[0], ys[1] - ys[0]) / _SAMPLE_PIXELS, *_SAMPLES))
    inside, beyond = [], []
    for edges, length in zip((ys, xs), image.size[::-1], strict=True):
        fine = np.linspace(edges[0], edges[-1], side * (len(edges) - 1) + 1)
        inside.append(fine[(fine >= 0) & (fine <= length)])
        beyond.append((int((fine < 0).sum()), int((fine > length).sum())))
    rows, columns = inside
    box = columns[0], rows[0], columns[-1], rows[-1]
    small = image.resize((len(columns) - 1, len(rows) - 1), Image.Resampling.BILINEAR, box)
    samples = np.pad(np.asarray(small), (*beyond, (0, 0)), "edge")
    return samples.reshape(len(ys) - 1, side, len(xs) - 1, side, 3).swapaxes(1, 2)


def _lines(rgb: Array, xs: Array, ys: Array) -> Array:
    """How strong a line or step runs down each upright cut, beside each row. The picture's edge is one."""
    height, width = rgb.shape[:2]
    reach = max(2, math.ceil(_LINE_REACH * (xs[1] - xs[0])))
    columns = (xs.round().astype(np.intp) + np.arange(-reach, reach)[:, None]).clip(0, width - 1)
    rows = (ys[:-1] + (ys[1] - ys[0]) * _ALONG[:, None]).astype(np.intp).clip(0, height - 1)
    across = rgb[rows.ravel(), columns[..., None]]
    spread = features.apart(across.max(axis=0), across.min(axis=0))
    strength: Array = spread.T.reshape(*rows.shape, -1).min(axis=0).astype(np.int16)
    strength[:, (xs <= 2) | (xs >= width - 2)] = EDGE
    return strength
