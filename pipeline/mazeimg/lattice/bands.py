"""The rows and columns of elements on a mesh, and the map between those elements and the picture."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from mazeimg.core.mapping import Edges, PixelMap
from mazeimg.core.picture import Array, bands
from mazeimg.lattice.mesh import Mesh, crossings

_UPRIGHT = 0.08
"""A mesh whose lines stray from the picture's rows and columns by less, in pitches, is upright."""
_COARSE = 256
"""A warp is smooth, so it is computed at about so many places along the picture, and interpolated."""


class Bands(NamedTuple):
    """The edges of the columns and rows of elements, as fractional columns and rows of a mesh."""

    mesh: Mesh
    xs: Array
    ys: Array

    @classmethod
    def of_rooms(cls, mesh: Mesh) -> Bands:
        """A row for the walls on each of the mesh's lines, and one for the rooms between two of them."""
        sides = zip(mesh.bend.shape[1::-1], mesh.thickness, strict=True)
        return cls(mesh, *(np.add.outer(np.arange(n), (-wide / 2, wide / 2)).ravel() for n, wide in sides))

    @classmethod
    def of_blocks(cls, mesh: Mesh) -> Bands:
        """A row for each pitch. Blocks that are a little too large have their faces on the mesh's lines."""
        sides = zip(mesh.bend.shape[1::-1], mesh.thickness, strict=True)
        return cls(mesh, *(np.arange(count) + (wide > 0.5) / 2 for count, wide in sides))

    def within(self, box: tuple[slice, slice]) -> Bands:
        rows, columns = box
        return Bands(
            self.mesh, self.xs[columns.start : columns.stop + 1], self.ys[rows.start : rows.stop + 1]
        )

    def corners(self) -> Array:
        """The `x, y` of the elements' corners."""
        return self.mesh.to_picture(crossings(self.xs, self.ys))

    def means(self, flat: Array) -> Array:
        """The mean over the middle half of each element, of a picture that the mesh has flattened."""
        return band_means(
            band_means(flat, self.mesh.samples, self.ys, 0.5).T, self.mesh.samples, self.xs, 0.5
        ).T

    def on_picture(self, shape: tuple[int, ...], size: tuple[int, int]) -> PixelMap:
        """The map to a picture of `size`, which was resampled to `shape`. It adds a ring for the margin."""
        scale = np.divide(size, shape[1::-1])
        enlarged = np.diag([*scale, 1])
        enlarged[:2, 2] = scale / 2  # From here on, the first pixel runs from 0 to 1.
        mesh = self.mesh._replace(homography=enlarged @ self.mesh.homography)
        corners = self._replace(mesh=mesh).corners()
        xs, ys = np.median(corners[..., 0], axis=0), np.median(corners[..., 1], axis=1)
        if abs(corners - crossings(xs, ys)).max() < _UPRIGHT * np.ptp(xs) / np.ptp(self.xs):
            return with_margin(xs, ys, size)
        return Warp(Bands(mesh, *(np.r_[edges[0] - 1, edges, edges[-1] + 1] for edges in self[1:])), size)


def with_margin(xs: Array, ys: Array, size: tuple[int, int]) -> Edges:
    """Upright rows and columns in a picture of `size`, in a ring of elements for what lies round them."""
    return Edges(*(np.r_[0, edges.clip(0, side), side] for edges, side in zip((xs, ys), size, strict=True)))


def middles(edges: Array) -> Array:
    return np.asarray((edges[:-1] + edges[1:]) / 2)


def band_means(flat: Array, samples: int, edges: Array, share: float) -> Array:
    """The mean of a flattened picture's rows in the middle `share` of each band between these edges."""
    middle, reach = (middles(edges) + 0.5) * samples, np.diff(edges) * share * samples / 2
    first = np.minimum((middle - reach).round(), np.floor(middle)).astype(np.intp)
    last = np.maximum((middle + reach).round().astype(np.intp), first + 1)
    sums = np.vstack([np.zeros_like(flat[:1]), flat.cumsum(axis=0)])
    return np.asarray(
        (sums.take(last, 0, mode="clip") - sums.take(first, 0, mode="clip")) / (last - first)[:, None]
    )


@dataclass(frozen=True, eq=False)
class Warp(PixelMap):
    """The elements of a maze that is turned, in perspective or on bent paper. The outer ones have no end."""

    bands: Bands
    extent: tuple[int, int]

    @property
    def size(self) -> tuple[int, int]:
        return self.extent

    def _centres(self, cells: Array) -> Array:
        mesh, xs, ys = self.bands
        places = np.column_stack([middles(xs)[cells[:, 0]], middles(ys)[cells[:, 1]]])
        return np.asarray(mesh.to_picture(places).clip(0, np.subtract(self.size, 1)).astype(np.intp))

    def _holding(self, places: Array) -> tuple[Array, Array]:
        _, xs, ys = self.bands
        return np.searchsorted(xs[1:-1], places[..., 0]), np.searchsorted(ys[1:-1], places[..., 1])

    def _cells(self, points: Array) -> Array:
        return np.column_stack(self._holding(self.bands.mesh.from_picture(points + 0.5)))

    def _sample(self, pixels: Array) -> Array:
        shape = len(self.bands.ys) - 1, len(self.bands.xs) - 1
        xs, ys = self._centres(np.argwhere(np.ones(shape, bool))[:, ::-1]).T
        return np.asarray(pixels[ys.reshape(shape), xs.reshape(shape)])

    def _spread(self, values: Array) -> Array:
        coarse = ((np.arange(min(side, _COARSE)) + 0.5) * side / min(side, _COARSE) for side in self.size)
        places = cv2.resize(self.bands.mesh.from_picture(crossings(*coarse)).astype(np.float32), self.size)
        return np.concatenate(
            [values[self._holding(places[rows])[::-1]] for rows in bands(*places.shape[:2])]
        )
