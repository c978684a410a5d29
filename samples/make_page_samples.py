"""Make the samples that the page offers, which are shipped in the package."""

import io
import shutil
from pathlib import Path

from PIL import Image, ImageDraw, ImageOps

import mazeimg

HERE = Path(__file__).parent
FOLDER = HERE.parent / "pipeline/mazeimg/views/web/static/samples"


def postcard() -> bytes:
    """A small picture to hide."""
    card = Image.new("1", (150, 40), 1)
    ImageDraw.Draw(card).text((75, 20), "Well walked!", 0, anchor="mm", font_size=22)
    card.save(buffer := io.BytesIO(), "PNG", optimize=True)
    return buffer.getvalue()


def four_doors() -> Image.Image:
    """A maze with an opening on each side, so that the page has to ask for the ends."""
    maze = mazeimg.generate("13x13", seed=8, ends="random")
    maze.mask[[0, -1]] = maze.mask[:, [0, -1]] = False
    maze.mask[[0, -1, 19, 7], [7, 19, 0, -1]] = True
    return ImageOps.expand(maze.image(36, 4).convert("L"), 36, 255)


def main() -> None:
    shutil.copy(HERE / "photo.jpg", FOLDER)
    pictures = {
        "round.png": mazeimg.generate(9, shape="round", ends="center", seed=3).image(),
        "four-doors.png": four_doors(),
        "hidden.png": mazeimg.hide(postcard(), seed=5, size=30),
    }
    for name, picture in pictures.items():
        picture.save(FOLDER / name, optimize=True)
    (FOLDER / "grid.txt").write_text(mazeimg.generate("8x5", seed=4).text(), encoding="utf-8")


if __name__ == "__main__":
    main()
