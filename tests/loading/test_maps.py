import contextlib
import io
import zipfile

import numpy as np
import pytest
from PIL import Image

import mazeimg
from fuzzing import damaged, seeded

MOVING_AI = "type octile\nheight 3\nwidth 4\nmap\n.T@.\nGWO.\n.SS.\n"
YAML = "image: map.png\nresolution: 0.05\nnegate: {}\noccupied_thresh: 0.65\nfree_thresh: {}\n"
GREYS = np.array([[254, 205, 254], [254, 0, 254], [254, 254, 254]], np.uint8)


def ros(folder, pixels=GREYS, negate=0, free=0.196, more=""):
    Image.fromarray(pixels).save(folder / "map.png")
    (folder / "map.yaml").write_text(YAML.format(negate, free) + more)
    return folder / "map.yaml"


def maz(side=16):
    """No inner wall but the one east of the start."""
    codes = np.zeros((side, side), np.uint8)  # By x, then by y from the bottom.
    for where, bit in (
        (np.s_[:, -1], 1),
        (np.s_[-1], 2),
        (np.s_[:, 0], 4),
        (np.s_[0], 8),
        ((0, 0), 2),
        ((1, 0), 8),
    ):
        codes[where] |= bit
    return codes


def npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def test_moving_ai_ground_and_swamp_are_floor():
    assert mazeimg.solve(MOVING_AI, start=(0, 0), end=(3, 0)).text == ".G.SS..."
    with pytest.raises(mazeimg.NeedsEndsError):
        mazeimg.solve(MOVING_AI)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("GWO.", "GWO", "line 6 ends at column 3"),
        ("GW", "G?", "line 6, column 2"),
        ("t 3", "t 4", "3 rows follow"),
    ],
)
def test_a_moving_ai_map_keeps_to_its_header(old, new, said):
    with pytest.raises(mazeimg.FileError, match=said):
        mazeimg.load(MOVING_AI.replace(old, new))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"pixels": 255 - GREYS, "negate": 1},
        {"pixels": np.dstack([GREYS] * 3)},
        {
            "pixels": np.dstack([GREYS * 0 + 255] * 3 + [(GREYS == 254) * np.uint8(255)]),
            "more": "mode: scale",
        },
        {"pixels": np.array([[0, 255, 0], [0, 100, 0], [0, 0, 0]], np.uint8), "more": "mode: raw"},
    ],
)
def test_only_what_ros_calls_free_is_floor(tmp_path, settings):
    assert mazeimg.solve(ros(tmp_path, **settings), start=(0, 0), end=(2, 0)).moves() == "DDRRUU"


def test_a_threshold_that_frees_the_unknown_is_obeyed_with_a_doubt(tmp_path):
    solution = mazeimg.solve(ros(tmp_path, free=0.25), start=(0, 0), end=(2, 0))
    assert solution.moves() == "RR" and solution.doubts[0].at == (1, 0)


def test_a_saved_ros_image_needs_no_yaml():
    assert mazeimg.solve(b"P5 3 3 255\n" + GREYS.tobytes(), start=(0, 0), end=(2, 0)).moves() == "DDRRUU"


@pytest.mark.parametrize("mode", ["L", "RGB", "P"])
@pytest.mark.parametrize("format", ["PNG", "BMP"])
def test_a_touched_up_map_is_one_in_any_format(tmp_path, mode, format):
    pixels = GREYS.copy()
    pixels[2] = 255
    image = Image.fromarray(pixels).convert(mode)
    image.save(saved := io.BytesIO(), format)
    assert mazeimg.solve(saved.getvalue(), start=(0, 0), end=(2, 0)).moves() == "DDRRUU"
    file = ros(tmp_path, free=0.25)
    image.save(tmp_path / "map.png")
    assert "grey 205" in mazeimg.solve(file, start=(0, 0), end=(2, 0)).warnings[0]


def test_a_value_on_a_threshold_is_within_it(tmp_path):
    file = ros(tmp_path, np.where(GREYS == 254, 255, GREYS), free=0.0)
    assert mazeimg.solve(file, start=(0, 0), end=(2, 0)).moves() == "DDRRUU"


