"""What the pipeline sees in a picture: as facts, and as a picture of each step."""

from __future__ import annotations

import shlex
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from mazeimg import reading
from mazeimg.model import Layout, Maze, Options, show
from mazeimg.picture import Mask, Picture, describe_colour, grey_palette, over
from mazeimg.report import SCHEMA, Record
from mazeimg.stages.classify.flat import census

_MAIN_COLOURS = 6
_MOST_SPOTS = 100
_PREVIEW_SIDE = 1400
_SPOT_COLOURS = {
    "opening": "#0060ff",
    "marker": "#d000d0",
    "centre": "#e08000",
    "start": "#00a040",
    "end": "#e01020",
}


def inspect(name: str, picture: Picture, options: Options) -> tuple[Record, dict[str, Picture]]:
    """The facts, and the pictures by the name of their step. Unclear ends are a fact here, not an error."""
    layout, maze = reading.read(picture, options)
    found = census(picture)
    record: Record = {
        "schema": SCHEMA,
        "input": name,
        "status": "inspected",
        "size": list(picture.size),
        "format": picture.format,
        "mode": picture.mode,
        "colors": [
            {"color": describe_colour(colour), "share": round(float(share), 4)}
            for colour, share in zip(found.colours[:_MAIN_COLOURS], found.shares, strict=False)
        ],
        "passable": layout.rule,
        "reading": layout.kind,
        "corridor": round(layout.corridor, 1),
        "start": None,
        "end": None,
        "notes": [],
    }
    for kind in ("opening", "marker"):
        record[f"{kind}s"] = [list(layout.pixel(spot.at)) for spot in layout.spots if spot.kind == kind]
    flags = [] if layout.kind == "drawing" else ["--passable", layout.rule]
    if isinstance(maze, Maze):
        start, end = layout.pixel(maze.start), layout.pixel(maze.end)
        record |= {
            "start": list(start),
            "end": list(end),
            "notes": list(maze.notes),
            "warnings": list(maze.warnings),
        }
        flags += ["--start", show(start), "--end", show(end)]
    else:
        record["warnings"] = [str(maze)]
    record["flags"] = shlex.join(flags)

    pictures = {"mask": _two_tone(layout, layout.mask)}
    if layout.walls is not None:
        pictures["walls"] = _two_tone(layout, ~layout.walls)
    if layout.outside is not None:
        pictures["outline"] = _outline(picture, layout, layout.outside())
    pictures["ends"] = _ends(picture, layout, maze if isinstance(maze, Maze) else None)
    return record, pictures


def _two_tone(layout: Layout, white: Mask) -> Picture:
    return Picture(layout.spread(white).view(np.uint8), grey_palette(2))


def _preview(picture: Picture) -> Image.Image:
    """The picture at a size at which marks on it can be read."""
    stride = max(1, max(picture.size) // (2 * _PREVIEW_SIDE))
    image = Image.fromarray(over(picture.colours(np.s_[::stride, ::stride])))
    factor = _PREVIEW_SIDE / max(image.size)
    if factor >= 2:
        factor = int(factor * 0.7)
    size = max(1, round(image.width * factor)), max(1, round(image.height * factor))
    return image.resize(
        size, Image.Resampling.NEAREST if factor >= 1 and factor % 1 == 0 else Image.Resampling.BOX
    )


def _outline(picture: Picture, layout: Layout, outside: Mask) -> Picture:
    image = _preview(picture)
    cover = Image.fromarray(_two_tone(layout, outside).data * np.uint8(130))
    image.paste("#3070ff", mask=cover.resize(image.size, Image.Resampling.NEAREST))
    return Picture(np.asarray(image))


def _ends(picture: Picture, layout: Layout, maze: Maze | None) -> Picture:
    image = _preview(replace(picture, data=layout.mask.view(np.uint8)) if picture.typed else picture)
    draw, factor = ImageDraw.Draw(image), image.width / picture.size[0]
    spots: dict[tuple[int, int], str] = {spot.at: spot.kind for spot in layout.spots[:_MOST_SPOTS]}
    if maze is not None:
        spots |= {maze.start: "start", maze.end: "end"}
    for cell, kind in spots.items():
        pixel, colour = layout.pixel(cell), _SPOT_COLOURS[kind]
        x, y = ((value + 0.5) * factor for value in pixel)
        draw.ellipse((x - 13, y - 13, x + 13, y + 13), outline=colour, width=4)
        left, top = x < image.width / 2, y < image.height / 2
        place = x + (16 if left else -16), y + (10 if top else -10)
        anchor = ("l" if left else "r") + ("t" if top else "b")
        label = f"{kind} {show(pixel)}"
        draw.text(place, label, colour, anchor=anchor, font_size=20, stroke_width=3, stroke_fill="white")
    return Picture(np.asarray(image))
