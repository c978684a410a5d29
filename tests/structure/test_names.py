import json
import shlex

import numpy as np
import pytest

import drawings
import mazeimg

GATES = """
#.###.#
#.....#
#.#.#..
#.....#
###.###
"""


def picture(text=GATES):
    return np.array([[symbol != "#" for symbol in row] for row in text.split()])


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("bottom", (3, 4)),
        ("RIGHT", (6, 2)),
        ("top-right", (5, 0)),
        ("Bottom Left", (1, 3)),
        ("center", (4, 1)),
        ("@2", (5, 0)),
        ("exit", (5, 0)),
    ],
)
def test_a_name_stands_for_its_place(name, place):
    assert mazeimg.solve(picture(), start=(1, 0), end=name).end == place


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("top", "fits 2 places: @1 at 1,0"),
        ("left", "fits nothing"),
        ("@9", "no candidate @9"),
        ("red", "fits nothing"),
    ],
)
def test_a_name_that_fits_nothing_or_several_says_what_there_is(name, words):
    with pytest.raises(mazeimg.NeedsEndsError, match=words) as caught:
        mazeimg.solve(picture(), start=name, end="bottom")
    assert caught.value.candidates == [(1, 0), (5, 0), (6, 2), (3, 4)]


def test_a_word_that_is_no_name_lists_the_kinds_of_name():
    with pytest.raises(mazeimg.UsageError, match="a corner"):
        mazeimg.solve(picture(), start="upstairs", end="bottom")


@pytest.mark.parametrize("ends", [("blue", "#ff8000"), ("top-left", "bottom-right"), ("@1", "@2")])
def test_names_work_on_a_photo(ends):
    drawing = drawings.shaded(drawings.marked(drawings.closed(1), drawings.BLUE, (255, 130, 0)))
    path = mazeimg.solve(drawing.pixels, start=ends[0], end=ends[1]).path
    assert drawing.is_followed_by(path)
    assert abs(path[0] - drawing.route[0]).max() < drawing.pitch / 2


def test_via_is_visited_in_order_even_if_that_means_coming_back():
    path = mazeimg.solve(picture(), start=(1, 0), via=["bottom", (1, 2)], end="right").path.tolist()
    assert path.index([3, 4]) < len(path) - 1 - path[::-1].index([1, 2])
    assert len(path) == 1 + 6 + 4 + 7


def test_unclear_ends_give_a_picture_and_a_command_that_works(cli, tmp_path):
    mazeimg.load(picture("#.#.#.#\n#.....#\n#######")).image().save(tmp_path / "my maze.png")
    asked = cli("solve", "my maze.png", "--json")
    assert asked.returncode == 2
    assert (tmp_path / json.loads(asked.out)["files"]["ends"]).is_file()
    command = shlex.split(asked.err.splitlines()[-1].partition("mazeimg ")[2])
    assert json.loads(cli(*command, "--json").out)["end"] == [3, 0]


def test_the_exit_is_never_the_wide_opening_that_the_start_is_in():
    assert mazeimg.solve(picture("#...#\n#.#.#\n#...#\n###.#"), start=(1, 0), end="exit").end == (3, 3)


def test_numbers_read_the_maze_as_the_run_that_showed_them_did():
    image = mazeimg.generate("8x8", seed=1).image(10)
    assert np.array_equal(mazeimg.solve(image, start="@1", end="@2").path, mazeimg.solve(image).path)


def test_a_corner_is_the_mazes_even_where_the_outside_is_open():
    page = np.pad(np.array(mazeimg.generate("8x8", seed=1).image(10).convert("L")), 100, constant_values=255)
    assert mazeimg.solve(page, start="top-left", end="center", allow_outside=True).start == (115, 105)


def test_ends_that_come_to_one_place_are_a_doubt():
    assert [doubt.kind for doubt in mazeimg.solve(picture(), start="right", end="right").doubts] == ["ends"]
