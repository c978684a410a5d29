"""The kinds of typed grid that invite a misreading, each as several people would type it."""

import base64
import gzip
import io
import json
import zlib
from itertools import compress

import numpy as np
import pytest

import mazeimg

FIELD = ["01000", "01010", "00010", "11010"]
ROUTE = "DDRRUURRDDD"
WALLED = ["#.#####", "#...#.#", "###.#.#", "#.....#", "#####.#"]
BITS = np.array([[cell == "#" for cell in row] for row in WALLED], int)
THROUGH, BACK = "DRRDDRRD", "ULLUULLU"


def lines(rows, between=""):
    return "".join(between.join(map(str, row)) + "\n" for row in rows)


def marked(start, end, wall="#", floor=".", between=""):
    rows = [[wall if cell == "#" else floor for cell in row] for row in WALLED]
    rows[0][1], rows[4][5] = start, end
    return lines(rows, between)


def solved(text, **options):
    """The size and the moves, and whether there is a doubt other than a tie."""
    solution = mazeimg.solve(text if isinstance(text, bytes) else text.encode(), **options)
    return solution.picture.size, solution.moves(), any(doubt.kind != "tie" for doubt in solution.doubts)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("1,2,3,4,5,6\n3,8,2,7,1,4\n9,1,1,6,2,2\n", (6, 3)),
        ("0 1 2 3\n5 7 1 9\n3 3 8 2\n4 1 1 6\n", (4, 4)),
        ("1\t4\t7\n2\t9\t3\n3\t5\t5\n4\t1\t8\n5\t2\t2\n6\t6\t1\n", (3, 6)),
        ("12345\n91182\n77113\n59912\n", (5, 4)),
        ("1 2 3\n4 5 6\n7 8 9\n", (3, 3)),
        ("1 2 3 4\n2 4 6 8\n3 6 9 12\n4 8 12 16\n", (4, 4)),
        ("5 1 9 1\n1 1 9 2\n7 3 1 1\n1 2 3 4\n", (4, 4)),
        ("1 1 9 1\n2 1 9 1\n3 1 1 1\n4 9 9 1\n", (4, 4)),
        ("1 1 1\n2 1 1\n3 -1 1\n4 1 1\n", (3, 4)),
        ("1 0 0 0\n2 1 2 0\n3 2 1 0\n4 0 0 2\n", (4, 4)),
        ("7 2 1\n3 9 2\n1 1 3\n8 5 4\n6 2 5\n", (3, 5)),
        (",0,1,2\n0,5,7,3\n1,2,9,4\n2,6,1,8\n", (3, 3)),
        ("    1  2  3\n1   5  7  3\n2   2  9  4\n3   6  1  8\n", (3, 3)),
    ],
)
def test_costs_that_count_up_are_cells_and_labels_on_both_axes_are_not(text, size):
    assert solved(text, cost="digits")[0] == size


@pytest.mark.parametrize(
    "text", ["BBB\n802\nEEE\n", "D53\n93A\nEC6\n", "bd13\nc3aa\n96ea\nc556\n", "D553\n9556\nC557\n"]
)
def test_a_row_of_hex_digits_is_no_title(text):
    rows = text.split()
    assert mazeimg.load(text).size == (2 * len(rows[0]) + 1, 2 * len(rows) + 1)


SIZED = {
    "a third number": "4 5 2\n" + lines(FIELD),
    "as wide as the rows": "4 5 0\n" + lines(FIELD).replace("0", ".").replace("1", "#"),
    "as many numbers as columns": "4 5 1 1 3\n" + lines(FIELD, " "),
    "closing zeros": "4 5\n" + lines(FIELD, " ") + "0 0 0\n",
    "closing zeros as wide as the rows": "4 5\n" + lines(FIELD) + "0 0 0\n",
    "closing zeros and no size": lines(FIELD) + "0 0 0\n",
    "closing minus ones": "5 4\n" + lines(FIELD, " ") + "-1 -1\n",
    "a number of tests": "1\n4 5\n" + lines(FIELD) + "\n0 0\n",
    "levels, rows and columns": "1 4 5\n" + lines(FIELD) + "\n0 0 0\n",
    "with an x": "5 x 4\n" + lines(FIELD),
    "a closing row of zeros": "4 5\n" + lines([*FIELD, "00000"], " "),
    "queries below": "4 5\n" + lines(FIELD) + "3\n1 1 2 2\n1 2 3 3\n2 2 3 1\n",
    "by name": "N=4 M=5\n" + lines(FIELD, " "),
}


