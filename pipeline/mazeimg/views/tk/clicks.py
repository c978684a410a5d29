"""What the window does between a click and a route. Nothing here needs Tk."""

from __future__ import annotations

import numpy as np
from PIL import Image

from mazeimg import structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.picture import Picture, Point
from mazeimg.core.points import nearest, rounded
from mazeimg.solution import Solution


def ends_of(attempt: Attempt) -> tuple[Point | None, Point | None]:
    """The ends as pixels, as far as they are known."""
    if attempt.route is not None:
        solution = Solution.of(attempt)
        return rounded(solution.pixels[0]), rounded(solution.pixels[-1])
    if (maze := attempt.maze) is not None:
        return maze.board.pixel(maze.start), maze.board.pixel(maze.end)
    start, end = (
        at if isinstance(at, tuple) else None for at in (attempt.options.start, attempt.options.end)
    )
    return start, end


def aimed_at(attempt: Attempt, point: Point, radius: float) -> Point:
    """The floor that a click has missed by at most `radius` pixels. A drawing allows for that itself."""
    board = attempt.board
    if board is None or board.estimated:
        return point
    cell = board.cell(point)
    closest = nearest(structure.sealed(board, attempt.options), cell)
    if closest is None or closest == cell:
        return point
    pixel = board.pixel(closest)
    return pixel if abs(np.subtract(pixel, point)).max() <= radius + board.corridor else point


def mask_image(attempt: Attempt) -> Image.Image | None:
    """The floor in white, at the picture's size."""
    if attempt.picture is None or attempt.board is None:
        return None
    floor = structure.sealed(attempt.board, attempt.options)
    return Image.fromarray(attempt.board.map.spread(floor, attempt.picture.size) * np.uint8(255))


def describe_pixel(picture: Picture, point: Point) -> str:
    """A pixel's place and its exact values."""
    x, y = point
    values = picture.rgba(np.array([point]))[0]
    text = f"{x},{y}   " + " ".join(f"{name}={value}" for name, value in zip("rgba", values, strict=True))
    indexed = picture.mode == "P" or (picture.typed and picture.typed.digits)
    return f"{text} i={picture.data[y, x]}" if indexed and picture.palette is not None else text
