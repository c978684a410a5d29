import json

import numpy as np
import pytest

import drawings
import mazeimg

LOOP = "#S###\n#...#\n#.#.#\n#...#\n#E###"


def exact(scale):
    mask = np.array([[symbol != "#" for symbol in row] for row in LOOP.split()])
    return mask.repeat(scale, 0).repeat(scale, 1)


def doorway(drawing):
    """A line across a doorway half way along the route."""
    cell, door = drawing.route[len(drawing.route) // 4 * 2 :][:2]
    across = (door - cell)[::-1]
    return tuple(np.r_[door - across, door + across].round().astype(int))


@pytest.mark.parametrize("source", [LOOP, exact(1)], ids=["typed", "pixels"])
def test_a_block_sends_the_route_another_way_and_a_clear_opens_one(source):
    assert mazeimg.solve(source, block=(1, 2, 1, 2)).moves() == "DRRDDLLD"
    assert mazeimg.solve(source, block=["1,2,1,2"], clear=[(2, 2, 2, 2)]).moves() == "DRDDLD"


def test_strokes_apply_in_the_order_given(cli):
    assert mazeimg.solve(LOOP, block=(1, 2, 1, 2), clear=(1, 2, 1, 2)).steps == 4
    assert mazeimg.solve(LOOP, clear=(1, 2, 1, 2), block=(1, 2, 1, 2)).steps == 8
    flags = ["--block", "1,2,3,2", "--clear=1,2,3,2", "--block", "1,2,2,2"]
    assert json.loads(cli("solve", "-", *flags, "--json", input=LOOP.encode()).out)["steps"] == 8


def test_on_an_enlarged_maze_a_stroke_takes_the_cells_that_it_touches():
    maze = mazeimg.generate("8x6", seed=2)
    x, y = mazeimg.solve(maze.image(6)).path[60]
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(maze.image(6), block=(x, y, x, y))


def test_in_a_photo_a_block_closes_a_doorway_and_a_clear_opens_it_with_the_outside_still_sealed():
    drawing = drawings.shaded(drawings.draw())
    line = doorway(drawing)
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(drawing.pixels, block=line)
    through = tuple(drawing.route[len(drawing.route) // 4 * 2 :][[0, 2]].round().astype(int).ravel())
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels, block=line, clear=through).path)


def test_rubbing_out_the_outer_wall_makes_an_opening_and_a_block_closes_one():
    drawing = drawings.shaded(drawings.draw(gaps="first"))
    x, y = drawing.ends["end"]
    way_out = x, y, x, y + drawing.pitch
    assert drawing.is_followed_by(mazeimg.solve(drawing.pixels, clear=way_out).path)
    x, y = drawing.ends["start"]
    with pytest.raises(mazeimg.NeedsEndsError):
        mazeimg.solve(drawing.pixels, clear=way_out, block=(x - 20, y - 17, x + 20, y - 17))


@pytest.mark.parametrize("scale", [1, 5])
def test_a_crop_keeps_the_whole_pictures_coordinates(scale):
    left, right = (np.array(mazeimg.generate("7x7", seed=seed).image(scale).convert("L")) for seed in (1, 2))
    page = np.pad(np.hstack([left, right]), ((3, 0), (0, 0)))
    solution = mazeimg.solve(page, crop=(left.shape[1], 3, 9999, 9999))
    assert np.array_equal(solution.path, mazeimg.solve(right).path + np.array([left.shape[1], 3]))
    assert solution.overlay().size == page.shape[::-1]
    with pytest.raises(mazeimg.UsageError, match="--crop"):
        mazeimg.solve(page, crop=(left.shape[1], 3, 9999, 9999), start=(1, 4))


def test_a_crop_takes_one_drawing_of_two():
    first, second = drawings.draw(), drawings.draw(seed=2)
    width = first.pixels.shape[1]
    second.route += (width, 0)
    page = np.hstack([first.pixels, second.pixels])
    assert second.is_followed_by(mazeimg.solve(page, crop=f"{width},0,{2 * width},999").path)


@pytest.mark.parametrize(
    "wrong",
    [
        {"crop": (1, 2, 3)},
        {"crop": (50, 50, 60, 60)},
        {"block": "1,2"},
        {"clear": (0, 0, 1, 1, 0)},
        {"block": (70, 70, 80, 80)},
    ],
)
def test_a_wrong_correction_names_its_flag(wrong):
    with pytest.raises(mazeimg.UsageError, match=f"--{next(iter(wrong))}"):
        mazeimg.solve(exact(1), **wrong)


def test_ends_in_gaps_that_were_rubbed_out_dont_turn_the_walls_into_floor():
    closed = np.array(mazeimg.generate("8x8", seed=1).image(1).convert("L"))
    wanted = mazeimg.solve(closed).path
    closed[[0, -1]] = 0
    gaps = [(*at, *at) for at in wanted[[0, -1]]]
    assert np.array_equal(mazeimg.solve(closed, clear=gaps, start=wanted[0], end=wanted[-1]).path, wanted)