@pytest.mark.parametrize("form", SIZED)
def test_a_size_or_a_closing_line_is_no_row(form):
    assert solved(SIZED[form]) == ((5, 4), ROUTE, False)


OTHER = ["00010", "11010", "00010", "01000"]
SEVERAL = {
    "digits": lines(FIELD) + "\n" + lines(OTHER),
    "commas": lines(FIELD, ",") + "\n\n" + lines(OTHER, ","),
    "dots": (lines(FIELD) + "\n" + lines(OTHER)).replace("0", ".").replace("1", "#"),
    "a lower one": lines(FIELD, " ") + "\n" + lines(OTHER[:3], " "),
    "sizes": "4 5\n" + lines(FIELD) + "4 5\n" + lines(OTHER) + "0 0\n",
    "sizes and blank lines": "2\n\n4 5\n" + lines(FIELD, " ") + "\n3 3\n0 0 1\n1 0 1\n1 0 0\n",
    "a tiny one with its size": "4 5\n" + lines(FIELD) + "2 3\n001\n100\n",
    "titles as wide as the rows": "Map A\n" + lines(FIELD) + "\nMap B\n" + lines(OTHER),
    "settings": "z=0\n" + lines(FIELD, " ") + "z=1\n" + lines(OTHER, " "),
    "a far larger one": lines(FIELD) + "\n" + lines([3 * row for row in 3 * OTHER]),
    "arrays": f"a = {[[*map(int, row)] for row in FIELD]}\nb = {[[*map(int, 2 * row)] for row in OTHER]}\n",
    "an empty row of a sheet": lines([*FIELD, [""] * 5, *OTHER], ","),
    "other symbols": lines(FIELD) + "Two\n" + lines(OTHER).replace("0", ".").replace("1", "#"),
    "ruled": lines(FIELD) + "-----\n" + lines(OTHER),
    "titles": "Case 1:\n" + lines(FIELD) + "\nCase 2:\n" + lines(OTHER),
}


@pytest.mark.parametrize("form", SEVERAL)
def test_several_grids_stay_apart_and_in_order(form):
    assert mazeimg.load(SEVERAL[form]).frames == 2
    assert solved(SEVERAL[form])[:2] == ((5, 4), ROUTE)


def test_a_stray_blank_line_parts_no_walled_maze():
    rows = marked("S", "E").splitlines(keepends=True)
    assert solved("".join([*rows[:2], "\n", *rows[2:]])) == ((7, 5), THROUGH, False)


@pytest.mark.parametrize(
    "text", ["S..\n.#.\n...\n\n.#.\n...\n..E\n", "A.#.\n....\n##..\n\n....\n#.#.\n....\n\n..#.\n#...\n..B.\n"]
)
def test_ends_in_different_grids_of_one_size_name_the_floors(text):
    assert "--floors" in " ".join(mazeimg.solve(text).warnings)


POSTLESS = [
    " - - - \n|S  |E|\n -     \n|     |\n - - - \n",
    " -- -- --\n|S    |E |\n --\n|        |\n -- -- --\n",
    " ━━ ━━ ━━\n┃S    ┃E ┃\n ━━\n┃        ┃\n ━━ ━━ ━━\n",
    " ~~ ~~ ~~\n|S    |E |\n ~~\n|        |\n ~~ ~~ ~~\n",
    " ## ## ##\n#S    #E #\n ##\n#        #\n ## ## ##\n",
    " ___ ___ ___\n| S     | E |\n ___\n|           |\n ___ ___ ___\n",
    " ─── ─── ───\n│ S     │ E │\n ───\n│           │\n ─── ─── ───\n",
    " === === ===\n| S     | E |\n\n|           |\n === === ===\n".replace("\n\n", "\n ===\n"),
]


