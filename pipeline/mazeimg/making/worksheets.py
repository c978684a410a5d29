"""A set of mazes that all differ: as pages with an answer key, or as a file each."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from PIL import Image

from mazeimg.core.errors import FileError, UsageError, at_least, memory_guard, one_of
from mazeimg.making import chance, figures, lettering, pdf, saving
from mazeimg.making.difficulty import LEVELS
from mazeimg.making.drawing import BLACK, WHITE, Colours
from mazeimg.making.generating import MAX_CELLS, MAX_DRAWN_CELLS, Design, Drawn, Generated, Size
from mazeimg.making.pages import PAPERS as PAPERS
from mazeimg.making.pages import PENCIL, Caption, Layout, oriented
from mazeimg.making.pages import PER_PAGE as PER_PAGE
from mazeimg.output import files
from mazeimg.overlaying import Colour

if TYPE_CHECKING:
    from mazeimg.loading import Source

MAX_COUNT = 1000

_REPEATS = 200  # So many mazes in a row that the set has already mean that the grid has no more.
_KEY_CORRIDOR = 1.0  # Millimetres: a key is only read, so it saves paper down to this.
_DPI = 150


def worksheets(
    count: int | None = None,
    *,
    size: Size | None = None,
    algorithm: str = "dfs",
    seed: int | None = None,
    loops: float = 0.0,
    ends: str = "corners",
    shape: str = "rect",
    mask: Source | None = None,
    mask_text: str | None = None,
    difficulty: str | None = None,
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
    """`count` different mazes, by default one, by the options of `generate`. The first has `seed` itself.

    A page is `a4` or `letter` `paper`, with `per_page` mazes (1, 2, 4 or 6) under `title` and a line that
    is labelled `name_label`; an empty label leaves the line out. `font` is a file for letters that ours lack.
    `answers` adds the key. `scale` and `wall` are the widths of a corridor and a wall in pixels. A page has
    96 of those to the inch, and sets its own scale.

    >>> worksheets(4, shape="hex", difficulty="easy", per_page=2, answers=True, seed=1)
    <Worksheets: 4 hex mazes, seed 1>
    >>> _.pages, _.pdf()[:5]
    (3, b'%PDF-')
    """
    design = Design(size, algorithm, loops, ends, shape, mask, mask_text, difficulty, font)
    colours = Colours.of(wall_color, floor_color, route_color)
    style = Style.of(title, name_label, paper, per_page, scale, wall, colours)
    if count is not None:
        at_least("--count", count, 1)
        if count > MAX_COUNT:
            raise FileError(f"--count {count} is past the limit of {MAX_COUNT:,}")
    return Worksheets(design, style, chance.as_seed(seed), count, bool(answers))


@dataclass(frozen=True)
class Style:
    """How a set looks. None is an option that wasn't given."""

    title: str | None
    name_label: str | None
    paper: str | None
    per_page: int | None
    scale: int | None
    wall: int | None
    colours: Colours

    @classmethod
    def of(cls, title: str | None, name_label: str | None, paper: str | None, *rest: Any) -> Style:
        """The style from the options as they were typed."""
        title = title and lettering.clean(title, "--title")
        name_label = name_label and lettering.clean(name_label, "--name-label")
        return cls(title, name_label, paper.lower() if isinstance(paper, str) else paper, *rest)

    def __post_init__(self) -> None:
        for flag, value, choices in (
            ("--paper", self.paper, PAPERS),
            ("--per-page", self.per_page, PER_PAGE),
        ):
            if value is not None:
                one_of(flag, value, choices)
        for flag, width in (("--scale", self.scale), ("--wall", self.wall)):
            if width is not None:
                at_least(flag, width, 1)

    @property
    def paged(self) -> bool:
        """Whether an option asks for pages, so that a PNG or an SVG is one too."""
        return bool(self.title or self.name_label or self.paper or self.per_page)


