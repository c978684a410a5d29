"""Outsides, grids, markers and polarity of exact mazes."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazeimg
from mazeimg import driver
from mazeimg.core.options import Options
from mazeimg.searching import engine_name
from mazes import SMALL, enlarged, mask_of, painted

MAZE = mazeimg.generate("21x15", seed=5)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)
MOVES = mazeimg.solve(painted(MAZE.mask)).moves()
POLARITIES = [((255, 255, 255), (0, 0, 0)), ((0, 0, 0), (255, 255, 255))]


def ends_of(source, **options):
    solution = mazeimg.solve(source, **options)
    return solution.start, solution.end


@pytest.mark.parametrize("margin", [1, 2, 40, ((0, 5), (3, 0))])
@pytest.mark.parametrize("colours", POLARITIES)
def test_a_margin_is_the_outside(margin, colours):
    pixels = painted(np.pad(MAZE.mask, margin, constant_values=True), *colours)
    shift = np.broadcast_to(margin, (2, 2))[::-1, 0]
    assert np.array_equal(mazeimg.solve(pixels).path, PATH + shift)


def test_a_closed_maze_in_a_margin_keeps_its_polarity():
    mask = MAZE.mask.copy()
    mask[[0, -1]] = mask[:, [0, -1]] = False
    for colours in POLARITIES:
        pixels = painted(np.pad(mask, 3, constant_values=True), *colours)
        assert np.array_equal(mazeimg.solve(pixels, start=PATH[1] + 3, end=PATH[-2] + 3).path, PATH[1:-1] + 3)


def test_a_caption_or_a_frame_in_the_margin_changes_nothing():
    for decorate in (
        lambda pen: pen.text((22, 3), "Maze", "black"),
        lambda pen: pen.rectangle((2, 2, 80, 68), None, 0),
    ):
        image = Image.fromarray(painted(np.pad(MAZE.mask, 20, constant_values=True)))
        pen = ImageDraw.Draw(image)
        pen.fontmode = "1"
        decorate(pen)
        assert np.array_equal(mazeimg.solve(image).path, PATH + 20)


@pytest.mark.parametrize("side", [12, 30, 200])
@pytest.mark.parametrize("colours", POLARITIES)
def test_an_open_field_has_no_outside(side, colours):
    mask = np.ones((side, side), bool)
    assert (
        len(mazeimg.solve(painted(mask, *colours), start=(0, 0), end=(side - 1, side - 1)).path)
        == 2 * side - 1
    )
    mask[side // 4 : side // 2, side // 3 : side // 2] = mask[-4, 3:-3] = False
    path = mazeimg.solve(painted(mask, *colours), start=(0, 0), end=(side - 1, side - 1)).path
    assert len(path) == 2 * side - 1
    assert mask[path[:, 1], path[:, 0]].all()


@pytest.mark.parametrize("share", [0.03, 0.1, 0.2, 0.3])
@pytest.mark.parametrize("side", [20, 120])
def test_scattered_obstacles_are_no_dirt(share, side):
    mask = np.random.default_rng(2).random((side, side)) > share
    mask[:3, :3] = mask[-3:, -3:] = True
    ends = {"start": (0, 0), "end": (side - 1, side - 1)}
    assert np.array_equal(mazeimg.solve(painted(mask), **ends).path, mazeimg.find_path(mask, **ends))


@pytest.mark.parametrize(("corridor", "wall"), [(1, 1), (2, 2), (7, 7), (3, 1), (14, 2), (10, 5), (2, 6)])
@pytest.mark.parametrize("margin", [0, 5])
@pytest.mark.parametrize("colours", POLARITIES)
def test_cell_auto_finds_the_grid(corridor, wall, margin, colours):
    pixels = painted(np.pad(enlarged(MAZE.mask, corridor, wall), margin, constant_values=True), *colours)
    assert mazeimg.solve(pixels, cell="auto").moves() == MOVES
    path = mazeimg.solve(pixels).path
    assert (abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()
    assert (pixels[path[:, 1], path[:, 0]] == colours[0]).all()


def test_a_resize_by_a_fraction_keeps_the_grid():
    image = Image.fromarray(painted(MAZE.mask)).resize((500, 361), Image.Resampling.NEAREST)
    assert mazeimg.solve(image, cell="auto").moves() == MOVES


def test_a_path_by_cells_holds_their_centres():
    assert np.array_equal(mazeimg.solve(enlarged(painted(MAZE.mask), 5), cell=5).path, PATH * 5 + 2)


@pytest.mark.parametrize("scale", [1, 6])
@pytest.mark.parametrize("colours", [*POLARITIES, ((255, 255, 255), (0, 0, 160))])
def test_a_green_and_a_red_cell_beat_the_openings(scale, colours):
    pixels = painted(SMALL, *colours)
    pixels[5, 7], pixels[1, 3] = (0, 255, 0), (255, 0, 0)
    assert mazeimg.solve(enlarged(pixels, scale), cell="auto").moves() == "DDLLLLLLUURRRRUURRUULLLL"


@pytest.mark.parametrize("size", ["3x3", "5x5", "7x7", "12x12"])
@pytest.mark.parametrize("loops", [0, 0.7])
@pytest.mark.parametrize("seed", range(4))
def test_a_small_closed_maze_keeps_its_polarity(size, loops, seed):
    mask = np.pad(mazeimg.generate(size, seed=seed, loops=loops).mask[1:-1, 1:-1], 1)
    ends = {"start": (1, 1), "end": (len(mask) - 2,) * 2}
    assert np.array_equal(mazeimg.solve(painted(mask), **ends).path, mazeimg.find_path(mask, **ends))


def test_a_maze_with_no_border_keeps_its_polarity():
    mask = MAZE.mask[1:-1, 1:-1]
    assert np.array_equal(
        mazeimg.solve(painted(mask), start=PATH[1] - 1, end=PATH[-2] - 1).path, PATH[1:-1] - 1
    )


@pytest.mark.parametrize("colours", [*POLARITIES, ((200, 0, 0), (0, 0, 200))])
@pytest.mark.parametrize("margin", ["wall", (128, 128, 128), (30, 144, 255)])
def test_a_margin_of_any_colour_hides_no_opening(colours, margin):
    pixels = painted(np.pad(MAZE.mask, 4), *colours)
    pixels[np.pad(MAZE.mask & False, 4, constant_values=True)] = colours[1] if margin == "wall" else margin
    assert np.array_equal(mazeimg.solve(pixels).path, PATH + 4)


@pytest.mark.parametrize(
    ("shade", "where"), [(12, np.s_[::3, ::7]), (1, np.s_[2, 1:9]), (90, np.s_[::2, ::2])]
)
def test_other_shades_of_the_wall_are_wall(shade, where):
    pixels = painted(MAZE.mask)
    pixels[where] = np.maximum(pixels[where], shade)
    assert np.array_equal(mazeimg.solve(pixels).path, PATH)


@pytest.mark.parametrize("line", [0, 200])
def test_lines_between_tiles_are_no_walls(line):
    pixels = enlarged(painted(MAZE.mask), 16)
    pixels[::16] = pixels[:, ::16] = line
    assert mazeimg.solve(pixels, cell="auto").moves() == MOVES


def test_an_enlarged_field_runs_from_its_green_cell_to_its_red_one():
    pixels = painted(np.random.default_rng(1).random((12, 12)) > 0.15)
    pixels[0, 0], pixels[-1, -1] = (0, 255, 0), (255, 0, 0)
    assert ends_of(enlarged(pixels, 10)) == ((5, 5), (115, 115))


@pytest.mark.parametrize("scale", [2, 3, 4])
def test_an_enlarged_maze_is_scanned_by_cells(scale):
    small = np.asarray(mazeimg.hide(b"flag{one_byte_a_cell}", seed=1, raw=True, channels="r"))
    found = mazeimg.solve(enlarged(small, scale)).payload
    assert b"flag{one_byte_a_cell}" in found.data
    assert found.flags.startswith("--cell auto --channels r")


@pytest.mark.parametrize("scale", [1, 6])
@pytest.mark.parametrize("row", [3, 4, 13, 14])
def test_a_marker_in_the_outer_wall_does_not_turn_the_walls_into_floor(scale, row):
    mask = np.pad(MAZE.mask[1:-1, 1:-1], 1)
    mask[row, 1] = True
    pixels = painted(mask)
    pixels[row, 0], pixels[21, 33] = (255, 0, 0), (0, 255, 0)
    assert ends_of(enlarged(pixels, scale), cell=scale) == (
        (33 * scale + scale // 2, 21 * scale + scale // 2),
        (scale // 2, row * scale + scale // 2),
    )


@pytest.mark.parametrize("margin", [1, 7])
@pytest.mark.parametrize(("corridor", "wall"), [(1, 1), (8, 2)])
@pytest.mark.parametrize("colours", [*POLARITIES, ((250, 240, 200), (20, 60, 140))])
def test_a_closed_maze_in_a_thin_margin_runs_between_its_markers(margin, corridor, wall, colours):
    pixels = painted(np.pad(MAZE.mask[1:-1, 1:-1], 1), *colours)
    pixels[tuple(PATH[1, ::-1])], pixels[tuple(PATH[-2, ::-1])] = (0, 255, 0), (255, 0, 0)
    paper = 255 if colours[0][0] else 0
    pixels = np.pad(
        enlarged(pixels, corridor, wall), [(margin, margin)] * 2 + [(0, 0)], constant_values=paper
    )
    assert mazeimg.solve(pixels, cell="auto").moves() == MOVES[1:-1]


@pytest.mark.parametrize("margin", [1, 7])
def test_a_small_blocked_maze_in_a_margin_has_no_path(margin):
    mask = mask_of(SMALL)
    mask[4, 5] = False
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(painted(np.pad(mask, margin, constant_values=True)))


@pytest.mark.parametrize(("corridor", "wall"), [(9, 2), (3, 1), (2, 5)])
@pytest.mark.parametrize("margin", [0, 7])
def test_walls_of_another_width_show_the_rooms(corridor, wall, margin):
    pixels = painted(np.pad(enlarged(MAZE.mask, corridor, wall), margin, constant_values=True))
    assert mazeimg.solve(pixels, cell="room").moves() == MOVES[1:-1:2]


def test_the_nearest_exit_is_reached_at_its_nearest_pixel():
    pixels = painted("#......###### #...........# #...........# #...........# #............ #############")
    solution = mazeimg.solve(pixels, start=(7, 2), end="exit", passable="light")
    assert (solution.end, solution.steps) == ((6, 0), 3)
    assert mazeimg.solve(pixels, start=(12, 4), passable="light").end == (3, 0)


def test_a_strip_of_noise_is_not_searched_for_a_drawing():
    noise = np.random.default_rng(0).integers(0, 256, (1, 3000, 3), np.uint8)
    assert [(each.read_as, each.board.rule) for each in driver.attempt(noise, Options()).rivals] == [
        ("exact", "light")
    ]


@pytest.mark.parametrize("scale", [1, 4])
def test_a_painted_route_hides_no_marker(scale):
    pixels, route = painted(np.pad(MAZE.mask[1:-1, 1:-1], 1)), PATH[1:-1]
    pixels[route[:, 1], route[:, 0]] = (100, 150, 240)
    pixels[route[[0, -1], 1], route[[0, -1], 0]] = (0, 255, 0), (255, 0, 0)
    assert mazeimg.solve(enlarged(pixels, scale), cell="auto").moves() == MOVES[1:-1]


@pytest.mark.parametrize("seed", range(40))
def test_a_few_rectangles_in_flat_colours_are_read_without_a_crash(seed):
    rng = np.random.default_rng(seed)
    cells = rng.choice(3, rng.integers(1, 4, 2), p=(0.5, 0.4, 0.1))
    pixels = np.array([(0, 0, 0), (255, 255, 255), (90, 90, 90)], np.uint8)[cells]
    pixels = enlarged(pixels, 12)
    pixels[5:7, 5:7] = (200, 0, 0)
    assert all(each.board.floor.size for each in driver.attempt(pixels, Options(read_as="exact")).rivals)


def test_two_bars_that_may_be_doors_are_no_sure_ends():
    pixels = enlarged(painted(MAZE.mask), 12)
    doors = [at for at, after in zip(PATH[2::2], PATH[3::2], strict=False) if at[0] == after[0]]
    for (x, y), colour in zip(np.array(doors[:2]) * 12, ((0, 160, 60), (150, 40, 200)), strict=True):
        pixels[y + 4 : y + 8, x : x + 12] = colour
    assert "ends" in [doubt.kind for doubt in mazeimg.solve(pixels).doubts]


def test_exact_mazes_import_neither_opencv_nor_scipy():
    script = """
