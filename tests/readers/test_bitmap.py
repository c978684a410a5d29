"""Two flat colours with both ends given on one of them."""

import random

import numpy as np
import pytest
from PIL import Image

import bitmaps
import mazeimg
from mazeimg.core.masks import dilate
from mazeimg.making import grids, shaped
from mazes import enlarged, painted

MAZE = mazeimg.generate("11x8", seed=5)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)
COLOURS = [
    ((255, 255, 255), (0, 0, 0)),
    ((0, 0, 0), (255, 255, 255)),
    ((200, 30, 0), (0, 90, 200)),
    ((90, 90, 90), (91, 91, 91)),
    ((0, 0, 0, 0), (0, 0, 0, 255)),
]


def length_of(search, *args, **options):
    try:
        found = search(*args, **options)
    except mazeimg.NoPathError:
        return None
    return len(getattr(found, "path", found))


def kinds(solution):
    return [doubt.kind for doubt in solution.doubts if doubt.kind != "tie"]


@pytest.mark.parametrize("field", bitmaps.FIELDS)
def test_the_route_is_as_long_as_a_plain_search_of_the_pixels(field):
    lengths = []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        mask = field(rng) ^ (seed % 4 == 3)
        start, end = bitmaps.two_points(rng, mask)
        options = {"start": start, "end": end, "connectivity": 8 if seed % 7 == 6 else 4}
        lengths.append(length_of(mazeimg.find_path, mask, **options))
        assert length_of(mazeimg.solve, painted(mask, *COLOURS[seed % 5]), **options) == lengths[-1], seed
    assert None in lengths
    assert any(lengths)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_an_obstacle_too_small_for_the_census_counts_in_any_mode(mode):
    mask = np.ones((300, 400), bool)
    mask[150, 200] = False
    solution = mazeimg.solve(Image.fromarray(mask).convert(mode), start=(190, 150), end=(210, 150))
    assert solution.steps == 22
    assert np.array_equal(mazeimg.classify(Image.fromarray(mask).convert(mode), solution.passable), mask)


@pytest.mark.parametrize("shape", ["rect", "round", "hex", "triangle"])
@pytest.mark.parametrize(("angle", "margin", "framed"), [(0, 0.5, False), (0.3, 2, False), (0.8, 4, True)])
def test_a_drawn_maze_keeps_its_route_inside(shape, angle, margin, framed):
    maze = shaped.carve(grids.make(shape, 6), random.Random(1), ends="random")
    mask, inside, (start, end) = bitmaps.drawn_maze(maze, 14, 2, angle, margin)
    pixels = painted(np.pad(mask, 3 * framed))
    start, end = (tuple(np.add(at, 3 * framed)) for at in (start, end))
    solution = mazeimg.solve(pixels, start=start, end=end)
    xs, ys = (solution.path - 3 * framed).T
    assert (solution.start, solution.end, kinds(solution)) == (start, end, [])
    assert (mask & dilate(inside, 3))[ys, xs].all()
    assert 7 <= solution.maze.board.corridor <= 28
    outside = mazeimg.solve(pixels, start=start, end=end, allow_outside=True)
    assert len(outside.path) == len(mazeimg.find_path(pixels[..., 0], start, end))


def test_an_end_just_outside_an_opening_goes_in_and_one_far_outside_is_doubted():
    wide = np.pad(enlarged(MAZE.mask, 6, 2), 30, constant_values=True)
    first, last = mazeimg.solve(painted(wide)).path[[0, -1]]
    near = mazeimg.solve(painted(wide), start=first - (0, 12), end=last + np.array((5, 9)))
    assert kinds(near) == []
    assert near.steps > len(mazeimg.find_path(wide, near.start, near.end))
    far = mazeimg.solve(painted(wide), start=(0, 60), end=last)
    assert kinds(far) == ["outside"]
    assert len(far.path) == len(mazeimg.find_path(wide, (0, 60), last))


