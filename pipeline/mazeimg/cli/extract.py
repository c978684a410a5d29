"""`mazeimg extract`."""

import base64
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from mazeimg import driver
from mazeimg.cli import console
from mazeimg.cli.options import BitOrder, Bits, Channels, File, Json, Offset, Reverse, Step, with_options
from mazeimg.core.options import Options
from mazeimg.extracting.recipe import Recipe
from mazeimg.output import files, records
from mazeimg.solution import Solution

_HEX_LINES = 32


@with_options
def command(
    file: File,
    options: Options,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write the bytes here, not to standard output."),
    ] = None,
    as_json: Json = False,
    channels: Channels = "r",
    offset: Offset = 0,
    step: Step = 1,
    reverse: Reverse = False,
    bits: Bits = None,
    bit_order: BitOrder = "msb",
    skip: Annotated[
        int, typer.Option(metavar="N", help="Drop the first N bytes.", rich_help_panel="Recipe")
    ] = 0,
    length: Annotated[
        int | None, typer.Option(metavar="N", help="Keep at most N bytes.", rich_help_panel="Recipe")
    ] = None,
) -> None:
    """Read the bytes along the path by a recipe, exactly. A terminal gets a hex view."""
    recipe = Recipe(channels, offset, step, reverse, bits, bit_order, skip, length)
    solution = driver.solve(file, options)
    data, warnings = solution.extract(**vars(recipe)), doubts(solution)
    if not data and length != 0:
        warnings.append(f"the recipe gives no whole byte: the path has {len(solution.path):,} points")
    elif length is not None and len(data) < length:
        warnings.append(f"the path ends after {len(data):,} of the {length:,} bytes asked for")
    written = {} if output is None or str(output) == "-" else {"data": output}
    files.write_all(dict.fromkeys(written.values(), data), [file])
    if as_json:
        record = records.success(file, solution) | {"flags": recipe.flags, "bytes": len(data)}
        record |= {} if written else {"base64": base64.b64encode(data).decode()}
        console.emit(record | {"files": {k: str(path) for k, path in written.items()}, "warnings": warnings})
    elif written:
        console.note(f"{output}, {len(data):,} bytes", "wrote    ")
    elif sys.stdout.isatty():
        for line in hex_view(data[: 16 * _HEX_LINES]):
            console.say(line)
        shown = f"the first {16 * _HEX_LINES} of " * (len(data) > 16 * _HEX_LINES)
        console.note(f"{shown}{len(data):,} bytes; -o FILE or a pipe takes them all as they are")
    else:
        left = memoryview(data)
        while left:  # An unbuffered stream may take only a part.
            left = left[sys.stdout.buffer.write(left) :]
    for warning in warnings:
        console.warn(warning)


def doubts(solution: Solution) -> list[str]:
    """The warnings for someone who reads the values along this path."""
    warnings = list(solution.warnings)
    if solution.maze.candidate.estimated:
        warnings.append("this is a drawing, so which of a corridor's pixels the path crosses is our choice")
    return warnings


def hex_view(data: bytes) -> Iterator[str]:
    """Sixteen bytes a line: their place, their values, and those that are printable."""
    for at in range(0, len(data), 16):
        row = data[at : at + 16]
        text = "".join(chr(value) if 32 <= value < 127 else "." for value in row)
        yield f"{at:08x}  {row[:8].hex(' '):23}  {row[8:].hex(' '):23}  |{text}|"
