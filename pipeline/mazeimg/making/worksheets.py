"""The library's way in to a set of worksheets."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mazeimg.making import lettering, saving
from mazeimg.making.booklet import Booklet
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.generating import Design, Size
from mazeimg.making.pages import Style
from mazeimg.making.sets import MazeSet, read_names
from mazeimg.output import destination
from mazeimg.overlaying import Colour

if TYPE_CHECKING:
    from mazeimg.loading import Source


def worksheets(
    count: int | None = None,
    *,
    size: Size | None = None,
    algorithm: str = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    ends: str = "corners",
    shape: str | Sequence[str] = "rect",
    mask: Source | Sequence[Source] | None = None,
    mask_text: str | Sequence[str] | None = None,
    names: str | os.PathLike[str] | None = None,
    difficulty: str | Sequence[str] | None = None,
    font: lettering.FontFile | None = None,
    title: str | None = None,
    name_label: str | None = None,
    paper: str | None = None,
    per_page: int | None = None,
    answers: bool = False,
    scale: int | None = None,
    wall: int | None = None,
    wall_color: Colour = BLACK,
    floor_color: Colour = WHITE,
    route_color: Colour | None = None,
) -> Worksheets:
    """`count` different mazes, by default one, by the options of `generate`.

    Lists of `mask_text`, `mask` and `shape` take turns, and `names` is a file of `mask_text`, one a line.
    A list of `difficulty`, or `"rising"`, shares out the set in its order.

    `paper` is a name such as `a4` or `letter`, or a size such as `6x9in`. A page has `per_page` mazes (1, 2,
    4 or 6), each with `title` and a line that is labelled `name_label`; an empty label leaves the line out.
    `font` is a file for letters that ours lack.
    `answers` adds the key. `scale` and `wall` are the widths of a corridor and a wall in pixels. A page has
    96 of those to the inch, and sets its own scale.

    >>> worksheets(4, shape="hex", difficulty="easy", per_page=2, answers=True, seed=1)
    <Worksheets: 4 hex mazes, seed 1>
    >>> _.pages, _.pdf()[:5]
    (3, b'%PDF-')
    """
    texts = list(mask_text) if isinstance(mask_text, list | tuple) else [mask_text] * (mask_text is not None)
    mazes = MazeSet.of(
        Design(None, algorithm, loops, ends),
        count,
        seed,
        size=size,
        shape=shape,
        difficulty=difficulty,
        mask=mask,
        texts=texts + ([] if names is None else read_names(names)),
        font=font,
    )
    style = Style.of(
        title, name_label, paper, per_page, scale, wall, Colours.of(wall_color, floor_color, route_color)
    )
    return Worksheets(
        mazes, style, font, bool(answers), inputs=(font, names, *(each.mask for each in mazes.outlines))
    )


@dataclass(frozen=True, eq=False, repr=False)
class Worksheets(Booklet):
    """What `worksheets` gives: a booklet that can be saved."""

    inputs: tuple[object, ...] = ()
    """The files that it was made from, which no output replaces."""

    def __repr__(self) -> str:
        count = len(self)
        return f"<Worksheets: {count} {self.set.shape} maze{'s' * (count > 1)}, seed {self.seed}>"

    def record(self) -> dict[str, Any]:
        """What `generate --json` prints, less the files. `cells` and `score` are the first maze's."""
        from mazeimg.output.records import SCHEMA

        designs = self.set.designs
        return {
            "schema": SCHEMA,
            "status": "generated",
            "cells": list(designs[0].size),
            "algorithm": designs[0].algorithm,
            "seed": self.seed,
            "shape": self.set.shape,
            "difficulty": self.set.difficulty,
            **self.mazes[0].score.record(),
            "mazes": [
                {"number": number, "seed": maze.seed, "shape": design.shape, "difficulty": design.difficulty}
                | maze.score.record()
                | {"flags": [*design.flags(), "--seed", str(maze.seed)]}
                for number, (design, maze) in enumerate(zip(designs, self.mazes, strict=True), 1)
            ],
            "notes": list(self.notes),
        }

    def save(
        self, path: str | os.PathLike[str], *, answers_file: str | os.PathLike[str] | None = None
    ) -> list[Path]:
        """Write the set as `generate -o` does, whole or not at all. Returns the files' paths."""
        key = None if answers_file is None else Path(answers_file)
        mazes, answers = saving.contents(self, Path(path), key)
        destination.write_set(mazes | answers, (Path(path), key), self.inputs)
        return [*mazes, *answers]
