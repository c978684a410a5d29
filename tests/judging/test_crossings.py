"""Routes are checked against the picture: strokes across them, broken walls, and what hides walls."""

import cv2
import numpy as np
import pytest
from PIL import Image

import drawings
import mazeimg
from mazes import enlarged, painted

MAZE = mazeimg.generate("12x10", seed=3)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)
CORRIDOR, WALL = 20, 4
MIDDLES = np.resize([WALL, CORRIDOR], 30).cumsum() - np.resize([WALL, CORRIDOR], 30) // 2
FORMS = {
    "exact": lambda pixels: pixels,
    "turned": lambda pixels: np.array(
        Image.fromarray(pixels).rotate(5, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    ),
}


def picture(mask=MAZE.mask):
    return painted(enlarged(mask, CORRIDOR, WALL))


def stroke(pixels, door, colour, width):
    """A line across the doorway at an element between two rooms."""
    (x, y), sizes = MIDDLES[list(door)], [CORRIDOR if at % 2 else width for at in door]
    left, top = x - sizes[0] // 2, y - sizes[1] // 2
    pixels[top : top + sizes[1], left : left + sizes[0]] = colour
    return pixels


def places(solution, kind):
    return [doubt.at for doubt in solution.doubts if doubt.kind == kind]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("colour", "width"), [(0, 1), (140, 4), (200, 4), ((140, 70, 20), 2)])
def test_a_stroke_across_the_only_way_is_no_path_or_a_doubt(colour, width, form):
    pixels = FORMS[form](stroke(picture(), PATH[len(PATH) // 4 * 2], colour, width))
    try:
        assert places(mazeimg.solve(pixels), "faint_wall")
    except mazeimg.NoPathError as error:
        assert error.exit_code == 1


def test_a_grey_block_of_any_shape_on_the_only_way_is_doubted():
    pixels = painted(MAZE.mask)
    pixels[tuple(PATH[30:33].T[::-1])] = 160
    assert places(mazeimg.solve(enlarged(pixels, 12)), "faint_wall")


@pytest.mark.parametrize("colour", [60, 150, 205])
def test_a_route_goes_round_a_grey_line_where_it_can(colour):
    mask = mazeimg.generate("12x10", seed=3, loops=0.5).mask
    first = mazeimg.find_path(mask, MAZE.start, MAZE.end)
    for x, y in first[8:-8:2]:
        closed = mask.copy()
        closed[y, x] = False
        if cv2.connectedComponents(closed.view(np.uint8), connectivity=4)[0] == 2:
            break
    solution = mazeimg.solve(stroke(picture(mask), (x, y), colour, 2), cell="auto")
    assert solution.steps == len(mazeimg.find_path(closed, MAZE.start, MAZE.end)) - 1
    assert closed[solution.cells[:, 1], solution.cells[:, 0]].all()
    assert not places(solution, "faint_wall")


def test_a_dark_cell_closes_a_one_pixel_maze():
    pixels, (x, y) = painted(MAZE.mask), PATH[len(PATH) // 2]
    pixels[y, x] = 70
    with pytest.raises(mazeimg.NoPathError, match=f"at {x},{y}, for a wall"):
        mazeimg.solve(pixels)
    assert np.array_equal(mazeimg.solve(pixels, clear=(x, y, x, y)).path, PATH)


@pytest.mark.parametrize("colour", [(140, 70, 20), 150])
@pytest.mark.parametrize("seed", range(3))
def test_many_walls_in_another_colour_are_walls(seed, colour):
    pixels, rng = picture(), np.random.default_rng(seed)
    for y, x in np.argwhere(~MAZE.mask[1:-1, 1:-1]) + 1:
        if (x + y) % 2 and rng.random() < 0.3:
            stroke(pixels, (x, y), colour, WALL)
    assert np.array_equal(mazeimg.solve(pixels, cell="auto").cells, PATH)


def test_a_closed_exit_is_seen_and_clearing_another_place_hides_nothing():
    pixels = stroke(picture(), PATH[-1], 150, WALL)
    assert places(mazeimg.solve(pixels, clear=(10, 10, 12, 12)), "faint_wall")


def test_a_few_grey_bytes_on_the_route_are_no_wall():
    pixels = painted(MAZE.mask)
    pixels[tuple(PATH[30:33].T[::-1])] = np.array([60, 75, 90])[:, None]
    assert np.array_equal(mazeimg.solve(pixels).path, PATH)


@pytest.mark.parametrize("form", FORMS)
def test_lines_that_rule_the_whole_floor_are_no_walls(form):
    pixels = picture()
    pixels[9::31] = np.minimum(pixels[9::31], 200)
    assert mazeimg.solve(FORMS[form](pixels)).doubts == []


@pytest.mark.parametrize("row", [3, 5, 6])
def test_a_fold_through_a_row_of_walls_opens_none(row):
    pixels, y = picture(), MIDDLES[2 * row + 1]
    pixels[y - 4 : y + 4] = 255
    folded = drawings.compressed(drawings.Drawing(pixels, MIDDLES[PATH].astype(float), 24, []), 85)
    assert folded.is_followed_by(mazeimg.solve(folded.pixels).path)


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_a_route_under_a_sticker_is_doubted_there(share):
    pixels, centre = picture(), MIDDLES[PATH[int(share * len(PATH))]]
    cv2.circle(pixels, centre.tolist(), 24, (255, 215, 0), -1, cv2.LINE_AA)
    ends = {"start": MIDDLES[PATH[1]], "end": MIDDLES[PATH[-2]]}
    (at,) = places(mazeimg.solve(pixels, **ends), "hidden_wall")
    assert np.hypot(*(at - centre)) < 30


def test_a_dithered_scan_is_a_drawing_even_with_both_ends_given():
    drawing = drawings.draw(pitch=22, wall=2.5, ink=(110, 110, 110))
    scan = Image.fromarray(drawing.pixels).convert("1")
    assert drawing.is_followed_by(mazeimg.solve(scan, **drawing.ends).path)
