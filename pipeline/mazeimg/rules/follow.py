"""`--follow MOVES`: the route is the one that these moves walk."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mazeimg.core.doubt import Doubt
from mazeimg.core.errors import NoPathError, UsageError
from mazeimg.core.graph import Graph, Route
from mazeimg.core.maze import Maze
from mazeimg.core.moves import STYLES, vocabulary
from mazeimg.core.options import Options
from mazeimg.core.points import rounded, show
from mazeimg.searching.cheapest import described
from mazeimg.searching.layout import Layout, cell_of
from mazeimg.searching.walking import Walk

CLASHES = ("via",)

_KNOWN_STYLES = (*STYLES, "^v<>", "↑↓←→", "north,south,west,east", "kjhl")
_BETWEEN = r"[\s,;]+"

Move = tuple[str, int | None]
"""A move as it was written, and its way. None for a step that the graph doesn't have."""


class _Walked(NamedTuple):
    style: str
    cells: list[int]
    ways: list[int]
    done: int
    fault: str
    """Why the move after those that are done can't be made, if there is one."""


def apply(graph: Graph, maze: Maze, options: Options) -> Graph:
    return graph


def walk(graph: Graph, maze: Maze, options: Options) -> tuple[Maze, Route]:
    """The maze with its remarks, and the route. Raises NoPathError at a move that can't be made.

    Where the letters fit several styles, it is the one in which they can be walked.
    """
    text, rules = options.follow or "", Walk(Layout.of(graph))
    readings = {
        style: _read(text, style, graph) for style in ([options.moves] if options.moves else _KNOWN_STYLES)
    }
    walks = [_walked(rules, maze, style, moves) for style, moves in readings.items() if moves]
    if not walks:
        given = f"--moves {options.moves}" if options.moves else "udlr, wasd, nsew, arrows or words"
        raise UsageError(
            f"--follow {text[:40]!r} is no list of moves in {given}. --moves U,D,L,R names your own"
        )
    walks.sort(key=lambda each: (bool(each.fault), -each.done))
    best, *others = walks
    if best.fault:
        raise NoPathError(best.fault + f", reading the letters as {best.style}" * bool(others))
    for other in others:
        if not other.fault and other.cells != best.cells:
            raise UsageError(
                f"these moves can be walked as {best.style} and as {other.style}. --moves chooses"
            )
    route = described(graph, np.array(best.cells), np.array(best.ways, np.uint8))
    if maze.has_end and (last := rounded(route.cells[-1])) not in maze.ends:
        remark = f"the moves stop at {show(maze.place(last))}, and the end is at {show(maze.place(maze.end))}"
        if options.end is None:
            maze = replace(maze, notes=(*maze.notes, remark))
        else:
            maze = replace(maze, doubts=(*maze.doubts, Doubt("ends", remark, maze.board.pixel(last))))
    return replace(maze, has_end=False, anchors=(maze.anchors[0], None)), route


def _read(text: str, style: str, graph: Graph) -> list[Move]:
    """The moves of a text, or none where it isn't in this style. Case counts only if the style has both."""
    words = vocabulary(style)
    folded: Callable[[str], str] = str.lower if len({word.lower() for word in words}) == len(words) else str
    words = {folded(word): step for word, step in words.items()}
    ways = {step[:3]: way for way, step in enumerate(graph.steps)} | {(0, 0, 0): len(graph.steps)}
    pattern = re.compile(
        "|".join(map(re.escape, sorted(words, key=len, reverse=True))),
        re.IGNORECASE if folded is not str else 0,
    )
    moves = list[Move]()
    for group in re.split(_BETWEEN, text.strip().strip("\"'[]")):
        parts = pattern.findall(group)
        if pattern.sub("", group).strip("-\"'"):
            return []
        total = tuple(map(sum, zip(*(words[folded(part)] for part in parts[:4]), strict=True)))
        if total in ways and sum(map(abs, total)) == len(parts) > 1:  # A diagonal, or a leap.
            moves.append((group, ways[total[0], total[1], total[2]]))
        else:
            moves += [(part, ways.get(words[folded(part)])) for part in parts]
    return moves


def _walked(rules: Walk, maze: Maze, style: str, moves: list[Move]) -> _Walked:
    at = rules.setting_out(cell_of(maze.start, maze.mask))
    cells, ways, width = [at.cell], list[int](), maze.mask.shape[1]

    def steps_of_a_move() -> Iterator[None]:
        """One step, and more while the walker slides or stands in a door between rooms."""
        for _ in range(maze.mask.size):
            yield
            in_a_door = maze.in_rooms and not maze.is_stop(np.array([divmod(at.cell, width)[::-1]]))[0]
            if not (rules.is_sliding(at.heading) or in_a_door):
                return
        raise NoPathError("a move slides round and round without stopping")

    for done, (word, way) in enumerate(moves):
        before = at.cell
        for _ in steps_of_a_move():
            onward = [then for each, _, then in rules.moves(at) if each == way]
            if len(onward) != 1:
                if way == rules.jump:
                    cause = "could lead to several portals" if onward else "finds no portal"
                else:
                    cause = "is no step of this maze" if way is None else "runs into a wall"
                place = show(maze.place((before % width, before // width)))
                return _Walked(style, cells, ways, done, f"move {done + 1} ({word}) {cause} at {place}")
            at = onward[0]
            cells.append(at.cell)
            ways.append(way or 0)
    return _Walked(style, cells, ways, len(moves), "")
