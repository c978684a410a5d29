"""Mazes whose walls are as wide as their corridors, which both tiles and a swapped drawing fit."""

from dataclasses import replace

import numpy as np
import pytest

import drawings
import mazeimg

MINT = (206, 247, 208)


def blocks(seed, size=(14, 12), pitch=26.4, **style):
    return drawings.draw(size=size, pitch=pitch, wall=pitch / 2, seed=seed, **{"margin": 0.5, **style})


def tinted(drawing, margin):
    """With a pale floor inside the outer wall, on white paper."""
    inset = round(margin * drawing.pitch + 0.25 * drawing.pitch)
    pixels = drawing.pixels.copy()
    pixels[inset:-inset, inset:-inset] = pixels[inset:-inset, inset:-inset] * (np.array(MINT) / 255)
    return replace(drawing, pixels=pixels)


def dotted(drawing):
    return drawings.marked(drawing, radius=0.22)


KINDS = {
    "rounded walls and dots": lambda seed: dotted(blocks(seed, (26, 26), gaps="none")),
    "light walls and dots": lambda seed: dotted(
        blocks(seed, (5, 4), 110, gaps="none", ink=drawings.WHITE, paper=drawings.BLACK, margin=1)
    ),
    "a margin of one block": lambda seed: tinted(blocks(seed), 0.5),
    "in shade": lambda seed: drawings.shaded(dotted(blocks(seed, (25, 25), 16.4, gaps="none")), 3),
    "turned": lambda seed: drawings.warped(blocks(seed, (5, 4), 150, ink=(97, 19, 38)), 2),
    "a tinted floor": lambda seed: drawings.compressed(tinted(drawings.draw(seed=seed, margin=1), 0.75), 85),
}
CASES = [*((kind, seed) for kind in KINDS for seed in (0, 6)), ("turned", 9), ("a tinted floor", 15)]
CLOSED = """
###########
#...#.....#
#.#.#.###.#
#.#...#...#
#.#####.###
#...#.#...#
###.#.###.#
#.....#...#
###########
"""


@pytest.mark.parametrize(("kind", "seed"), CASES)
def test_the_route_keeps_to_the_corridors(kind, seed):
    drawing = KINDS[kind](seed)
    solution = mazeimg.solve(drawing.pixels)
    assert drawing.is_followed_by(solution.path)
    assert solution.warnings == ()


def test_corners_that_stand_in_for_the_ends_of_a_field_are_doubted():
    grid = np.array([[symbol == "." for symbol in row] for row in CLOSED.split()])
    rng = np.random.default_rng(0)
    tiles = np.array([rng.integers(20, 70, (16, 16, 3)), rng.integers(180, 230, (16, 16, 3))], np.uint8)
    picture = np.vstack([np.hstack(tiles[row]) for row in grid.astype(int)])
    solution = mazeimg.solve(picture)
    assert solution.moves() == mazeimg.solve(CLOSED).moves()
    assert [doubt.kind for doubt in solution.doubts] == ["ends"]
    assert mazeimg.solve(CLOSED).warnings == ()
