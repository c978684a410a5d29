"""`mazeimg convert`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from mazeimg import converting
from mazeimg.cli import console, summary
from mazeimg.cli.options import File, Json, flag, output_flag, switch, with_options
from mazeimg.core.options import Options
from mazeimg.core.points import show
from mazeimg.output import destination

_DRAWING = "A drawing"


@with_options
def command(
    file: File,
    options: Options,
    output: Annotated[str, output_flag(f"A {', '.join(converting.SUFFIXES)}, or - to print the grid.")] = "-",
    as_json: Json = False,
    title: Annotated[str | None, flag("TEXT", "The page's heading.", _DRAWING)] = None,
    name_label: Annotated[str | None, flag("TEXT", "Add a name line after this word.", _DRAWING)] = None,
    font: Annotated[Path | None, flag("FILE", "A .ttf or .otf for the title.", _DRAWING)] = None,
    paper: Annotated[str | None, flag("NAME", "a4 or letter. Default a4.", _DRAWING)] = None,
    answers: Annotated[bool, switch("--answers", "Also draw it with its route.", _DRAWING)] = False,
    scale: Annotated[int | None, flag("N", "A corridor's width in pixels. Default 28.", _DRAWING)] = None,
    wall: Annotated[int | None, flag("N", "A wall's width in pixels.", _DRAWING)] = None,
    wall_color: Annotated[str, flag("COLOR", "A name or '#rrggbb'.", _DRAWING)] = "black",
    floor_color: Annotated[str, flag("COLOR", "A name or '#rrggbb'.", _DRAWING)] = "white",
    route_color: Annotated[
        str | None, flag("COLOR", "The route in the answer. Default blue.", _DRAWING)
    ] = None,
) -> None:
    """Write the maze itself: as a typed grid, a mask, a graph or a clean drawing."""
    look = converting.Look(
        title, name_label, font, paper, answers, scale, wall, wall_color, floor_color, route_color
    )
    is_printed = output == "-"
    blueprint = converting.read(file, options, suffix=look.check(Path("maze.txt" if is_printed else output)))
    record = converting.summary(file, blueprint)
    record["files"] = {}
    text = ""
    if is_printed:
        text = converting.encode(blueprint, ".txt").decode()
    elif not (options.strict and blueprint.doubts):
        contents = converting.contents(blueprint, Path(output), look)
        kept = destination.write_set(contents, [Path(output)], [file, font, *blueprint.linked])
        record["warnings"] = [*record["warnings"], *kept]
        record["files"] = dict(zip(("maze", "answers"), map(str, contents), strict=False))
    if as_json:
        console.emit(record | {"text": text} if is_printed else record)
    else:
        if is_printed:
            console.say(text.removesuffix("\n"))
        for label, line in _lines(record):
            (console.note if is_printed else console.say)(line, f"{label:9}")
        for warning in record["warnings"]:
            console.warn(warning)
    raise typer.Exit(summary.verdict(record, options))


def _lines(record: dict[str, Any]) -> list[tuple[str, str]]:
    unit = "rooms" if record["rooms"] else "cells"
    read = (
        "{}x{} {}".format(*record[unit], unit)
        if record["cells"]
        else "a maze without rows and columns, traced"
    )
    ends = "".join(f", {end} at {show(record[end])}" for end in ("start", "end") if record[end])
    notes = [("note", note) for note in record["notes"]]
    return [("read", read + ends), *notes, *(("wrote", name) for name in record["files"].values())]
