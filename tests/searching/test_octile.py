"""Jump point search against the full search, and both against published lengths."""

import numpy as np
import pytest

import mazeimg
from mazeimg.core.graph import Graph
from mazeimg.searching import distances, find_route
from mazes import mask_of

SCENARIOS = ["arena.map", "den520d-random-1", "Berlin_1_256-random-1", "maze512-32-9.map"]


def length_of(path, mask, start, end):
    """The length of a path, once it is shown to join the ends and to cut no corner."""
    (xs, ys), steps = path.T, np.diff(path, axis=0)
    assert (tuple(path[0]), tuple(path[-1])) == (start, end) and np.abs(steps).max(initial=1) == 1
    assert mask[ys, xs].all() and mask[ys[1:], xs[:-1]].all() and mask[ys[:-1], xs[1:]].all()
    return np.hypot(*steps.T).sum()


def test_jumping_finds_as_short_a_path_as_the_full_search(kernel):
    chance = np.random.default_rng(1)
    for _ in range(150):
        shape = chance.choice([1, 2, 9, 63, 64, 65, 128, 150], 2)
        mask = chance.random(shape) >= chance.choice([0, 0.01, 0.1, 0.3])
        start, *ends = (tuple(chance.integers(shape[::-1]).tolist()) for _ in range(5))
        mask[tuple(np.transpose([start, *ends])[::-1])] = True
        wanted = distances(mask, start, connectivity="octile")
        for end in ends:
            try:
                length = length_of(
                    mazeimg.find_path(mask, start, end, connectivity="octile"), mask, start, end
                )
            except mazeimg.NoPathError:
                length = np.inf
            assert length == pytest.approx(wanted[end[::-1]])


def test_a_jumped_path_is_straightened_where_the_floor_allows(engine):
    mask = mask_of("#####.......\n............\n....#.......\n............")
    steps = np.diff(mazeimg.find_path(mask[::-1], (0, 0), (11, 3), connectivity="octile"), axis=0)
    assert np.diff(steps, axis=0).any(axis=1).sum() == 1


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_published_scenario_gets_its_optimal_length(kernel, corpus, name):
    lines = [line.split() for line in (corpus / "maps" / f"{name}.scen").read_text().splitlines()[1:]]
    rows = (corpus / "maps" / lines[0][1].split("/")[-1]).read_text().splitlines()[4:]
    mask = np.isin([list(row) for row in rows], list(".G"))
    for number, line in enumerate(lines):
        x0, y0, x1, y1 = map(int, line[4:8])
        wanted = pytest.approx(float(line[8]), abs=1e-4)
        path = mazeimg.find_path(mask, (x0, y0), (x1, y1), connectivity="octile")
        assert length_of(path, mask, (x0, y0), (x1, y1)) == wanted
        if number % (len(lines) // 10) == 0:
            assert find_route(Graph.of(mask, "octile"), (x0, y0), [(x1, y1)]).cost == wanted
