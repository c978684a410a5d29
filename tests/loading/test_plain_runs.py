"""Grids that look like a program's encoded values, or like a size, and are neither."""

import numpy as np
import pytest

import mazeimg


def shape_of(text, **options):
    return mazeimg.solve(text, **options).picture.data.shape


@pytest.mark.parametrize("columns", [(2, 6), (3, 7)])
def test_walls_in_every_other_column_are_no_wide_integers(columns):
    grid = np.zeros((10, 10), int)
    grid[:8, columns[0]] = grid[2:, columns[1]] = 1
    listed = ",\n".join(",".join(map(str, row)) for row in grid)
    assert shape_of(f"int maze[100] = {{\n{listed}\n}};") == (10, 10)
    assert shape_of("".join(map(str, grid.ravel())) + "\n", width=10) == (10, 10)


def test_costs_with_leading_zeros_are_decimal():
    costs = "05 12 09 10 20 01 15 11 30 02 03 14 10 25 07 08\n"
    assert mazeimg.solve(costs, width=4, cost="digits").cost == 12 + 1 + 2 + 3 + 7 + 8


def test_a_last_cost_of_zero_ends_no_string():
    assert shape_of("5 5 7 9 1 2 8 9 3 3 8 4 3 8 3 4 6 5 1 1 8 7 8 5 0\n", cost="digits") == (5, 5)


def test_a_size_on_two_lines_is_no_row():
    solution = mazeimg.solve("5\n5\nS #  \n  # #\n#    \n # # \n  E  \n")
    assert (solution.start, solution.end) == ((0, 0), (2, 4))


def test_a_start_at_the_origin_is_not_the_end_of_the_input():
    solution = mazeimg.solve("5 5\n0 0\n4 0\n0 0 1 0 0\n1 0 1 0 1\n0 0 0 0 1\n0 1 1 0 0\n0 0 1 1 0\n")
    assert solution.start == (0, 0)
    assert solution.end in ((4, 0), (0, 4))


def test_one_column_with_both_ends_is_a_grid():
    assert shape_of("S\n.\n.\nE\n") == (4, 1)


def test_an_ampersand_parts_the_cells_of_latex_and_is_a_wall_elsewhere():
    rows = ["#####", "#S..#", "###.#", "#E..#", "#####"]
    assert shape_of(" \\\\\n".join(map(" & ".join, rows))) == (5, 5)
    assert shape_of("\n".join(rows).replace("#", "&").replace(".", " ")) == (5, 5)


@pytest.mark.parametrize("text", ["0000\n1100\n0000\n", "1100\n1111\n1111\n", "001100\n000000\n000000\n"])
def test_two_walls_side_by_side_are_no_marker_that_was_typed_twice(text):
    assert mazeimg.load(text).data.shape == (3, text.index("\n"))
