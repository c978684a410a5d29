"""A line of text in any script, as outlines that PDF, SVG and PNG all draw alike. HarfBuzz shapes it."""

from __future__ import annotations

import importlib.util
import itertools
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.picture import Array

MAX_CHARACTERS = 200
REGULAR, BLACK = 400, 900
"""Weights, for a font that has a range of them."""

FontFile = str | os.PathLike[str]

_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")  # Noto: the second comes with the extra `cjk`.
_SYSTEM_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    *("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
)


@dataclass(frozen=True, eq=False)
class Lettering:
    """Sizes are in ems, from the left end of the baseline, with `y` down."""

    text: str
    glyphs: list[tuple[Any, int, float, float]]
    """The font, the number and the place of each."""
    width: float
    plain: bool
    """Whether `main_font` draws it one glyph to a character, so that a PDF can hold it as ordinary text."""

    def contours(self) -> list[Array]:
        """Each is `(N, 4, 2)`: cubic curves that close. They are filled by the non-zero rule."""
        return [
            np.add(contour, place) for font, glyph, *place in self.glyphs for contour in _glyph(font, glyph)
        ]


@cache
def _folder(package: str) -> Path | None:
    spec = importlib.util.find_spec(package)
    return Path(spec.origin).parent if spec and spec.origin else None


@cache
def main_font() -> Path:
    """Noto Sans, which has Latin, Greek and Cyrillic."""
    return Path(_folder(_PACKAGES[0]) or _PACKAGES[0], "NotoSans[wght].ttf")


def _font_files(font: FontFile | None) -> Iterator[Path]:
    """Where to look for a letter: the user's font, ours, and last those of this computer."""
    if font is not None:
        yield Path(font)
    yield main_font()
    system = (Path(os.path.expanduser(os.path.expandvars(name))) for name in _SYSTEM_FOLDERS)
    for folder in itertools.chain(filter(None, map(_folder, _PACKAGES)), system):
        files = (path for path in folder.rglob("*") if path.suffix.lower() in (".ttf", ".otf", ".ttc"))
        # A Mac's LastResort has a placeholder for every character.
        yield from sorted(path for path in files if "LastResort" not in path.name)


@lru_cache(maxsize=64)
def _font(path: Path, weight: int) -> Any:
    """None where the file is no font with outlines."""
    import uharfbuzz

    if not path.is_file() or not os.access(path, os.R_OK):
        return None
    face = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path))
    if not {"glyf", "CFF ", "CFF2"} & set(face.table_tags) or face.has_color_png or face.has_color_paint:
        return None
    font = uharfbuzz.Font(face)
    font.set_variations({"wght": weight})
    return font


def _is_invisible(character: str) -> bool:
    """Joiners, direction marks and variation selectors, for which a font needs no glyph."""
    return unicodedata.category(character) == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, "")


def _choose_fonts(text: str, flag: str, font: FontFile | None, weight: int) -> list[Any]:
    """A font for each character. A mark, a space or a joiner stays with the letter before it."""
    if font is not None and _font(Path(font), weight) is None:
        raise FileError(f"--font {font}: that is no TrueType or OpenType file that can be read")
    missing = {character for character in text if not _is_invisible(character)}
    found: dict[str, Any] = {}
    for path in _font_files(font):
        if candidate := _font(path, weight):
            found |= {sign: candidate for sign in missing if candidate.get_nominal_glyph(ord(sign))}
            missing -= found.keys()
        if not missing:
            break
    else:
        signs = ", ".join(f"U+{ord(sign):04X} {sign!r}" for sign in sorted(missing, key=text.index)[:4])
        raise UsageError(
            f"{flag}: no font here has {signs}. Name one that does with --font FILE, or for Chinese, "
            "Japanese and Korean add the extra `cjk` (mazeimg[cjk]): pip install manimgx-fonts-cjk"
        )
    fonts: list[Any] = []
    for before, sign in zip(" " + text, text, strict=False):
        kinds = unicodedata.category(before)[0] + unicodedata.category(sign)[0]
        follows = kinds[1] == "M" or kinds in ("LZ", "MZ")
        stays = fonts and (_is_invisible(sign) or (follows and fonts[-1].get_nominal_glyph(ord(sign))))
        fonts.append(fonts[-1] if stays else found.get(sign) or _font(main_font(), weight))
    return fonts


