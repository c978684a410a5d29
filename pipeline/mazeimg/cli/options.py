"""The arguments and options that commands share, declared once."""

import functools
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from mazeimg.cli import console
from mazeimg.core.options import MAX_PIXELS, Options, Stroke

_MAZE, _MENDING, _RULES, _RECIPE = (
    "Reading the maze",
    "Putting the reading right",
    "Rules of the search",
    "Recipe",
)
_STROKE = "X0,Y0,X1,Y1[,WIDTH]"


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
        help="A picture, a typed grid, a map, or - for standard input (base64 too).",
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

_SHARED: dict[str, tuple[Any, Any, str, str | None, str]] = {
    # The keyword: its type, default, panel, metavar and help.
    "start": (
        str | None,
        None,
        _MAZE,
        "PLACE",
        "X,Y from the top left, top, bottom-right, center, red, @2, or a typed symbol. Found if left out.",
    ),
    "end": (str | None, None, _MAZE, "PLACE", "The other end, likewise; exit is the nearest opening."),
    "passable": (
        str,
        "auto",
        _MAZE,
        "RULE",
        "The floor: auto, dark, light, '#00ff00~30', 'g==0 and b==0'; 0 or 1 in a typed grid.",
    ),
    "walls": (str | None, None, _MAZE, "SYMBOLS", "In a typed grid, these are wall and all else is floor."),
    "cell": (
        str | None,
        None,
        _MAZE,
        "N|auto|room",
        "Go by blocks of N pixels, or from room to room. Default 1; auto with --moves.",
    ),
    "frame": (str, "0", _MAZE, "N|all", "The page or animation frame, from 0."),
    "max_pixels": (int, MAX_PIXELS, _MAZE, "N", "Refuse larger pictures."),
    "crop": (str | None, None, _MENDING, "X0,Y0,X1,Y1", "Read only this region."),
    "block": (list[str] | None, None, _MENDING, _STROKE, "Draw a wall along this line. Repeats."),
    "clear": (list[str] | None, None, _MENDING, _STROKE, "Rub out the walls along this line. Repeats."),
    "allow_outside": (bool, False, _MENDING, None, "Let the route run outside the outer wall."),
    "strict": (bool, False, _MENDING, None, "Exit with 1 where there is a doubt."),
    "via": (list[str] | None, None, _RULES, "PLACE", "Visit this place on the way. Repeats, in order."),
    "connectivity": (
        str,
        "4",
        _RULES,
        "4|8|octile",
        "8 allows diagonal steps; with octile they cost 1.414 and cut no corner.",
    ),
    "cost": (
        str | None,
        None,
        _RULES,
        "digits|CHANNEL",
        "Entering a cell costs its digit, or its r g b a l.",
    ),
    "turn_cost": (str, "0", _RULES, "N", "Each change of direction costs N more."),
    "slide": (bool, False, _RULES, None, "A move goes on until a wall stops it."),
    "solver": (str | None, None, _RULES, "NAME", "bfs (the default), dfs, astar or wall-follower."),
}


def _parameter(name: str) -> inspect.Parameter:
    kind, default, panel, metavar, text = _SHARED[name]
    option = _option(f"--{name.replace('_', '-')}", panel=panel, metavar=metavar, help=text)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option]
    )


def was_given(flag: str) -> bool:
    return flag in _flags_typed()


def _flags_typed() -> list[str]:
    return [word.partition("=")[0] for word in console.arguments]


def _strokes(block: Sequence[str], clear: Sequence[str]) -> tuple[Stroke, ...]:
    """Typer gives a list for each flag, so their order among each other comes from the command line."""
    waiting = {"--block": list(block), "--clear": list(clear)}
    order = [*_flags_typed(), *(flag for flag, lines in waiting.items() for _ in lines)]
    return tuple(Stroke.of(flag[2:], waiting[flag].pop(0)) for flag in order if waiting.get(flag))


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags that say how to read a maze, and hand them to it as its `options`."""
    own = inspect.signature(command, eval_str=True).parameters
    parameters = [
        *(each.replace(kind=each.KEYWORD_ONLY) for each in own.values() if each.name != "options"),
        *map(_parameter, _SHARED),
    ]

    @functools.wraps(command)
    def wrapper(**values: Any) -> None:
        if values.get("moves") and values["cell"] is None:
            values["cell"] = "auto"
        shared = {name: value for name in _SHARED if (value := values.pop(name)) is not None}
        strokes = _strokes(shared.pop("block", ()), shared.pop("clear", ()))
        command(**values, options=Options(**shared, strokes=strokes))

    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    wrapper.__dict__["__signature__"] = inspect.Signature(parameters)
    return wrapper
