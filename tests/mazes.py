"""Small mazes for the tests."""

import numpy as np

SMALL = """
#.#######
#.#.....#
#.#.###.#
#...#...#
#####.###
#.....#.#
#.#####.#
#.......#
#######.#
"""
SMALL_ENDS = {"start": (1, 0), "end": (7, 8)}
SMALL_LENGTH = 31


def mask_of(text):
    return np.array([[char != "#" for char in line] for line in text.split()])


def painted(mask, floor=(255, 255, 255), wall=(0, 0, 0)):
    """A mask, or a maze as text, in two colours."""
    mask = mask_of(mask) if isinstance(mask, str) else mask
    return np.where(mask[..., None], floor, wall).astype(np.uint8)


def enlarged(pixels, corridor, wall=None):
    """Odd rows and columns become `corridor` pixels wide, and even ones `wall`."""
    for axis in (0, 1):
        pixels = pixels.repeat(np.where(np.arange(pixels.shape[axis]) % 2, corridor, wall or corridor), axis)
    return pixels
