"""`mazeimg generate`."""

import io
import math
from pathlib import Path
from typing import Annotated, Any

import typer

from mazeimg.cli import console
from mazeimg.cli.options import Json
from mazeimg.core.errors import UsageError
from mazeimg.making import formats
from mazeimg.making.generating import Generated, as_size, generate
from mazeimg.output import files

_SUFFIXES = (".png", ".svg", ".txt")
_SHOW = "Showing the carving"


def command(
    size: Annotated[str, typer.Option(metavar="COLSxROWS", help="The maze's size in cells.")] = "19x10",
    algorithm: Annotated[str, typer.Option(metavar="NAME", help="dfs, prim, kruskal or wilson.")] = "dfs",
    seed: Annotated[int | None, typer.Option(metavar="N", help="The same seed gives the same maze.")] = None,
    loops: Annotated[
        float, typer.Option(metavar="SHARE", help="Open this share of the dead ends, 0 to 1.")
    ] = 0,
    ends: Annotated[str, typer.Option(metavar="WHERE", help="The openings: corners or random.")] = "corners",
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="A .png, .svg or .txt. Without it, print the maze."
        ),
    ] = None,
    scale: Annotated[
        int | None, typer.Option(metavar="N", help="A corridor's width in pixels. Default 1, or 8 walls.")
    ] = None,
    wall: Annotated[
        int | None, typer.Option(metavar="N", help="A wall's width in pixels, for thin walls to print.")
    ] = None,
    as_json: Json = False,
    animate: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Also write the carving as .gif, .png or .webp.", rich_help_panel=_SHOW
        ),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Play the carving in the terminal.", rich_help_panel=_SHOW)
    ] = False,
    window: Annotated[
        bool, typer.Option("--window", help="Play the carving in a window.", rich_help_panel=_SHOW)
    ] = False,
    delay: Annotated[
        float | None,
        typer.Option(metavar="MS", help="Milliseconds a step in the window.", rich_help_panel=_SHOW),
    ] = None,
) -> None:
    """Make a new maze."""
    output = None if output == Path("-") else output
    if output is not None:
        files.check_suffix(output, _SUFFIXES, "-o")
    if as_json and watch:
        raise UsageError("--json keeps standard output to itself: leave out --watch")
    _check_views(output, animate, window, delay)
    cols, rows = as_size(size)
    formats.extent((2 * rows + 1, 2 * cols + 1), *formats.widths(scale, wall))
    if window:
        from mazeimg.views.tk import display

        root = display.open_window(
            f"{algorithm} - mazeimg", "give --animate carving.gif in place of --window"
        )

    maze = generate((cols, rows), algorithm=algorithm, seed=seed, loops=loops, ends=ends)
    written = {} if output is None else {"maze": (output, _encode(maze, output.suffix.lower(), scale, wall))}
    if animate or watch or window:
        from mazeimg.views import animation, playback

        carving = playback.Playback.of_carving(maze)
        if animate is not None:
            written["animation"] = animate, animation.encode(carving, animate.suffix)
    files.write_all(dict(written.values()))

    if as_json:
        from mazeimg.output.records import SCHEMA

        record: dict[str, Any] = {"schema": SCHEMA, "status": "generated", "cells": [cols, rows]}
        record |= {"algorithm": algorithm, "seed": maze.seed}
        record["files"] = {kind: str(path) for kind, (path, _) in written.items()}
        console.emit(record if output else record | {"text": maze.text()})
    else:
        if watch or output is None:
            from mazeimg.views import terminal

            terminal.show_generated(maze, carving if watch else None)
        tell = console.note if watch or output is None else console.say
        tell(f"{cols}x{rows} cells by {algorithm}, --seed {maze.seed}", "carved   ")
        for path, _ in written.values():
            tell(str(path), "wrote    ")
        if output is None and (scale or wall):
            console.warn("--scale and --wall size a picture: name one with -o maze.png")
    if window:
        from mazeimg.views.tk.window import Carving

        Carving(root, carving, delay)
        display.run(root)


def _check_views(output: Path | None, animate: Path | None, window: bool, delay: float | None) -> None:
    if animate is not None:
        from mazeimg.views import animation

        files.check_suffix(animate, animation.SUFFIXES, "--animate")
        if output is not None and output.resolve() == animate.resolve():
            raise UsageError(f"-o and --animate both name {output}: give each its own file")
    if delay is not None and not (math.isfinite(delay) and delay >= 0):
        raise UsageError(f"--delay takes the milliseconds for a step, 0 or more, not {delay}")
    if delay is not None and not window:
        raise UsageError("--delay sets the pace of --window: give that too")


def _encode(maze: Generated, suffix: str, scale: int | None, wall: int | None) -> bytes:
    if suffix == ".png":
        buffer = io.BytesIO()
        maze.image(scale, wall).save(buffer, "PNG", compress_level=3)
        return buffer.getvalue()
    return (maze.svg(scale, wall) if suffix == ".svg" else maze.text()).encode()