def test_an_enlarged_maze_is_searched_by_pixels_and_its_moves_are_its_cells():
    mask = enlarged(MAZE.mask, 5)
    ends = {"start": PATH[0] * 5 + 2, "end": PATH[-1] * 5 + 2}
    solution = mazeimg.solve(painted(mask), **ends)
    assert len(solution.path) == len(mazeimg.find_path(mask, **ends))
    assert solution.moves() == mazeimg.solve(painted(MAZE.mask)).moves()
    assert np.array_equal(mazeimg.solve(painted(mask), **ends, cell="auto").path, PATH * 5 + 2)


@pytest.mark.parametrize(("scale", "cell"), [(1, 1), (4, 1), (4, "auto")])
@pytest.mark.parametrize("margin", [0, 1, 6])
@pytest.mark.parametrize("colours", COLOURS[:2])
def test_ends_on_the_walls_of_a_maze_follow_them_with_a_doubt(scale, cell, margin, colours):
    pixels = enlarged(painted(np.pad(MAZE.mask, margin, constant_values=True), *colours), scale)
    start, end = (margin * scale,) * 2, (margin * scale, (margin + 8) * scale)
    solution = mazeimg.solve(pixels, start=start, end=end, cell=cell)
    assert kinds(solution) == ["polarity"]
    assert f"--passable '{'light' if colours[0][0] else 'dark'}'" in solution.warnings[0]


def test_walls_without_their_posts_are_doubted():
    mask = MAZE.mask.copy()
    mask[2:-1:4, 2:-1:4] = ~mask[1:-2:4, 2:-1:4] & ~mask[3::4, 2:-1:4]
    pixels = painted(enlarged(mask, 9, 1))
    ends = {"start": (5, 5), "end": (105, 75)}
    assert kinds(mazeimg.solve(pixels, **ends)) == ["cracks"]
    closed = mazeimg.solve(pixels, **ends, cell="auto")
    assert closed.moves() == mazeimg.solve(painted(MAZE.mask), start=(1, 1), end=(21, 15)).moves()


def test_a_third_ground_is_not_crossed_and_says_so():
    pixels = np.pad(np.pad(np.full((56, 76), 254, np.uint8), 2), 5, constant_values=205)
    pixels[20:63, 38:55] = 205
    solution = mazeimg.solve(pixels, start=(20, 50), end=(70, 50))
    assert len(solution.path) == len(mazeimg.find_path(pixels == 254, (20, 50), (70, 50)))
    assert kinds(solution) == ["doors"]
    rule = solution.warnings[0].split("'")[1]
    assert mazeimg.solve(pixels, start=(20, 50), end=(70, 50), passable=rule).steps == 50


@pytest.mark.parametrize(("inset", "expected"), [(0, ["doors"]), (3, [])], ids=["a door", "a coin"])
def test_crossing_a_door_is_doubted(inset, expected):
    pixels = enlarged(painted(MAZE.mask), 12)
    for x, y in PATH[[10, 16, 22]] * 12:
        pixels[y + inset : y + 12 - inset, x + inset : x + 12 - inset] = (0, 80, 240)
    assert kinds(mazeimg.solve(pixels)) == expected


def test_a_field_runs_from_its_green_pixel_to_its_red_one():
    pixels = painted(bitmaps.discs(np.random.default_rng(3)))
    start, end = (0, 0), (pixels.shape[1] - 1, pixels.shape[0] - 1)
    expected = mazeimg.find_path(pixels[..., 0], start, end)
    pixels[0, 0], pixels[-1, -1] = (0, 255, 0), (255, 0, 0)
    assert np.array_equal(mazeimg.solve(pixels).path, expected)


def test_a_maze_among_other_things_on_a_page_keeps_its_route_inside():
    maze = enlarged(MAZE.mask, 8, 2)
    page = np.ones((300, 420), bool)
    page[:20] = page[120:280, 250:400:30] = False
    for left in (20, 270):
        page[40 : 40 + len(maze), left : left + maze.shape[1]] = maze
    inside = mazeimg.solve(painted(maze))
    start, end = inside.path[[0, -1]]
    solution = mazeimg.solve(painted(page), start=start + np.array((20, 40)), end=end + np.array((20, 40)))
    assert len(solution.path) == len(mazeimg.find_path(maze, start, end))
