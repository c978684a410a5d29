"""Scores, and the levels that are chosen by them."""

import itertools

import numpy as np
import pytest

import mazeimg
from mazeimg.making import grids
from mazeimg.making.difficulty import LEVELS
from mazeimg.making.scoring import score_grid
from mazeimg.making.worksheets import worksheets


def scored(*rows):
    cells = np.array([list(row) for row in rows])
    start, end = (np.argwhere(cells == letter)[0, ::-1] for letter in "SE")
    return score_grid(cells != "#", mazeimg.find_path(cells != "#", start, end))


def test_a_corridor_scores_its_length():
    assert scored("#S#####", "#.....#", "#####E#") == (3, 3, 0, 0)


def test_a_wrong_turning_counts_once_and_as_deep_as_its_deepest_fork():
    rows = ["#S#######", "#.......#", "#.###.#.#", "#...#.#.#", "#E#######"]
    assert scored(*rows) == (2 + 2 + 4 + 1, 2, 2, 2.5)


def test_a_wrong_turning_counts_for_ten_cells_at_most():
    assert scored("S" + "." * 30, "E" + "#" * 30) == (2 + 1 + 10, 2, 1, 10)


def test_a_margin_changes_no_score():
    maze = mazeimg.generate("9x7", seed=2)
    path = mazeimg.find_path(maze.mask, maze.start, maze.end)
    assert score_grid(np.pad(maze.mask, 3, constant_values=True), path + 3) == maze.score


@pytest.mark.parametrize("algorithm", ["dfs", "kruskal"])
def test_a_mask_scores_as_its_graph_of_cells_does(algorithm):
    maze = mazeimg.generate("17x12", algorithm=algorithm, seed=2, ends="random")
    assert maze.shaped(grids.rect(17, 12)).score == maze.score


def test_the_bands_are_apart():
    assert all(lower.high < upper.low for lower, upper in itertools.pairwise(LEVELS.values()))


@pytest.mark.parametrize("shape", grids.SHAPES)
@pytest.mark.parametrize("algorithm", ["dfs", "wilson"])
def test_each_level_is_larger_scores_in_its_band_and_takes_a_pencil(shape, algorithm):
    sets = [worksheets(3, shape=shape, algorithm=algorithm, difficulty=level, seed=1) for level in LEVELS]
    assert all(
        lower.set.designs[0].cells < upper.set.designs[0].cells for lower, upper in itertools.pairwise(sets)
    )
    for sheets, band in zip(sets, LEVELS.values(), strict=True):
        assert all(band.low <= maze.score.total <= band.high for maze in sheets.mazes)
        assert sheets.warnings == sheets.notes == ()


@pytest.mark.parametrize("options", [{"size": 12}, {"size": 6, "shape": "round"}, {"mask_text": "OK"}])
def test_the_levels_stay_apart_at_a_given_size_and_in_an_outline(options):
    sets = [worksheets(3, difficulty=level, seed=1, **options) for level in LEVELS]
    scores = [[maze.score.total for maze in sheets.mazes] for sheets in sets]
    assert all(max(lower) < min(upper) for lower, upper in itertools.pairwise(scores))
    assert "usually 66 to 74" in sets[0].notes[-1]