@pytest.mark.parametrize("text", POSTLESS)
def test_no_route_slips_through_a_corner_that_has_no_post(text):
    assert solved(text, cell="room")[1] == "RDRU"
    assert mazeimg.solve(text).path[:, 1].max() == 3


@pytest.mark.parametrize(("bar", "floor"), ["-.", "o.", "- ", "_.", "|.", "=."])
def test_a_lone_bar_closes_a_corridor(bar, floor):
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(f"######\n#S...#\n####{bar}#\n#E...#\n######\n".replace(".", floor))


@pytest.mark.parametrize(
    ("text", "options", "route"),
    [
        ("S──┐\n   │\n┌──┘\n│\n└───E\n", {}, "RRRDDLLLDDRRRR"),
        ("A═╗  ╔═B\n  ║  ║\n  ╚══╝\n", {}, "RRDDRRRUURR"),
        ("S--+   +-E\n   |   |\n   +---+\n", {}, "RRRDDRRRRUURR"),
        (
            "follow\n     t\n  rteh\n  a\n  ilhome\n",
            {"walls": " ", "start": (0, 0), "end": (7, 4)},
            "RRRRRDDLLLDDRRRRR",
        ),
        ("Sthe  wayE\n   q  n\n   uick\n", {}, "RRRDDRRRUURRR"),
        ("S***\n   *\n****\n*\n**E\n", {}, "RRRDDLLLDDRR"),
        ("S──┐\n   │\nE──┘\n", {"walls": " "}, "RRRDDLLL"),
    ],
)
def test_lines_or_letters_may_be_the_corridors(text, options, route):
    assert solved(text, **options)[1] == route


@pytest.mark.parametrize(
    "text",
    [
        "E: entrance, X: exit\n" + marked("E", "X"),
        marked("E", "X"),
        marked("E", "F", floor=" "),
        marked("E", "S") + "\nE - Entrée\nS - Sortie\n",
        "Entrada: E\nSaída: S\n" + marked("E", "S"),
        "Find the way from E to S.\n\n" + marked("E", "S"),
        marked("E", "A") + "E = Eingang, A = Ausgang\n",
        "# 'B' marks the start, 'A' is the goal\n" + marked("B", "A"),
        "Get from 'E' (entry) to 'S' (sortie).\n" + marked("E", "S"),
        marked("E", "$"),
        marked("*", "#", wall="X", floor="O"),
        marked("S", "#", wall="X"),
        marked("@", "#", wall="%", floor=" "),
        marked("S", "#", wall="1", floor="0"),
        marked("-1", "-2", "1", "0", ","),
        marked("2", "-1", "1", "0", " "),
        marked("S", "100", "1", "0", "\t"),
        marked("50", "100", "1", "0", " "),
        marked("-1", "9", "1", "0", " "),
    ],
)
def test_the_markers_are_told_apart(text):
    assert solved(text)[:2] == ((7, 5), THROUGH)


@pytest.mark.parametrize(
    "text", [marked("P", "S"), marked("E", "O"), "E = sisään, S = ulos\n\n" + marked("E", "S")]
)
def test_markers_that_may_be_the_other_way_raise_a_doubt(text):
    assert solved(text)[2]


def test_a_rule_s_symbols_are_no_walls_and_no_ends():
    assert solved("#######\n#@.a#.#\n#.#A.E#\n#######\n", keys=True)[1:] == ("RRDRR", False)


