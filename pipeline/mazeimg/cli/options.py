"""The arguments and options that commands share, declared once."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from mazeimg.cli import console
from mazeimg.model import MAX_PIXELS, Options, as_point

_MAZE, _RECIPE = "Reading the maze", "Recipe"


def _option(*names: str, panel: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


def _remember(file: str) -> str:
    console.current_input = file
    return file


File = Annotated[
    str,
    typer.Argument(
        metavar="FILE",
        callback=_remember,
        help="A picture, a typed grid, or - for standard input (base64 too).",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, for failures too.")]
OutDir = Annotated[Path, typer.Option("--out-dir", metavar="DIR", help="Where outputs go.")]

Channels = Annotated[
    str,
    _option(panel=_RECIPE, metavar="rgba", help="Any order of r g b a, l for grey, i for the palette index."),
]
Offset = Annotated[int, _option(panel=_RECIPE, metavar="N", help="Path points to pass over first.")]
Step = Annotated[int, _option(panel=_RECIPE, metavar="N", help="Take every Nth point.")]
Reverse = Annotated[bool, _option("--reverse", panel=_RECIPE, help="Walk from the end.")]
Bits = Annotated[
    int | None, _option(panel=_RECIPE, metavar="N", help="Only the N lowest bits of each value.")
]
BitOrder = Annotated[str, _option(panel=_RECIPE, metavar="msb|lsb", help="Which end of a byte fills first.")]


def _reading(
    start: Annotated[
        str | None,
        _option(panel=_MAZE, metavar="X,Y", help="Column and row from the top left. Found if left out."),
    ] = None,
    end: Annotated[str | None, _option(panel=_MAZE, metavar="X,Y", help="The other end, likewise.")] = None,
    passable: Annotated[
        str,
        _option(
            panel=_MAZE,
            metavar="RULE",
            help="The floor: auto, dark, light, '#00ff00~30', 'g==0 and b==0'; 0 or 1 in a typed grid.",
        ),
    ] = "auto",
    connectivity: Annotated[int, _option(panel=_MAZE, metavar="4|8", help="8 allows diagonal steps.")] = 4,
    cell: Annotated[
        str | None,
        _option(
            panel=_MAZE, metavar="N|auto", help="Go by blocks of N pixels. Default 1; auto with --moves."
        ),
    ] = None,
    solver: Annotated[
        str, _option(panel=_MAZE, metavar="NAME", help="bfs, dfs, astar or wall-follower.")
    ] = "bfs",
    allow_outside: Annotated[
        bool, _option("--allow-outside", panel=_MAZE, help="Let the route run outside the outer wall.")
    ] = False,
    frame: Annotated[int, _option(panel=_MAZE, metavar="N", help="The page or animation frame, from 0.")] = 0,
    max_pixels: Annotated[
        int, _option(panel=_MAZE, metavar="N", help="Refuse larger pictures.")
    ] = MAX_PIXELS,
) -> Options:
    first, last = (
        None if at is None else as_point(at, flag) for at, flag in ((start, "--start"), (end, "--end"))
    )
    size = 1 if cell is None else int(cell) if cell.isdecimal() else cell
    return Options(first, last, passable, connectivity, size, solver, allow_outside, frame, max_pixels)


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that say how to read a maze, and hand them to it as its `options`."""
    shared = inspect.signature(_reading).parameters
    own = inspect.signature(command, eval_str=True).parameters
    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in (*own.values(), *shared.values())
        if parameter.name != "options"
    ]

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        if values.get("moves") and values["cell"] is None:
            values["cell"] = "auto"
        options = _reading(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    wrapper.__dict__["__signature__"] = inspect.Signature(parameters)
    return wrapper
