"""A path as text or as a file: its moves, its coordinates, CSV, JSON and NPY."""

from __future__ import annotations

import io
import json

import numpy as np

from mazeimg.errors import UsageError, one_of
from mazeimg.picture import Array, Picture

SUFFIXES = (".csv", ".json", ".npy")
MOVES = {"udlr": "UDLR", "wasd": "WSAD", "nsew": "NSWE", "words": ("up", "down", "left", "right")}


def moves(cells: Array, style: str) -> str:
    """The steps of a path. Words are parted by spaces, and so are letters once a step is diagonal.

    >>> moves(np.array([[0, 0], [0, 1], [1, 1]]), "wasd"), moves(np.array([[1, 0], [0, 1]]), "words")
    ('SD', 'down-left')
    """
    one_of("--moves", style, MOVES)
    up, down, left, right = MOVES[style]
    link = "-" if style == "words" else ""
    names = [link.join(filter(None, (y, x))) for y in (up, "", down) for x in (left, "", right)]
    steps = np.diff(cells, axis=0)
    if abs(steps).max(initial=0) > 1:
        raise UsageError("the path's points are no neighbours, so it has no moves")
    spaced = style == "words" or steps.all(axis=1).any()
    return (" " if spaced else "").join(np.array(names)[(steps + 1) @ (1, 3)].tolist())


def coordinates(path: Array) -> str:
    return " -> ".join(f"({x},{y})" for x, y in path.tolist())


def encode(picture: Picture, path: Array, suffix: str) -> bytes:
    if suffix == ".json":
        return json.dumps({"schema": 1, "size": picture.size, "path": path.tolist()}).encode() + b"\n"
    if suffix == ".npy":
        buffer = io.BytesIO()
        np.save(buffer, path)
        return buffer.getvalue()
    values = np.column_stack([path, picture.rgba(path)]).ravel().tolist()
    return ("x,y,r,g,b,a\n" + "%d,%d,%d,%d,%d,%d\n" * len(path) % tuple(values)).encode()