FOUR_GAPS = ["#.#####", "#...#..", "###.#.#", "......#", "#####.#"]
POINTED = {
    "above and below": (["START", *FOUR_GAPS, "   FINISH"], THROUGH),
    "the other way": (["Exit", *FOUR_GAPS, "    Start"], BACK),
    "with arrows": (["in", " v", *FOUR_GAPS, "     v", "    out"], THROUGH),
    "an arrow beside the word": ([" ^ exit", *FOUR_GAPS, "     ^ entrance"], BACK),
    "at the sides": (
        [f"{'Start ' * (y == 3):6}{row}{' Goal' * (y == 1)}" for y, row in enumerate(FOUR_GAPS)],
        "RRRRRUUR",
    ),
    "remarks": ([FOUR_GAPS[0], FOUR_GAPS[1] + " <- start", *FOUR_GAPS[2:], "    exit"], "LDDD"),
}


@pytest.mark.parametrize("form", POINTED)
@pytest.mark.parametrize("floor", ". ")
def test_a_word_outside_points_at_its_gap(form, floor):
    rows, route = POINTED[form]
    assert solved(lines(rows).replace(".", floor)) == ((7, 5), route, False)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"start": {"col": 5, "row": 4}, "goal": {"col": 1, "row": 0}, "maze": WALLED}, indent=2),
        json.dumps({"maze": BITS.tolist(), "start": {"r": 4, "c": 5}, "exit": {"r": 0, "c": 1}}),
        json.dumps({"maze": BITS.tolist(), "start": {"x": 5, "y": 4}, "end": {"x": 1, "y": 0}}),
        json.dumps({"maze": BITS.tolist(), "start": [4, 5], "end": [0, 1]}),
        json.dumps({"maze": WALLED, "startRow": 4, "startCol": 5, "endRow": 0, "endCol": 1}),
        json.dumps({"maze": WALLED, "start": {"i": 4.0, "j": 5.0}, "end": {"i": 0.0, "j": 1.0}}),
        json.dumps({"maze": WALLED, "from": {"row": 4, "col": 5}, "to": {"row": 0, "col": 1}}),
        f"maze = {BITS.tolist()}\nstart_row, start_col = 4, 5\nend_row, end_col = 0, 1\n",
        f"maze = {BITS.tolist()}\nstart = (4, 5)\ngoal = (0, 1)\n",
        lines(WALLED) + "start: row 4, column 5\nend: row 0, column 1\n",
    ],
)
def test_ends_in_numbers_are_taken_where_they_are_clear(text):
    assert solved(text) == ((7, 5), BACK, False)


def test_ends_that_may_be_another_grid_s_are_not_taken():
    text = f"start: row 3, col 4\n{lines(FIELD)}\nstart: row 0, col 2\n{lines(OTHER)}"
    assert solved(text) == ((5, 4), ROUTE, True)


def test_a_last_row_of_text_is_a_row():
    assert mazeimg.solve("Sfl#\n##a#\n##g#\nE}{z\n", walls="#").text == "Sflag{}E"


def test_a_title_is_no_legend():
    assert solved("Example 1 path\n" + lines(FIELD)) == ((5, 4), ROUTE, False)


def tmx(*layers, more=""):
    body = "".join(f'<layer name="{name}" width="7" height="5">{data}</layer>\n' for name, data in layers)
    return f'<map width="7" height="5" tilewidth="8" tileheight="8">\n{body}{more}</map>\n'


def csv(tiles):
    return '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in tiles) + "\n</data>"


def packed(tiles, name, pack):
    data = base64.b64encode(pack(tiles.astype("<u4").tobytes())).decode()
    return f'<data encoding="base64" compression="{name}">\n {data}\n</data>'


