import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeimg
from mazeimg.core.graph import Graph
from mazeimg.searching import find_route, stepwise, visits

SOLVERS = ["bfs", "dfs", "astar", "wall-follower"]

ISLAND = """
S........
.#######.
.........
..#####..
..#.E.#..
..#.###..
.........
.........
"""


@st.composite
def fields(draw):
    """A random mask, from an empty room to rubble, with two open points."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    height, width = rng.integers(1, 14, 2)
    mask = rng.random((height, width)) >= rng.choice([0, 0.05, 0.2, 0.35, 0.5])
    start, end = ((int(rng.integers(width)), int(rng.integers(height))) for _ in range(2))
    mask[start[::-1]] = mask[end[::-1]] = True
    return mask, start, end


def assert_walk(points, mask, connectivity):
    steps = np.abs(np.diff(points, axis=0))
    assert ((steps.sum(axis=1) if connectivity == 4 else steps.max(axis=1)) == 1).all()
    assert (points >= 0).all() and mask[points[:, 1], points[:, 0]].all()


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("solver", SOLVERS[1:])
@settings(max_examples=100)
@given(field=fields())
def test_a_solver_gives_a_valid_path_or_a_true_answer(solver, connectivity, field):
    mask, start, end = field
    regions = ndimage.label(mask, ndimage.generate_binary_structure(2, connectivity // 4))[0]
    joined = regions[start[::-1]] == regions[end[::-1]]
    try:
        path = mazeimg.find_path(mask, start, end, connectivity=connectivity, solver=solver)
    except mazeimg.NoPathError:
        assert not joined
    except mazeimg.GaveUpError:
        assert solver == "wall-follower"
    else:
        assert_walk(path, mask, connectivity)
        assert (tuple(path[0]), tuple(path[-1])) == (start, end)
        assert len(np.unique(path, axis=0)) == len(path)
        if solver == "astar":
            assert len(path) == len(mazeimg.find_path(mask, start, end, connectivity=connectivity))


@pytest.mark.parametrize("connectivity", [4, 8])
@given(field=fields())
def test_the_wall_follower_arrives_whenever_both_ends_are_joined_and_on_the_rim(connectivity, field):
    mask, (x, _), (_, y) = field
    start, end = (x, 0), (mask.shape[1] - 1, y)
    mask[start[::-1]] = mask[end[::-1]] = True
    if len(find_route(Graph.of(mask, connectivity), start, [end]).cells):
        walk = visits(Graph.of(mask, connectivity), start, [end], solver="wall-follower")
        assert_walk(walk, mask, connectivity)
        assert tuple(walk[-1]) == end


@pytest.mark.parametrize("solver", SOLVERS)
@given(field=fields())
def test_the_count_of_visits_is_that_of_the_steps_played(solver, field):
    graph, start, end = Graph(field[0]), *field[1:]
    steps = visits(graph, start, [end], solver=solver)
    assert tuple(steps[0]) == start
    try:
        assert find_route(graph, start, [end], solver=solver).visited == len(np.unique(steps, axis=0))
    except mazeimg.GaveUpError:
        assert end not in map(tuple, steps)


@pytest.mark.parametrize("solver", SOLVERS[1:])
def test_every_solver_finds_the_one_route_of_a_maze_too_deep_for_recursion(solver):
    maze = mazeimg.generate(120, seed=1)
    route = mazeimg.solve(maze.mask).path
    assert len(route) > 3000
    assert np.array_equal(mazeimg.solve(maze.mask, solver=solver).path, route)


@pytest.mark.parametrize("solver", SOLVERS[1:])
@pytest.mark.parametrize("widths", [(5, 5), (12, 2)])
def test_every_solver_takes_an_enlarged_picture(solver, widths):
    image = mazeimg.generate("12x9", seed=2).image(*widths)
    assert np.array_equal(mazeimg.solve(image, solver=solver).path, mazeimg.solve(image).path)


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("solver", ["dfs", "astar"])
def test_the_kernel_s_solvers_visit_what_python_s_do_in_the_same_order(kernel, solver, connectivity):
    from mazeimg.searching import native

    chance = np.random.default_rng(connectivity)
    for side in [12] * 60 + [150] * 3:
        mask = chance.random(chance.integers(side // 4, side, 2)) > chance.choice([0, 0.2, 0.35])
        start, end = (tuple(chance.integers(mask.shape[::-1]).tolist()) for _ in range(2))
        mask[start[::-1]], mask[end[::-1]] = True, side < 100  # With no path, all the floor is visited.
        fast, slow = [], []
        first = native.walk(solver, mask, start, end, connectivity, fast)
        second = stepwise.walk(solver, mask, start, [end], connectivity, slow)
        assert np.array_equal(first.cells, second.cells) and first.visited == second.visited
        assert np.array_equal(fast[0], slow[0])


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_solver_stops_at_the_first_of_several_ends(solver):
    corridor = Graph(np.ones((1, 9), bool))
    assert find_route(corridor, (0, 0), [(8, 0), (3, 0)], solver=solver).cells[:, 0].tolist() == [0, 1, 2, 3]


def test_astar_crosses_a_room_without_a_look_aside():
    room = Graph(np.ones((50, 50), bool))
    assert find_route(room, (0, 0), [(49, 49)], solver="astar").visited == 99
    assert find_route(room, (0, 0), [(49, 49)]).visited == 2500


def test_a_wall_follower_gives_up_on_an_island_without_denying_the_route(cli):
    done = cli("solve", "-", "--solver", "wall-follower", "--json", input=ISLAND.encode())
    record = json.loads(done.out)
    assert (done.returncode, record["status"]) == (1, "gave_up")
    assert "can't reach the end" in record["message"] and "no path" not in record["message"]
    for solver in SOLVERS[:3]:
        assert mazeimg.solve(ISLAND, solver=solver).end == (4, 4)


def test_the_summary_gives_the_length_and_the_visits(cli):
    done = cli("solve", "-", "--solver", "dfs", input=b"S..\n.#.\nE#.\n")
    assert "in 3 cells (dfs visited 7 cells)" in done.out
