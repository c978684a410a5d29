"""The role that each symbol gets, where the evidence is mixed."""

import json

import pytest

import mazeimg

MAZE = "#######\n#S..#.#\n#.#.#.#\n#.#...#\n#####E#\n"
ROUTE = "RRDDRRD"


def spelled(wall, floor, start="S", end="E"):
    return MAZE.translate(str.maketrans({"#": wall, ".": floor, "S": start, "E": end}))


def sure(text, **options):
    """The solution of a reading that raises no doubt."""
    solution = mazeimg.solve(text, **options)
    assert [doubt for doubt in solution.doubts if doubt.kind != "tie"] == []
    return solution


@pytest.mark.parametrize("digit", "018")
def test_one_digit_draws_walls_round_spaces(digit):
    assert sure(spelled(digit, " ")).moves() == ROUTE
    assert sure("#####\n   #\n# \n# ###\n".replace("#", digit), start=(0, 1), end=(4, 2)).steps == 5


def test_members_of_an_enumeration_are_their_names():
    rows = spelled("Tile.WALL, ", "Tile.FLOOR, ", "Tile.START, ", "Tile.EXIT, ").splitlines()
    assert sure("maze = [\n" + "".join(f"  [{row}],\n" for row in rows) + "]\n").moves() == ROUTE


def test_among_words_the_rare_ones_are_the_markers():
    text = spelled("Wand;", "Weg;", "Start;", "Ziel;")
    listed = json.dumps([row.split(";")[:-1] for row in text.splitlines()], indent=2)
    for solution in map(mazeimg.solve, (text, listed)):
        assert solution.moves() == ROUTE and "Ziel is the end" in solution.notes[-1]


@pytest.mark.parametrize("between", " ,")
def test_costs_may_have_many_digits(between):
    text = "2 3\n" + "120345 987654 234567\n345678 456789 567891\n".replace(" ", between)
    assert sure(text, cost="digits").cost == 345678 + 456789 + 567891


def test_the_lone_dot_of_pac_man_is_the_goal_on_any_floor():
    assert sure(spelled("%", "-", "P", ".")).moves() == ROUTE


def test_g_is_no_ghost_where_the_dots_are_the_floor():
    assert sure(spelled("%", ".", "P", "G")).moves() == ROUTE


@pytest.mark.parametrize("bar", "I!:")
def test_any_upright_stroke_closes_the_rows_between_level_ones(bar):
    text = "+  +--+--+\n|     |  |\n+--+  +  +\n|        |\n+--+--+  +\n".replace("|", bar)
    assert sure(text, cell="room").moves() == "RDR"


def test_an_outer_wall_of_o_is_the_wall_beside_a_rarer_symbol():
    solution = mazeimg.solve("ooooooo\noS    o\nooooo o\no     o\no kkk o\noE    o\nooooooo\n")
    assert solution.steps == 12 and "holds k" in solution.warnings[0]


@pytest.mark.parametrize("text", ["1 * 1\n1 * 1\n1 1 1\n", "1 inf 1\n1 9 1\n1 1 1\n"])
def test_among_costs_what_looks_like_a_wall_is_one(text):
    assert sure(text, cost="digits", start=(0, 0), end=(2, 0)).moves() == "DDRRUU"


def test_x_and_w_are_letters_of_a_text_along_the_corridor():
    assert mazeimg.solve("#########\n#Sflag{x#\n#######_#\n#E}dlroW#\n#########\n").text == "Sflag{x_World}E"


@pytest.mark.parametrize(
    ("text", "route"),
    [
        ("11111\n1S001\n11101\n1E000\n11111\n", "RRDDLL"),
        ("xSxxx\nx..Xx\nx...x\nxxx.x\n", "DRDRD"),
        ("#####\n#...#\n###.#\n#...#\n#####\n", "RRDD"),
        ("S........\n###...###\n.........\n...###...\n###......\n........E\n", "RRRRRDDRRRDDD"),
    ],
    ids=["a spare gap in the wall", "a wall in the other case", "no ends", "walls in threes"],
)
def test_an_oddity_changes_no_plain_reading(text, route):
    assert sure(text).moves() == route


@pytest.mark.parametrize(("wall", "floor"), ["🌲🟫", "🟦⬛", "⬜⬛"])
def test_a_dark_square_is_floor_where_only_that_joins_the_markers(wall, floor):
    solution = mazeimg.solve("🟩.#.\n#...\n..#🟥\n".replace("#", wall).replace(".", floor))
    assert solution.moves() == "RDRRD" and "against their looks" in solution.warnings[0]


def test_dark_walls_that_bar_the_way_stay_walls():
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve("🟩⬛⬜⬜\n⬜⬛⬜⬜\n⬜⬛⬛🟥\n")


@pytest.mark.parametrize(
    "text",
    [
        "010\n011\n000\n",
        "01S0\n0100\n0E00\n",
        "0E0000\n01100S\n000100\n",
        "00000\n01030\n00120\n00000\n01000\n",
    ],
)
def test_a_small_field_whose_border_is_nearly_all_floor_has_no_outer_wall(text):
    assert "read 0 as floor" in mazeimg.solve(text).notes[0]


def test_rows_that_are_assigned_one_by_one_may_hold_quoted_markers():
    rows = ([int(cell) if cell in "01" else cell for cell in row] for row in spelled("1", "0").split())
    assert sure("".join(f"m[{k}] = {row};\n" for k, row in enumerate(rows))).moves() == ROUTE


@pytest.mark.parametrize("start", ["e\u0301", "🏃🏿", "🧑\u200d🚀", "1\ufe0f\u20e3"])
def test_what_is_seen_as_one_character_is_one_cell(start):
    assert mazeimg.load(spelled("#", ".", start)).size == (7, 5)