FLIPPED = BITS * (5 + (np.arange(35).reshape(5, 7) % 3 << 30))
VARIED = BITS * (np.arange(35).reshape(5, 7) % 4 + 11)
TILED = {
    "one layer": tmx(("Tile Layer 1", csv(BITS * 4 + 2))),
    "flipped": tmx(("Ground", csv(BITS * 0 + 1)), ("Tile Layer 2", csv(FLIPPED))),
    "many tiles of wall": tmx(
        ("floor", csv(VARIED % 2 + 1)), ("Collision", csv(VARIED)), ("decor", csv(1 - BITS))
    ),
    "many tiles on a nameless layer": tmx(("a", csv(BITS * 0 + 1)), ("b", csv(VARIED))),
    "zlib": tmx(("walls", packed(FLIPPED, "zlib", zlib.compress))),
    "gzip": tmx(("level", packed(BITS + 1, "gzip", gzip.compress))),
    "elements": tmx(("level", "<data>" + "".join(f'<tile gid="{n}"/>' for n in BITS.ravel()) + "</data>")),
    "json": json.dumps(
        {
            "width": 7,
            "height": 5,
            "layers": [
                {"type": "tilelayer", "name": "Ground", "data": [1] * 35},
                {
                    "type": "group",
                    "layers": [{"type": "tilelayer", "name": "Trees", "data": FLIPPED.ravel().tolist()}],
                },
            ],
        }
    ),
}


@pytest.mark.parametrize("form", TILED)
def test_a_tiled_map_is_its_walls(form):
    assert solved(TILED[form]) == ((7, 5), THROUGH, False)


def test_a_tiled_map_s_objects_are_its_ends():
    objects = '<object name="PlayerSpawn" x="44" y="36"/>'
    objects += '<object type="exit" gid="3" x="8" y="8" width="8" height="8"/>'
    assert solved(tmx(("walls", csv(BITS)), more=f"<objectgroup>{objects}</objectgroup>"))[1] == BACK


def each_cell(form):
    return [form(x, y, bool(wall)) for (y, x), wall in np.ndenumerate(BITS)]


LISTED = {
    "walkable": json.dumps(each_cell(lambda x, y, wall: {"row": y, "col": x, "walkable": not wall})),
    "a type": json.dumps(
        {
            "tiles": each_cell(
                lambda x, y, w: {"id": 7 * y + x, "x": x, "y": y, "type": "wall" if w else "grass"}
            )
        }
    ),
    "in rows": json.dumps([[{"isWall": bool(wall), "visited": False} for wall in row] for row in BITS]),
    "a position": json.dumps(each_cell(lambda x, y, wall: {"pos": {"x": x, "y": y}, "blocked": int(wall)})),
    "by place": json.dumps(dict(each_cell(lambda x, y, wall: (f"{x},{y}", ".#"[wall])))),
    "as Python prints it": repr(each_cell(lambda x, y, wall: {"x": x, "y": y, "wall": wall})),
    "row by row": json.dumps({"w": 7, "h": 5, "cells": each_cell(lambda x, y, wall: {"wall": wall})}),
    "within one key": json.dumps({"a": each_cell(lambda x, y, w: {"at": {"r": y, "c": x}, "isWall": w})}),
    "json lines": lines(each_cell(lambda x, y, wall: json.dumps({"x": x, "y": y, "value": int(wall)}))),
    "only the walls": json.dumps({"walls": [{"x": x, "y": y} for y, x in np.argwhere(BITS).tolist()]}),
    "walls as pairs": json.dumps({"width": 7, "height": 5, "walls": np.argwhere(BITS)[:, ::-1].tolist()}),
    "pairs that fit only row first": json.dumps({"w": 7, "h": 5, "blocked": np.argwhere(BITS).tolist()}),
    "csv": "x,y,kind\n" + lines(each_cell(lambda x, y, wall: f"{x},{y},{'wall' if wall else 'floor'}")),
    "row first, from 1": "row;col;wall\n" + lines(each_cell(lambda x, y, wall: f"{y + 1};{x + 1};{wall}")),
    "no header": lines(each_cell(lambda x, y, wall: f"{x} {y} {'.#'[wall]}")),
    "shuffled": "id\tx\ty\tcell\n"
    + lines(sorted(each_cell(lambda x, y, w: f"{(7 * y + x) * 11 % 35}\t{x}\t{y}\t{w:d}"))),
}


@pytest.mark.parametrize("form", LISTED)
def test_a_list_of_cells_is_a_grid(form):
    assert solved(LISTED[form]) == ((7, 5), THROUGH, False)


