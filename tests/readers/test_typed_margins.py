"""What stands round a grid's rows is left out, and what only looks like it is kept."""

import base64
import json

import pytest

import mazeimg

ROWS = ["#.#####", "#...#.#", "#.#.#.#", "#.#...#", "#####.#"]
DIGITS = [row.replace("#", "1").replace(".", "0") for row in ROWS]
MARKED = "#######\n#S..#.#\n#.#.#.#\n#.#..E#\n#######\n"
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
    "numbers and a bar": lines(f"{k:2} | {row}" for k, row in enumerate(ROWS)),
    "indented by a tab": lines(f"\t{row}" for row in DIGITS),
    "leading zeros": lines(f"{k:02} {row}" for k, row in enumerate(ROWS)),
    "R": lines(
        ["     " + " ".join(f"[,{k}]" for k in range(1, 8))]
        + [f"[{k},] " + " ".join(map("{:>4}".format, row)) for k, row in enumerate(DIGITS, 1)]
    ),
    "gdb": lines(f"{0x4060 + 28 * k:#x} <maze+{28 * k}>:\t" + "\t".join(row) for k, row in enumerate(DIGITS)),
    "MATLAB with a call": "maze = [" + ";\n".join(map(" ".join, DIGITS)) + "];\nimagesc(maze)\n",
    "log": lines(f"2024-03-01 12:00:{8 + k:02} INFO {row}" for k, row in enumerate(ROWS)),
    "named rows": lines(f"Row {k}: {row}" for k, row in enumerate(ROWS, 7)),
    "pre": '<html><body>\n<pre class="maze">' + "\n".join(ROWS) + "</pre>\n</body></html>\n",
    "br": lines(f"{row}<br>" for row in ROWS),
    "inline code": lines(f"`{row}`  " for row in ROWS),
    "C comment": lines(["/**", " * The test maze:", " *", *(f" * {row}" for row in ROWS), " */"]),
    "binary": lines(["const byte maze[] = {", *(f"  0b{row}," for row in DIGITS), "};"]),
    "one string among keys": json.dumps({"id": 7, "maze": "\n".join(ROWS), "timeout": 5}),
    "flat list": json.dumps({"width": 7, "height": 5, "data": [int(cell) for cell in "".join(DIGITS)]}),
    "flat list, wrapped": json.dumps({"cols": 7, "rows": 5, "data": [*map(int, "".join(DIGITS))]}, indent=1),
    "INI": lines(["[level]", *(f"row{k}={row}" for k, row in enumerate(ROWS))]),
    "XML": lines(["<maze>", *(f"  <row>{row}</row>" for row in ROWS), "</maze>"]),
    "YAML": lines(["maze:", *(f"  - {row}" for row in ROWS)]),
    "Kotlin": lines(['val maze = """', *(f"    |{row}" for row in ROWS), '""".trimMargin()']),
    "quoted twice": lines(f"> > {row}" for row in ROWS),
    "grep": lines(f"maze.txt:{k}:{row}" for k, row in enumerate(ROWS, 98)),
    "a diff": lines(["@@ -0,0 +1,5 @@", *(f"+{row}" for row in ROWS)]),
    "marked ends of lines": lines(f"{row}$" for row in DIGITS),
    "a table of HTML": lines("<tr><td>" + "</td><td>".join(row) + "</td></tr>" for row in ROWS),
    "a banner": lines(["*" * 20, "*   MAZE RUNNER    *", "*" * 20, *ROWS]),
    "notes in other scripts": lines(["输入样例", *ROWS, "Найдите путь"]),
    "notes of one length": lines(["rows 5", "cols 7", *ROWS, "EOF"]),
    "base64": base64.b64encode(lines(ROWS).encode()).decode(),
    "numbered on the right": lines(f"{row}  {k}" for k, row in enumerate(ROWS)),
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


