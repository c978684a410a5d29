"""A set of mazes as pages to print, with its answer key."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from PIL import Image

from mazeimg.core.errors import UsageError, at_least, memory_guard
from mazeimg.core.shell import quoted
from mazeimg.making import figures, lettering, pdf
from mazeimg.making.drawing import Colours
from mazeimg.making.generated import Drawn, Generated
from mazeimg.making.pages import PENCIL, PER_PAGE, Caption, Layout, Style, oriented
from mazeimg.making.sets import MazeSet

_KEY_CORRIDOR = 1.0  # Millimetres: a key is only read, so it saves paper down to this.
_DPI = 150


class _Page(NamedTuple):
    layout: Layout
    numbers: range
    """Its mazes' places in the set."""


@dataclass(frozen=True, eq=False, repr=False)
class Booklet:
    """Pages count from 0, and the key's come last."""

    set: MazeSet
    style: Style
    font: lettering.FontFile | None
    answers: bool
    questions: bool = True

    def __len__(self) -> int:
        return len(self.set.designs)

    @property
    def mazes(self) -> tuple[Generated | Drawn, ...]:
        """Each has a `seed` with which `generate` makes it alone."""
        return self.set.mazes

    @property
    def seed(self) -> int:
        """What makes the whole set again."""
        return self.set.seed

    def key(self) -> Self:
        """The answer key alone."""
        return replace(self, questions=False, answers=True)

    def without_key(self) -> Self:
        return replace(self, questions=True, answers=False)

    def first(self, count: int) -> Self:
        """The set's first mazes alone, which are quick to show however many follow."""
        return replace(self, set=replace(self.set, designs=self.set.designs[:count]))

    def _paged(self, label: str, per_page: int, solved: bool) -> list[_Page]:
        """The whole set in pages, each turned to suit its own mazes."""
        self.set.check_drawable()
        title, word = (
            lettering.typeset(text, flag, self.font) if text else None
            for text, flag in ((self.style.title, "--title"), (label, "--name-label"))
        )
        wall = None if solved else self.style.wall  # The key's mazes are smaller.
        grids, numbers = [design.grid for design in self.set.designs], range(len(self))
        layout = Layout(grids[0], self.style.paper or "a4", per_page, title, word, solved, wall)
        return [
            _Page(oriented(layout, grids[first : first + per_page]), numbers[first : first + per_page])
            for first in numbers[::per_page]
        ]

    def _corridors(self, pages: Sequence[_Page]) -> list[float]:
        """Each maze's narrowest gap, in millimetres."""
        return [layout.of(self.set.designs[k].grid).corridor for layout, numbers in pages for k in numbers]

    @cached_property
    def _question_pages(self) -> list[_Page]:
        label = self.style.name_label
        return self._paged("Name" if label is None else label, self.style.per_page or 1, solved=False)

    @cached_property
    def _key_pages(self) -> list[_Page]:
        """As many to a page as can be read, but no more room than there are mazes for."""
        enough = next((number for number in PER_PAGE if number >= len(self)), max(PER_PAGE))
        for per_page in sorted((number for number in PER_PAGE if number <= enough), reverse=True):
            if min(self._corridors(pages := self._paged("Answers", per_page, solved=True))) >= _KEY_CORRIDOR:
                break
        return pages

    @cached_property
    def _pages(self) -> list[_Page]:
        return (self._question_pages if self.questions else []) + (self._key_pages if self.answers else [])

    @property
    def pages(self) -> int:
        return len(self._pages)

    def _caption(self, index: int, solved: bool) -> Caption:
        """A pupil sees the maze's number, and its level where that varies. The key has its flags."""
        design, number = self.set.designs[index], f"{'Answer' if solved else 'Maze'} {index + 1}"
        if not solved:
            level = design.difficulty if len(self.set.levels) > 1 else None
            return Caption(lettering.typeset(number), lettering.typeset(level or ""))
        flags = quoted(*design.flags(), "--seed", str(self.mazes[index].seed), shell="posix")
        try:
            remark = lettering.typeset(flags, font=None if flags.isascii() else self.font)
        except UsageError:  # A letter of a file's name that no font has is no reason to print nothing.
            remark = lettering.typeset(re.sub("[^ -~]", "?", flags))
        return Caption(lettering.typeset(number), remark)

    def _page(self, page: int) -> figures.Figure:
        at_least("the page", page, 0)
        if page >= self.pages:
            raise UsageError(f"there is no page {page}: they count from 0 to {self.pages - 1}")
        layout, numbers = self._pages[page]
        mazes = [
            (self.mazes[k].shaped(self.set.designs[k].grid), self._caption(k, layout.solved)) for k in numbers
        ]
        return layout.figure(mazes, self.style.colours)

    def pdf(self) -> bytes:
        """Every page, as a vector PDF. Its subject is the command that makes the set again."""
        command = quoted("mazeimg", "generate", *self.flags, shell="posix")
        with memory_guard():
            return pdf.encode(map(self._page, range(self.pages)), self.style.title or "Mazes", command)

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
        return self.set.notes

    @property
    def warnings(self) -> tuple[str, ...]:
        """What is wrong with the pages."""
        warnings = self.set.warnings
        if self.questions and min(corridors := self._corridors(self._question_pages)) < PENCIL:
            warnings.append(self._too_tight(corridors))
        if self.style.scale:
            warnings.append("--scale does nothing on a page, where the paper sets the size")
        return tuple(warnings)

    def _too_tight(self, corridors: list[float]) -> str:
        """The warning for the tightest maze, with the remedies that fit it."""
        style, tightest = self.style, corridors.index(min(corridors))
        design = self.set.designs[tightest]
        text = design.outline and design.outline.text
        remedies = {
            "no --seed, which lets the outline be fitted to the page": design.could_be_fitted,
            "a lower --per-page": (style.per_page or 1) > 1,
            "a thinner --wall": style.wall,
            "a shorter --mask-text": text,
            "an easier --difficulty": design.difficulty not in (None, "easy"),
            "a larger --paper": True,
        }
        tight = sum(corridor < PENCIL for corridor in corridors)
        where, width = f" of maze {tightest + 1}" * self.set.mixed, int(corridors[tightest] * 10) / 10
        return (
            f"{text!r} is too long for this page: " * bool(text and design.given_size is None)
            + f"the corridors{where} are {width} mm wide: a pencil needs {PENCIL:g} mm"
            + f" ({tight} mazes are too tight)" * (self.set.mixed and tight > 1)
            + f". Give {', '.join(remedy for remedy, fits in remedies.items() if fits)} or a smaller --size"
        )

    @property
    def flags(self) -> list[str]:
        """The words after `mazeimg generate` that make this set, but for the output."""
        style, usual = self.style, Colours()
        values: dict[str, object] = {
            f"--{name.replace('_', '-')}": value for name, value in vars(style).items()
        }
        del values["--colours"]
        for name, colour in vars(style.colours).items():
            values[f"--{name}-color"] = figures.hex_colour(colour) if colour != getattr(usual, name) else None
        words = [word for flag, value in values.items() if value is not None for word in (flag, str(value))]
        return self.set.flags() + words + ["--answers"] * self.answers
