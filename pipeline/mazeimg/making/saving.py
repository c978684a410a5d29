"""A set of mazes as files: their names, and what each holds."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from mazeimg.core.errors import UsageError
from mazeimg.making import drawing, figures, formats
from mazeimg.making.booklet import Booklet
from mazeimg.making.generating import Design
from mazeimg.making.pages import Style
from mazeimg.output import files
from mazeimg.output.png import MAKER

PICTURES = (".pdf", ".png", ".svg")
SUFFIXES = (".png", ".svg", ".txt", ".pdf")

Contents = dict[Path, files.Content]


def is_paged(sheets: Booklet, path: Path) -> bool:
    """Whether a file holds pages, and not a maze alone."""
    return path.suffix.lower() == ".pdf" or sheets.style.paged


def contents(sheets: Booklet, path: Path | None, answers_file: Path | None) -> tuple[Contents, Contents]:
    """The files of the mazes and those of the key. Each is drawn only when it is written."""
    mazes: Contents = {}
    answers: Contents = {}
    if path is not None:
        suffix = files.check_suffix(path, SUFFIXES, "-o")
        if suffix == ".txt" and (sheets.style.paged or (sheets.answers and answers_file is None)):
            raise UsageError(f"-o {path}: text has no pages and no answer key. Use a .pdf, .png or .svg name")
        whole = suffix == ".pdf" and answers_file is None
        mazes = _files(sheets if whole else sheets.without_key(), path, "")
        if sheets.answers and not whole and answers_file is None:
            answers = _files(sheets.key(), path, "-answer")
    if answers_file is not None:
        files.check_suffix(answers_file, PICTURES, "--answers-file")
        answers = _files(sheets.key(), answers_file, "")
    if same := {name.resolve() for name in mazes} & {name.resolve() for name in answers}:
        raise UsageError(f"-o and --answers-file both name {min(same).name}: give each its own file")
    return mazes, answers


def _files(sheets: Booklet, path: Path, ending: str) -> Contents:
    suffix = path.suffix.lower() or ".png"  # A pipe has no ending.
    if suffix == ".pdf":
        return {path: _later(sheets.pdf)}
    encode, count = (_page, sheets.pages) if sheets.style.paged else (_maze, len(sheets))
    numbers = [""] if sheets.set.count is None else [f"-{n + 1:0{len(str(count))}}" for n in range(count)]
    return {
        path.with_stem(f"{path.stem}{number}{ending}"): _later(partial(encode, sheets, index, suffix))
        for index, number in enumerate(numbers)
    }


def _later(make: Callable[[], bytes]) -> Iterator[bytes]:
    yield make()


def png(image: Image.Image) -> bytes:
    (info := PngInfo()).add(b"tEXt", MAKER)
    image.save(buffer := io.BytesIO(), "PNG", compress_level=3, dpi=image.info.get("dpi"), pnginfo=info)
    return buffer.getvalue()


def _page(sheets: Booklet, page: int, suffix: str) -> bytes:
    return png(sheets.image(page)) if suffix == ".png" else sheets.svg(page).encode()


def widths(design: Design, style: Style) -> tuple[int | None, int | None]:
    """`scale` and `wall` for a maze alone. One with a difficulty is for people, and has thin walls."""
    scale, wall = style.scale, style.wall
    if design.plain and design.difficulty and scale is wall is None:
        return None, formats.THIN_WALL
    return scale, wall


def _maze(sheets: Booklet, index: int, suffix: str) -> bytes:
    maze, design = sheets.mazes[index], sheets.set.designs[index]
    colours, (scale, wall) = sheets.style.colours, widths(design, sheets.style)
    if suffix == ".txt":
        return maze.text().encode()
    if not sheets.questions:
        if design.plain:  # Its own picture may have no room for a line.
            sheets.set.check_drawable()
            scale, wall = None, None
        figure = drawing.figure(maze.shaped(design.grid), scale, wall, colours, solved=True)
        return png(figures.image(figure)) if suffix == ".png" else figures.svg(figure).encode()
    if suffix == ".png":
        return png(maze.image(scale, wall, wall_color=colours.wall, floor_color=colours.floor))
    return maze.svg(scale, wall, wall_color=colours.wall, floor_color=colours.floor).encode()
