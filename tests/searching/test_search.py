"""The search engines against a plain breadth-first search."""

import importlib
from collections import deque

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeimg
from mazeimg import searching as search
from mazeimg.core.graph import Graph
from mazeimg.searching import engines, sparse

MOVES = {
    4: [(0, -1), (-1, 0), (1, 0), (0, 1)],
    8: [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy],
}


def reference(mask, start, end, connectivity):
    """The path, the points visited up to the end, and whether a second path is as short."""
    height, width = mask.shape
    rows, queue, order = mask.tolist(), deque([start]), []
    parent, depth, ways = {start: None}, {start: 0}, {start: 1}
    while queue:
        order.append(at := queue.popleft())
        if at == end:
            path = [end]
            while parent[path[-1]] is not None:
                path.append(parent[path[-1]])
            return [list(point) for point in reversed(path)], order, ways[end] > 1
        for dx, dy in MOVES[connectivity]:
            x, y = near = at[0] + dx, at[1] + dy
            if not (0 <= x < width and 0 <= y < height and rows[y][x]):
                continue
            if near not in depth:
                parent[near], depth[near], ways[near] = at, depth[at] + 1, 0
                queue.append(near)
            if depth[near] == depth[at] + 1:
                ways[near] = min(2, ways[near] + ways[at])
    return [], order, False


@st.composite
def problems(draw):
    """A field with none to half of it walled, two open points, and a connectivity."""
    width, height = draw(st.integers(1, 24)), draw(st.integers(1, 24))
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    mask = chance.random((height, width)) >= draw(st.sampled_from([0.3, 0.1, 0.4, 0.5, 0.02, 0]))
    start, end = ((int(chance.integers(width)), int(chance.integers(height))) for _ in range(2))
    mask[start[::-1]] = mask[end[::-1]] = True
    return mask, start, end, draw(st.sampled_from([4, 8]))


def agrees(mask, start, end, connectivity):
    """With eight neighbours a tie goes to the straighter path, which test_rules.py checks."""
    path, order, tied = reference(mask, start, end, connectivity)
    route = search.find_route(Graph.of(mask, connectivity), start, [end])
    assert (len(route.cells), route.visited, route.tied) == (len(path), len(order), tied)
    assert route.cells.tolist() == path or (tied and connectivity == 8)
    if path:
        assert np.array_equal(mazeimg.find_path(mask, start, end, connectivity=connectivity), route.cells)


@settings(max_examples=200)
@given(problems())
def test_an_engine_gives_the_reference_s_path_count_and_tie(engine, problem):
    before = problem[0].copy()
    agrees(*problem)
    assert np.array_equal(problem[0], before)