def test_in_scale_mode_a_value_between_the_thresholds_is_a_cost(tmp_path):
    file = ros(tmp_path, np.where(GREYS == 205, 128, GREYS), more="mode: scale")
    assert mazeimg.solve(file, start=(0, 0), end=(2, 0)).text == ".67."
    assert mazeimg.solve(file, start=(0, 0), end=(2, 0), cost="digits").moves() == "DDRRUU"


def test_yaml_that_came_as_bytes_opens_no_file(tmp_path, monkeypatch):
    text = ros(tmp_path).read_text()
    monkeypatch.chdir(tmp_path)
    for source in (
        text,
        text.encode(),
        io.StringIO(text),
        text.replace("map.png", str(tmp_path / "map.png")),
    ):
        with pytest.raises(mazeimg.FileError, match="give the path of the YAML"):
            mazeimg.load(source)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"free": "much"}, "needs free_thresh"),
        ({"more": "origin: [1, 2]"}, "x, y and yaw"),
        ({"more": "#" * 70_000}, "may have 65,536 characters"),
        ({"negate": 2}, "negate 0 or 1"),
        ({"more": "image: map.yaml"}, "is no picture"),
        ({"more": "mode: [\n"}, "YAML is broken"),
    ],
)
def test_a_wrong_ros_map_names_the_cause(tmp_path, settings, said):
    with pytest.raises(mazeimg.FileError, match=said):
        mazeimg.load(ros(tmp_path, **settings))


@pytest.mark.parametrize("side", [16, 32])
def test_a_mouse_goes_from_the_corner_to_the_centre(side):
    codes = maz(side)
    listed = "".join(
        f"{x} {y} {' '.join(str(code >> bit & 1) for bit in range(4))}\n"
        for (x, y), code in np.ndenumerate(codes)
    )
    drawn = mazeimg.load(codes.tobytes()).typed.symbols
    text = "".join("".join(row).replace("S", " ").replace("G", " ") + "\n" for row in drawn.tolist())
    in_c = (
        "int maze[] = {\n" + "".join(", ".join(map("0x{:02X}".format, row)) + ",\n" for row in codes) + "};"
    )
    for source in (codes.tobytes(), listed, text, in_c):
        solution = mazeimg.solve(source, cell="room")
        assert (solution.start, solution.end) == ((1, 2 * side - 1), (side - 1, side + 1))
        assert solution.moves()[0] == "U" and solution.steps == side - 2


@pytest.mark.parametrize(
    "grid", [[[0, 1], [0, 0]], [[True, False], [True, True]], [[0, 100], [0, 0], [-1, 0]]]
)
def test_an_npy_is_its_array(grid):
    assert mazeimg.solve(npy(np.array(grid)), start=(0, 0), end=(1, 1)).moves() == "DR"


@pytest.mark.parametrize("wall", [True, False])
def test_the_border_of_saved_booleans_tells_which_is_the_wall(wall):
    maze = mazeimg.generate("4x3", seed=1)
    solution = mazeimg.solve(npy(maze.mask != wall))
    assert np.array_equal(solution.maze.mask, maze.mask)
    assert f"{wall:d} as wall" in solution.notes[0]


@pytest.mark.parametrize(("kind", "ridge"), [(np.uint8, 100), (int, 100), (int, 4000), (float, 4000)])
def test_saved_numbers_are_costs(kind, ridge):
    ground = npy(np.array([[1, ridge, 1], [2, 50, 12], [1, 1, 1]], kind))
    solution = mazeimg.solve(ground, cost="digits", start=(0, 0), end=(2, 0))
    assert (solution.moves(), solution.cost) == ("DDRRUU", 18)


def test_saved_greys_stay_a_picture():
    for greys in (GREYS, GREYS.astype(int), GREYS / 255, GREYS.astype(np.uint16) * 257):
        assert mazeimg.load(npy(greys)).typed is None


@pytest.mark.parametrize("content", [npy(np.array([[{}]])), npy(np.zeros((9, 9)))[:-9], npy(np.zeros(4))])
def test_an_npy_that_holds_no_grid_is_refused(content):
    with pytest.raises(mazeimg.FileError):
        mazeimg.load(content)


def test_a_spreadsheet_is_to_be_saved_as_csv():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    with pytest.raises(mazeimg.FileError, match="as CSV"):
        mazeimg.load(buffer.getvalue())


