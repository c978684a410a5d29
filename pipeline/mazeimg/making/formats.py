"""A rectangular maze as a mask, as a picture, as SVG and as text.

The mask has walls on its even rows and columns and cells on its odd ones, so the two can differ in width.
"""

from __future__ import annotations

import numpy as np
from PIL import Image

from mazeimg.core.errors import UsageError, at_least
from mazeimg.core.picture import Array, Mask, Point
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.figures import check_size, hex_colour

THIN_WALL = 2
"""In pixels, for a picture that is to be printed."""


def to_mask(cols: int, rows: int, steps: Array) -> Mask:
    """The floor that some steps carve, inside a closed outer wall. A cell is `row * cols + col`."""
    mask = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    mask[1::2, 1::2] = True
    (y, to_y), (x, to_x) = np.divmod(steps.T, cols)
    mask[y + to_y + 1, x + to_x + 1] = True
    return mask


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
    return check_size(width, height)


def image(mask: Mask, scale: int, wall: int, colours: Colours) -> Image.Image:
    extent(mask.shape, scale, wall)
    down, across = (np.resize([wall, scale], length) for length in mask.shape)
    grey = (colours.wall, colours.floor) == (BLACK, WHITE)
    picture = Image.fromarray(
        (mask * np.uint8(255 if grey else 1)).repeat(across, axis=1).repeat(down, axis=0)
    )
    if not grey:
        picture.putpalette([*colours.wall, *colours.floor])
    return picture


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


def svg(mask: Mask, scale: int, wall: int, colours: Colours) -> str:
    """The same picture as `image`, with a rectangle for each stretch of wall."""
    width, height = extent(mask.shape, scale, wall)
    corners = wall_runs(mask) // 2 * (scale + wall) + (0, 0, wall, wall)
    outline = "\n".join(f"M{x} {y}H{right}V{bottom}H{x}z" for x, y, right, bottom in corners.tolist())
    floor = "#fff" if colours.floor == WHITE else hex_colour(colours.floor)
    ink = "" if colours.wall == BLACK else f' fill="{hex_colour(colours.wall)}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" shape-rendering="crispEdges">\n'
        f'<rect width="{width}" height="{height}" fill="{floor}"/>\n<path{ink} d="{outline}"/>\n</svg>\n'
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
