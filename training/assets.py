"""Fonts, sprites and photographs from other packages. docs/model.md gives their licences."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mazeimg.core.picture import Array

FONT_FOLDER = Path("/usr/share/fonts")
FONT_FILES = ("DejaVuS*.ttf", "ComicNeue*.otf")
EMOJI_FILE = "NotoColorEmoji.ttf"
EMOJI_SIZE = 109  # The one size that the font holds.
# Plants, food, toys, animals, things, faces and vehicles.
EMOJI = ((0x1F330, 0x1F393), (0x1F3A0, 0x1F3F0), (0x1F400, 0x1F4B0), (0x1F600, 0x1F620), (0x1F680, 0x1F6A4))
PHOTOS = ("brick", "grass", "gravel", "coffee", "chelsea", "rocket", "astronaut", "camera")


def font_files(pattern: str) -> list[Path]:
    if files := sorted(FONT_FOLDER.rglob(pattern)):
        return files
    raise FileNotFoundError(
        f"No font {pattern} in {FONT_FOLDER}: docs/model.md names the packages to install."
    )


@cache
def fonts() -> list[ImageFont.FreeTypeFont]:
    return [ImageFont.truetype(file, 32) for pattern in FONT_FILES for file in font_files(pattern)]


@cache
def sprites() -> list[Array]:
    """Emoji as RGBA, which stand in for clip art and for games' sprites."""
    font, found = ImageFont.truetype(font_files(EMOJI_FILE)[0], EMOJI_SIZE), []
    for code in (code for first, last in EMOJI for code in range(first, last)):
        sprite = Image.new("RGBA", (136, 128))
        ImageDraw.Draw(sprite).text((0, 0), chr(code), font=font, embedded_color=True)
        found.append(np.array(sprite.crop(sprite.getbbox())))
    return found


@cache
def photos() -> list[Array]:
    from skimage import data

    return [np.array(Image.fromarray(getattr(data, name)()).convert("RGB")) for name in PHOTOS]