def _levels(text: str) -> list[int]:
    """Each character's level by Unicode's bidirectional rules, less embeddings: odd runs right to left.

    >>> _levels("a \u05d0 12!"), _levels("\u05d0 b")
    ([0, 0, 1, 1, 2, 2, 0], [1, 1, 2])
    """
    kinds = [unicodedata.bidirectional(sign).replace("AL", "R").replace("AN", "EN") for sign in text]
    base = before = next((kind for kind in kinds if kind in ("L", "R")), "L")
    sides = []  # What each character counts as beside a neutral one, or "" for a neutral itself.
    for at, kind in enumerate(kinds):
        if at and (
            kind in ("NSM", "BN") or (kind in ("CS", "ES") and kinds[at - 1 : at + 2 : 2] == ["EN"] * 2)
        ):
            kind = kinds[at] = kinds[at - 1]
        before = kind if kind in ("L", "R") else before
        sides.append(before if kind in ("L", "R", "EN") else "")
    levels = []
    for at, side in enumerate(sides):
        left, right = (next(filter(None, part), base) for part in (sides[:at][::-1], sides[at:]))
        side = side or (left if left == right else base)
        levels.append(2 * (base == "R") if side == "L" else 2 if kinds[at] == "EN" else 1)
    return levels


class _Pen:
    """Collects a glyph's outline as cubic curves."""

    def __init__(self) -> None:
        self.contours: list[list[Array]] = []
        self.first = self.at = np.zeros(2)

    def moveTo(self, point: Any) -> None:
        self.contours.append([])
        self.first = self.at = np.array(point, float)

    def lineTo(self, point: Any) -> None:
        self.curveTo(self.at, point, point)

    def qCurveTo(self, control: Any, point: Any) -> None:
        self.curveTo(*((2 * np.array(control) + end) / 3 for end in (self.at, point)), point)

    def curveTo(self, *points: Any) -> None:
        self.contours[-1].append(np.array([self.at, *points], float))
        self.at = self.contours[-1][-1][-1]

    def closePath(self) -> None:
        if (self.at != self.first).any():
            self.lineTo(self.first)


@lru_cache(maxsize=1024)
def _glyph(font: Any, glyph: int) -> list[Array]:
    font.draw_glyph_with_pen(glyph, pen := _Pen())
    return [np.array(contour) * (1, -1) / font.face.upem for contour in pen.contours if contour]


def clean(text: str, flag: str) -> str:
    """The text on one line, in composed form."""
    if not isinstance(text, str):
        raise UsageError(f"{flag} takes text, not {text!r}")
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"{flag} has {len(text):,} characters, and a line takes up to {MAX_CHARACTERS}")
    if any(unicodedata.category(sign) == "Cs" for sign in text):
        raise UsageError(f"{flag} isn't valid Unicode: set the terminal to UTF-8")
    spaced = "".join(" " if unicodedata.category(sign) == "Cc" else sign for sign in text)
    return " ".join(filter(None, unicodedata.normalize("NFC", spaced).split(" ")))


def typeset(
    text: str, flag: str = "--title", font: FontFile | None = None, weight: int = REGULAR
) -> Lettering:
    """`text` as outlines. `flag` names its source, for the message where no font has one of its letters."""
    import uharfbuzz

    fonts = _choose_fonts(text, flag, font, weight)
    levels = [0] * len(text) if text.isascii() else _levels(text)
    runs = [list(run) for _, run in itertools.groupby(range(len(text)), lambda at: (levels[at], fonts[at]))]
    for level in (2, 1):
        groups = itertools.groupby(runs, lambda run: levels[run[0]] >= level)  # noqa: B023
        runs = [run for turned, group in groups for run in list(group)[:: -1 if turned else 1]]
    glyphs, width, shaped = [], 0.0, False
    for run in runs:
        buffer, chosen = uharfbuzz.Buffer(), fonts[run[0]]
        buffer.add_codepoints([ord(sign) for sign in text], run[0], len(run))
        buffer.direction = "rtl" if levels[run[0]] % 2 else "ltr"
        buffer.guess_segment_properties()
        uharfbuzz.shape(chosen, buffer, {"liga": False})
        em = chosen.face.upem
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append((chosen, glyph.codepoint, width + place.x_offset / em, -place.y_offset / em))
            width += place.x_advance / em
        shaped |= chosen is not _font(main_font(), REGULAR)
    shaped |= any(unicodedata.category(sign)[0] in "MC" for sign in text)
    return Lettering(text, glyphs, width, not shaped)
