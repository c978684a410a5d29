"""A path as a file: CSV, JSON or NPY."""

from __future__ import annotations

import io
import json

import numpy as np

from mazeimg.core.picture import Array, Picture

SUFFIXES = (".csv", ".json", ".npy")


def encode(picture: Picture, path: Array, suffix: str) -> bytes:
    if suffix == ".json":
        return json.dumps({"schema": 1, "size": picture.size, "path": path.tolist()}).encode() + b"\n"
    if suffix == ".npy":
        buffer = io.BytesIO()
        np.save(buffer, path)
        return buffer.getvalue()
    values = np.column_stack([path, picture.stored().rgba(path)]).ravel().tolist()
    return ("x,y,r,g,b,a\n" + "%d,%d,%d,%d,%d,%d\n" * len(path) % tuple(values)).encode()
