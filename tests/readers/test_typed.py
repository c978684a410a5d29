import io
import itertools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mazeimg

GRID = [[0, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]
DRAWING = "#S#####\n#...#.#\n#.#.#.#\n#.#...#\n#####E#\n"
FLOOR = [[int(cell != "#") for cell in row] for row in DRAWING.split()]


def rows(between, form="{}", cell=str):
    return "\n".join(form.format(between.join(map(cell, row))) for row in GRID) + "\n"


def drawn(wall, floor, start="S", end="E"):
    return DRAWING.translate(str.maketrans({"#": wall, ".": floor, "S": start, "E": end}))


def cells(source):
    return mazeimg.load(source.encode() if isinstance(source, str) else source).data.tolist()


@pytest.mark.parametrize(
    "text",
    [
        *(rows(between) for between in ("", " ", ",", ", ", ";", "\t", "   ", " | ")),
        rows(",", "{},,"),
        rows(",", cell='"{}"'.format),
        rows(" ", cell="{:.18e}".format),
        rows(";", cell="{},00".format),
        rows(",", cell=lambda cell: str(bool(cell)).upper()),
        rows(" ", "{}  # a row, 1 of 3"),
        "3 4\n" + rows(" "),
        "4 3\n" + rows(""),
        rows(",", cell="{:.0E}".format),
        "0,1,2,3\n" + rows(","),
        ",0,1,2,3\n" + "".join(f"{k},{row}\n" for k, row in enumerate(rows(",").split())),
        "a,b,c,d\n" + rows(","),
        "sep=;\n" + rows(";"),
        "Maze 1 (3x4)\n------\n" + rows("") + "\n0 is floor\n",
        "```\n" + rows(" ") + "```\n",
        f"maze = {GRID}",
        json.dumps({"start": [0, 0], "maze": GRID, "end": [3, 2]}, indent=2),
        json.dumps(["".join(map(str, row)) for row in GRID]),
        json.dumps(np.array(GRID, bool).tolist()),
        str(np.array(GRID)),
        repr(np.array(GRID, float)),
        str(tuple(map(tuple, GRID))),
        "maze = [  # 1 is a wall\n"
        + rows(", ", "    [{}],  # it's (0, 1)")
        + "]\nstart = (0, 0)\nend = (3, 2)\n",
        "ways = [(0, 1), (1, 0)]\nmaze = [" + rows(",", "[{}],") + "]\nprint(maze[0][1])\n",
        "int maze[3][4] = { /* the\nmaze */\n" + rows(", ", "  {{ {} }}, // row") + "};\n",
        "int[][] maze = new int[][] {\n" + rows(",", "new int[]{{{}}},") + "};",
        "M = [" + rows(" ", "{};") + "];",
    ],
)
def test_digits_are_read_however_they_are_typed(text):
    assert cells(text) == GRID


@pytest.mark.parametrize(
    "text",
    [
        *(drawn(wall, floor) for wall in "#X█" for floor in ".o "),
        *(drawn(2 * wall, 2 * floor, "S ", "EE") for wall in "#█" for floor in ". "),
        drawn("##", "..", ".S", "E."),
        drawn("# ", ". ", "S ", "E "),
        drawn("# ", "  ", "S ", "E "),
        drawn("#,", ".,", "S,", "E,"),
        drawn("X\t", "\t", "S\t", "E\t"),
        drawn("x", "O", "s", "e"),
        drawn("*", " "),
        drawn("#", "-"),
        drawn("⬛", "⬜"),
        DRAWING.replace("#...#.#", "#***#.#"),
        "### Maze ###\n" + DRAWING,
        "Level 1\n-------\n" + DRAWING + "S: start, E: end\n",
        "5 7\n" + DRAWING,
        "".join(f"    {row}\n" for row in drawn("#", " ").splitlines()),
        "".join(f"\t{row}\n" for row in DRAWING.split()),
        f'maze = """{DRAWING.strip()}"""',
        json.dumps(DRAWING.split()),
        json.dumps(drawn("#", " ").splitlines(), indent=1),
        str([list(row) for row in drawn("#", " ").splitlines()]),
        "String[] maze = {\n" + "".join(f'  "{row}",\n' for row in DRAWING.split()) + "};",
        "maze = [\n" + "".join(f'  list("{row}"),\n' for row in DRAWING.split()) + "]",
    ],
)
def test_drawings_are_read_however_they_are_typed(text):
    picture = mazeimg.load(text.encode())
    assert picture.data.tolist() == FLOOR
    maze = mazeimg.locate(picture)
    assert (maze.start, maze.end) == ((1, 0), (5, 4))


@pytest.mark.parametrize("text", [rows(" "), drawn("█", " "), drawn("██", "  ", "S ", "E "), f"{GRID}\n"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n", "  \n", "\t\n", "\n\n", " \r\n \r\n"])
def test_the_way_a_file_was_saved_changes_nothing(text, ending):
    for title, encoding in itertools.product(("", "\n\n", "My maze\n"), ("utf-8-sig", "utf-16", "cp437")):
        assert cells((title + text).replace("\n", ending).encode(encoding)) == cells(text)


@given(st.integers(0, 10**6), st.sampled_from(["", " ", ",", ";", "\t", "literal", "drawing"]))
def test_any_grid_comes_back_as_it_was_typed(seed, style):
    rng = np.random.default_rng(seed)
    grid = rng.integers(0, 2, rng.integers(2, 13, 2)).tolist()
    if style == "literal":
        assert cells(str(grid)) == grid
    elif style == "drawing":
        assert cells("\n".join("".join("#."[cell] for cell in row) for row in grid)) == grid
    else:
        assert cells("\n".join(style.join(map(str, row)) for row in grid)) == grid


def test_a_drawing_of_lines_keeps_its_characters_as_cells():
    assert len(mazeimg.solve("+  +--+\n|     |\n+--+  +\n").path) >= 5


def test_spaces_as_floor_may_fill_a_row_or_be_cut_from_its_end():
    assert cells("S#\n   \n##E\n") == [[1, 0, 1], [1, 1, 1], [0, 0, 1]]


@pytest.mark.parametrize("text", ["0 0 0", "[[0, 0, 0]]", "S.E"])
def test_one_row_is_a_grid(text):
    assert mazeimg.solve(text.encode()).path.tolist() == [[0, 0], [1, 0], [2, 0]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Title\n\n0100\n010\n0000\n", "ragged: line 4 has 3 cells"),
        ("0 1\n0 1 0\n0 0 0\n", "ragged: line 1 has 2 cells"),
        ("m = [\n[0, 1],\n[0, 1],\n[0],\n]", "ragged: line 4 has 1 cell"),
        ("[[0, 1], [0], [0, 1]]", "ragged: row 2 on line 1"),
        ("#S#\n#.\n#.#\n#E#\n", "ragged: line 2"),
        ("about 0,1,0,0\n0,1,0,1\n0,0,0,0\n", "line 1 holds 'about 0' in column 1"),
        ("NaN,0,1,0\n0,1,0,0\n0,0,0,0\n", "line 1 holds 'NaN'"),
        ("0\t0\t1\t0\n0\t1\t0\t0\n0\t0\t0\t#N/A\n", "line 3 holds '#N/A'"),
        ("S.#\n..S\n#.E\n", "marks S 2 times, on line 1, column 1 and line 2, column 3"),
    ],
)
def test_a_slip_is_named_by_its_line_and_never_dropped(text, said):
    with pytest.raises(mazeimg.FileError, match=said):
        mazeimg.solve(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "Dear reader,\nthis is no maze.\n",
        "x = a[0][1]\n",
        "# Parts of a path\nif part in ('.', '..') and not keep_dots_in_the_name_of(this_file):",
        "7\n",
        "\n\n",
        '{"a": 1}',
    ],
)
def test_other_text_is_no_grid(text):
    with pytest.raises(mazeimg.FileError, match="not an image"):
        mazeimg.load(text.encode())


@given(st.text("01 ,;\n\n\n\t#.SE[]{}\"'-*x/", max_size=40))
def test_any_text_is_solved_or_refused_with_our_own_error(text):
    try:
        solution = mazeimg.solve(io.StringIO(text))
    except mazeimg.MazeError:
        return
    assert solution.maze.mask[solution.cells[:, 1], solution.cells[:, 0]].all()


@pytest.mark.parametrize(
    "grid",
    [
        GRID,
        tuple(map(tuple, GRID)),
        np.array(GRID),
        np.array(GRID, float),
        np.array(GRID).astype(str),
        [[1 - cell for cell in row] for row in GRID],
        [[not cell for cell in row] for row in GRID],
        ["0100", "0101", "0000"],
        [" #  \n", " # #\n", "    \n"],
        [list(" #  "), list(" # #"), list("    ")],
        [["S", 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, "E"]],
    ],
)
def test_the_library_takes_nested_lists_and_goes_from_corner_to_corner(grid):
    ends = {"start": (0, 0), "end": (3, 2)} if grid[0][0] is True else {}
    assert mazeimg.solve(grid, **ends).path.tolist() == [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [3, 2]]


@pytest.mark.parametrize(
    ("grid", "said"),
    [
        ([[0], [0, 1], [0, 1]], "row 1 has 1 cell"),
        ([[0, 1], [0, [1]]], "not all alike"),
        ([["#", "S"], ["#", "oops"]], "row 2 holds 'oops' in column 2"),
        ([], "must hold numbers"),
        ([""], "no cells"),
        ([[None, 1]], "must hold numbers"),
        ([[0, -2]], "between 0 and 65535"),
    ],
)
def test_a_wrong_list_is_refused(grid, said):
    with pytest.raises(mazeimg.UsageError, match=said):
        mazeimg.load(grid)


@pytest.mark.parametrize("floor", [0, 1])
@pytest.mark.parametrize("size", ["2x2", "3x2", "5x4", "20x20"])
def test_the_border_tells_which_digit_is_the_wall(floor, size):
    maze = mazeimg.generate(size, seed=1)
    solution = mazeimg.solve(np.where(maze.mask, floor, 1 - floor).tolist())
    assert (solution.start, solution.end) == (maze.start, maze.end)
    assert f"read {floor} as floor" in solution.notes[0]


@pytest.mark.parametrize(("floor", "start", "end"), [(0, (2, 0), (0, 0)), (1, (1, 0), (1, 1))])
def test_given_ends_tell_which_digit_is_the_floor(floor, start, end):
    assert f"read {floor} as floor" in mazeimg.solve(GRID, start=start, end=end).notes[0]


@pytest.mark.parametrize("floor", "01")
@pytest.mark.parametrize("text", ["S.#..\n#.#.#\n#...E\n", "S....\n####.\nE....\n", "S#...\n.#.#.\n...#E\n"])
def test_marked_ends_get_the_digit_that_joins_them(floor, text):
    digits = text.replace(".", floor).replace("#", "10"[int(floor)])
    assert np.array_equal(mazeimg.solve(digits).path, mazeimg.solve(text).path)


def test_the_command_says_what_it_chose_and_lists_the_path(cli):
    done = cli("solve", "-", "--print-path", input=rows(" ").encode())
    assert done.out.strip() == "(0,0) -> (0,1) -> (0,2) -> (1,2) -> (2,2) -> (3,2)"
    assert "read 0 as floor" in done.err


def test_passable_overrides_the_choice(cli):
    flags = ["--passable", 1, "--start", "1,0", "--end", "3,1", "--json"]
    assert json.loads(cli("solve", "-", *flags, input=rows("").encode()).out)["status"] == "no_path"
