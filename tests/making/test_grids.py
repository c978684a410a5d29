"""Grids of every shape, and the mazes that are carved in them."""

from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

import mazeimg
from mazeimg.making import algorithms, chance, grids, shaped

sizes = st.tuples(st.integers(1, 7)) | st.tuples(st.integers(1, 7), st.integers(1, 7))


@pytest.mark.parametrize(
    ("shape", "size", "cells", "area"),
    [
        ("rect", (4, 3), 12, 12),
        ("round", (3,), 43, np.pi * 4**2),
        ("hex", (3,), 19, 19 * 3**0.5 / 2),
        ("hex", (4, 3), 12, 12 * 3**0.5 / 2),
        ("triangle", (4,), 16, 16 / 3**0.5),
        ("triangle", (5, 2), 10, 10 / 3**0.5),
    ],
)
def test_the_cells_fill_the_outline(shape, size, cells, area):
    grid = grids.make(shape, *size)
    assert len(grid.centres) == cells and len(grid.borders) == 1
    assert cv2.contourArea(grid.outline().astype(np.float32), oriented=True) == pytest.approx(area, rel=0.003)


def test_a_round_grids_cells_stay_about_as_wide_as_its_rings():
    grid = grids.rings(60)
    gaps = np.hypot(*np.diff(grid.posts[grid.spans], axis=1)[:, 0].T)
    assert 0.74 < grid.narrowest == gaps.min() < gaps.max() < 1.6


def test_a_hole_has_a_border_of_its_own_even_where_it_touches_the_outside_at_a_post():
    kept = np.array([[0, 1, 1], [1, 0, 1], [1, 1, 1]], bool)
    assert [len(walls) for walls in grids.rect(3).only(kept.ravel()).borders] == [12, 4]


@pytest.mark.parametrize("shape", grids.SHAPES)
@settings(max_examples=40)
@given(
    size=sizes,
    algorithm=st.sampled_from(list(algorithms.ALGORITHMS)),
    ends=st.sampled_from(shaped.ENDS),
    seed=st.integers(0, 999),
)
def test_every_maze_is_perfect_and_its_route_joins_its_ends(shape, size, algorithm, ends, seed):
    grid = grids.make(shape, *size)
    maze = shaped.carve(grid, Random(seed), algorithm=algorithm, ends=ends)
    joined = {frozenset(step) for step in maze.steps.tolist()}
    assert len(joined) == len(maze.steps) == len(grid.centres) - 1
    assert joined <= {frozenset(pair) for pair in grid.walls.tolist()}
    reached = {0}
    for _ in grid.centres:
        reached = reached.union(*(step for step in joined if step & reached))
    assert len(reached) == len(grid.centres)
    assert len(set(maze.doors) & set(grid.outer)) == (1 if ends == "center" else 2)
    assert (maze.cells[0], maze.cells[-1]) == maze.ends
    assert all(frozenset(step) in joined for step in zip(maze.cells[:-1], maze.cells[1:], strict=True))
    assert np.isfinite(maze.route()).all()


@pytest.mark.parametrize("shape", grids.SHAPES)
@pytest.mark.parametrize("options", [{"size": 6}, {"size": 6, "ends": "center"}, {"mask_text": "Bo"}])
def test_in_the_picture_the_route_touches_no_wall_and_no_mark_does(shape, options):
    maze = mazeimg.generate(shape=shape, seed=4, **options)
    pixels = np.asarray(maze.image(20, 3).convert("RGB")).astype(int)
    walls, marks = pixels.max(axis=2) < 128, np.ptp(pixels, axis=2) > 100
    line = cv2.polylines(
        np.zeros(walls.shape, np.uint8), [maze.route(20, 3).round().astype(int)], False, 1, 3
    )
    assert line.sum() > 200 and not walls[line > 0].any()
    assert not (ndimage.binary_dilation(marks) & walls).any()
    assert ndimage.label(marks)[1] == (0 if isinstance(maze, type(mazeimg.generate(1))) else 2)


@pytest.mark.parametrize("shape", grids.SHAPES)
def test_loops_leave_no_dead_end_but_in_a_corner(shape):
    grid = grids.make(shape, 7)
    maze = shaped.carve(grid, Random(1), algorithm="prim", loops=1)
    exits = np.bincount(np.append(maze.steps, maze.ends))
    assert ((exits > 1) | ((grid.neighbours >= 0).sum(axis=1) == 1)).all()


@pytest.mark.skipif(algorithms._carve is None, reason="the C loops are not built")
@pytest.mark.parametrize("algorithm", algorithms.ALGORITHMS)
@pytest.mark.parametrize(("shape", "size"), [("rect", 101), ("round", 6), ("hex", 5), ("triangle", 9)])
def test_without_a_compiler_a_seed_gives_the_same_maze(algorithm, shape, size, monkeypatch):
    def made():
        maze = shaped.carve(grids.make(shape, size), rng := Random(5), algorithm=algorithm, loops=0.1)
        return maze.steps.tolist(), maze.cells.tolist(), rng.random()

    compiled = made()
    monkeypatch.setattr(algorithms, "_carve", None)
    assert made() == compiled


def test_a_long_shuffle_is_the_plain_sort_of_pythons_own_draws():
    ours, plain = Random(3), Random(3)
    keys = [plain.random() for _ in range(3 * chance.MANY)]
    assert chance.shuffled(len(keys), ours).tolist() == sorted(range(len(keys)), key=keys.__getitem__)
    assert ours.random() == plain.random()
