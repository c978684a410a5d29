"""Choosing and placing the ends of exact mazes."""

import numpy as np
import pytest

import mazeimg
from mazes import SMALL, SMALL_ENDS, SMALL_LENGTH, enlarged, mask_of, painted

MAZE = mazeimg.generate("21x15", seed=5)
PATH = mazeimg.find_path(MAZE.mask, MAZE.start, MAZE.end)


def ends_of(source, **options):
    solution = mazeimg.solve(source, **options)
    return solution.start, solution.end


def test_the_upper_then_the_left_opening_is_the_start():
    assert ends_of(painted(SMALL)) == ((1, 0), (7, 8))
    assert ends_of(painted(SMALL)[::-1]) == ((7, 0), (1, 8))
    assert ends_of(painted("##### ..... #####")) == ((0, 1), (4, 1))


def test_one_end_is_enough():
    assert ends_of(painted(SMALL), start=(7, 8)) == ((7, 8), (1, 0))
    assert ends_of(painted(SMALL), end=(1, 0)) == ((7, 8), (1, 0))


def test_sides_with_one_opening_are_preferred_with_a_warning():
    mask = MAZE.mask.copy()
    mask[[3, 7, 11], 0] = True
    solution = mazeimg.solve(painted(mask))
    assert np.array_equal(solution.path, PATH)
    assert "5 openings" in solution.warnings[0]


def test_unclear_ends_are_listed():
    mask = mask_of(SMALL)
    mask[3, 0] = True
    with pytest.raises(mazeimg.NeedsEndsError, match=r"0,3.*--start") as caught:
        mazeimg.solve(painted(mask))
    assert caught.value.candidates == [(1, 0), (0, 3), (7, 8)]


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ((-1, 0), "negative"),
        ((9, 0), "outside the 9x9 picture"),
        ((4, 0), r"on a wall \(colour #000000.*nearest open pixel is 4,1"),
        ((0, 1), r"did you mean 1,0\?"),
    ],
)
def test_a_misplaced_point_is_explained(start, message):
    with pytest.raises(mazeimg.UsageError, match=message):
        mazeimg.solve(painted(SMALL), start=start, end=(7, 8))


def test_the_outside_can_be_allowed_and_a_given_rule_only_warns():
    pixels = painted(np.pad(MAZE.mask, 2, constant_values=True))
    assert len(mazeimg.solve(pixels, allow_outside=True).path) < len(PATH)
    assert any("outside" in warning for warning in mazeimg.solve(pixels, passable="light").warnings)
    with pytest.raises(mazeimg.UsageError, match="--allow-outside"):
        mazeimg.solve(pixels, start=(3, 0))


def test_moves_come_in_four_styles():
    solution = mazeimg.solve(painted("#.## #..# ##.#"), passable="light")
    assert [solution.moves(style) for style in ("udlr", "wasd", "nsew", "words")] == [
        "DRD",
        "SDS",
        "SES",
        "down right down",
    ]
    assert (
        mazeimg.solve(painted("#.## ##.# ##.#"), connectivity=8, passable="light").moves("words")
        == "down-right down"
    )


def test_a_given_point_in_a_wide_corridor_is_kept_and_one_on_a_wall_moves():
    pixels = enlarged(painted(SMALL), 20, 4)
    assert ends_of(pixels, start=(6, 9), end=(90, 90)) == ((6, 9), (90, 90))
    solution = mazeimg.solve(pixels, start=(3, 14))
    assert solution.start == (14, 14)
    assert "moved" in solution.notes[0]
    with pytest.raises(mazeimg.UsageError, match="on a wall"):
        mazeimg.solve(pixels, start=(3, 14), passable="light")


def test_the_stages_can_be_run_one_by_one():
    picture = mazeimg.load(painted(SMALL))
    maze = mazeimg.locate(picture, mazeimg.classify(picture))
    path = mazeimg.search(maze)
    assert {"start": maze.start, "end": maze.end} == SMALL_ENDS
    assert len(path) == SMALL_LENGTH
    assert mazeimg.extract(picture, path) == b"\xff" * SMALL_LENGTH
    assert mazeimg.overlay(picture, path).getpixel((1, 0)) == (0, 255, 0)