def test_a_row_on_the_line_of_a_title_is_not_dropped_in_silence():
    assert "line 1 was left out" in mazeimg.solve("Here is the maze " + MARKED).warnings[0]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (lines(["grid = [", *(f"{[*map(int, row)]}," for row in DIGITS), "]", "goal = (3, 1)"]), "3,1"),
        (lines(["5 7", *DIGITS, "3 1", "1 5"]), "3,1 and 1,5"),
        (lines(["5 7 3 1 1 5", *DIGITS]), "3,1 and 1,5"),
    ],
)
def test_ends_that_the_text_gives_in_numbers_are_a_doubt_until_they_are_given(text, named):
    assert f"the text names {named}," in mazeimg.solve(text.encode()).warnings[0]
    assert read(text, start=(1, 3), end=(5, 1)) == ((7, 5), "UURRDDRRUU")


@pytest.mark.parametrize("below", ["start 1,0 end 5,4", "Start: (0, 1)\nExit: (4, 5)", "1 2\n5 6", "0 0"])
def test_numbers_that_agree_with_the_ends_raise_no_doubt(below):
    assert read(lines(["5 7", *ROWS, below])) == ((7, 5), ROUTE)


def test_a_contest_s_bare_ends_are_counted_from_1():
    solution = mazeimg.solve(lines(["5 7", "2 2", "4 4", *ROWS]))
    assert (solution.start, solution.end) == ((1, 1), (3, 3)) and "counted from 1" in solution.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Parameters\n----------\n",
        "#define _ALLOCA_H   1\n#include <features.h>\n#define __need_size_t\n",
        "if kind == 'symmetric':\n    if exact:\n        if n > 34:\n            dt = object\n",
        lines(
            f"Classifier: Programming Language :: Python :: {name}" for name in ("CPython", "PyPy", "Only")
        ),
        'raise ValueError("callback is not callable!")\n',
    ],
)
def test_a_scrap_of_other_text_is_no_grid(text):
    with pytest.raises(mazeimg.FileError, match="not an image"):
        mazeimg.load(text)


def test_a_title_s_underline_is_no_wall_of_a_drawing_of_lines():
    assert read("Maze\n----\n+--+--+\n|S |E |\n+  +  +\n|     |\n+--+--+\n")[0] == (7, 5)


def test_a_comment_s_mark_is_a_left_wall_only_where_the_grid_has_no_other():
    assert read("# S . .\n# X X .\n# E . .\n") == ((3, 3), "RRDDLL")
    assert read("# S . .\n# . . .\n# E . .\n") == ((4, 3), "DD")


def test_columns_of_one_letter_are_no_margin():
    assert mazeimg.load("abcdd\nabSdc\nabccE\nabddc\n").size == (5, 4)


def test_a_corridor_of_dashes_is_no_list():
    assert read("S - - -\n- # # #\n- # # #\n- # # #\n- - - E\n") == ((4, 5), "DDDDRRR")


def test_numbers_on_one_line_are_one_row():
    assert read("100 200 100 300", cost="digits") == ((4, 1), "RRR")


@pytest.mark.parametrize("size", [4, 8])
def test_tabs_that_an_editor_made_of_spaces_are_spaces_again(size):
    gap = "\t" * (8 // size)
    text = lines(["#" * 17, f"#S{gap}#{gap}#", "# ##### # ##### #", f"#{gap}{gap}#", "###############E#"])
    assert read(text) == ((17, 5), "RRRRRRDDRRRRRRRRD")


@pytest.mark.parametrize("label", ["{:2} ", "{:2}| ", "12:00:{:02} INFO "])
def test_a_size_above_each_grid_hides_no_margin(label):
    text = 2 * lines(["5 7", *(label.format(k) + row for k, row in enumerate(ROWS))])
    assert read(text, frame=1) == ((7, 5), ROUTE)


def test_ends_on_lines_as_long_as_the_rows_are_no_rows():
    text = lines(["#" * 15, "." * 15, "#" * 15, "Start: x=0, y=1", "Goal: x=14, y=1"])
    assert read(text) == ((15, 3), "R" * 14)
