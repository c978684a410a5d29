"""Which part of a picture a view shows, and how large."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from PIL import Image

from mazeimg.core.picture import Array, Picture, Point, bands, over

Size = tuple[int, int]


class Viewport(NamedTuple):
    """A view of `size` pixels, `zoom` for each of the picture's, whose corner shows `left, top`."""

    size: Size
    zoom: float = 1
    left: float = 0
    top: float = 0

    @classmethod
    def whole(cls, picture: Size, room: Size, most: float = 32) -> Viewport:
        """All of a picture, as large as fits. It grows by whole numbers only, to keep corridors even.

        >>> Viewport.whole((30, 10), (100, 100)).size, Viewport.whole((400, 200), (100, 100)).size
        ((90, 30), (100, 50))
        """
        zoom = min(room[0] / picture[0], room[1] / picture[1], most)
        zoom = math.floor(zoom) if zoom > 1 else zoom
        return cls((max(round(picture[0] * zoom), 1), max(round(picture[1] * zoom), 1)), zoom)

    def centred(self, size: Size) -> Viewport:
        """A view of another size around the same middle."""
        return self.moved((size[0] - self.size[0]) // 2, (size[1] - self.size[1]) // 2)._replace(size=size)

    def moved(self, dx: float, dy: float) -> Viewport:
        """The picture dragged by so many of the view's pixels."""
        return self._replace(left=self.left - dx / self.zoom, top=self.top - dy / self.zoom)

    def zoomed(self, zoom: float, about: Point) -> Viewport:
        """Another zoom, with the same spot under `about`."""
        return self.moved(-about[0], -about[1])._replace(zoom=zoom).moved(*about)

    def point(self, at: Point) -> Point:
        """The picture's pixel that a pixel of the view shows."""
        x, y = np.floor((np.array(at) + 0.5) / self.zoom + (self.left, self.top))
        return int(x), int(y)

    def axes(self) -> tuple[Array, Array]:
        """The picture's column for each column of the view, and its row for each row."""
        xs, ys = (
            np.floor((np.arange(length) + 0.5) / self.zoom + origin).astype(np.intp)
            for length, origin in zip(self.size, (self.left, self.top), strict=True)
        )
        return xs, ys

    def place(self, points: Array) -> Array:
        """Where the middles of the picture's pixels are in the view."""
        places: Array = np.floor((points + 0.5 - (self.left, self.top)) * self.zoom)
        return places.astype(np.int32)

    def show(self, image: Image.Image) -> Image.Image:
        """What the view shows of an image, as RGB, on a dark ground."""
        shown = Image.new("RGB", self.size, "#3a3d42")
        xs, ys = self.axes()
        columns, rows = (
            np.flatnonzero((at >= 0) & (at < n)) for at, n in ((xs, image.width), (ys, image.height))
        )
        if not len(columns) or not len(rows):
            return shown
        xs, ys = xs[columns], ys[rows]
        if self.zoom >= 1:  # Sampled here, so that the pixel shown is exactly the one that `point` names.
            crop = np.asarray(image.crop((int(xs[0]), int(ys[0]), int(xs[-1]) + 1, int(ys[-1]) + 1)))
            part = Image.fromarray(crop.take(xs - xs[0], axis=1).take(ys - ys[0], axis=0))
        else:
            edges = np.array([[columns[0], rows[0]], [columns[-1] + 1, rows[-1] + 1]])
            box = (edges / self.zoom + (self.left, self.top)).clip(0, image.size)
            part = image.resize((len(xs), len(ys)), Image.Resampling.BOX, tuple(box.ravel()))
        shown.paste(part, (int(columns[0]), int(rows[0])))
        return shown


def backdrop(picture: Picture) -> Image.Image:
    """A picture as a viewer shows it on white. A grey one stays one byte a pixel."""
    if picture.palette is not None:
        colours = over(picture.palette)
        if (colours == colours[:, :1]).all():
            table = np.resize(colours[:, 0], 256).tolist()
            return Image.fromarray(picture.data).point(table)
    width, height = picture.size
    image = Image.new("RGB", picture.size)
    for rows in bands(height, width):
        image.paste(Image.fromarray(over(picture.colours(rows))), (0, rows.start))
    return image
