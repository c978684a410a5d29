"""`--collect SYMBOLS`: the route visits every item, in the cheapest order."""

from __future__ import annotations

from dataclasses import replace

from mazeimg.core.errors import UsageError
from mazeimg.core.graph import Effect, Graph, Route
from mazeimg.core.maze import Maze, Thing
from mazeimg.core.options import Options
from mazeimg.core.typed import Typed, among, true_cells
from mazeimg.readers.typed.flags import symbols_in
from mazeimg.rules import things

CLASHES = ("follow",)


def items(maze: Maze, options: Options) -> list[Thing]:
    """What is to be collected."""
    text, symbols = options.collect or "", maze.board.symbols
    if colours := sorted({thing.name for thing in maze.things if thing.cells is not None}):
        from mazeimg.rules import patches

        names = {patches.named(part, colours) for part in text.split(",")}
        if found := [thing for thing in maze.things if thing.name in names]:
            return found
    if symbols is None or not text:
        return []
    where = among(symbols, symbols_in(text, maze.picture.typed or Typed(symbols)))
    return [Thing(str(symbols[y, x]), (x, y)) for x, y in true_cells(where & maze.board.floor)]


def apply(graph: Graph, maze: Maze, options: Options) -> Graph:
    if not (wanted := items(maze, options)):
        there = " ".join(list(things.by_name(maze.things))[:30]) or "nothing"
        raise UsageError(f"--collect {options.collect!r} fits nothing. On the floor there is: {there}")
    for item in wanted:
        bit = 1 << graph.bits
        graph = replace(graph.with_effect(things.index([item]), Effect(gives=bit)), wanted=graph.wanted | bit)
    return graph


def reviewed(maze: Maze, route: Route, options: Options) -> Maze:
    count = len(items(maze, options))
    note = f"--collect found {count} item{'s' * (count > 1)}" + ", and the maze shows no end" * (
        not maze.has_end
    )
    return replace(maze, notes=(*maze.notes, note))