@pytest.mark.parametrize(("size", "route"), [(("width", "height"), "DDRRUU"), (("cols", "rows"), "RRDDLL")])
def test_the_ends_beside_pairs_of_walls_are_in_the_same_order(size, route):
    text = json.dumps(dict.fromkeys(size, 3) | {"start": [0, 0], "goal": [2, 0], "walls": [[1, 0], [1, 1]]})
    assert solved(text) == ((3, 3), route, False)


def test_the_values_of_listed_cells_are_the_text_of_the_route():
    table = lines(
        each_cell(lambda x, y, wall: f"{x}|{y}|{'wall' if wall else 'gate'}|{'0123456789ABCDEF'[x + 2 * y]}")
    )
    assert mazeimg.solve(table).text == "134579ABD"


def each_room(form):
    walls = np.array([[[1, 0, 1, 1], [1, 1, 0, 0]], [[1, 0, 1, 1], [0, 1, 1, 0]]], bool).tolist()
    return [[form(x, y, walls[y][x]) for x in (0, 1)] for y in (0, 1)]


def flat(rows):
    return [room for row in rows for room in row]


SIDES = ("top", "right", "bottom", "left")
ROOMS = {
    "in rows": each_room(lambda x, y, walls: dict(zip(SIDES, walls, strict=True))),
    "a list of four": flat(each_room(lambda x, y, walls: {"i": x, "j": y, "walls": walls})),
    "doors by name": flat(
        each_room(
            lambda x, y, w: {"x": x, "y": y, "exits": [s for s, b in zip("NESW", w, strict=True) if not b]}
        )
    ),
    "letters": flat(each_room(lambda x, y, w: {"x": x, "y": y, "walls": "".join(compress("NESW", w))})),
    "camel case": flat(
        each_room(
            lambda x, y, w: {"row": y, "col": x} | {f"{s}Wall": b for s, b in zip(SIDES, w, strict=True)}
        )
    ),
    "open sides": {
        "cells": each_room(lambda x, y, w: {"open": {s: not b for s, b in zip("nesw", w, strict=True)}})
    },
}


@pytest.mark.parametrize("form", ROOMS)
def test_objects_with_four_sides_are_rooms(form):
    assert solved(json.dumps(ROOMS[form]), cell="room", start=(1, 1), end=(1, 3))[1] == "RDL"


@pytest.mark.parametrize(
    ("text", "passable"),
    [
        ("0 1 0\n4 2 4\n0 4 0\n", "0,4"),
        ("010\n424\n040\n", "4, 0"),
        ("10,1,10\n25,2,25\n10,25,10\n", "10,25"),
        (".#.\n~#~\n.~.\n", ".,~"),
    ],
)
def test_passable_takes_a_list_with_commas(text, passable):
    assert solved(text, passable=passable, start=(0, 0), end=(2, 0))[1] == "DDRRUU"


@pytest.mark.parametrize(
    ("floor", "wall", "options"),
    [
        (0, np.inf, {}),
        (1, np.inf, {}),
        (1, np.nan, {}),
        (0, -np.inf, {}),
        (np.arange(7) + 1, np.inf, {}),
        (np.arange(7) / 2 + 1, np.inf, {"cost": "digits"}),
    ],
)
def test_what_is_no_number_in_an_npy_is_wall(floor, wall, options):
    np.save(saved := io.BytesIO(), np.where(BITS, wall, floor).astype(np.float32))
    assert solved(saved.getvalue(), **options) == ((7, 5), THROUGH, False)


@pytest.mark.parametrize(
    "more",
    [lambda x, y, _: {"top": 9 * y, "left": 9 * x}, lambda x, y, wall: dict.fromkeys("rgb", 255 * wall)],
)
def test_a_cell_s_place_or_colour_is_not_two_sides_of_a_room(more):
    cells = each_cell(lambda x, y, wall: {"x": x, "y": y, "wall": wall} | more(x, y, wall))
    assert solved(json.dumps(cells))[:2] == ((7, 5), THROUGH)
