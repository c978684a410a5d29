"""What stands round a grid's rows is left out, and what only looks like it is kept."""

import pytest

import mazeimg

ROWS = ["#.#####", "#...#.#", "#.#.#.#", "#.#...#", "#####.#"]
DIGITS = [row.replace("#", "1").replace(".", "0") for row in ROWS]
ROUTE = "DRRDDRRD"


def lines(rows):
    return "".join(f"{row}\n" for row in rows)


def read(text, **options):
    """The size and the moves of a reading that raises no doubt."""
    solution = mazeimg.solve(text.encode(), **options)
    assert [doubt for doubt in solution.doubts if doubt.kind != "tie"] == []
    return solution.picture.size, solution.moves()


SURROUNDED = {
    "ruled": lines(["=======", *ROWS, "======="]),
    "ruled digits": lines(["-------", *DIGITS, "-------"]),
    "indexed": lines(f"[{k}] {row}" for k, row in enumerate(ROWS)),
    "leading zeros": lines(f"{k:02} {row}" for k, row in enumerate(ROWS)),
    "R": lines(
        ["     " + " ".join(f"[,{k}]" for k in range(1, 8))]
        + [f"[{k},] " + " ".join(map("{:>4}".format, row)) for k, row in enumerate(DIGITS, 1)]
    ),
    "gdb": lines(f"{0x4060 + 28 * k:#x} <maze+{28 * k}>:\t" + "\t".join(row) for k, row in enumerate(DIGITS)),
    "MATLAB with a call": "maze = [" + ";\n".join(map(" ".join, DIGITS)) + "];\nimagesc(maze)\n",
    "slashes": "/".join(ROWS),
    "spaces": " ".join(DIGITS),
    "semicolons": ";".join(map(",".join, DIGITS)),
    "semicolons and spaces": "; ".join(map(" ".join, DIGITS)) + ";",
}


@pytest.mark.parametrize("form", SURROUNDED)
def test_the_rows_are_found(form):
    assert read(SURROUNDED[form]) == ((7, 5), ROUTE)


def test_the_summary_says_that_labels_were_left_out():
    assert "read lines 1 to 5, without the labels before them" in mazeimg.solve(SURROUNDED["indexed"]).notes


@pytest.mark.parametrize("tens", ["0000000000111", "          111"])
def test_columns_are_numbered_on_two_lines(tens):
    text = lines([tens, "0123456789012", "#############", "#S....#.....#", "#.###...###E#", "#############"])
    assert read(text) == ((13, 4), "RRRRDRRURRRRD")


def test_words_beside_the_openings_are_no_cells():
    text = lines(["      #######", "Start ....#.#", "      #.#...#", "      #.###..  Exit", "      #######"])
    assert read(text) == ((7, 5), "RRRDRRDR")


def test_a_row_with_little_but_an_arrow_is_a_row():
    text = lines(["+-+-+-+", "S   | |", "+ + + +", "|      > E", "+-+-+-+"])
    assert mazeimg.solve(text).end == (9, 3)


def test_a_left_wall_is_no_comment():
    assert read("# S . .\n# X X .\n# E . .\n") == ((4, 3), "RRDDLL")


def test_numbers_on_one_line_are_one_row():
    assert read("100 200 100 300", cost="digits") == ((4, 1), "RRR")


@pytest.mark.parametrize("size", [4, 8])
def test_tabs_that_an_editor_made_of_spaces_are_spaces_again(size):
    gap = "\t" * (8 // size)
    text = lines(["#" * 17, f"#S{gap}#{gap}#", "# ##### # ##### #", f"#{gap}{gap}#", "###############E#"])
    assert read(text) == ((17, 5), "RRRRRRDDRRRRRRRRD")
