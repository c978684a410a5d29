"""Grids whose floor is nothing at all: empty cells of a sheet, or spaces with no outer wall round them."""

import pytest

import mazeimg

FIELD = ["S..#..#", "#......", ".......", "##..#..", "#......", "..#.#.E"]
UNMARKED = [".......", "..#....", ".##....", "..#....", ".......", "......."]


def sheet(rows, wall="1", between=","):
    cells = {"#": wall, ".": ""}
    return "".join(between.join(cells.get(cell, cell) for cell in row) + "\n" for row in rows)


def numbered(text):
    rows = text.splitlines()
    head = ",".join(["", *map(str, range(rows[0].count(",") + 1))])
    return "\n".join([head, *(f"{k},{row}" for k, row in enumerate(rows))])


def read(text):
    """The size, the steps, and the doubts other than a tie."""
    solution = mazeimg.solve(text.encode())
    doubts = " ".join(doubt.message for doubt in solution.doubts if doubt.kind != "tie")
    return solution.picture.size, solution.steps, doubts


@pytest.mark.parametrize("between", ",;\t")
@pytest.mark.parametrize("wall", ["1", "x", "W", "wall"])
@pytest.mark.parametrize("rows", [FIELD, UNMARKED])
def test_a_row_of_a_sheet_may_be_nearly_empty(rows, wall, between):
    size, steps, doubts = read(sheet(rows, wall, between))
    assert (size, steps) == ((7, 6), 11) and (
        "edge were read as floor" in doubts if rows is UNMARKED else not doubts
    )


SHEETS = {
    "numbered": numbered(sheet(FIELD)),
    "numbered, with no markers": numbered(sheet(UNMARKED, "x")),
    "size": "6,7,,,,,\n" + sheet(FIELD),
    "title": "MAZE 1\n" + sheet(FIELD),
    "stray separator": sheet(FIELD).replace("\n,,,,,,\n", "\n,,,,,,,\n"),
    "ruled": "".join(
        "+---" * 7 + "+\n| " + " | ".join(row.replace(".", " ").replace("#", "X")) + " |\n" for row in FIELD
    ),
}


@pytest.mark.parametrize("form", SHEETS)
def test_empty_rows_stay_whatever_stands_round_them(form):
    size, steps, doubts = read(SHEETS[form])
    assert (size, steps, bool(doubts)) == ((7, 6), 11, "no markers" in form)


def test_a_first_row_in_capitals_is_no_header():
    assert read("X,X,X,,X\nx,,,,x\nx,,x,x,x\nx,,,,x\nx,x,x,,x\n") == ((5, 5), 8, "")


def test_a_first_row_as_long_as_the_others_has_lost_no_indent():
    assert read("S #  # \n       \n  ##  #\n # #   \n # ## E\n") == ((7, 5), 10, "")


def test_a_first_row_of_digits_may_lose_its_indent():
    assert read("\n    ".join(["10111", "10101", "10101", "10001", "11101"])) == ((5, 5), 6, "")


def test_a_size_as_long_as_indented_rows_is_none_of_them():
    assert read("3 3\n  S.#\n  #.#\n  #.E\n") == ((3, 3), 4, "")


def test_a_title_as_wide_as_the_grid_is_no_row():
    assert read("Input\nS    \n # # \n#    \n     \n # # \n   # \n    E\n") == ((5, 7), 10, "")


def test_a_doubled_marker_is_no_label():
    rows = ["S....#.", "......#", "...#...", ".#.##..", ".#.....", "...#..E"]
    text = "\n".join("".join(2 * cell for cell in row.replace(".", " ")) for row in rows)
    assert mazeimg.solve(text).text[0] == "S"


def test_an_empty_line_among_trimmed_rows_is_floor():
    size, steps, doubts = read("S #\n\n\n   #\n #    E\n")
    assert (size, steps) == ((7, 5), 10) and "line 2 is empty and was read as a row of floor" in doubts


def test_a_few_walls_in_every_other_column_raise_a_doubt_unless_the_size_is_given():
    text = "S      \n  # # #\n    #  \n       \n      E\n"
    size, steps, doubts = read(text)
    assert (size, steps) == ((7, 5), 10) and "come in pairs" in doubts
    assert read("5\n7\n" + text) == ((7, 5), 10, "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("     #   \n   # #   \n   #     \n", "blanks at the grid's edge"),
        ("S   X \n      X XX\n        XX\n         G\n", "only line 1 has no indent"),
        ("S █\n\n█ █\n\n███E\n", "line 2 is empty"),
        ("110011\n110000\n111100\n", "come in pairs"),
        ("0000\n0000\n0000\n", "no symbol was read as wall"),
        ("0 1 0 0 0 0\n0 1 0 1 1 0\n0 0 0 1 0 0\n1 0\n", "--width"),
    ],
)
def test_what_the_text_leaves_open_is_a_doubt(text, said):
    assert said in " ".join(mazeimg.locate(text).warnings)


def test_labels_of_one_and_two_digits_leave_a_drawing_in_line():
    rows = ["#S###", *["#   #", "### #"] * 5, "#   #", "#E###"]
    assert read("".join(f"{k} {row}\n" for k, row in enumerate(rows, 1))) == ((5, 13), 16, "")


@pytest.mark.parametrize("between", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [["S#.#.", "#..#.", "#..#.", ".#E#."], [".##.", "#S#.", "#E#."], ["#.#.", "#S..", "##E."]],
)
def test_a_sheet_keeps_its_empty_last_column(rows, between):
    picture = mazeimg.load(sheet(rows, "x", between))
    assert (
        picture.size == (len(rows[0]), len(rows)) and "edge were read as floor" in picture.doubts[0].message
    )


def test_an_empty_column_beyond_both_ends_is_left_out_with_a_doubt():
    size, _, doubts = read(sheet([f"{row}." for row in FIELD]))
    assert size == (7, 6) and "edge were left out" in doubts


def test_empty_fields_round_an_outer_wall_are_padding():
    rows = [".......", ".#.###.", ".#...#.", ".###.#.", ".#...#.", ".#.###.", "......."]
    assert read(sheet(rows, "x")) == ((5, 5), 8, "")


def test_a_lone_dot_leaves_the_rows_of_blanks():
    assert read("P %  \n     \n %% %\n    .\n")[0] == (5, 4)


@pytest.mark.parametrize("label", ["{} ", "{}. ", "{}| "])
def test_the_blank_after_a_label_is_no_floor(label):
    rows = [" #S  ", "  #  ", "#   #", " E # "]
    assert read("".join(label.format(k) + f"{row}\n" for k, row in enumerate(rows, 1)))[0] == (5, 4)
