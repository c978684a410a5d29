"""What the pipeline sees in a picture: as facts, and as a picture of each step."""

from __future__ import annotations

import shlex
from dataclasses import replace

import numpy as np
from PIL import Image

from mazeimg import structure
from mazeimg.core.attempt import Attempt
from mazeimg.core.census import census
from mazeimg.core.doubt import Doubt
from mazeimg.core.picture import Array, Picture, describe_colour, grey_palette
from mazeimg.output import legend
from mazeimg.output.records import SCHEMA, Record, with_doubts
from mazeimg.overlaying import numbered

_MAIN_COLOURS = 6
_OUTSIDE_COLOUR, _OUTSIDE_OPACITY = "#3070ff", 130


def facts(name: str, attempt: Attempt) -> Record:
    """Unclear ends are a fact here, not an error."""
    picture, board, maze = attempt.picture, attempt.board, attempt.maze
    if picture is None or board is None:
        raise attempt.failure()
    found = census(picture)
    record: Record = {
        "schema": SCHEMA,
        "input": name,
        "status": "inspected",
        "size": list(picture.size),
        "frames": picture.frames,
        "format": picture.format,
        "mode": picture.mode,
        "colors": [
            {"color": describe_colour(colour), "share": round(float(share), 4)}
            for colour, share in zip(found.colours[:_MAIN_COLOURS], found.shares, strict=False)
        ],
        "passable": board.rule,
        "reading": board.reading,
        "corridor": round(board.corridor, 1),
        "start": None,
        "end": None,
        "notes": list(board.notes if maze is None else maze.notes),
    }
    for kind in ("opening", "marker"):
        landmarks = [landmark for landmark in board.landmarks if landmark.kind == kind and not landmark.spare]
        record[f"{kind}s"] = [list(board.pixel(landmark.at)) for landmark in landmarks]
    if tiles := legend.entries(picture, board):
        record["legend"] = [entry.record() for entry in tiles]
    options = attempt.options if board.estimated else replace(attempt.options, passable=board.rule)
    doubts = [] if maze is None else list(maze.doubts)
    if maze is not None:
        start, end = board.pixel(maze.start), board.pixel(maze.end)
        record |= {"start": list(start), "end": list(end)}
        options = replace(options, start=start, end=end)
    if attempt.error is not None:
        doubts.append(Doubt("ends" if maze is None else "no_path", str(attempt.error)))
    rule = [] if options.rule is None else ["--passable", str(options.rule)]
    flags = shlex.join([*rule, *replace(options, passable="auto").flags()])
    return with_doubts(record | {"flags": flags}, doubts)


def pictures(attempt: Attempt) -> dict[str, Picture]:
    """A picture of each step, by its name."""
    picture, board = attempt.picture, attempt.board
    if picture is None or board is None:
        raise attempt.failure()

    def greys(values: Array, levels: int) -> Picture:
        return Picture(board.map.spread(values.astype(np.uint8), picture.size), grey_palette(levels))

    walkable = structure.sealed(board, attempt.options) if attempt.maze is None else attempt.maze.mask
    steps = {"mask": greys(walkable, 2)}
    if board.wall_chance is not None:
        steps["walls"] = greys(board.floor, 2)
        steps["probability"] = greys((255 * (1 - board.wall_chance)).round(), 256)
    if board.outside is not None:
        image = numbered.preview(picture)
        cover = Image.fromarray(greys(board.outside(), 2).data * np.uint8(_OUTSIDE_OPACITY))
        image.paste(_OUTSIDE_COLOUR, mask=cover.resize(image.size, Image.Resampling.NEAREST))
        steps["outline"] = Picture(np.asarray(image))
    if tiles := legend.entries(picture, board):
        steps["legend"] = legend.draw(tiles)
    return steps | {"ends": numbered.draw(attempt)}