def test_going_room_by_room_changes_no_path_count_or_tie(kernel):
    chance, taken = np.random.default_rng(1), 0
    for _ in range(1500):
        height, width = chance.integers(1, 20, 2).tolist()
        mask = chance.random((height, width)) >= chance.choice([0, 0.05, 0.15, 0.3])
        mask[chance.integers(2) :: 2, chance.integers(2) :: 2] = False
        mask[chance.integers(height), chance.integers(width)] = True  # At times a gap among the pillars.
        start, end = chance.choice(np.flatnonzero(mask), 2).tolist()
        rooms = bytearray((height // 2 + 3) * (width // 2 + 3))
        if found := kernel.room_by_room(mask.data, width, start, end, rooms):
            grid, taken = bytearray((height + 2) * (width + 2)), taken + 1
            assert found == kernel.breadth_first(mask.data, width, start, [end], 4, grid)
    assert taken > 1000


@settings(max_examples=50)
@given(problems())
def test_reach_is_all_that_the_reference_visits(engine, problem):
    mask, start, _, connectivity = problem
    reached = search.reach(Graph.of(mask, connectivity), start)
    assert reached.dtype == bool
    assert {(x, y) for y, x in np.argwhere(reached)} == set(reference(mask, start, None, connectivity)[1])


@given(problems())
def test_the_views_are_given_the_order_of_the_visits(problem):
    mask, start, end, connectivity = problem
    played = search.visits(Graph.of(mask, connectivity), start, [end])
    assert list(map(tuple, played.tolist())) == reference(*problem)[1]


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize(
    "view",
    [np.transpose, np.flipud, lambda mask: mask[::2, ::2], lambda mask: (mask * np.uint8(254)).view(bool)],
    ids=["transposed", "flipped", "strided", "true is 254"],
)
def test_a_mask_may_lie_in_memory_in_any_way(engine, view, connectivity):
    mask = view(np.random.default_rng(3).random((21, 31)) > 0.2)
    (y0, x0), (y1, x1) = np.argwhere(mask)[[0, -1]].tolist()
    mask.flags.writeable = False
    agrees(mask, (x0, y0), (x1, y1), connectivity)
    for rules in ({"connectivity": "octile"}, {"cost": np.ones(mask.shape[::-1]).T}):
        path = mazeimg.find_path(mask, (x0, y0), (x1, y1), **rules)
        assert np.array_equal(path, mazeimg.find_path(mask.tolist(), (x0, y0), (x1, y1), **rules))


def h_tree(order):
    """A tree whose 4**order leaves are all as far from its centre, so that they share one level."""
    mask = np.ones((1, 1), bool)
    for _ in range(order):
        side = len(mask)
        mask = np.tile(np.pad(mask, (0, 3)), (2, 2))[:-3, :-3]
        near, far, middle = side // 2, side + 3 + side // 2, side + 1
        mask[middle, near : far + 1] = mask[near : far + 1, near] = mask[near : far + 1, far] = True
    return mask


def test_the_queue_grows_to_hold_a_wide_level(engine):
    mask = h_tree(7)
    centre = (len(mask) // 2,) * 2
    agrees(mask, centre, (len(mask) - 1,) * 2, 4)
    assert np.array_equal(search.reach(Graph.of(mask, 8), centre), mask)


def test_the_queue_is_reused_along_a_long_corridor(engine):
    mask = np.ones((151, 200), bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    agrees(mask, (0, 0), (100, 150), 4)


def points_of(found):
    return np.frombuffer(found[0], np.int64).reshape(-1, 2).tolist()


@pytest.mark.parametrize("end", [(59, 39), (0, 39), (59, 0), (59, 5), (0, 5), (30, 39), (30, 5)])
def test_the_shortcut_crosses_open_ground_as_the_search_does(kernel, end):
    mask = np.ones((40, 60), bool)
    mask[20, 59] = mask[20, 0] = False
    found = kernel.direct(mask.data, 60, 5 * 60 + 30, end[1] * 60 + end[0], 400)
    assert points_of(found) == reference(mask, (30, 5), end, 4)[0]


@pytest.mark.parametrize("gap", [0, None], ids=["far gap", "no gap"])
def test_the_search_takes_over_where_the_shortcut_gives_up(kernel, gap):
    mask = np.ones((100, 100), bool)
    mask[98] = False
    mask[98, 0] = gap is not None
    assert kernel.direct(mask.data, 100, 0, 9999, 1000) is None
    agrees(mask, (0, 0), (99, 99), 4)


@settings(max_examples=300)
@given(problems(), st.sampled_from([10**6, 10**6, 100, 20, 0, -1]))
def test_the_shortcut_gives_the_search_s_path_or_runs_out_of_budget(kernel, problem, budget):
    mask, start, end, _ = problem
    ends = (y * mask.shape[1] + x for x, y in (start, end))
    found, path = kernel.direct(mask.data, mask.shape[1], *ends, budget), reference(mask, start, end, 4)[0]
    assert points_of(found) == path if found else not path or budget < mask.size


@pytest.mark.parametrize("reach", [3, 40, 140])
def test_a_detour_on_open_ground_is_the_search_s(reach):
    mask = np.ones((300, 200), bool)
    mask[150 - reach + 1 : 150 + reach, 155] = False
    agrees(mask, (100, 150), (160, 150), 4)


def run_out_of_memory(*arguments):
    raise MemoryError


@pytest.mark.parametrize(
    ("name", "stand_in"), [("_free_memory", lambda: 1000), ("breadth_first_order", run_out_of_memory)]
)
def test_the_scipy_engine_says_when_memory_is_short(monkeypatch, name, stand_in):
    monkeypatch.setenv("MAZEIMG_ENGINE", "scipy")
    monkeypatch.setattr(sparse, name, stand_in)
    with pytest.raises(mazeimg.FileError, match=r"out of memory.*GB.*native engine"):
        mazeimg.find_path(np.ones((50, 50), bool), (0, 0), (49, 49))
    if name == "_free_memory":
        with pytest.raises(mazeimg.FileError, match=r"out of memory.*GB.*native engine"):
            mazeimg.find_path(np.ones((50, 50), bool), (0, 0), (49, 49), turn_cost=1)


def test_the_environment_chooses_the_engine(monkeypatch):
    monkeypatch.setenv("MAZEIMG_ENGINE", "SciPy")
    assert search.engine_name() == "scipy"
    monkeypatch.setenv("MAZEIMG_ENGINE", "gpu")
    with pytest.raises(mazeimg.UsageError, match="MAZEIMG_ENGINE must be one of native, scipy"):
        search.engine_name()


def test_scipy_stands_in_for_a_kernel_that_is_not_built(monkeypatch):
    load = importlib.import_module
    monkeypatch.setattr(importlib, "import_module", lambda name: load(name.replace("native", "absent")))
    monkeypatch.setattr(engines, "_chosen", engines._chosen.__wrapped__)
    monkeypatch.delenv("MAZEIMG_ENGINE", raising=False)
    assert search.engine_name() == "scipy"
    assert len(search.find_path([[1, 1]], (0, 0), (1, 0))) == 2
    monkeypatch.setenv("MAZEIMG_ENGINE", "native")
    with pytest.raises(mazeimg.UsageError, match="C compiler"):
        search.engine_name()


@pytest.mark.parametrize(
    ("mask", "start", "complaint"),
    [
        ([1, 1], (0, 0), "2-D"),
        ([[1, 1], [1]], (0, 0), "2-D"),
        ([[1, 1]], (0, 1), "start 0,1 is outside the 2x1 mask"),
        ([[1, 1]], (-1, 0), "outside"),
        ([[1, 1]], (0.5, 0), "X,Y"),
        ([[0, 1]], (0, 0), "start 0,0 is on a wall"),
    ],
)
def test_find_path_names_a_wrong_argument(mask, start, complaint):
    with pytest.raises(mazeimg.UsageError, match=complaint):
        mazeimg.find_path(mask, start, (1, 0))


def test_find_path_raises_where_there_is_no_route():
    corners = [[1, 0], [0, 1]]
    assert mazeimg.find_path(corners, (0, 0), (1, 1), connectivity=8).tolist() == [[0, 0], [1, 1]]
    with pytest.raises(mazeimg.NoPathError, match="from 0,0 to 1,1"):
        mazeimg.find_path(corners, (0, 0), (1, 1))
