import io

import numpy as np
import pytest
from PIL import Image

from mazeimg import driver
from mazeimg.core.options import Options
from mazeimg.output import distances
from mazeimg.solution import Solution
from mazes import SMALL, enlarged, mask_of, painted

PIXELS = painted(SMALL)


def saved(source, suffix, **options):
    attempt = driver.attempt(source, Options.of(**options))
    content = io.BytesIO(distances.encode(attempt, suffix))
    return attempt, np.load(content) if suffix == ".npy" else np.asarray(Image.open(content).convert("RGB"))


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (PIXELS, {}),
        (PIXELS, {"connectivity": "octile"}),
        (PIXELS, {"turn_cost": 10}),
        (PIXELS, {"cell": "room", "start": (1, 1), "end": (7, 7)}),
        (enlarged(PIXELS, 5), {}),
        (enlarged(PIXELS, 5), {"cell": 5}),
        (np.pad(PIXELS, ((4, 2), (3, 5), (0, 0))), {"crop": (3, 4, 11, 12)}),
    ],
)
def test_the_array_lies_over_the_picture_and_counts_as_the_route_s_cost_does(source, options):
    attempt, values = saved(source, ".npy", **options)
    solution = Solution.of(attempt)
    assert values.shape == source.shape[:2] and values[solution.start[::-1]] == 0
    assert values[solution.end[::-1]] == pytest.approx(solution.cost, abs=4 * solution.maze.board.by_pixel)
    assert np.isinf(values[source[..., 0] == 0]).all()


def test_the_heat_map_shows_near_far_walls_and_what_is_out_of_reach_even_without_a_route():
    pixels = painted(mask_of("#######\n#...#.#\n#######"))
    attempt, shown = saved(pixels, ".png", start=(1, 1), end=(5, 1), passable="light")
    wall, near, middle, far, _, beyond, _ = shown[1].astype(int)
    assert attempt.route is None and not wall.any() and np.ptp(beyond) == 0 < beyond[0]
    assert near.sum() > middle.sum() > far.sum() > 0
