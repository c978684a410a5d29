"""The one place where the stages meet: load, read, structure, search and judge."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Container, Iterator
from dataclasses import replace

from mazeimg import judging, overlaying, readers, rules, searching, structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.board import Board
from mazeimg.core.errors import (
    DoubtError,
    MazeError,
    MisplacedError,
    NeedsEndsError,
    NoMazeError,
    NoPathError,
    memory_guard,
    one_of,
)
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Picture
from mazeimg.core.points import rounded
from mazeimg.core.reading import Reading
from mazeimg.judging import crossings
from mazeimg.loading import Source, read_bytes
from mazeimg.rules.scene import Scene, load
from mazeimg.solution import Solution
from mazeimg.structure import corners, corrections, cropping, names, signs

_MOST_CROSSINGS = 4
"""A reading that misses more walls than this on one route is doubted, and not mended."""


def solve(source: Source, options: Options) -> Solution:
    """The solution. Raises the error that the attempt ended in, or with `strict` that there is a doubt."""
    solution = Solution.of(attempt(source, options))
    if options.strict and solution.doubts:
        error = DoubtError("; ".join(solution.warnings))
        error.solution = solution
        raise error
    return solution


def attempt(
    source: Source, options: Options, kept: readers.Kept | None = None, *, weigh_all: bool = False
) -> Attempt:
    """The best of the readings that are tried until one settles the matter. Errors are returned.

    A caller that tries one picture again and again passes the same `kept` dictionary each time. With
    `weigh_all` the answer is the same, but its `rivals` have the readings that weren't needed too.
    """
    picture, kept = None, {} if kept is None else kept
    try:
        with memory_guard():
            picture = load(source, options)
            scene = asked = Scene.of(picture, options, lambda seen, by: _first_board(seen, by, {}))
            if names.has_numbers(options):  # They count the candidates that a run without ends shows.
                shown = attempt(picture, options.with_places(lambda _: None), kept)
                asked = scene._replace(options=names.with_pixels(scene.options, shown))
            known = kept if scene.picture is picture else {}
            tried: list[Attempt] = []
            for each in _attempts(scene.options, asked, known):
                tried.append(each)
                if judging.is_settled(tried):
                    break
            best = judging.best(tried, scene.options)
            if isinstance(best.error, NeedsEndsError) and best.board is not None:
                closed = corners.of_closed_picture(best.board, asked.options)
                best = best if closed is None else replace(_follow(asked, closed), read_as=best.read_as)
            if weigh_all:
                done = {each.read_as for each in tried}
                tried += _attempts(replace(scene.options, read_as=None), asked, known, but=done)
            best = scene.restored(replace(best, rivals=tuple(tried)), picture, options)
            return rules.hinted(_with_break(best))
    except MazeError as error:
        return Attempt(options, picture, error=error)


def board(picture: Picture, options: Options) -> Board:
    """The board that `attempt` takes. Only where the first one may be wrong does that need a search."""
    kept: readers.Kept = {}
    with memory_guard():
        if (found := _first_board(picture, options, kept)) and judging.is_beyond_doubt(found, options):
            return found
    best = attempt(picture, options, kept).with_a_board().board
    assert best is not None
    return best


def _first_board(picture: Picture, options: Options, kept: readers.Kept) -> Board | None:
    first = next(_boards(picture, options, kept), None)
    return first and next(first[1], None)


def read_ahead(picture: Picture, options: Options, kept: readers.Kept) -> Iterator[str]:
    """The name of each reading that an attempt may need, once it is in `kept`."""
    return (name for name, boards in _boards(picture, options, kept) if next(boards, None))


def _attempts(
    options: Options, asked: Scene, kept: readers.Kept, but: Container[str] | None = None
) -> Iterator[Attempt]:
    """An attempt for each reading. On a page of several mazes, it is at the one that holds the given ends.

    `asked` has each `@N` as a pixel. The readers don't see those, or they might read the picture another way.
    """
    labelled = signs.Signs(asked.picture, asked.options).labelled
    for name, boards in _boards(asked.picture, options, kept, but):
        attempts = (replace(_follow(asked, labelled(each)), read_as=name) for each in boards)
        if (first := next(attempts, None)) is not None:
            placed = (each for each in itertools.chain([first], attempts) if not _misses(each))
            yield next(placed, first)


def _misses(attempt: Attempt) -> bool:
    """Whether a given end is off the floor of one maze among several."""
    return isinstance(attempt.error, MisplacedError) and attempt.board is not None and attempt.board.estimated


def _boards(
    picture: Picture, options: Options, kept: readers.Kept, but: Container[str] | None = None
) -> Iterator[tuple[str, Iterator[Board]]]:
    """Each reading's name and boards, computed as they are asked for. With `but`, all others are wanted."""
    part, seen, offered = cropping.Part.of(picture, options), list[Board](), []

    known = kept.setdefault(options.crop, {})

    def boards(reading: Reading) -> Iterator[Board]:
        return map(part.in_the_whole, structure.boards(part.picture, reading, part.options))

    for offer in readers.offers(part.picture, part.options, known):
        offered.append(offer.name)
        if but is not None:
            is_wanted = offer.name not in but
        else:
            is_wanted = offer.name == options.read_as if options.read_as else offer.is_worth_trying(seen)
        if not is_wanted:
            continue
        lazy = (itertools.tee(boards(reading), 1)[0] for reading in offer.read(seen))
        key = offer.name, options.cell
        if offer.is_reusable and key not in known:
            known[key] = list(lazy)
        for each in known[key] if offer.is_reusable else lazy:
            seen += itertools.islice(copy.copy(each), 1)
            yield offer.name, copy.copy(each)
    if options.read_as:
        one_of("--read-as", options.read_as, offered)


