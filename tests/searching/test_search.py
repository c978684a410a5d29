"""The search engines against a plain breadth-first search. `make sanitize` runs this file too."""

import importlib
from collections import deque

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mazeimg
from mazeimg import searching as search
from mazeimg.searching import sparse

MOVES = {
    4: [(0, -1), (-1, 0), (1, 0), (0, 1)],
    8: [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy],
}


def built(name):
    return pytest.importorskip(
        f"mazeimg.searching.{name}", reason="the C kernel is not built", exc_type=ImportError
    )


@pytest.fixture(scope="module", params=["native", "scipy"])
def engine(request):
    return built("native") if request.param == "native" else sparse


@pytest.fixture(scope="module")
def kernel():
    return built("_bfs")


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


def agrees(engine, *problem):
    path, order, tied = reference(*problem)
    route = engine.shortest(*problem)
    assert (route.cells.tolist(), route.visited, route.tied) == (path, len(order), tied)
    assert engine.path(*problem).tolist() == path


@settings(max_examples=400)
@given(problems())
def test_an_engine_gives_the_reference_s_path_count_and_tie(engine, problem):
    before = problem[0].copy()
    agrees(engine, *problem)
    assert np.array_equal(problem[0], before)


@given(problems())
def test_reach_is_all_that_the_reference_visits(engine, problem):
    mask, start, _, connectivity = problem
    reached = engine.reach(mask, start, connectivity)
    assert reached.dtype == bool
    assert {(x, y) for y, x in np.argwhere(reached)} == set(reference(mask, start, None, connectivity)[1])


@given(problems())
def test_the_views_are_given_the_order_of_the_visits(problem):
    assert list(map(tuple, search.visits(*problem).tolist())) == reference(*problem)[1]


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
    agrees(engine, mask, (x0, y0), (x1, y1), connectivity)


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
    agrees(engine, mask, centre, (len(mask) - 1,) * 2, 4)
    assert np.array_equal(engine.reach(mask, centre, 8), mask)


def test_the_queue_is_reused_along_a_long_corridor(engine):
    mask = np.ones((151, 200), bool)
    mask[1::4, :-1] = mask[3::4, 1:] = False
    agrees(engine, mask, (0, 0), (100, 150), 4)


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("end", [(59, 39), (0, 39), (59, 0), (59, 5), (0, 5), (30, 39), (30, 5)])
def test_the_shortcut_crosses_open_ground_as_the_search_does(kernel, end, connectivity):
    mask = np.ones((40, 60), bool)
    mask[20, 59] = mask[20, 0] = False
    pairs = kernel.direct(mask.data, 60, 5 * 60 + 30, end[1] * 60 + end[0], connectivity, 400)
    assert (
        np.frombuffer(pairs, np.int64).reshape(-1, 2).tolist()
        == reference(mask, (30, 5), end, connectivity)[0]
    )


@pytest.mark.parametrize("gap", [0, None], ids=["far gap", "no gap"])
def test_the_search_takes_over_where_the_shortcut_gives_up(kernel, gap):
    mask = np.ones((100, 100), bool)
    mask[98] = False
    mask[98, 0] = gap is not None
    assert not kernel.direct(mask.data, 100, 0, 9999, 4, 1000)
    agrees(built("native"), mask, (0, 0), (99, 99), 4)


@settings(max_examples=600)
@given(problems(), st.sampled_from([10**6, 10**6, 100, 20, 0, -1]))
def test_the_shortcut_gives_the_search_s_path_or_runs_out_of_budget(kernel, problem, budget):
    mask, start, end, connectivity = problem
    ends = (y * mask.shape[1] + x for x, y in (start, end))
    pairs = kernel.direct(mask.data, mask.shape[1], *ends, connectivity, budget)
    path = np.frombuffer(pairs, np.int64).reshape(-1, 2).tolist()
    assert path == reference(*problem)[0] or (not path and budget < mask.size)


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("reach", [3, 40, 290])
def test_a_detour_on_open_ground_is_the_search_s(reach, connectivity):
    mask = np.ones((600, 300), bool)
    mask[300 - reach + 1 : 300 + reach, 155] = False
    agrees(built("native"), mask, (100, 300), (160, 300), connectivity)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"connectivity": 6}, "4 or 8"),
        ({"width": 0}, "multiple of its width"),
        ({"width": -3}, "multiple of its width"),
        ({"width": 4}, "multiple of its width"),
        ({"width": 2**62}, "multiple of its width"),
        ({"mask": b""}, "multiple of its width"),
        ({"start": -1}, "outside"),
        ({"start": 6}, "outside"),
        ({"end": -2}, "outside"),
        ({"end": 6}, "outside"),
        ({"start": 3}, "on a wall"),
    ],
)
def test_the_kernel_refuses_wrong_arguments(kernel, change, complaint):
    right = {"mask": b"\1\1\1\0\0\1", "width": 3, "start": 0, "end": 5, "connectivity": 4}
    mask, *rest = (right | change).values()
    with pytest.raises(ValueError, match=complaint):
        kernel.search(mask, bytearray(20), *rest)
    with pytest.raises(ValueError, match=complaint):
        kernel.direct(mask, *rest, 9)


def test_the_kernel_refuses_wrong_buffers(kernel):
    mask, shared = b"\1" * 6, memoryview(bytearray(b"\1" * 25))
    for size in (0, 19, 21):
        with pytest.raises(ValueError, match="two cells wider"):
            kernel.search(mask, bytearray(size), 3, 0, 5, 4)
    for cells, grid in ((shared[:6], shared[5:]), (shared[19:], shared[:20])):
        with pytest.raises(ValueError, match="overlap"):
            kernel.search(cells, grid, 3, 0, 5, 4)
    with pytest.raises(TypeError):
        kernel.search(mask, bytes(20), 3, 0, 5, 4)
    with pytest.raises(BufferError):
        kernel.search(shared[:12:2], bytearray(20), 3, 0, 5, 4)
    with pytest.raises(ValueError, match="outside"):
        kernel.direct(mask, 3, 0, -1, 4, 9)


def test_the_kernel_finds_no_path_to_a_wall(kernel):
    assert kernel.search(b"\1\1\0", bytearray(15), 3, 0, 2, 4) == (b"", 2, False)
    assert kernel.direct(b"\1\1\0", 3, 0, 2, 4, 9) == b""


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


def test_the_environment_chooses_the_engine(monkeypatch):
    monkeypatch.setenv("MAZEIMG_ENGINE", "SciPy")
    assert search.engine_name() == "scipy"
    monkeypatch.setenv("MAZEIMG_ENGINE", "gpu")
    with pytest.raises(mazeimg.UsageError, match="MAZEIMG_ENGINE must be one of native, scipy"):
        search.engine_name()


def test_scipy_stands_in_for_a_kernel_that_is_not_built(monkeypatch):
    load = importlib.import_module
    monkeypatch.setattr(importlib, "import_module", lambda name: load(name.replace("native", "absent")))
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
