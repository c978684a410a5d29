"""The driver, and the stages that it runs, each under its verb."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mazeimg import reading
from mazeimg.errors import FileError, MazeError, NoPathError, at_least, memory_guard
from mazeimg.model import MAX_PIXELS, Maze, Options, Passable, Route, show
from mazeimg.picture import Array, Mask, Picture, Point
from mazeimg.solution import Solution
from mazeimg.stages import overlay
from mazeimg.stages.classify import given_floor
from mazeimg.stages.load import Source, load
from mazeimg.stages.search import find_route, reach

MAX_DEPTH = 100


def solve(
    source: Source,
    *,
    start: Point | None = None,
    end: Point | None = None,
    passable: Passable = "auto",
    connectivity: int = 4,
    cell: int | str = 1,
    solver: str = "bfs",
    allow_outside: bool = False,
    frame: int = 0,
    max_pixels: int = MAX_PIXELS,
) -> Solution:
    """Find the way through a maze.

    source: a path, bytes, a PIL image, an array, nested lists or a typed grid.
    start, end: `(x, y)` from the top left. One that is left out is found.
    passable: `"auto"`, a rule such as `"g==0 and b==0"`, a mask, or a function from RGBA to a mask.
    connectivity: 4, or 8 to allow diagonal steps.
    cell: go by blocks of this many pixels, or `"auto"` to find the grid.
    solver: `"bfs"`, `"dfs"`, `"astar"` or `"wall-follower"`.
    allow_outside: let the route leave the outer wall.
    frame: the page or animation frame, from 0.
    max_pixels: refuse a larger picture before decoding it.

    Raises NoPathError, NeedsEndsError or another MazeError.
    """
    return run(
        source, Options(start, end, passable, connectivity, cell, solver, allow_outside, frame, max_pixels)
    )


def run(source: Source, options: Options) -> Solution:
    """The stages in order. Overlay and extract are the solution's methods."""
    with memory_guard():
        picture = load(source, frame=options.frame, max_pixels=options.max_pixels)
        return walk(picture, read(picture, options), options)


def read(picture: Picture, options: Options) -> Maze:
    """Classify and locate."""
    maze = reading.read(picture, options).maze
    if isinstance(maze, MazeError):
        raise maze
    return maze


def walk(picture: Picture, maze: Maze, options: Options) -> Solution:
    """Search. Where there is no path, the error carries a picture of the break."""
    route = find_route(maze.mask, maze.start, maze.end, options.connectivity, options.solver)
    if not len(route.cells):
        error = _no_path(maze)
        regions = [reach(maze.mask, end, options.connectivity) for end in (maze.start, maze.end)]
        error.picture = overlay.tint(picture, maze, regions)
        raise error
    tied = route.tied and maze.layout.kind in ("pixels", "cells")
    warnings = (*maze.warnings, *_doubts(maze, route, tied, options))
    return Solution(
        picture, maze, options, maze.to_pixels(route.cells), route.cells, route.visited, tied, warnings
    )


def _no_path(maze: Maze) -> NoPathError:
    start, end = (show(maze.layout.pixel(at)) for at in (maze.start, maze.end))
    return NoPathError("; ".join([f"no path from {start} to {end}", *maze.notes, *maze.warnings]))


def _doubts(maze: Maze, route: Route, tied: bool, options: Options) -> Iterator[str]:
    layout = maze.layout
    if tied:
        yield "another route is as short, so the moves and any bytes along the path depend on the choice"
    if layout.outside is not None and not options.automatic and not options.allow_outside:
        beyond = layout.outside()[route.cells[:, 1], route.cells[:, 0]]
        if beyond.mean() > 0.5 or beyond[beyond.argmin() : len(beyond) - beyond[::-1].argmin()].mean() > 0.1:
            yield "the route runs round the outside of the maze; without --passable the outside is sealed"


def classify(picture: Source, passable: Passable = "auto") -> Mask:
    """The passable pixels, as an `(H, W)` boolean array. With `"auto"` the outside is closed."""
    picture, options = load(picture), Options(passable=passable)
    if not options.automatic:
        return given_floor(picture, passable).mask
    layout = reading.read(picture, options).layout
    return layout.spread(layout.mask)


def locate(
    picture: Source, mask: Mask | None = None, *, start: Point | None = None, end: Point | None = None
) -> Maze:
    """The maze in a picture, with its ends. Without a mask, the floor is found too."""
    return read(load(picture), Options(start, end, "auto" if mask is None else mask))


def search(maze: Maze, *, connectivity: int = 4, solver: str = "bfs") -> Array:
    """The path through a located maze, in the picture's pixels."""
    options = Options(connectivity=connectivity, solver=solver)
    cells = find_route(maze.mask, maze.start, maze.end, options.connectivity, options.solver).cells
    if not len(cells):
        raise _no_path(maze)
    return maze.to_pixels(cells)


def solve_chain(source: Source, *, max_depth: int = MAX_DEPTH, **options: Any) -> Iterator[Solution]:
    """Solve a maze, then the maze whose picture is its payload, and so on, for at most `max_depth` mazes.

    Takes the options of `solve`. The last solution's `payload` is what the chain ends in.
    """
    at_least("--max-depth", max_depth, 1)
    yield from follow(run(source, Options(**options)), max_depth)


def follow(solution: Solution, max_depth: int) -> Iterator[Solution]:
    """A solution, and those nested in it. Each is tried with the outer rule, and then without."""
    outer = replace(solution.options, frame=0)
    bare = replace(outer, start=None, end=None, passable="auto")
    attempts = (
        [bare] if outer.automatic and not outer.given else [replace(outer, start=None, end=None), bare, outer]
    )
    yield solution
    for _ in range(max_depth - 1):
        payload = solution.payload
        if payload is None:
            return
        try:
            picture = load(payload.data, max_pixels=outer.max_pixels)
        except FileError:
            return
        for options in attempts:
            try:
                solution = run(picture, options)
                break
            except MazeError:
                continue
        else:
            return
        yield solution
