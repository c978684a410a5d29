"""One maze in every form that people type it in. The answer is known from the maze, not from the text."""

import json
from collections import deque
from random import Random

import pytest

import mazeimg

WAYS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def carved(seed):
    """The rows of a closed maze, of `#` and `.`."""
    chance = Random(seed)
    width, height = chance.randint(3, 8), chance.randint(3, 7)
    grid = [["#"] * (2 * width + 1) for _ in range(2 * height + 1)]
    grid[1][1], stack = ".", [(1, 1)]
    while stack:
        x, y = stack.pop()
        for dx, dy in chance.sample(WAYS, 4):
            a, b = x + 2 * dx, y + 2 * dy
            if 0 < a < 2 * width and 0 < b < 2 * height and grid[b][a] == "#":
                grid[b][a] = grid[y + dy][x + dx] = "."
                stack += [(x, y), (a, b)]
                break
    return grid


def moves(grid):
    """From the first room to the last."""
    found, queue = {(1, 1): ""}, deque([(1, 1)])
    while queue:
        x, y = queue.popleft()
        for letter, (dx, dy) in zip("URDL", WAYS, strict=True):
            if grid[y + dy][x + dx] != "#" and (x + dx, y + dy) not in found:
                found[x + dx, y + dy] = found[x, y] + letter
                queue.append((x + dx, y + dy))
    return found[len(grid[0]) - 2, len(grid) - 2]


def spelled(grid, alphabet):
    wall, floor, start, end = alphabet
    rows = [[wall if cell == "#" else floor for cell in row] for row in grid]
    rows[1][1], rows[-2][-2] = start, end
    return rows


def joined(rows, between="", form="{}"):
    return "".join(form.format(between.join(row)) + "\n" for row in rows)


def numbered(rows, between, gap):
    head = "  " + gap + between.join(str(k % 10) for k in range(len(rows[0])))
    return head + "\n" + "".join(f"{k:2}{gap}{between.join(row)}\n" for k, row in enumerate(rows))


