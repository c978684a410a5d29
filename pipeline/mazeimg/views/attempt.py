"""What the window does between a click and a route. Nothing here needs Tk."""

from __future__ import annotations

import os
import shlex
import subprocess
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from PIL import Image

from mazeimg import api, files, reading
from mazeimg.errors import MazeError, memory_guard
from mazeimg.model import Layout, Maze, Options, show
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
        mask, grid = self.layout.mask, self.layout.grid
        return Image.fromarray((mask if grid is None else grid.spread(mask)) * np.uint8(255))

    def save(self, target: Path, source: str) -> None:
        """Write the solved picture, as `solve` does."""
        assert self.solution is not None
        with memory_guard():
            files.write(target, files.encode(self.solution.drawn(), target.suffix.lower()), [source])


def command_line(name: str, options: Options) -> str:
    """The `solve` command with these options, quoted for this system's shell.

    >>> command_line("maze.png", Options(start=(1, 0), connectivity=8, allow_outside=True))
    'mazeimg solve maze.png --start 1,0 --connectivity 8 --allow-outside'
    """
    words = ["mazeimg", "solve", os.path.join(".", name) if name.startswith("-") and name != "-" else name]
    for field in fields(options):
        value = getattr(options, field.name)
        if value != field.default:
            words.append("--" + field.name.replace("_", "-"))
            words += [] if value is True else [show(value) if isinstance(value, tuple) else str(value)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def describe_pixel(picture: Picture, point: Point) -> str:
    """A pixel's place and its exact values."""
    x, y = point
    values = picture.rgba(np.array([point]))[0]
    text = f"{x},{y}   " + " ".join(f"{name}={value}" for name, value in zip("rgba", values, strict=True))
    indexed = picture.mode == "P" or (picture.typed and picture.typed.digits)
    return f"{text} i={picture.data[y, x]}" if indexed and picture.palette is not None else text
