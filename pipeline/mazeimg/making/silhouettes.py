"""A maze in the outline of a picture or a word: which cells of a grid it covers."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from mazeimg.core import border
from mazeimg.core.errors import UsageError
from mazeimg.core.picture import Array, Mask, channel, eight_bit, over
from mazeimg.making import figures, grids, lettering
from mazeimg.making.algorithms import OUTSIDE
from mazeimg.making.grids import Grid

if TYPE_CHECKING:
    from mazeimg.loading import Source

MAX_PIECES = 60
_SIDE = 1200  # Pixels of the picture that are kept along its longer side: several to the smallest cell.
_EM = 160  # Pixels to a letter's height.
_THIN = 0.3  # Ink that is less than this share of what it encloses is an outline, and not the shape itself.
_SPECK = 0.004  # A piece or a hole under this share of the shape is dirt. The dot of an i is more.
_FEWEST_CELLS = 4  # In a piece that is worth a bridge.
_FAINTEST = 8  # Of 255, beyond the ground's own unevenness: a paler tone is JPEG's noise.
_PALE_SHARE = 0.1  # Pale parts that add less than this to a shape are its soft edge.
_SOFT = 0.25  # With more of it half as strong as its usual tone, a pale area is a shadow or a glow.
_COARSEST, _FINEST = 12, 200  # Corridors across, unless --size says otherwise.


@dataclass(frozen=True, eq=False)
class Silhouette:
    pixels: Mask
    """True inside the shape, which touches all four sides."""
    flag: str

    def corridors(self, per_stroke: float) -> int:
        """The corridors along the longer side at which the shape's strokes are so many wide."""
        framed = np.pad(self.pixels, 1)
        edge = sum(np.count_nonzero(np.diff(framed, axis=axis)) for axis in (0, 1))
        stroke = float(2 * np.count_nonzero(self.pixels) / edge)
        return int(np.clip(np.ceil(per_stroke * max(self.pixels.shape) / stroke), _COARSEST, _FINEST))

    def rings(self, corridors: int) -> int:
        """The rings that cover the shape, where its longer side is so many corridors."""
        return math.ceil(corridors * math.hypot(*self.pixels.shape) / int(max(self.pixels.shape)) / 2)

    def grid(self, shape: str, cols: int, rows: int | None = None) -> tuple[Grid, int]:
        """The cells in the shape, fitted into `cols` by `rows` corridors, and how many pieces they were."""
        sides = np.array(self.pixels.shape[::-1])
        if shape == "round":
            zoom = float(np.hypot(*sides)) / (2 * cols + 2)
            whole = grids.rings(cols)
        else:
            zoom = float((sides / (cols, rows or cols)).max())
            across, down = (sides / zoom / grids.PITCH[shape]).round().astype(int).tolist()
            whole = grids.make(shape, max(across, 1), max(down, 1))
        middle = (whole.centres.min(axis=0) + whole.centres.max(axis=0)) / 2
        x, y = np.clip((whole.centres - middle) * zoom + sides / 2 + 1, 0, sides + 1).astype(int).T
        kept, pieces = self._joined(whole, np.pad(self.pixels, 1)[y, x])
        return whole.only(kept), pieces

    def _joined(self, grid: Grid, kept: Mask) -> tuple[Mask, int]:
        """The cells in one piece: crumbs are dropped, and the rest bridged where they come nearest."""
        from scipy.sparse import csr_matrix
        from scipy.sparse.csgraph import connected_components, dijkstra

        def graph(pairs: Array) -> csr_matrix:
            return csr_matrix((np.ones(len(pairs)), tuple(pairs.T)), (len(kept),) * 2)

        inner = grid.walls[grid.walls[:, 1] != OUTSIDE]
        labels = connected_components(graph(inner[kept[inner].all(axis=1)]), directed=False)[1]
        sizes = np.bincount(labels, kept)
        kept = kept & (sizes[labels] >= _FEWEST_CELLS)
        pieces = int(np.count_nonzero(sizes >= _FEWEST_CELLS))
        if not pieces:
            raise UsageError(f"{self.flag}: the shape is too thin for corridors. Give a larger --size")
        if pieces > MAX_PIECES:
            raise UsageError(
                f"{self.flag}: the shape is in {pieces} pieces, and at most {MAX_PIECES} can be joined. "
                "Give a simpler one, such as a dark silhouette on white or a shorter text"
            )
        joined, everywhere = labels == sizes.argmax(), graph(inner)
        while (apart := np.flatnonzero(kept & ~joined)).size:
            distances, back, _ = dijkstra(everywhere, False, np.flatnonzero(joined), True, min_only=True)
            nearest = apart[distances[apart] == distances[apart].min()]
            nearest = nearest[labels[nearest] == labels[nearest[0]]]
            cell = nearest[len(nearest) // 2]
            joined |= labels == labels[cell]
            while not joined[cell := back[cell]]:
                joined[cell] = True
        return joined, pieces


def _cropped(pixels: Mask, flag: str) -> Silhouette:
    xs, ys = (np.flatnonzero(pixels.any(axis=axis)) for axis in (0, 1))
    return Silhouette(pixels[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1], flag)


def of_text(text: str, font: lettering.FontFile | None = None) -> Silhouette:
    """Heavy letters, with each word on a line of its own."""
    words = lettering.clean(text, "--mask-text").split()
    if sum(map(len, words)) > MAX_PIECES:
        raise UsageError(f"--mask-text takes up to {MAX_PIECES} letters")
    lines = [lettering.typeset(word, "--mask-text", font, lettering.BLACK) for word in words]
    polygons, top = [], 0.0
    for line in filter(lambda line: line.contours(), lines):
        outlines = [figures.flatten(contour).reshape(-1, 2) for contour in line.contours()]
        ys = np.vstack(outlines)[:, 1]
        polygons += [(outline - (line.width / 2, ys.min() - top)) * _EM for outline in outlines]
        top += np.ptp(ys) + 0.12
    if not polygons:
        raise UsageError("--mask-text needs a word, such as --mask-text HELLO")
    points = np.vstack(polygons)
    width, height = (np.ptp(points, axis=0) + 2).astype(int).tolist()
    pixels = figures.fill([polygon - points.min(axis=0) for polygon in polygons], (width, height))
    return _cropped(pixels > 0, "--mask-text")


def of_picture(source: Source, fitted: bool = True) -> Silhouette:
    """What stands out from a picture's border or transparent ground. A closed outline counts as filled.

    Unless it is `fitted`, pale parts count only where most of the shape is lost without them: mazes that were
    printed without the smaller ones must stay the same.
    """
    from scipy import ndimage

    if isinstance(source, np.ndarray) and source.dtype == bool and source.ndim == 2:
        ink, pale = source, source
    else:
        ink, pale = _ink(source)
    if not (ink | pale).any():
        raise UsageError("--mask: the picture is blank. Give a dark shape on a light ground, or the reverse")
    filled = ndimage.binary_fill_holes(ink)
    shape = filled if ink.sum() < _THIN * filled.sum() else ink
    if np.count_nonzero(pale & ~shape) > (_PALE_SHARE if fitted else 1) * np.count_nonzero(shape):
        shape = shape | pale
    for wanted in (False, True):
        labels = ndimage.label(shape == wanted, np.ones((3, 3)))[0]
        sizes = np.bincount(labels.ravel())
        specks = sizes < min(_SPECK * np.count_nonzero(shape), sizes[1:].max(initial=0) / 10)
        shape = shape ^ (specks[labels] & (labels > 0))
    return _cropped(shape, "--mask")


def _ink(source: Source) -> tuple[Mask, Mask]:
    """What stands out plainly, and that with the pale parts."""
    import cv2

    from mazeimg.loading import load

    picture = load(source)
    stride = max(max(picture.size) // _SIDE, 1)
    colours = eight_bit(picture.colours(np.s_[::stride, ::stride]))
    contrast = channel(colours, "a")
    if np.median(border.rim_values(contrast)) > 127:
        rgb = over(colours).astype(np.int16)
        rim = border.rim_values(rgb)
        ground = rim[np.argsort(rim.sum(axis=1))[len(rim) // 2]]
        corners = rgb[[0, 0, -1, -1], [0, -1, 0, -1]]
        if (corners > 200).all():  # A shape that is cropped tight may take most of the rim.
            ground = corners[0]
        contrast = abs(rgb - ground).max(axis=2).astype(np.uint8)
    zoom = max(_SIDE // 2 // max(contrast.shape), 1)
    size = contrast.shape[1] * zoom, contrast.shape[0] * zoom
    contrast = np.asarray(
        Image.fromarray(np.ascontiguousarray(contrast)).resize(size, Image.Resampling.BILINEAR)
    )
    ink = contrast > np.clip(cv2.threshold(contrast, 0, 255, cv2.THRESH_OTSU)[0], 16, 64)
    return ink, _pale_parts(contrast, ink)


def _pale_parts(contrast: Array, ink: Mask) -> Mask:
    """The flat, pale areas of clip art, which one threshold takes for ground beside its dark lines."""
    from scipy import ndimage

    faint = contrast > _FAINTEST + np.median(border.rim_values(contrast))
    # Opening drops the halo that blur and JPEG leave round the dark parts.
    pale = ndimage.binary_opening(faint & ~ink, np.ones((5, 5)))
    if not pale.any():
        return np.zeros_like(ink)
    half = np.median(contrast[pale]) / 2
    edge = np.count_nonzero(~ink & (abs(contrast - half) < half / 2))
    return np.asarray((contrast > half) & (edge < _SOFT * np.count_nonzero(pale)))
