import json

import numpy as np
import pytest

import drawings
import mazeimg


def shifted(drawing, shift):
    return tuple((drawing.route[0] + np.array(shift) * drawing.pitch).round().astype(int))


def test_a_point_on_a_wall_moves_to_the_floor_beside_it_and_says_so():
    drawing = drawings.draw()
    start = shifted(drawing, (-0.49, 0))
    solution = mazeimg.solve(drawing.pixels, start=start, end=drawing.ends["end"])
    assert drawing.is_followed_by(solution.path)
    assert "moved to the nearest floor" in solution.notes[0]
    assert np.hypot(*np.subtract(solution.start, start)) < 0.6 * drawing.pitch


def test_from_a_point_outside_an_opening_the_route_walks_in():
    drawing = drawings.draw()
    start = shifted(drawing, (0, -1.2))
    solution = mazeimg.solve(drawing.pixels, start=start, end=drawing.ends["end"])
    assert drawing.is_followed_by(solution.path)
    assert solution.start == start


def test_a_point_beyond_the_outer_wall_never_jumps_it(cli, tmp_path):
    drawing = drawings.draw()
    mazeimg.load(drawing.pixels).image().save(tmp_path / "maze.png")
    x, y = shifted(drawing, (-0.75, 5))
    done = cli("solve", "maze.png", "--start", f"{x},{y}", "--json")
    assert done.returncode == 2
    assert "outside the maze's outer wall" in done.err
    assert (tmp_path / json.loads(done.out)["files"]["ends"]).is_file()


@pytest.mark.parametrize("seed", range(3))
def test_wherever_the_ends_are_the_route_crosses_no_wall(seed):
    drawing, rng = drawings.draw(seed=seed, size=(6, 5), wall=5, margin=1), np.random.default_rng(seed)
    picture, solved = mazeimg.load(drawing.pixels), 0
    for outside in (False, True, False, True):
        start, end = (tuple(rng.integers(picture.size)) for _ in range(2))
        try:
            path = mazeimg.solve(picture, start=start, end=end, allow_outside=outside).path
        except mazeimg.UsageError:
            continue
        solved += 1
        assert drawing.pixels[path[:, 1], path[:, 0]].min() > 100
        assert np.hypot(*(path[[0, -1]] - (start, end)).T).max() < drawing.pitch
    assert solved
