"""A maze as JSON, which `loading/boards.py` reads back."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from mazeimg.converting import graphml, text
from mazeimg.core.blueprint import Blueprint
from mazeimg.loading.boards import FORMAT, VERSION


def encode(blueprint: Blueprint) -> bytes:
    """One object, with a line for each key."""
    width, height = blueprint.size
    record: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "size": [width, height],
        "floors": blueprint.floors,
        "lattice": blueprint.has_lattice,
        "rooms": blueprint.has_rooms,
        "start": blueprint.start,
        "ends": blueprint.ends,
        "cells": text.plain(blueprint).view(f"U{width}").ravel().tolist(),
        "symbols": None if blueprint.symbols is None else text.own_symbols(blueprint).tolist(),
        "bridges": np.argwhere(blueprint.bridges)[:, ::-1].tolist(),
    }
    if blueprint.has_lattice:
        record["links"] = blueprint.cells(blueprint.links()).tolist()
        every = blueprint.cells(np.arange(width * height))
        record["pixels"] = blueprint.to_pixels(every).reshape(height, width, 2).tolist()
    else:
        from mazeimg.converting import tracing

        (left, top), (across, down) = blueprint.board.map.origin, blueprint.board.map.size
        scale, walls = np.array([across / width, down / height]), tracing.walls(blueprint)
        if walls is None:
            walls = [np.vstack([ring, ring[:1]]) for ring, _ in tracing.outlines(blueprint)]
        record["box"] = [left, top, left + across - 1, top + down - 1]
        record["walls"] = [((line + 0.5) * scale - 0.5 + (left, top)).round(1).tolist() for line in walls]
        record["nodes"], record["edges"] = graphml.graph(blueprint)
    record |= {"notes": blueprint.notes, "doubts": [doubt.record() for doubt in blueprint.doubts]}
    rows = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in record.items())
    return ("{\n" + ",\n".join(rows) + "\n}\n").encode()
