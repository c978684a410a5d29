"""Make samples/photo.jpg, a simulated photo of a worksheet, and the README's before-and-after picture."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

import mazeimg

HERE = Path(__file__).parent
SIDE = 380


def photo() -> Image.Image:
    sheet = ImageOps.expand(mazeimg.generate("14x14", seed=11).image(42, 4).convert("L"), 90, 255)
    ImageDraw.Draw(sheet).text((230, 25), "Find the way out", 0, font_size=40)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * sheet.size
    view = cv2.getPerspectiveTransform(
        np.float32(corners), np.float32([(95, 30), (690, 70), (745, 730), (5, 690)])
    )
    seen = cv2.warpPerspective(np.asarray(sheet), view, (760, 760), borderValue=110)
    ys, xs = np.indices(seen.shape) / 760
    light = (0.95 - 0.25 * xs) * (1 - 0.3 / (1 + np.exp(-25 * (ys - 0.5 * xs - 0.45))))
    lit = (cv2.GaussianBlur(seen * 0.82 + 45, (0, 0), 0.9) * light)[..., None] * (1, 0.96, 0.88)
    return Image.fromarray(
        (lit + np.random.default_rng(0).normal(0, 2, lit.shape)).clip(0, 255).astype(np.uint8)
    )


def main() -> None:
    photo().save(HERE / "photo.jpg", quality=70)
    corner = (641 - 76, 0, 641, 76)
    panels = [
        Image.open(HERE / "photo.jpg"),
        mazeimg.solve(HERE / "photo.jpg").overlay(),
        Image.open(HERE / "maze.png").crop(corner),
        mazeimg.solve(HERE / "maze.png").overlay().crop(corner),
    ]
    strip = Image.new("RGB", (4 * SIDE + 50, SIDE), "white")
    for panel, left in zip(panels, (0, SIDE + 8, 2 * SIDE + 42, 3 * SIDE + 50), strict=True):
        how = Image.Resampling.LANCZOS if panel.width > SIDE else Image.Resampling.NEAREST
        strip.paste(panel.convert("RGB").resize((SIDE, SIDE), how), (left, 0))
    strip.save(HERE.parent / "docs" / "before-after.jpg", quality=88, subsampling=0)


if __name__ == "__main__":
    main()
