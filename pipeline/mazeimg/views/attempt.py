"""What the window does between a click and a route. Nothing here needs Tk."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from mazeimg import api, files, reading
from mazeimg.errors import MazeError, memory_guard
from mazeimg.model import Layout, Maze, Options
from mazeimg.picture import Picture, Point
from mazeimg.solution import Solution


@dataclass(frozen=True, eq=False)
class Attempt:
    """A try at solving a picture, as far as it got."""

    options: Options
    layout: Layout | None = None
    maze: Maze | None = None
    solution: Solution | None = None
    error: MazeError | None = None

    @classmethod
    def make(cls, picture: Picture, options: Options) -> Attempt:
        layout = maze = None
        try:
            with memory_guard():
                layout, found = reading.read(picture, options)
                if isinstance(found, MazeError):
                    raise found
                maze = found
                return cls(options, layout, maze, api.walk(picture, maze, options))
        except MazeError as error:
            return cls(options, layout, maze, error=error)

    @property
    def ends(self) -> tuple[Point | None, Point | None]:
        if self.solution is not None:
            return self.solution.start, self.solution.end
        if self.maze is not None:
            return self.maze.layout.pixel(self.maze.start), self.maze.layout.pixel(self.maze.end)
        return self.options.start, self.options.end

    def snapped(self, point: Point, radius: float) -> Point:
        """The nearest floor within `radius` pixels of a click that has hit a wall."""
        layout = self.layout
        if layout is None or layout.kind == "drawing" or layout.mask[layout.cell(point)[::-1]]:
            return point
        reach = int(radius + layout.corridor)
        left, top = layout.cell((max(point[0] - reach, 0), max(point[1] - reach, 0)))
        right, bottom = layout.cell((point[0] + reach, point[1] + reach))
        cells = np.argwhere(layout.mask[top : bottom + 1, left : right + 1])[:, ::-1] + (left, top)
        if not len(cells):
            return point
        x, y = cells[np.square(layout.to_pixels(cells) - point).sum(axis=1).argmin()]
        return layout.pixel((x, y))

    def mask_image(self) -> Image.Image | None:
        """The floor in white, at the picture's size."""
        if self.layout is None:
            return None
        return Image.fromarray(self.layout.spread(self.layout.mask) * np.uint8(255))

    def save(self, target: Path, source: str) -> None:
        """Write the solved picture, as `solve` does."""
        assert self.solution is not None
        with memory_guard():
            files.write(target, files.encode(self.solution.drawn(), target.suffix.lower()), [source])


def describe_pixel(picture: Picture, point: Point) -> str:
    """A pixel's place and its exact values."""
    x, y = point
    values = picture.rgba(np.array([point]))[0]
    text = f"{x},{y}   " + " ".join(f"{name}={value}" for name, value in zip("rgba", values, strict=True))
    indexed = picture.mode == "P" or (picture.typed and picture.typed.digits)
    return f"{text} i={picture.data[y, x]}" if indexed and picture.palette is not None else text