ALPHABETS = [
    "# AB",
    "#.SG",
    "% P.",
    "1023",
    "0129",
    "01SF",
    "X OE",
    "*.@$",
    "WPSE",
    "ab@$",
    "O.se",
    "░ SE",
    "+ SX",
]
ALPHABETS += [
    "@.MC",
    "▓░AB",
    "⬛⬜🟩🟥",
    "🌲🌱🐭🧀",
    "■\u3000SG",
    "#_SE",
    "=_^x",
    "1 SE",
    "~.ST",
    "#0SE",
    ".#SE",
    "BWSE",
]
LAYOUTS = {
    "plain": joined,
    "spaced": lambda rows: joined(rows, " "),
    "csv": lambda rows: joined(rows, ","),
    "excel": lambda rows: "My maze;;\n;;\n" + joined(rows, ";", "{};;").replace(" ", "") + ";;\n",
    "tabs": lambda rows: joined(rows, "\t").replace(" \t", "\t"),
    "pandas": lambda rows: "".join(
        f"{k - 1 if k else ''},{','.join(row)}\n"
        for k, row in enumerate([map(str, range(len(rows[0]))), *rows])
    ),
    "markdown": lambda rows: joined([rows[0], ["---"] * len(rows[0]), *rows[1:]], " | ", "| {} |"),
    "fenced": lambda rows: (
        f"Why does my BFS fail on this?\n\n```text\n{joined(rows)}```\n\nThanks in advance.\n"
    ),
    "quoted": lambda rows: joined(rows, form="> {}"),
    "contest": lambda rows: f"1\n{len(rows)} {len(rows[0])}\n{joined(rows)}0 0\n",
    "padded": lambda rows: (" " * 80 + "\n") * 100 + joined(rows, form="      {:74}"),
    "lost indent": lambda rows: joined(rows, form="    {}").lstrip(),
    "rulers": lambda rows: numbered(rows, "", " "),
    "spaced rulers": lambda rows: numbered(rows, " ", " "),
    "legend": lambda rows: f"Level 3\n-------\n{joined(rows)}\n{rows[0][0]} = wall\n{rows[1][1]} = start\n",
    "json": lambda rows: json.dumps({"name": "one", "size": [3, 4], "grid": rows}, ensure_ascii=False),
    "python": lambda rows: (
        "import sys\nDIRS = [(0, 1), (1, 0), (0, -1), (-1, 0)]\nmaze = [\n"
        + joined(rows, form="    '{}',")
        + "]\n"
    ),
    "java": lambda rows: "char[][] m = {\n" + joined(rows, "','", "  {{'{}'}},") + "};\n",
    "appended": lambda rows: joined(rows, form='rows.push_back("{}");'),
    "c string": lambda rows: "char *maze =\n" + joined(rows, form='  "{}\\n"') + ";\n",
    "template": lambda rows: f"const maze = `{joined(rows).rstrip()}`;\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_alphabet_in_any_layout(layout):
    wrong = {}
    for seed, alphabet in enumerate(ALPHABETS, 100 * len(layout)):
        grid = carved(seed)
        try:
            solution = mazeimg.solve(LAYOUTS[layout](spelled(grid, alphabet)).encode())
            if (solution.picture.size, solution.moves()) != ((len(grid[0]), len(grid)), moves(grid)):
                wrong[alphabet] = solution.picture.size, (len(grid[0]), len(grid)), solution.notes
        except mazeimg.MazeError as error:
            wrong[alphabet] = str(error)
    assert not wrong


def lined(grid, post="+", level="--", upright="|"):
    def cell(x, y):
        if x % 2:
            return level if grid[y][x] == "#" else " " * len(level)
        return " " if grid[y][x] != "#" else upright if y % 2 else post

    return joined([[cell(x, y) for x in range(len(grid[0]))] for y in range(len(grid))])


def boxed(grid, step=1, wide=1):
    def cell(x, y):
        near = [
            0 <= y + dy < len(grid) and 0 <= x + dx < len(grid[0]) and grid[y + dy][x + dx] == "#"
            for dx, dy in WAYS
        ]
        stroke = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"[sum(bit << k for k, bit in enumerate(near))] if grid[y][x] == "#" else " "
        return stroke * (wide if x % 2 else 1)

    return joined([[cell(x, y) for x in range(len(grid[0]))] for y in range(0, len(grid), step)])


def underscored(grid, wide=1):
    def cell(x, y):
        if x % 2:
            return ("_" if grid[y + 1][x] == "#" else " ") * wide
        return "|" if y > 0 and grid[y][x] == "#" else " "

    return joined([[cell(x, y) for x in range(len(grid[0]))] for y in range(-1, len(grid) - 1, 2)])


def halves(grid):
    pairs = zip(grid[::2], [*grid[1::2], "." * len(grid[0])], strict=True)
    return joined(
        [[" ▀▄█"[(a == "#") + 2 * (b == "#")] for a, b in zip(*pair, strict=True)] for pair in pairs]
    )


def sides(grid):
    columns, rows = range(1, len(grid[0]), 2), range(1, len(grid), 2)
    return [[[int(grid[y + dy][x + dx] == "#") for dx, dy in WAYS] for x in columns] for y in rows]


def coded(grid, bits, form, between="", flip=0):
    codes = [[sum(map(int.__mul__, room, bits)) ^ flip for room in row] for row in sides(grid)]
    return joined([map(form.format, row) for row in codes], between)


def table(grid, head, line):
    rooms = [line(x, y, *room) for y, row in enumerate(sides(grid)) for x, room in enumerate(row)]
    return "\n".join([head, *rooms]) + "\n"


THIN = {
    "+-+": lambda grid: lined(grid, level="-"),
    "+--+": lined,
    "o---o": lambda grid: lined(grid, "o", "---"),
    ".--.": lambda grid: lined(grid, "."),
    "*===*": lambda grid: lined(grid, "*", "==="),
    "blocks": joined,
    "box": lambda grid: boxed(grid, wide=3),
    "compact box": lambda grid: boxed(grid, 2),
    "wide compact box": lambda grid: boxed(grid, 2, 3),
    "tight box": lambda grid: boxed(grid, 2, 0),
    "_|": underscored,
    "__|": lambda grid: underscored(grid, 2),
    "half blocks": halves,
    "hex": lambda grid: coded(grid, (1, 2, 4, 8), "{:X}"),
    "castle": lambda grid: f"{len(grid[0]) // 2} {len(grid) // 2}\n" + coded(grid, (2, 4, 8, 1), "{}", " "),
    "doors": lambda grid: coded(grid, (1, 4, 2, 8), "0x{:02x}", ",", flip=15),
    "table of doors": lambda grid: table(
        grid, "cell,E,W,N,S", lambda x, y, n, e, s, w: f'"({y + 1}, {x + 1})",{1 - e},{1 - w},{1 - n},{1 - s}'
    ),
    "table of walls": lambda grid: table(
        grid, "x;y;Top;Right;Bottom;Left", lambda x, y, *room: ";".join(map(str, [x, y, *map(bool, room)]))
    ),
}


@pytest.mark.parametrize("form", THIN)
def test_thin_walls_go_from_room_to_room(form):
    for seed in range(8):
        text = THIN[form](grid := carved(seed))
        assert mazeimg.solve(text, cell="room").moves() == moves(grid)[::2], text


@pytest.mark.parametrize(
    ("text", "options", "route"),
    [
        ("#######\nS+++# #\n###+# #\n#  +++E\n#######\n", {}, "RRRDDRRR"),
        ("#####\n     \n#####\n", {}, "RRRR"),
        ("A##\n   \n## \n  B\n", {}, "DRRDD"),
        ("┌───┐\n← │ │\n│ │ │\n│   ←\n└───┘\n", {}, "LLLUUL"),
        (" S\n+ +-+\n| | |\n+ + +\n|   |\n+-+ +\n   E\n", {}, "DDDDRRDD"),
        ("#####\n#.#.#\n#.#.#\n#...#\n#####\n", {"start": (1, 1), "end": (3, 1)}, "DDRRUU"),
        ("SE.\n...\n", {"start": (2, 0)}, "L"),
        ("+--+--+\nS  |  |\n+  +  +\n|     E\n+--+--+\n", {"cell": "room"}, "DR"),
        ("V1,V2,V3\n0,1,0\n0,0,1\n1,0,0\n", {}, "DRDR"),
        ("1111\n9991\n9991\n1234\n", {"cost": "digits"}, "RRRDDD"),
        ("    +-+-+\n-->     |\n    +-+ +\n    |     -->\n    +-+-+\n", {}, "RRRRRDDRRRRR"),
        ("E.S...E\n.......\n", {}, "LL"),
        ('[["+","+","+"],[".",".","."],["+","+","+"]]\n', {"start": (0, 1), "end": "exit"}, "RR"),
        ("start,wall,end\npath,wall,path\npath,path,path\n", {}, "DDRRUU"),
        ("🧱🧱🧱🧱\n🐭    🧱\n🧱🧱🧀🧱\n", {}, "RRD"),
        ("1 20 1\n1 -1 1\n1 1 1\n", {"cost": "digits", "start": (0, 0), "end": (2, 0)}, "DDRRUU"),
        ("%%%%%%\n%P G %\n%%%% %\n%.   %\n%%%%%%\n", {}, "RRRDDLLL"),
        ("╔═════╗\n║ ══╗ ║\n╠══ ║ ║\n║ ║ ║ ║\n╚═════╝\n", {"cell": "room", "end": (1, 5)}, "DRDL"),
        ("┌─┬─┬─┐\n│ ╵ ╵ │\n└─────┘\n", {"cell": "room"}, "DRR"),
        ("x,y,N,E,S,W\n0,0,\uff11,0,1,1\n1,0,1,1,0,0\n0,1,1,0,1,1\n1,1,0,1,1,0\n", {"cell": "room"}, "RD"),
        ("913\nAC2\nC56\n\n2,0\n2,2\nSS\n", {"cell": "room"}, "DD"),
    ],
)
def test_grids_as_people_post_them(text, options, route):
    solution = mazeimg.solve(text, **options)
    assert solution.moves() == route
    assert [doubt for doubt in solution.doubts if doubt.kind != "tie"] == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#S###\n#.~.#\n#.~.#\n###E#\n", "Line 2, column 3 holds '~'; --walls '#~' makes it wall"),
        ("#.###\n#.>.#\n###v#\n#...#\n#.###\n", "was not taken as an end"),
        ("1 1 1 1 1\n1 0 0 0 1\n1 0 1 9 1\n1 1 1 1 1\n", "took '9' as the end"),
        ("S~~E\n.##.\n....\n", "Line 1, column 2 holds '~'"),
        ("0100\n0120\n0000\n", "took '2' as the end"),
        ("0 1 0 0\n0 1 0 0\n0 0 -1 0\n0 0 0 0\n", "Line 3, column 3 holds '-1'"),
        ("S #\n\n #\n  E\n", "line 2 is empty"),
        ("S..####.####..####.####.E\n", "folded"),
        ("#S##\n#\xb7\xb7#\n##E#\n".encode("latin-1"), "line 2, column 2 is not UTF-8"),
    ],
)
def test_a_guess_is_a_doubt(text, said):
    assert said in " ".join(mazeimg.locate(text).warnings)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Sqqk\nkqqq\nkqkq\nkkkE\n", "--walls k, or with --walls q"),
        ("1163751742\n1381373672\n2136511328\n3694931569\n", "--cost digits"),
    ],
)
def test_an_unclear_grid_asks(text, said):
    with pytest.raises(mazeimg.UsageError, match=said):
        mazeimg.solve(text)