def _follow(scene: Scene, board: Board) -> Attempt:
    """The attempt on one board. A wall that its route crosses is drawn in, if there is a way round."""
    board = structure.corrected(board, scene.options)
    found = _solve(scene, board)
    for turns_left in reversed(range(_MOST_CROSSINGS)):
        if (maze := found.maze) is None or found.route is None:
            break
        if (crossing := crossings.first(maze, found.route, scene.options)) is None:
            break
        if crossing.is_wall and turns_left:
            board = corrections.with_wall(board, crossing.at, crossing.pixels)
            if (detour := _solve(scene, board)).route is not None or crossing.is_certain:
                found = detour
                continue
        others = (doubt for doubt in maze.doubts if doubt.kind != crossing.doubt.kind)
        return replace(found, maze=replace(maze, doubts=(*others, crossing.doubt)))
    return found


def _solve(scene: Scene, board: Board) -> Attempt:
    board = scene.prepared(board)
    try:
        maze = scene.locate(board)
    except MazeError as error:
        return Attempt(scene.options, scene.picture, board, error=error)
    return search(maze, scene.options)


def search(maze: Maze, options: Options) -> Attempt:
    """Search a located maze, and add the doubts that its route raises."""
    so_far = Attempt(options, maze.picture, maze.board, maze)
    try:
        maze, route = rules.search(maze, options)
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
    if not isinstance(error := best.error, NoPathError) or (maze := best.maze) is None:
        return best
    graph = rules.graph_of(maze, best.options)
    regions = [searching.reach(graph, at) for at in (maze.start, maze.end) if graph.mask[at[::-1]]]
    error.picture = overlaying.tint(maze, regions)
    return best


def each_frame(source: Source, options: Options) -> Iterator[Attempt]:
    """An attempt for each page or frame. `source` is a path or bytes, since it is read several times."""
    source = read_bytes(source) if isinstance(source, str) and source == "-" else source
    first = attempt(source, replace(options, frame=0))
    yield first
    for frame in range(1, 1 if first.picture is None else first.picture.frames):
        yield attempt(source, replace(options, frame=frame))


def each_maze(first: Attempt) -> list[Attempt]:
    """An attempt for each maze in the picture of `first`, in the order of reading. Each has its `crop`."""
    options, boxes = first.options, first.board.mazes if first.board and first.picture else ()
    if first.picture is None or options.given or options.strokes:
        return [first]
    attempts = (attempt(first.picture, replace(options, crop=box)) for box in boxes)
    mazes = [each for each in attempts if not isinstance(each.error, NoMazeError)]
    return mazes if len(mazes) > 1 else [first]


def nested(solution: Solution, max_depth: int) -> Iterator[Solution]:
    """A solution, and those nested in its payload. Each is tried with the outer options, and then without."""
    outer = replace(
        solution.options, frame=0, crop=None, strokes=(), via=(), follow=None, width=None, packed=None
    )
    endless = replace(outer, start=None, end=None)
    bare = replace(endless, passable="auto", walls=None)
    choices = [bare] if outer.rule is None and not outer.places else [endless, bare, outer]
    yield solution
    for _ in range(max_depth - 1):
        if (payload := solution.payload) is None:
            return
        attempts = (attempt(payload.data, options) for options in choices)
        if (inner := next((each for each in attempts if each.error is None), None)) is None:
            return
        yield (solution := Solution.of(inner))
