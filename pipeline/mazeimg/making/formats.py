"""A generated maze as a picture, as SVG and as text.

The mask has walls on its even rows and columns and cells on its odd ones, so the two can differ in width.
"""

from __future__ import annotations

import numpy as np
from PIL import Image

from mazeimg.core.errors import FileError, UsageError, at_least
from mazeimg.core.options import MAX_PIXELS
from mazeimg.core.picture import Array, Mask, Point


def widths(scale: int | None, wall: int | None) -> tuple[int, int]:
    """The widths of a corridor and of a wall, with the defaults filled in.

    >>> widths(None, None), widths(10, None), widths(None, 2)
    ((1, 1), (10, 10), (16, 2))
    """
    if wall is not None:
        at_least("--wall", wall, 1)
    if scale is None:
        scale = 1 if wall is None else 8 * wall
    at_least("--scale", scale, 1)
    if wall is not None and wall > scale:
        raise UsageError(f"--wall {wall} is wider than the corridors. Give a --scale of {wall} or more")
    return scale, wall or scale


def extent(shape: tuple[int, ...], scale: int, wall: int) -> tuple[int, int]:
    """The width and height in pixels of a mask's picture, which must be one that `solve` can load."""
    height, width = (length // 2 * (scale + wall) + wall for length in shape)
    if width * height > MAX_PIXELS:
        raise FileError(
            f"the picture would be {width}x{height}, past the limit of {MAX_PIXELS:,} pixels. "
            "Give a smaller --scale or --size"
        )
    return width, height


def image(mask: Mask, scale: int, wall: int) -> Image.Image:
    extent(mask.shape, scale, wall)
    down, across = (np.resize([wall, scale], length) for length in mask.shape)
    return Image.fromarray((mask * np.uint8(255)).repeat(across, axis=1).repeat(down, axis=0))


def wall_runs(mask: Mask) -> Array:
    """The straight stretches of wall, as rows of `x, y` of the first cell and `x, y` of the last.

    A wall cell that stands alone is a stretch too.

    >>> wall_runs(np.array([[0, 0, 1, 0], [0, 1, 1, 1]], bool)).tolist()
    [[0, 0, 1, 0], [3, 0, 3, 0], [0, 0, 0, 1]]
    """
    across, down = _row_runs(~mask), _row_runs(~mask.T)[:, [1, 0, 3, 2]]
    x, y, last_x, _ = across.T
    framed = np.pad(mask, ((1, 1), (0, 0)), constant_values=True)
    alone = framed[y, x] & framed[y + 2, x]
    return np.vstack([across[(last_x > x) | alone], down[down[:, 3] > down[:, 1]]])


def _row_runs(cells: Mask) -> Array:
    ys, xs = np.nonzero(np.diff(cells, prepend=False, append=False))
    return np.column_stack([xs[::2], ys[::2], xs[1::2] - 1, ys[::2]])


def svg(mask: Mask, scale: int, wall: int) -> str:
    """The same picture as `image`, with a rectangle for each stretch of wall."""
    width, height = extent(mask.shape, scale, wall)
    corners = wall_runs(mask) // 2 * (scale + wall) + (0, 0, wall, wall)
    outline = "\n".join(f"M{x} {y}H{right}V{bottom}H{x}z" for x, y, right, bottom in corners.tolist())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges">\n'
        f'<rect width="{width}" height="{height}" fill="#fff"/>\n<path d="{outline}"/>\n</svg>\n'
    )


def lines(characters: Array) -> str:
    """A 2-D array of ASCII codes as text."""
    return np.pad(characters, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes().decode()


def letters(mask: Mask) -> Array:
    """The ASCII codes of `#` for a wall and `.` for floor."""
    return np.where(mask, np.uint8(ord(".")), np.uint8(ord("#")))


def text(mask: Mask, start: Point, end: Point) -> str:
    characters = letters(mask)
    characters[start[::-1]], characters[end[::-1]] = b"SE"
    return lines(characters)