def test_several_grids_are_frames():
    first, second = (joined(spelled(carved(seed), "#.SE")) for seed in (1, 2))
    for between in ("\n", "Maze two\n"):
        solution = mazeimg.solve(first + between + second, frame=1)
        assert solution.moves() == moves(carved(2)) and "of 2 frames" in solution.notes[0]


@pytest.mark.parametrize("options", [{}, {"walls": "#k"}])
def test_the_rule_gives_the_same_floor_again(options):
    solution = mazeimg.solve("#S###\n#.k.#\n#...#\n###E#\n", **options)
    assert (mazeimg.classify(solution.picture, solution.passable) == solution.maze.mask).all()


def test_candidates_keep_their_numbers_beside_a_given_end():
    text = "#.#.#.#\n#.....#\n#.#####\n"
    solution = mazeimg.solve(text, start="bottom", end="@2")
    assert (solution.start, solution.end) == ((1, 2), (3, 0))


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("*A***\n*   *\n***B*\n", "*+***\n*+++*\n***+*\n"),
        ("0,1\n0,0\n", "*,1\n*,*\n"),
        ("🐭🧱\n⬜🧀\n", "**🧱\n****\n"),
    ],
)
def test_the_answer_is_printed_in_the_same_characters(cli, text, printed):
    assert cli("solve", "-", "--print", input=text.encode()).out == printed


