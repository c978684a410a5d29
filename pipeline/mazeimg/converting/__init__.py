"""Convert: a maze as it was read becomes a grid, a mask, a graph or a clean drawing."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mazeimg.converting.reading import TEXTS, read
from mazeimg.core.blueprint import Blueprint
from mazeimg.core.errors import DoubtError, FileError, UsageError, memory_guard
from mazeimg.core.options import Options, takes_keywords
from mazeimg.core.picture import Picture
from mazeimg.loading import Source
from mazeimg.output import destination, files, png, records

if TYPE_CHECKING:
    from mazeimg.making.pages import Style
    from mazeimg.overlaying import Colour

__all__ = ["DRAWINGS", "SUFFIXES", "Look", "contents", "convert", "encode", "read", "summary"]

DRAWINGS = (".svg", ".pdf", ".png")
SUFFIXES = (*TEXTS, ".npy", ".json", ".graphml", *DRAWINGS)
MAX_CELLS = 4_100_000
"""The most cells of a graph or a drawing, enough for 1000x1000 rooms. Text and masks have no limit."""

_DPI = 150


@dataclass(frozen=True)
class Look:
    """How a drawing looks, by the worksheets' options."""

    title: str | None = None
    name_label: str | None = None
    font: str | os.PathLike[str] | None = None
    paper: str | None = None
    answers: bool = False
    scale: int | None = None
    wall: int | None = None
    wall_color: Colour = "black"
    floor_color: Colour = "white"
    route_color: Colour | None = None

    def style(self) -> Style:
        """Raises UsageError where an option is wrong."""
        from mazeimg.making.drawing import Colours
        from mazeimg.making.pages import Style

        colours = Colours.of(self.wall_color, self.floor_color, self.route_color)
        return Style.of(self.title, self.name_label, self.paper, None, self.scale, self.wall, colours)

    def check(self, path: Path) -> str:
        """The ending of a file's name, which must be one of ours, and a drawing's if there is a look."""
        suffix = files.check_suffix(path, SUFFIXES, "-o")
        if suffix in DRAWINGS:
            self.style()
        elif given := [name for name, value in vars(self).items() if value != getattr(_PLAIN, name)]:
            raise UsageError(
                f"--{given[0].replace('_', '-')} is for a drawing: name a {', '.join(DRAWINGS)} file"
            )
        return suffix


_PLAIN = Look()


@takes_keywords
def convert(source: Source, output: str | os.PathLike[str] | None = None, **keywords: Any) -> Blueprint:
    """The maze in a picture or a text, as cells and links. It needs no ends and no route.

    With `output`, it is also written in the form that the name's ending says. A drawing takes the
    keywords of `worksheets` for one maze's looks, from `title` and `paper` to `wall_color` and `answers`.

    >>> convert("+--+  +\\n|     |\\n+  +--+").floor.astype(int).tolist()
    [[0, 0, 0, 1, 0], [0, 1, 1, 1, 0], [0, 1, 0, 0, 0]]
    """
    look = Look(**{name: keywords.pop(name) for name in vars(_PLAIN) if name in keywords})
    options = Options.of(**keywords)
    blueprint = read(source, options, suffix="" if output is None else look.check(Path(output)))
    if options.strict and blueprint.doubts:
        raise DoubtError("; ".join(doubt.message for doubt in blueprint.doubts))
    if output is not None:
        read_files = source, look.font, *blueprint.linked
        destination.write_set(contents(blueprint, Path(output), look), [Path(output)], read_files)
    return blueprint


def contents(blueprint: Blueprint, path: Path, look: Look = _PLAIN) -> dict[Path, bytes]:
    """The file, and beside a PNG or an SVG any answer, which a PDF has as its second page."""
    suffix = look.check(path)
    written = {path: encode(blueprint, suffix, look)}
    if look.answers and suffix != ".pdf":
        written[path.with_stem(f"{path.stem}-answer")] = _drawn(blueprint, suffix, look, [True])
    return written


def encode(blueprint: Blueprint, suffix: str, look: Look = _PLAIN) -> bytes:
    """A maze in the form that one of `SUFFIXES` names. Raises UsageError where it has no such form."""
    from mazeimg.converting import graphml, record, text

    if suffix in (*TEXTS, ".npy") and blueprint.bridges.any():
        raise UsageError(
            f"{suffix} can't show this maze's bridges. It converts to .json, .graphml or a drawing"
        )
    with memory_guard():
        if suffix in TEXTS:
            return text.encode(blueprint, suffix)
        if suffix == ".npy":
            return _mask(blueprint)
        if blueprint.has_lattice and blueprint.floor.size > MAX_CELLS:
            raise FileError(
                f"{blueprint.floor.size:,} cells are past the limit of {MAX_CELLS:,} for {suffix}. "
                "It converts to .txt or .npy, and --crop takes a part"
            )
        if suffix in DRAWINGS:
            return _drawn(blueprint, suffix, look, [False, True][: 1 + (look.answers and suffix == ".pdf")])
        return record.encode(blueprint) if suffix == ".json" else graphml.encode(blueprint)


def _mask(blueprint: Blueprint) -> bytes:
    """The mask as `.npy`. Any ends follow it as a second array, which `numpy.load` passes over."""
    floor = blueprint.floor if blueprint.has_lattice else blueprint.board.map.spread(blueprint.floor)
    floors = floor.reshape(blueprint.floors, -1, floor.shape[1])
    np.save(buffer := io.BytesIO(), floors if blueprint.floors > 1 else floor)
    if blueprint.has_lattice and blueprint.floors == 1 and blueprint.start and blueprint.ends:
        np.save(buffer, np.array([blueprint.start, *blueprint.ends], np.int64))
    return buffer.getvalue()


def _drawn(blueprint: Blueprint, suffix: str, look: Look, solved: Sequence[bool]) -> bytes:
    """A drawing, with a page for each of `solved`."""
    from mazeimg.converting import drawing
    from mazeimg.making import figures, pdf

    sketch, style = drawing.Sketch(blueprint), look.style()
    if suffix == ".pdf":
        return pdf.encode(
            [drawing.on_page(sketch, style, look.font, each) for each in solved], style.title or "Maze"
        )
    (is_solved,) = solved
    page = drawing.on_page(sketch, style, look.font, is_solved) if style.paged else None
    if suffix == ".svg":
        return figures.svg(page or drawing.alone(sketch, style, is_solved)).encode()
    image = drawing.pixels(sketch, style, is_solved) if page is None else figures.image(page, _DPI / 96)
    return png.encode(Picture(np.asarray(image)), None if page is None else _DPI, is_made=True)


def summary(name: str, blueprint: Blueprint) -> records.Record:
    """What `convert --json` prints, less the files. The ends are pixels of the picture, as for `solve`."""
    start, end = (
        at and blueprint.to_pixels(np.array(at))[0].tolist()
        for at in (blueprint.start, next(iter(blueprint.ends), None))
    )
    record = {
        "schema": records.SCHEMA,
        "input": name,
        "status": "converted",
        "cells": list(blueprint.size) if blueprint.has_lattice else None,
        "rooms": [side // 2 for side in blueprint.size] if blueprint.has_rooms else None,
        "start": start,
        "end": end,
        "notes": list(blueprint.notes),
    }
    return records.with_doubts(record, blueprint.doubts)
