"""A radius, a map's frame, and waypoints."""

import itertools
import json
import math

import numpy as np
import pytest
from PIL import Image

import mazeimg


def clearance(floor, points):
    return np.linalg.norm(np.argwhere(~floor)[:, ::-1] - np.asarray(points)[:, None], axis=2).min()


def with_a_door(width):
    floor = np.ones((40, 60), bool)
    floor[:, 28:32] = False
    floor[18 : 18 + width, 28:32] = True
    return floor


@pytest.mark.parametrize(("seed", "connectivity"), [*enumerate([4, 8, "octile", 4])])
def test_the_route_and_the_lines_between_its_waypoints_keep_the_radius(seed, connectivity):
    floor = with_a_door(9)
    floor[tuple(np.random.default_rng(seed).integers((0, 10), (40, 22), (4, 2)).T)] = False
    solution = mazeimg.solve(floor, start=(3, 3), end=(55, 35), radius=2.5, connectivity=connectivity)
    roomy = np.array([[clearance(floor, [(x, y)]) >= 2.5 for x in range(60)] for y in range(40)])
    assert solution.cost == pytest.approx(mazeimg.distances(roomy, (3, 3), connectivity=connectivity)[35, 55])
    assert clearance(floor, solution.path) >= 2.5 and 2 < len(solution.waypoints) < 12
    assert solution.waypoints[[0, -1]].tolist() == [[3, 3], [55, 35]]
    for first, last in itertools.pairwise(solution.waypoints):
        assert clearance(floor, np.linspace(first, last, 199).round()) >= 2.5


@pytest.mark.parametrize(("width", "fits"), [(3, 2), (4, 2), (7, 4)])
def test_where_only_the_radius_bars_the_way_the_narrowest_place_is_named(width, fits):
    with pytest.raises(
        mazeimg.NoPathError, match=rf"at 2[78],\d\d, about {width} pixels wide. A radius of {fits} fits$"
    ):
        mazeimg.solve(with_a_door(width), start=(5, 5), end=(55, 35), radius=5)
    assert mazeimg.solve(with_a_door(width), start=(5, 5), end=(55, 35), radius=fits).end == (55, 35)


def test_an_end_that_is_too_near_a_wall_is_named():
    with pytest.raises(mazeimg.NoPathError, match="the end, at 33,5, is only 2 pixels from a wall"):
        mazeimg.solve(with_a_door(9), start=(5, 5), end=(33, 5), radius=3)


@pytest.mark.parametrize("yaw", [0, math.pi / 2, -0.4])
def test_points_in_metres_honour_the_origin_the_yaw_and_the_upward_y(cli, tmp_path, yaw):
    Image.fromarray(with_a_door(13).astype(np.uint8) * 254).save(tmp_path / "map.pgm")
    fields = f"resolution: 0.05\norigin: [-1, 2, {yaw}]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196"
    (tmp_path / "map.yaml").write_text(f"image: map.pgm\n{fields}\n")
    turn = np.array([[math.cos(yaw), -math.sin(yaw)], [math.sin(yaw), math.cos(yaw)]])
    start, end = (turn @ (0.05 * (x + 0.5), 0.05 * (39.5 - y)) + (-1, 2) for x, y in ((5, 5), (55, 35)))
    ends = ["--start", "{},{}".format(*start), "--end", "{},{}".format(*end)]
    record = json.loads(cli("solve", "map.yaml", *ends, "--metres", "--radius", 0.35, "--json").out)
    assert (record["start"], record["end"], record["metres"]) == ([5, 5], [55, 35], 4.0)
    assert np.allclose(np.array(record["waypoints"])[[0, -1]], [start, end], atol=1e-5)


def test_metres_need_a_map():
    with pytest.raises(mazeimg.UsageError, match=r"map's \.yaml"):
        mazeimg.solve(with_a_door(9), start=(1.5, 2), end=(3, 4), metres=True)