import sys, numpy as np, mazeimg
maze = np.array([[char != "#" for char in line] for line in sys.argv[1].split()], np.uint8) * 255
for scale, margin in ((1, 0), (1, 9), (8, 0), (8, 9)):
    pixels = np.pad(maze.repeat(scale, 0).repeat(scale, 1), margin, constant_values=255)
    found = mazeimg.solve(pixels)
    assert found.payload is None
    mazeimg.solve(pixels, start=found.start, end=found.end)
assert not {"cv2", "scipy"} & sys.modules.keys()
"""
    if engine_name() != "native":
        pytest.skip("without the C kernel the search itself is SciPy's")
    assert subprocess.run([sys.executable, "-c", script, SMALL]).returncode == 0


@pytest.mark.parametrize("seed", range(6))
def test_a_closed_maze_in_a_margin_of_wall_runs_between_its_markers(seed):
    mask = np.pad(mazeimg.generate("14x10", seed=seed).mask[1:-1, 1:-1], 15)
    pixels = painted(mask)
    pixels[15, 15], pixels[-16, -16] = (0, 255, 0), (255, 0, 0)
    assert np.array_equal(mazeimg.solve(pixels).path, mazeimg.find_path(mask, (15, 15), (41, 33)))


def test_a_field_of_tiles_with_gaps_in_its_border_keeps_its_light_floor():
    mask = np.pad(np.random.default_rng(5).random((23, 23)) > 0.3, 1)
    mask[::12, ::12] = mask[1:4, 1:4] = mask[-4:-1, -4:-1] = True
    pixels = painted(mask)
    pixels[2, 2], pixels[22, 22] = (0, 255, 0), (255, 0, 0)
    pixels = enlarged(pixels, 21)
    pixels[::21] = pixels[:, ::21] = 200
    path = mazeimg.solve(pixels, cell="auto", connectivity=8).path // 21
    assert np.array_equal(path, mazeimg.find_path(mask, (2, 2), (22, 22), connectivity=8))


def test_an_enlarged_maze_costs_its_pixels_and_turns_or_its_slides():
    pixels = enlarged(painted("#.### #...# ###.#"), 10)
    assert mazeimg.solve(pixels, turn_cost=0.25).cost == mazeimg.solve(pixels).steps + 2 * 0.25
    assert mazeimg.solve(pixels, slide=True).cost == mazeimg.solve(pixels, slide=True, cell="auto").cost
