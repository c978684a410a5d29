"""Emoji and clip art by kind, from other packages. docs/model.md gives their licences."""

import io
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import resvg_py
import uharfbuzz
from PIL import Image, ImageDraw, ImageFont

from mazeimg.core.picture import Array
from mazeimg.making.lettering import MAIN_FONT
from training import CHECKPOINTS, assets

EMOJI_LIST = Path("/usr/share/unicode/emoji/emoji-test.txt")
ICON_FOLDER = CHECKPOINTS / "node_modules/@iconify-json"
TRAINING_SETS = (
    *("noto", "noto-v1", "twemoji", "fluent-emoji-flat", "fxemoji", "emojione", "streamline-emojis"),
    *("game-icons", "outlines", "clip-art"),
)
HELD_OUT_SETS = ("openmoji", "emojione-v1")
DRAWN = 96  # An icon's longer side, in pixels.

# A theme's kind, how often it is drawn, Unicode's subgroups of emoji, and the folders of clip art.
THEMES = {
    "animal": ("creature", 10, "animal-|cat-face|monkey-face", "animals"),
    "person": ("creature", 7, "person$|person-(role|fantasy|activity|sport)", "people/stickmen"),
    "face": ("creature", 2, "face-(smiling|neutral|hat|glasses)", "people/smilies"),
    "monster": ("creature", 2, "face-costume", ""),
    "vehicle": ("vehicle", 6, "transport-(ground|water|air)", "transportation/vehicles"),
    "food": ("goal", 9, "food-(fruit|vegetable|prepared|asian|sweet)", "food"),
    "building": ("goal", 4, "place-(building|religious)", "buildings/homes"),
    "plant": ("goal", 2, "plant-", "plants/flowers"),
    "prize": ("goal", 6, "award-medal", ""),
    "thing": ("goal", 3, "clothing|money|household|book-paper|drink|lock|mail", ""),
}
# Names that say more than the subgroup does. A theme of None leaves the icon out.
BY_NAME = {
    None: "paw-|feather|web|shell|coral|nest|microbe|of-poo|bus-stop|way$|track|fuel|wheel$|light$|stop-sign|"
    "construction$|drum|anchor|buoy|seat|chart|armor|handle|^(wing|brick|rock|wood)$|tray",
    "prize": r"(^|-)(chest|coins?|door|castle|gift|gem|key)($|-stone)|^(crown|money-bag|(glowing-)?star|bone|"
    "red-heart|bullseye|direct-hit|package|tent|(che(ck|qu)ered|triangular|flying|golf|corner)-flag|flag-in-hole|"
    "flag-objective|ringed-planet|desert-island|goal-net)$",
}


def theme_of(name: str, subgroup: str = "") -> str | None:
    for theme, pattern in BY_NAME.items():
        if re.search(pattern, name):
            return theme
    return next((theme for theme, (_, _, groups, _) in THEMES.items() if re.match(groups, subgroup)), None)


@cache
def emoji() -> dict[str, tuple[str, str]]:
    """Each emoji's characters and subgroup, by its name without hyphens. Skin tones are left out."""
    found = {}
    for section in EMOJI_LIST.read_text(encoding="utf-8").split("# subgroup: ")[1:]:
        for characters, name in re.findall(r"; fully-qualified +# (\S+) E[\d.]+ ([^:\n]+)\n", section):
            found[re.sub(r"\W", "", name.lower())] = characters, section.partition("\n")[0]
    return found


def from_iconify(name: str) -> Iterator[tuple[str, Image.Image]]:
    collection = json.loads((ICON_FOLDER / name / "icons.json").read_bytes())
    for title, icon in collection["icons"].items():
        if theme := theme_of(title, emoji().get(title.replace("-", ""), ("", ""))[1]):
            width, height = ((collection | icon).get(side, 16) for side in ("width", "height"))
            svg = (
                f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}">{icon["body"]}</svg>'
            )
            png = resvg_py.svg_to_bytes(svg_string=svg, width=DRAWN, skip_system_fonts=True)
            yield theme, Image.open(io.BytesIO(bytes(png)))


def from_outlines() -> Iterator[tuple[str, Image.Image]]:
    """Noto's emoji in black and white, which look like a colouring book's."""
    for file in assets.installed("noto-emoji-*.ttf", MAIN_FONT.parent):
        font = ImageFont.truetype(file, DRAWN * 3 // 4)
        codes = uharfbuzz.Face(uharfbuzz.Blob.from_file_path(file)).unicodes
        for name, (characters, subgroup) in emoji().items():
            is_here = len(characters.rstrip("\ufe0f")) == 1 and ord(characters[0]) in codes
            if is_here and (theme := theme_of(name, subgroup)):
                image = Image.new("RGBA", (DRAWN, DRAWN))
                ImageDraw.Draw(image).text((0, 0), characters[0], "black", font)
                yield theme, image


def from_clip_art() -> Iterator[tuple[str, Image.Image]]:
    for theme, (*_, folder) in THEMES.items():
        for file in assets.installed("*.png", assets.CLIP_ART_FOLDER / folder) if folder else ():
            if file.stat().st_size < assets.LARGEST_CLIP_ART:
                with Image.open(file) as image:
                    image.thumbnail((DRAWN, DRAWN))
                    yield theme, image.copy()


@cache
def icons(sets: tuple[str, ...]) -> dict[str, list[Array]]:
    """The icons of some sets as RGBA, by theme."""
    found: dict[str, list[Array]] = {theme: [] for theme in THEMES}
    for name in sets:
        source = {"outlines": from_outlines, "clip-art": from_clip_art}.get(name)
        for theme, image in source() if source else from_iconify(name):
            image = image.convert("RGBA")
            if box := image.getbbox():
                found[theme].append(np.array(image.crop(box)))
    return found
