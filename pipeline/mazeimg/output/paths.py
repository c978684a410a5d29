"""A path as a file: CSV, JSON or NPY."""

from __future__ import annotations

import io
import json

import numpy as np

from mazeimg.solution import Solution

SUFFIXES = (".csv", ".json", ".npy")


def encode(solution: Solution, suffix: str) -> bytes:
    """The file for one of `SUFFIXES`. On floors a point has a `z` too, and so has the size."""
    path, picture = solution.path, solution.picture
    if suffix == ".json":
        (width, height), floors = picture.size, picture.floors
        size = (width, height // floors, floors)[: path.shape[1]]
        return json.dumps({"schema": 1, "size": size, "path": path.tolist()}).encode() + b"\n"
    if suffix == ".npy":
        buffer = io.BytesIO()
        np.save(buffer, path)
        return buffer.getvalue()
    names = [*"xyz"[: path.shape[1]], *"rgba"]
    values = np.column_stack([path, picture.stored().rgba(solution.pixels)]).ravel().tolist()
    row = ",".join(["%d"] * len(names)) + "\n"
    return (",".join(names) + "\n" + row * len(path) % tuple(values)).encode()