def test_a_table_of_rooms_that_lacks_a_value_in_each_line_is_no_grid():
    with pytest.raises(mazeimg.FileError, match="line 2 has ' ' as x"):
        mazeimg.solve("x,y,N,E,S,W\n,0,1,0,1,1\n,0,1,1,1,0\n")


@pytest.mark.parametrize("names", [("right", "bottom"), ("top", "left"), ("top", "right")])
@pytest.mark.parametrize("are_doors", [False, True])
@pytest.mark.parametrize("lists_outer_wall", [False, True])
def test_rooms_may_list_only_two_sides(names, are_doors, lists_outer_wall):
    for seed in range(8):
        grid = carved(seed)
        inner = [[".", *row[1:-1], "."] for row in grid[1:-1]]
        rooms = sides(grid if lists_outer_wall else ["." * len(grid[0]), *inner, "." * len(grid[0])])
        ways = {name: ("top", "right", "bottom", "left").index(name) for name in names}
        listed = [[{name: room[k] != are_doors for name, k in ways.items()} for room in row] for row in rooms]
        assert mazeimg.solve(json.dumps(listed).encode(), cell="room").moves() == moves(grid)[::2]


@pytest.mark.parametrize("ends", ["SE", "23"])
def test_a_small_blocked_grid_of_digits_is_not_solved_along_its_wall(ends):
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve("111111111\n1{}0010001\n1010101{}1\n111111111".format(*ends))


def test_walls_that_are_listed_under_two_names_all_count():
    listed = {"width": 5, "height": 4, "walls": [[2, 0], [2, 1]], "obstacles": [[2, 1], [2, 2]]}
    assert mazeimg.solve(json.dumps(listed | {"start": [0, 0], "end": [4, 0]}).encode()).steps == 10


def test_listed_walls_may_count_from_one():
    listed = {"width": 4, "height": 3, "walls": [[2, 1], [2, 2]], "start": [1, 1], "end": [4, 3]}
    assert mazeimg.solve(json.dumps(listed).encode()).moves() == "DDRRR"


@pytest.mark.parametrize("stray", [[9, 9], [-1, 2]])
def test_a_listed_wall_outside_the_stated_size_is_named(stray):
    listed = {"width": 4, "height": 4, "walls": [[1, 0], stray], "start": [0, 0], "end": [3, 0]}
    with pytest.raises(mazeimg.FileError, match="{},{}, which is outside".format(*stray)):
        mazeimg.solve(json.dumps(listed).encode())


def test_two_sides_are_walls_where_the_outer_ones_are_set_however_many_others_are():
    cells = [
        {"x": x, "y": y, "right": (x, y) != (0, 0), "bottom": (x, y) != (0, 0)}
        for y in range(3)
        for x in range(3)
    ]
    with pytest.raises(mazeimg.NoPathError):
        mazeimg.solve(json.dumps({"width": 3, "height": 3, "cells": cells}).encode())


def test_a_letter_with_a_vowel_sign_is_one_cell():
    assert mazeimg.solve("####\nS..#\n##.E".replace("#", "\u0e01\u0e34").encode()).moves() == "RRDR"


def test_an_empty_row_below_a_small_walled_sheet_changes_nothing():
    solution = mazeimg.solve(b"#,#,#,#\n#,S,,#\n#,#,,#\n#,E,,#\n#,#,#,#\n,,,\n")
    assert (solution.moves(), solution.warnings) == ("RDDL", ())
