"""The mazes that are measured: real ones from MAZEIMG_CORPUS, or generated ones of their size and kind."""

from __future__ import annotations

import functools
import io
import os
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

import mazeimg
from mazeimg.core.picture import Mask, Point

CORPUS = Path(os.environ["MAZEIMG_CORPUS"]).resolve() if os.environ.get("MAZEIMG_CORPUS") else None

_TILE = 500
_REAL = {
    "challenge": ("challenge/maze.png", (639, 0), (1, 640)),
    "braid2k": ("pixel/braid2k.png", (1456, 0), (692, 2000)),
    "perfect2k": ("pixel/perfect2k.png", (1009, 0), (1897, 2000)),
    "perfect4k": ("pixel/perfect4k.png", (3513, 0), (3441, 4000)),
    "combo6k": ("pixel/combo6k.png", (9, 0), (5983, 6000)),
}
_STAND_INS = {"braid2k": (4, 1.0), "perfect2k": (4, 0.0), "perfect4k": (8, 0.0), "combo6k": (12, 0.3)}
NAMES = tuple(_REAL)


class Subject(NamedTuple):
    name: str
    file: Path
    start: Point
    end: Point
    floor: int
    """The value of green in the corridors."""

    def mask(self) -> Mask:
        with Image.open(self.file) as image:
            return np.asarray(image.convert("RGB").getchannel("G")) == self.floor


def subject(name: str) -> Subject:
    floor = 0 if name == "challenge" else 255
    if CORPUS is not None:
        file, start, end = _REAL[name]
        return Subject(name, CORPUS / file, start, end, floor)
    made = Path(f"{name}.png")
    if name == "challenge":
        like_the_challenge(seed=1).save(made)
        side = 641
    else:
        tiles, loops = _STAND_INS[name]
        Image.fromarray(tiled(tiles, tiles, loops)).save(made)
        side = tiles * _TILE + 1
    return Subject(f"like {name}", made, (1, 0), (side - 2, side - 1), floor)


@functools.cache
def _tiles(loops: float) -> list[Mask]:
    """Mazes with no way in, turned and mirrored every way."""
    masks = [
        mazeimg.generate(_TILE // 2, algorithm="kruskal", seed=seed, loops=loops).mask for seed in range(4)
    ]
    closed = [np.pad(mask[1:-1, 1:-1], 1) for mask in masks]
    return [np.rot90(side, turns) for mask in closed for side in (mask, mask.T) for turns in range(4)]


def tiled(cols: int, rows: int, loops: float = 0.0) -> Mask:
    """A maze of mazes, each 500 pixels square, which takes seconds to make at any size.

    Doors join the tiles as a small maze joins its cells, so without `loops` there is one route.
    """
    tiles, chance = _tiles(loops), np.random.default_rng(1)
    mask = np.zeros((rows * _TILE + 1, cols * _TILE + 1), bool)
    for top in range(0, rows * _TILE, _TILE):
        for left in range(0, cols * _TILE, _TILE):
            mask[top : top + _TILE + 1, left : left + _TILE + 1] = tiles[chance.integers(len(tiles))]
    for y, x in np.argwhere(mazeimg.generate((cols, rows), seed=1, loops=loops).mask[1:-1, 1:-1]) + 1:
        if x % 2 != y % 2:
            along = 2 * chance.integers(_TILE // 2) + 1
            mask[y // 2 * _TILE + y % 2 * along, x // 2 * _TILE + x % 2 * along] = True
    mask[0, 1] = mask[-1, -2] = True
    return mask


def like_the_challenge(seed: int) -> Image.Image:
    """641 pixels square, RGBA, with white walls, red noise in the corridors and a ZIP along the route."""
    maze, chance = mazeimg.generate(320, seed=seed), np.random.default_rng(seed)
    xs, ys = mazeimg.find_path(maze.mask, maze.start, maze.end)[1::2].T
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr(zipfile.ZipInfo("data.bin"), chance.bytes(len(xs) - 200))
    pixels = np.full((*maze.mask.shape, 4), 255, np.uint8)
    pixels[maze.mask, :3] = 0
    pixels[1::2, 1::2, 0] = chance.integers(256, size=(320, 320))
    pixels[ys, xs, 0] = np.frombuffer(archive.getvalue().ljust(len(xs), b"\0"), np.uint8)
    return Image.fromarray(pixels)
