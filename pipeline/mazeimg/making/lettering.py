"""A line of text in any script, as outlines that PDF, SVG and PNG all draw alike. HarfBuzz shapes it."""

from __future__ import annotations

import itertools
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from mazeimg.core.errors import FileError, UsageError
from mazeimg.core.picture import Array

MAX_CHARACTERS = 200
REGULAR, BLACK = 400, 900
"""Weights, for a font that has a range of them."""

FontFile = str | os.PathLike[str]

_FONTS = Path(__file__).with_name("fonts")
"""Noto, under the SIL Open Font License. tools/make_fonts.py says where each file comes from."""
MAIN_FONT = _FONTS / "noto-sans.ttf"
"""It has Latin, Greek and Cyrillic."""
_JOINER, _SKIN_TONES = "\u200d", "".join(map(chr, range(0x1F3FB, 0x1F400)))
"""An emoji that is made up with these must come from one file."""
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
    """Whether `MAIN_FONT` draws it one glyph to a character, so that a PDF can hold it as ordinary text."""
    leftwards: bool = False
    """Whether it is read from the right."""

    def contours(self) -> list[Array]:
        """Each is `(N, 4, 2)`: cubic curves that close. They are filled by the non-zero rule."""
        return [
            np.add(contour, place) for font, glyph, *place in self.glyphs for contour in _glyph(font, glyph)
        ]


def _font_files(font: FontFile | None) -> Iterator[Path]:
    """Where to look for a letter: the user's font, ours, and last those of this computer."""
    if font is not None:
        yield Path(font)
    yield MAIN_FONT
    system = (Path(os.path.expanduser(os.path.expandvars(name))) for name in _SYSTEM_FOLDERS)
    for folder in (_FONTS, *system):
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
            f"{flag}: no font here has {signs}. Install one that does, such as Noto Sans CJK for Chinese, "
            "Japanese and Korean, or name its file with --font"
        )
    fonts: list[Any] = []
    for before, sign in zip(" " + text, text, strict=False):
        kinds = unicodedata.category(before)[0] + unicodedata.category(sign)[0]
        follows = kinds[1] == "M" or kinds in ("LZ", "MZ") or before == _JOINER or sign in _SKIN_TONES
        stays = fonts and (_is_invisible(sign) or (follows and fonts[-1].get_nominal_glyph(ord(sign))))
        fonts.append(fonts[-1] if stays else found.get(sign) or _font(MAIN_FONT, weight))
    return fonts


def _runs(text: str, fonts: list[Any]) -> list[tuple[list[int], bool]]:
    """The stretches of one font and direction, from the left, each with whether it runs leftwards.

    >>> _runs("a \u05d0 50%", [None] * 7)
    [([0, 1], False), ([4, 5, 6], False), ([2, 3], True)]
    """
    from bidi import get_display

    # The library gives Unicode's embedding levels only in its report, one for each byte of UTF-8.
    by_byte = re.findall(r"(?m)^ +Level\(\n +(\d+)", str(get_display(text, debug=True)))
    levels = [int(by_byte[len(text[:at].encode())]) for at in range(len(text))]
    runs = [list(run) for _, run in itertools.groupby(range(len(text)), lambda at: (levels[at], fonts[at]))]
    for level in range(max(levels, default=0), 0, -1):
        groups = itertools.groupby(runs, lambda run: levels[run[0]] >= level)  # noqa: B023
        runs = [run for turned, group in groups for run in list(group)[:: -1 if turned else 1]]
    return [(run, levels[run[0]] % 2 == 1) for run in runs]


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
    from bidi import get_base_level

    fonts = _choose_fonts(text, flag, font, weight)
    glyphs, width, shaped = [], 0.0, False
    for run, leftwards in _runs(text, fonts):
        buffer, chosen = uharfbuzz.Buffer(), fonts[run[0]]
        buffer.add_codepoints([ord(sign) for sign in text], run[0], len(run))
        buffer.direction = "rtl" if leftwards else "ltr"
        buffer.guess_segment_properties()
        uharfbuzz.shape(chosen, buffer, {"liga": False})
        em = chosen.face.upem
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append((chosen, glyph.codepoint, width + place.x_offset / em, -place.y_offset / em))
            width += place.x_advance / em
        shaped |= chosen is not _font(MAIN_FONT, REGULAR)
    shaped |= any(unicodedata.category(sign)[0] in "MC" for sign in text)
    return Lettering(text, glyphs, width, not shaped, bool(text) and get_base_level(text) == 1)