@dataclass(frozen=True, eq=False, repr=False)
class Worksheets:
    """What `worksheets` gives. Pages count from 0, and the key's come last."""

    design: Design
    style: Style
    seed: int
    """What makes the whole set again."""
    count: int | None
    answers: bool
    questions: bool = True

    def __len__(self) -> int:
        return self.count or 1

    def __repr__(self) -> str:
        count = len(self)
        return f"<Worksheets: {count} {self.design.shape} maze{'s' * (count > 1)}, seed {self.seed}>"

    @cached_property
    def mazes(self) -> tuple[Generated | Drawn, ...]:
        """Each has a `seed` with which `generate` makes it alone."""
        design, count = self.design, len(self)
        self._check_cells(MAX_CELLS if design.plain else MAX_DRAWN_CELLS * 4, "")
        if count == 1:
            return (design.make(self.seed),)
        mazes: dict[bytes, Generated | Drawn] = {}
        seed, seeds, repeats = self.seed, Random(f"set {self.seed}"), 0
        while len(mazes) < count:
            maze = design.make(seed)
            walls = maze.mask if isinstance(maze, Generated) else maze.shaped(design.grid).standing
            repeats = (
                0 if mazes.setdefault(hashlib.sha256(walls.data).digest(), maze) is maze else repeats + 1
            )
            if repeats > _REPEATS:
                raise UsageError(
                    f"--count {count}: found only {len(mazes)} different mazes so small. Give a larger --size"
                )
            seed = int(seeds.random() * chance.SEEDS)
        return tuple(mazes.values())

    def _check_cells(self, limit: int, where: str) -> None:
        if (cells := self.design.cells * len(self)) > limit:
            raise FileError(
                f"{cells:,} cells are past the limit of {limit:,}{where}. Give a smaller --size or --count"
            )

    def key(self) -> Worksheets:
        """The answer key alone."""
        return self._part(questions=False, answers=True)

    def without_key(self) -> Worksheets:
        return self._part(questions=True, answers=False)

    def _part(self, questions: bool, answers: bool) -> Worksheets:
        part = replace(self, questions=questions, answers=answers)
        vars(part)["mazes"] = self.mazes  # Which spares carving them again.
        return part

    def check_drawable(self) -> None:
        """Refuse what is too large to be drawn in lines."""
        self._check_cells(MAX_DRAWN_CELLS * 4, " for pages or answers")
        if self.design.cells > MAX_DRAWN_CELLS:
            raise FileError(
                f"a page or an answer shows up to {MAX_DRAWN_CELLS:,} cells. Give a smaller --size"
            )

    def _layout(self, label: str, per_page: int, solved: bool) -> Layout:
        self.check_drawable()
        design, style = self.design, self.style
        title, word = (
            lettering.typeset(text, flag, design.font) if text else None
            for text, flag in ((style.title, "--title"), (label, "--name-label"))
        )
        wall = None if solved else style.wall  # The key's mazes are smaller.
        return oriented(Layout(design.grid, style.paper or "a4", per_page, title, word, solved, wall))

    @cached_property
    def _question_layout(self) -> Layout:
        label = self.style.name_label
        return self._layout("Name" if label is None else label, self.style.per_page or 1, solved=False)

    @cached_property
    def _key_layout(self) -> Layout:
        """As many to a page as can be read, but no more room than there are mazes for."""
        enough = next((number for number in PER_PAGE if number >= len(self)), max(PER_PAGE))
        for per_page in sorted((number for number in PER_PAGE if number <= enough), reverse=True):
            if (layout := self._layout("Answers", per_page, solved=True)).corridor >= _KEY_CORRIDOR:
                break
        return layout

    @cached_property
    def _pages(self) -> list[tuple[Layout, range]]:
        """For each page its layout and its mazes."""
        layouts = [self._question_layout] if self.questions else []
        layouts += [self._key_layout] if self.answers else []
        numbers = range(len(self))
        return [
            (layout, numbers[first : first + layout.per_page])
            for layout in layouts
            for first in numbers[:: layout.per_page]
        ]

    @property
    def pages(self) -> int:
        return len(self._pages)

    @cached_property
    def _printed_flags(self) -> str:
        """A letter of a file's name that no font has is no reason to print nothing."""
        words = shlex.join([*self.design.flags(), "--seed"])
        try:
            return lettering.typeset(words, font=self.design.font).text
        except UsageError:
            return re.sub("[^ -~]", "?", words)

    def _caption(self, index: int, solved: bool) -> Caption:
        flags = f"{self._printed_flags} {self.mazes[index].seed}"
        return Caption(
            lettering.typeset(f"{'Answer' if solved else 'Maze'} {index + 1}"),
            lettering.typeset(flags, font=None if flags.isascii() else self.design.font),
        )

    def _page(self, page: int) -> figures.Figure:
        at_least("the page", page, 0)
        if page >= self.pages:
            raise UsageError(f"there is no page {page}: they count from 0 to {self.pages - 1}")
        layout, numbers = self._pages[page]
        mazes = [
            (self.mazes[index].shaped(layout.grid), self._caption(index, layout.solved)) for index in numbers
        ]
        return layout.figure(mazes, self.style.colours)

    def pdf(self) -> bytes:
        """Every page, as a vector PDF."""
        with memory_guard():
            return pdf.encode(map(self._page, range(self.pages)), self.style.title or "Mazes")

    def svg(self, page: int = 0) -> str:
        """One page. Its letters are outlines, so it needs no font."""
        with memory_guard():
            return figures.svg(self._page(page))

    def image(self, page: int = 0, dpi: int = _DPI) -> Image.Image:
        """One page."""
        at_least("dpi", dpi, 1)
        with memory_guard():
            picture = figures.image(self._page(page), dpi / 96)
        picture.info["dpi"] = dpi, dpi
        return picture

    def _repr_png_(self) -> bytes | None:
        return self.image(dpi=72)._repr_png_()

    @property
    def notes(self) -> tuple[str, ...]:
        """What was decided for the user."""
        design, notes = self.design, []
        if design.pieces > 1:
            notes.append(f"the outline is in {design.pieces} pieces, which are joined by bridges")
        if design.difficulty and design.band and design.band != (usual := LEVELS[design.difficulty]):
            cause = "at this --size" if design.given_size is not None else "in this outline"
            notes.append(
                f"{cause}, {design.difficulty} scores {design.band.low} to {design.band.high}, "
                f"where it is usually {usual.low} to {usual.high}"
            )
        return tuple(notes)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the pages."""
        return self.warnings_for(paged=True)

    def warnings_for(self, paged: bool) -> tuple[str, ...]:
        """What is wrong with the mazes as pages, or as pictures of their own."""
        design, style, warnings = self.design, self.style, []
        if design.band and (strays := sum(design.band.miss(maze.score.total) > 0 for maze in self.mazes)):
            warnings.append(f"{strays} of the mazes score outside {design.band.low} to {design.band.high}")
        if paged and self.questions and (corridor := self._question_layout.corridor) < PENCIL:
            remedies = ["a lower --per-page"] * ((style.per_page or 1) > 1)
            remedies += ["a thinner --wall"] * bool(style.wall)
            remedies += ["a shorter --mask-text"] * bool(design.mask_text)
            remedies += ["an easier --difficulty"] * (design.difficulty not in (None, "easy"))
            warnings.append(
                f"the corridors are {int(corridor * 10) / 10} mm wide: a pencil needs {PENCIL:g} mm. "
                f"Give {', '.join(remedies)}{' or ' * bool(remedies)}a smaller --size"
            )
        if paged and style.scale:
            warnings.append("--scale does nothing on a page, where the paper sets the size")
        return tuple(warnings)

    @property
    def flags(self) -> list[str]:
        """The words after `mazeimg generate` that make this set, but for the output."""
        style, usual = self.style, Colours()
        values: dict[str, object] = {"--count": self.count, "--seed": self.seed}
        values |= {f"--{name.replace('_', '-')}": value for name, value in vars(style).items()}
        del values["--colours"]
        for name, colour in vars(style.colours).items():
            values[f"--{name}-color"] = figures.hex_colour(colour) if colour != getattr(usual, name) else None
        words = [word for flag, value in values.items() if value is not None for word in (flag, str(value))]
        return self.design.flags() + words + ["--answers"] * self.answers

    def record(self) -> dict[str, Any]:
        """What `generate --json` prints, less the files. The `score` at the top is the first maze's."""
        from mazeimg.output.records import SCHEMA

        design = self.design
        return {
            "schema": SCHEMA,
            "status": "generated",
            "cells": list(design.size),
            "algorithm": design.algorithm,
            "seed": self.seed,
            "shape": design.shape,
            "difficulty": design.difficulty,
            **self.mazes[0].score.record(),
            "mazes": [
                {"number": number, "seed": maze.seed, **maze.score.record()}
                for number, maze in enumerate(self.mazes, 1)
            ],
            "notes": list(self.notes),
        }

    def save(
        self, path: str | os.PathLike[str], *, answers_file: str | os.PathLike[str] | None = None
    ) -> list[Path]:
        """Write the set as `generate -o` does, whole or not at all, and give the files' paths."""
        key = None if answers_file is None else Path(answers_file)
        mazes, answers = saving.contents(self, Path(path), key)
        files.write_all(mazes | answers, [self.design.mask, self.design.font])
        return [*mazes, *answers]
