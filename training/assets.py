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
CLIP_ART_FOLDER = Path("/usr/share/openclipart/png")
CLIP_ART_THEMES = (
    "animals",
    "buildings",
    "decorations",
    "food",
    "people",
    "plants",
    "tools",
    "transportation",
)
LARGEST_CLIP_ART = 60_000  # In bytes. Larger files are posters, and slow to open.
PHOTOS = ("brick", "grass", "gravel", "coffee", "chelsea", "rocket", "astronaut", "camera")


def installed(pattern: str, folder: Path = FONT_FOLDER) -> list[Path]:
    if files := sorted(folder.rglob(pattern)):
        return files
    raise FileNotFoundError(f"No {pattern} in {folder}: docs/model.md names the packages to install.")


@cache
def fonts() -> list[ImageFont.FreeTypeFont]:
    return [ImageFont.truetype(file, 32) for pattern in FONT_FILES for file in installed(pattern)]


@cache
def sprites() -> list[Array]:
    """Emoji and clip art as RGBA, which also stand in for games' sprites."""
    font, found = ImageFont.truetype(installed(EMOJI_FILE)[0], EMOJI_SIZE), []
    for code in (code for first, last in EMOJI for code in range(first, last)):
        sprite = Image.new("RGBA", (136, 128))
        ImageDraw.Draw(sprite).text((0, 0), chr(code), font=font, embedded_color=True)
        found.append(sprite)
    for file in (file for theme in CLIP_ART_THEMES for file in installed("*.png", CLIP_ART_FOLDER / theme)):
        if file.stat().st_size < LARGEST_CLIP_ART:
            found.append(Image.open(file).convert("RGBA"))
            found[-1].thumbnail((EMOJI_SIZE, EMOJI_SIZE))
    cropped = (np.array(sprite.crop(sprite.getbbox())) for sprite in found)
    return [each for each in cropped if min(each.shape[:2]) > EMOJI_SIZE / 2 and each[..., 3].mean() > 70]


@cache
def photos() -> list[Array]:
    from skimage import data

    return [np.array(Image.fromarray(getattr(data, name)()).convert("RGB")) for name in PHOTOS]
