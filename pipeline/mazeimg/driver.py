"""The one place where the stages meet: load, read, locate, search. All solving comes through here."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mazeimg import judging, overlaying, readers, searching, structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import DoubtError, MazeError, NoPathError, memory_guard
from mazeimg.core.graph import Graph
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.points import rounded
from mazeimg.loading import Source, load, read_bytes
from mazeimg.solution import Solution
from mazeimg.structure import names


def solve(source: Source, options: Options) -> Solution:
    """The solution. Raises the error that the attempt ended in, or with `strict` that there is a doubt."""
    solution = Solution.of(attempt(source, options))
    if options.strict and solution.doubts:
        error = DoubtError("; ".join(solution.warnings))
        error.solution = solution
        raise error
    return solution


def attempt(source: Source, options: Options, kept: readers.Kept | None = None) -> Attempt:
    """Try the readers' candidates until one settles the matter, and take the best. Errors are returned.

    A caller that tries one picture again and again passes the same `kept` dictionary each time.
    """
    picture, tried, kept = None, [], {} if kept is None else kept
    try:
        with memory_guard():
            picture = load(source, frame=options.one_frame(), max_pixels=options.max_pixels)
            asked = options
            if names.has_numbers(options):  # They count the candidates that a run without ends shows.
                asked = names.with_pixels(
                    options, attempt(picture, options.with_places(lambda _: None), kept)
                )
            for board in readers.offer(picture, options, kept):
                tried.append(_follow(picture, board, asked))
                if judging.is_settled(tried):
                    break
            return _with_break(replace(judging.best(tried, options), options=options))
    except MazeError as error:
        return Attempt(options, picture, error=error)


def _follow(picture: Picture, board: Board, options: Options) -> Attempt:
    board = structure.corrected(board, options)
    try:
        maze = structure.locate(picture, board, options)
    except MazeError as error:
        return Attempt(options, picture, board, error=error)
    return search(maze, options)


def search(maze: Maze, options: Options) -> Attempt:
    """Search a located maze, and add the doubts that its route raises."""
    so_far = Attempt(options, maze.picture, maze.board, maze)
    graph = maze.graph(options)
    try:
        route = searching.find_route(
            graph, maze.start, (maze.end, *maze.other_ends), maze.via, options.solver
        )
    except MazeError as error:
        return replace(so_far, error=error)
    if not len(route.cells):
        return replace(so_far, error=judging.no_path(maze, options))
    doubts = dict.fromkeys((*maze.doubts, *judging.doubts_about(maze, route, options)))
    return replace(
        so_far, maze=replace(maze, end=rounded(route.cells[-1]), doubts=tuple(doubts)), route=route
    )


def _with_break(best: Attempt) -> Attempt:
    """Where there is no path, the error gets a picture of what each end reaches."""
    if not isinstance(best.error, NoPathError) or (maze := best.maze) is None:
        return best
    graph = maze.graph(best.options)
    regions = [searching.reach(graph, at) for at in (maze.start, maze.end)]
    in_cells = (
        graph.connectivity == 4 and maze.board.span == 1 and not (maze.in_rooms or maze.via or graph.slide)
    )
    by_corners = in_cells and bool(searching.reach(Graph(graph.mask, 8), maze.start)[maze.end[::-1]])
    error = judging.no_path(maze, best.options, by_corners)
    error.picture = overlaying.tint(maze, regions)
    return replace(best, error=error)


def each_frame(source: Source, options: Options) -> Iterator[Attempt]:
    """An attempt for each page or frame. `source` is a path or bytes, since it is read several times."""
    source = read_bytes(source) if isinstance(source, str) and source == "-" else source
    first = attempt(source, replace(options, frame=0))
    yield first
    for frame in range(1, 1 if first.picture is None else first.picture.frames):
        yield attempt(source, replace(options, frame=frame))


def nested(solution: Solution, max_depth: int) -> Iterator[Solution]:
    """A solution, and those nested in its payload. Each is tried with the outer options, and then without."""
    outer = replace(solution.options, frame=0, crop=None, strokes=(), via=())
    endless = replace(outer, start=None, end=None)
    bare = replace(endless, passable="auto")
    choices = [bare] if outer.rule is None and not outer.places else [endless, bare, outer]
    yield solution
    for _ in range(max_depth - 1):
        if (payload := solution.payload) is None:
            return
        attempts = (attempt(payload.data, options) for options in choices)
        if (inner := next((each for each in attempts if each.error is None), None)) is None:
            return
        yield (solution := Solution.of(inner))