GRIDS = [
    "Maze 1\n3 5\n#S###\n#   #\n###E#\n",
    "5 3\nA  # \n     \n #  B\n",
    ",0,1,2\n0,0,1,0\n1,0,1,0\n2,0,0,0\n",
    "m = [[2, 1, 3],  # row\n [0, 1, 0],\n [0, 0, 0]]\n",
    'String[] m = {\n"#S#",\n"# #",\n"#E#"};\n',
    "| S | # |\n|---|---|\n| . | E |\n",
    "+--+--+\n|S    |\n+--+  +\n|G    |\n+--+--+\n",
    "┌─────┐\n│ ╶─┐ │\n├─╴ │ │\n└───┴─┘\n",
    " _____\n|_  | |\n|_____|\n",
    "█ ▀▀█\n█▀▀ █\n▀▀▀ ▀\n",
    "🐭⬜🧱🧱\n🧱    🧀\n",
    "  012\n0 S.#\n1 #.#\n2 #.E\n",
    "913\nAC2\nC56\n\n2,0\n2,2\n",
    'cell,E,W,N,S\n"(1, 1)",1,0,0,1\n"(2, 1)",0,0,1,0\n"(1, 2)",0,1,0,1\n"(2, 2)",0,0,1,0\n',
    "0 0 0 1 1 1\n0 1 1 0 0 1\n1 0 0 1 1 1\n1 1 1 1 0 0\n",
    "Row 1: #.###<br>\nRow 2: #...#<br>\nRow 3: ###.#<br>\nstart = (0, 1)\n",
    "3 3 0 0 1 2\n0 1 0\n0 1 0\n0 0 0\n",
    '{"width": 3, "height": 2, "data": [0, 1, 0, 0, 0, 0], "goal": [2, 0]}',
    "[1,] 0 1 0\n[2,] 0 1 0\n[3,] 0 0 0\n",
    "  - S.#  0\n  - #..  1\n  - #.E  2\n",
    "S.#/#../#.E",
    "x,y,kind,value\n0,0,start,a\n1,0,wall,b\n0,1,gate,c\n1,1,gate,d\n",
    '{"width": 2, "height": 2, "layers": [{"type": "tilelayer", "name": "walls", "data": [0, 1, 0, 0]}]}',
    '[{"x": 0, "y": 0, "wall": 0}, {"x": 1, "y": 0, "wall": 1}, {"x": 0, "y": 1}, {"x": 1, "y": 1}]',
    "E = in\n in\n#E###\n#...#\n###.#\n  exit\n",
    "**********S*...*.**.*.*.*.**...*..E**********",
    "m db 1, 2 dup(0), 0FFh\n db 1, 0\n",
    "+--+--+\nIS    I\n+--+  +\nIG\tI\n+--+--+\n",
    MOVING_AI,
    YAML.format(0, 0.196),
]
WORDS = [
    word.encode()
    for word in [*"\n\n\n ,;\t|_#.SE019[]{}\"'-\u3000\u200d│▄🧱", "\n\n", "   ", "```", "-1", "1e99", ""]
]
OPTIONS = [{}, {}, {"cell": "room"}, {"walls": "#1"}, {"cost": "digits"}, {"start": (1, 1), "end": "exit"}]
OPTIONS += [{"start": "S"}, {"passable": "0"}, {"crop": (1, 0, 4, 3)}, {"end": (9, 0)}]
OPTIONS += [{"width": 3}, {"packed": "big"}, {"packed": "little", "width": 5}]


def test_a_place_that_is_found_on_a_wall_is_no_end():
    with pytest.raises(mazeimg.MazeError):
        mazeimg.solve(" ____s_.\n|_  | |\n|_____|\n")


def test_a_damaged_grid_or_map_is_solved_or_refused(tmp_path):
    samples = [text.encode() for text in GRIDS] + [
        maz().tobytes(),
        npy(np.eye(3, dtype=int)),
        npy(np.eye(3) * 300),
    ]
    file = ros(tmp_path)
    for chance in seeded(quick=200):
        content, options = damaged(chance, chance.choice(samples), WORDS), chance.choice(OPTIONS)
        if b"image" in content:
            file.write_bytes(content)
        try:
            with contextlib.suppress(mazeimg.MazeError):
                solution = mazeimg.solve(file if b"image" in content else content, **options)
                assert solution.maze.board.floor[solution.cells[:, 1], solution.cells[:, 0]].all()
        except Exception as error:
            error.add_note(f"round {chance.round}: {content!r} with {options}")
            raise
