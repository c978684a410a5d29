"""Solve a picture of a maze, draw the route, and read the data hidden along it.

>>> import mazeimg
>>> mazeimg.solve("#.###\\n#...#\\n###.#").path.tolist()
[[1, 0], [1, 1], [2, 1], [3, 1], [3, 2]]
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mazeimg.api import classify, locate, search, solve, solve_chain
    from mazeimg.batching import solve_many
    from mazeimg.converting import convert
    from mazeimg.core.blueprint import Blueprint
    from mazeimg.core.doubt import Doubt
    from mazeimg.core.errors import (
        DoubtError,
        FileError,
        GaveUpError,
        MazeError,
        NeedsEndsError,
        NoPathError,
        UsageError,
    )
    from mazeimg.core.maze import Maze
    from mazeimg.core.picture import Picture
    from mazeimg.extracting.finding import Finding
    from mazeimg.extracting.recipe import extract
    from mazeimg.extracting.scanning import scan
    from mazeimg.loading import load
    from mazeimg.making.generating import generate
    from mazeimg.making.hiding import hide
    from mazeimg.making.worksheets import worksheets
    from mazeimg.overlaying import overlay
    from mazeimg.searching import distances, find_path
    from mazeimg.solution import Solution

__version__ = "0.3.0"

__all__ = [
    "Blueprint",
    "Doubt",
    "DoubtError",
    "FileError",
    "Finding",
    "GaveUpError",
    "Maze",
    "MazeError",
    "NeedsEndsError",
    "NoPathError",
    "Picture",
    "Solution",
    "UsageError",
    "classify",
    "convert",
    "distances",
    "extract",
    "find_path",
    "generate",
    "hide",
    "load",
    "locate",
    "overlay",
    "scan",
    "search",
    "solve",
    "solve_chain",
    "solve_many",
    "worksheets",
]

# Names are imported when first used, so that a command pays only for what it runs.
_HOMES = {
    "api": "classify locate search solve solve_chain",
    "batching": "solve_many",
    "core.errors": "DoubtError FileError GaveUpError MazeError NeedsEndsError NoPathError UsageError",
    "making.generating": "generate",
    "making.hiding": "hide",
    "making.worksheets": "worksheets",
    "converting": "convert",
    "core.blueprint": "Blueprint",
    "core.doubt": "Doubt",
    "core.maze": "Maze",
    "core.picture": "Picture",
    "solution": "Solution",
    "extracting.recipe": "extract",
    "extracting.finding": "Finding",
    "extracting.scanning": "scan",
    "loading": "load",
    "overlaying": "overlay",
    "searching": "distances find_path",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(importlib.import_module(f"mazeimg.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'mazeimg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
