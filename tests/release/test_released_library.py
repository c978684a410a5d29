"""A program written against the released library."""

import base64
import inspect
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazeimg

GRID = "#S###\n#...#\n###.#\n#...#\n#E###"
ROUTE = [[1, 0], [1, 1], [2, 1], [3, 1], [3, 2], [3, 3], [2, 3], [1, 3], [1, 4]]
MASK = np.array([[cell != "#" for cell in row] for row in GRID.split()])
ISLAND = "#######\n#S....#\n#.....#\n#..E..#\n#.....#\n#.....#\n#######"

READING = (
    "start end passable connectivity cell solver allow_outside frame max_pixels "
    "walls crop block clear strict cost turn_cost slide via"
)
DESIGN = "algorithm seed loops ends shape mask mask_text difficulty font"
STYLE = "title name_label paper per_page answers scale wall wall_color floor_color route_color"
RECIPE = "channels offset step reverse bits bit_order"
# Each function's arguments: those that may be given by position, and those given by name.
ARGUMENTS = {
    "solve": ("source", READING),
    "solve_chain": ("source", "max_depth"),
    "solve_many": ("paths", f"out_dir options executor jobs timeout force csv {READING}"),
    "load": ("source", "frame max_pixels"),
    "classify": ("picture passable", ""),
    "locate": ("picture mask", "start end"),
    "search": ("maze", "connectivity solver"),
    "find_path": ("mask start end", "connectivity solver cost turn_cost slide via"),
    "distances": ("mask start", "connectivity cost turn_cost slide"),
    "overlay": ("picture path", "color scale"),
    "extract": ("picture path", f"{RECIPE} skip length plane centerline after_end"),
    "scan": ("picture path", "wide patterns centerline"),
    "generate": ("size", DESIGN),
    "worksheets": ("count", f"size {DESIGN} {STYLE}"),
    "hide": ("payload", f"into seed raw size {RECIPE}"),
}
CLASSES = (
    "Finding Maze Picture Solution MazeError FileError GaveUpError NeedsEndsError NoPathError UsageError "
    "Doubt DoubtError"
)


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()


def test_every_name_is_exported():
    assert set(mazeimg.__all__) >= {*ARGUMENTS, *CLASSES.split()}
    assert all(inspect.isclass(getattr(mazeimg, name)) for name in CLASSES.split())
    assert isinstance(mazeimg.__version__, str)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_every_argument_keeps_its_name_and_place(name):
    placed, named = (words.split() for words in ARGUMENTS[name])
    signature = inspect.signature(getattr(mazeimg, name))
    assert list(signature.parameters)[: len(placed)] == placed
    signature.bind(*placed, **dict.fromkeys(named))
    signature.bind(**dict.fromkeys(placed + named))


def test_the_sample_gives_its_archive(samples, capsys):
    solution = mazeimg.solve(str(samples / "maze.png"), start=(639, 0), end=(1, 640))
    assert isinstance(solution, mazeimg.Solution)
    assert isinstance(solution.picture, mazeimg.Picture) and isinstance(solution.maze, mazeimg.Maze)
    assert (solution.start, solution.end) == ((639, 0), (1, 640))
    assert solution.path.dtype.kind == "i" and solution.path[[0, -1]].tolist() == [[639, 0], [1, 640]]
    assert (np.abs(np.diff(solution.path, axis=0)).sum(axis=1) == 1).all()
    assert solution.visited >= len(solution.path)
    assert list(solution.warnings) == [] and all(isinstance(note, str) for note in solution.notes)
    assert mazeimg.classify(solution.picture, solution.passable)[0, 639]
    assert solution.overlay(color="red", scale=2).convert("RGB").getpixel((1278, 0)) == (255, 0, 0)
    assert solution._repr_png_().startswith(b"\x89PNG")

    found = solution.payload
    assert isinstance(found, mazeimg.Finding)
    assert (found.type, found.extension, found.confirmed, bool(found.encoding)) == ("zip", "zip", True, False)
    assert found.flags == "--channels r --offset 1 --step 2" and "note.txt" in found.preview
    assert zipfile.ZipFile(io.BytesIO(found.data)).testzip() is None
    record = {"type": "zip", "bytes": 7691, "length": 7691, "flags": found.flags, "confirmed": True}
    assert found.record().items() >= (record | {"encoding": None, "preview": found.preview}).items()
    assert solution.extract(channels="r", offset=1, step=2).startswith(found.data)
    assert capsys.readouterr() == ("", "")


def test_the_stages_chain(samples):
    picture = mazeimg.load(samples / "maze.png")
    assert (picture.size, picture.format) == ((641, 641), "PNG")
    with Image.open(samples / "maze.png") as image:
        assert picture.mode == image.mode
        assert np.array_equal(picture.colours(), image) and np.array_equal(picture.image(), image)
    mask = mazeimg.classify(picture, "g==0 and b==0")
    assert (mask.shape, mask.dtype) == ((641, 641), bool)
    maze = mazeimg.locate(picture, mask)
    path = mazeimg.search(maze)
    assert np.array_equal(maze.to_pixels(mazeimg.find_path(maze.mask, maze.start, maze.end)), path)
    assert np.array_equal(mazeimg.search(mazeimg.locate(picture)), path)
    back = mazeimg.locate(picture, mask, start=(1, 640), end=(639, 0))
    assert np.array_equal(mazeimg.search(back, connectivity=4, solver="bfs"), path[::-1])
    changed = (np.asarray(mazeimg.overlay(picture, path).convert("RGB")) != picture.colours()[..., :3]).any(2)
    assert changed.sum() == len(path) and changed[path[:, 1], path[:, 0]].all()
    assert mazeimg.overlay(picture, path, color=(1, 2, 3), scale=2).size == (1282, 1282)
    data = mazeimg.extract(picture, path, channels="r", offset=1, step=2)
    assert data.startswith(mazeimg.scan(picture, path)[0].data)


def test_every_kind_of_source(tmp_path):
    image = Image.fromarray(MASK).convert("L")
    (file := tmp_path / "maze.png").write_bytes(data := png(image))
    arrays = [np.asarray(image.convert(mode)) for mode in ("L", "RGB", "RGBA")]
    pictures = [file, str(file), data, base64.b64encode(data), io.BytesIO(data), image, *arrays]
    for source in [*pictures, MASK, MASK.tolist(), MASK.astype(int), (~MASK).astype(int).tolist()]:
        assert mazeimg.solve(source).path.tolist() == ROUTE
    assert mazeimg.solve(GRID).path.tolist() == mazeimg.solve(GRID.split()).path.tolist() == ROUTE
    assert mazeimg.solve([[0, 1, 0], [0, 1, 0], [0, 0, 0]]).path[-1].tolist() == [2, 2]


@pytest.mark.parametrize(
    "passable",
    ["auto", "light", "white", "#ffffff", "#f0f0f0~30", "#ffffffff", "10 < l <= 255 and not (r==0 or a!=255)",
     MASK, lambda rgba: rgba[..., 0] > 0],
)  # fmt: skip
def test_every_kind_of_rule(passable):
    assert mazeimg.solve(Image.fromarray(MASK).convert("RGB"), passable=passable).path.tolist() == ROUTE


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "TGA"])
def test_every_format_is_told_by_its_content(kind):
    content = io.BytesIO()
    Image.fromarray(MASK).convert("RGB").save(content, kind, quality=100, lossless=True)
    assert mazeimg.load(content.getvalue()).format == kind
    assert mazeimg.solve(content.getvalue()).path.tolist() == ROUTE


def test_documents_keep_their_resolution():
    pytest.importorskip("pypdfium2")
    pytest.importorskip("resvg_py")
    page = mazeimg.worksheets(size=2, paper="letter").pdf()
    assert mazeimg.load(page).size == pytest.approx((1700, 2200), abs=1)
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="1in" height="1in"/>'
    assert mazeimg.load(svg).size == (96, 96)


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0\n0 1 0\n0 0 0",
        "3 3\r\n010\r\n010\r\n000\r\n",
        "0.0;1.0;0.0\n0.0;1.0;0.0\n0.0;0.0;0.0",
        "maze = [[0, 1, 0],  # first row\n[0, 1, 0], [0, 0, 0]]",
        "int m[3][3] = {{0, 1, 0},\n{0, 1, 0}, {0, 0, 0}};",
        ",0,1,2\n0,0,1,0\n1,0,1,0\n2,0,0,0",
        "My maze\n\nS X o\no X o\no o E",
        "S\u2588.\n.\u2588.\n..E",
    ],
)
def test_every_form_of_typed_grid(text):
    assert mazeimg.solve(text).moves() == mazeimg.solve(text.encode("utf-16")).moves() == "DDRR"


def test_markers_beat_openings_and_green_starts():
    image = mazeimg.generate(6, seed=1).image().convert("RGB")
    image.putpixel((9, 9), (0, 255, 0))
    image.putpixel((3, 3), (255, 0, 0))
    solution = mazeimg.solve(image)
    assert (solution.start, solution.end) == ((9, 9), (3, 3))


def test_the_options_for_reading():
    assert mazeimg.solve(Image.fromarray(~MASK), passable="dark").path.tolist() == ROUTE
    assert mazeimg.solve(MASK.astype(int), passable=1).path.tolist() == ROUTE
    assert len(mazeimg.solve(GRID, connectivity=8).path) == 5
    for solver in ("bfs", "dfs", "astar", "wall-follower"):
        assert mazeimg.solve(GRID, solver=solver).path.tolist() == ROUTE
        assert mazeimg.find_path(MASK, (1, 0), (1, 4), connectivity=4, solver=solver).tolist() == ROUTE
    large = Image.fromarray(MASK.repeat(5, 0).repeat(5, 1))
    for cell in (5, "auto"):
        assert np.array_equal(mazeimg.solve(large, cell=cell).path, np.array(ROUTE) * 5 + 2)
    pages = io.BytesIO()
    Image.fromarray(MASK).save(pages, "TIFF", save_all=True, append_images=[Image.fromarray(MASK.T)])
    assert mazeimg.solve(pages.getvalue(), frame=1, max_pixels=25).path[:, ::-1].tolist() == ROUTE
    maze = mazeimg.generate(8, seed=1)
    framed = np.pad(np.asarray(maze.image().convert("L")), 1, constant_values=255)
    corners = {"start": (0, 0), "end": (18, 0)}
    assert len(mazeimg.solve(framed, allow_outside=True, **corners).path) == 19


def test_moves():
    solution = mazeimg.solve(GRID)
    assert solution.payload is None
    assert solution.moves() == solution.moves("udlr") == "DRRDDLLD"
    assert (solution.moves("wasd"), solution.moves(style="nsew")) == ("SDDSSAAS", "SEESSWWS")
    assert solution.moves("words") == "down right right down down left left down"
    assert mazeimg.solve("S##\n#.#\n#E#", connectivity=8).moves() == "DR D"


@pytest.mark.parametrize(
    ("source", "options", "name", "exit_code", "status"),
    [
        ("#S###\n#.#.#\n###E#", {}, "NoPathError", 1, "no_path"),
        (ISLAND, {"solver": "wall-follower"}, "GaveUpError", 1, "gave_up"),
        ("#.#.#.#\n#.....#\n#######", {}, "NeedsEndsError", 2, "needs_ends"),
        (GRID, {"connectivity": 5}, "UsageError", 2, "error"),
        (GRID, {"start": (0, 0)}, "UsageError", 2, "error"),
        ("missing.png", {}, "FileError", 3, "error"),
        (png(Image.fromarray(MASK)), {"max_pixels": 24}, "FileError", 3, "error"),
    ],
    ids=range(7),
)
def test_errors(source, options, name, exit_code, status):
    with pytest.raises(mazeimg.MazeError) as caught:
        mazeimg.solve(source, **options)
    error = caught.value
    assert isinstance(error, getattr(mazeimg, name))
    assert (error.exit_code, error.status) == (exit_code, status)
    if name == "NoPathError":
        assert error.picture.image().size == (5, 3)
    if name == "NeedsEndsError":
        assert sorted(error.candidates) == [(1, 0), (3, 0), (5, 0)]
    if name == "UsageError":
        assert isinstance(error, ValueError)


def test_a_doubt_is_a_warning_in_words():
    (warning,) = mazeimg.solve("#S###\n#...#\n#.#.#\n#...#\n###E#").warnings
    assert isinstance(warning, str)


def test_recipes():
    image = Image.fromarray(np.arange(48, dtype=np.uint8).reshape(1, 16, 3))
    row = [(x, 0) for x in range(16)]
    assert mazeimg.extract(image, row) == bytes(range(0, 48, 3))
    recipe = {"channels": "gb", "offset": 1, "step": 2, "reverse": True, "skip": 1, "length": 3}
    assert mazeimg.extract(image, row, **recipe) == bytes([44, 37, 38])
    assert mazeimg.extract(image, row, bits=1) == b"\x55\x55"
    assert mazeimg.extract(image, row, bits=1, bit_order="lsb") == b"\xaa\xaa"


def test_hide_and_scan(tmp_path):
    recipe = {"channels": "g", "offset": 1, "step": 2, "reverse": True, "bits": 4, "bit_order": "lsb"}
    image = mazeimg.hide(b"KEY-1234", seed=1, raw=True, size=(12, 11), **recipe)
    assert isinstance(image, Image.Image) and image.size == (25, 23)
    solution = mazeimg.solve(image)
    assert solution.extract(**recipe, skip=4, length=4) == b"1234"
    assert b"KEY-1234" in [found.data for found in solution.scan(wide=True, patterns=[r"KEY-\d{4}"])]
    assert b"KEY-12" in [f.data for f in mazeimg.scan(image, solution.path, wide=False, patterns=["KEY-12"])]
    (file := tmp_path / "note.txt").write_bytes(b"noon")
    assert (
        mazeimg.solve(mazeimg.hide(file, into=mazeimg.generate(12, seed=1).image())).payload.data == b"noon"
    )
    assert png(mazeimg.hide(b"noon", seed=2)) == png(mazeimg.hide(io.BytesIO(b"noon"), seed=2))


def test_a_chain_stops_at_its_depth(here):
    assert len(list(mazeimg.solve_chain("nested.png", max_depth=1, solver="bfs"))) == 1


@pytest.mark.parametrize("algorithm", ["dfs", "prim", "kruskal", "wilson"])
def test_generate(algorithm):
    maze = mazeimg.generate((6, 4), algorithm=algorithm, seed=7, loops=0.1, ends="random")
    solution = mazeimg.solve(maze.mask)
    assert (solution.start, solution.end) == (maze.start, maze.end)
    assert (maze.mask.shape, maze.mask.dtype, maze.steps.shape[1:]) == ((9, 13), bool, (2, 2))
    assert maze.image(scale=12, wall=2).size == (86, 58) and maze.image(6).size == (78, 54)
    assert "<svg" in maze.svg() and len(mazeimg.solve(maze.text()).path) == len(solution.path)


def test_a_seed_gives_the_maze_that_it_gave(here):
    with Image.open("batch/mazes/plain.png") as stored:
        assert np.array_equal(mazeimg.generate("6x4", seed=1).mask, stored.convert("1"))


def test_solve_many(here):
    with ThreadPoolExecutor(1) as executor:
        arguments = {"out_dir": "results", "jobs": 1, "timeout": 60, "force": True, "csv": True}
        (line,) = mazeimg.solve_many(["raw.png"], executor=executor, connectivity=8, **arguments)
        assert executor.submit(int).result() == 0
    assert (line["schema"], line["input"], line["status"]) == (1, "raw.png", "solved")
    assert line["batch"].keys() >= {"sha256", "options", "stem", "thumbnail"}
    assert (line["batch"]["options"], Path(line["batch"]["stem"])) == (
        {"connectivity": 8},
        Path("results/raw"),
    )
    assert json.loads(Path("results/report.jsonl").read_text()) == line
    assert Path("results/report.csv").is_file() and Path(line["batch"]["thumbnail"]).is_file()


def test_strict_raises_with_the_solution_and_its_doubts():
    with pytest.raises(mazeimg.DoubtError) as caught:
        mazeimg.solve("#S###\n#...#\n#.#.#\n#...#\n###E#", strict=True)
    solution = caught.value.solution
    (doubt,) = solution.doubts
    assert isinstance(doubt, mazeimg.Doubt) and (doubt.at is None or len(doubt.at) == 2)
    assert (caught.value.exit_code, doubt.kind, doubt.message) == (1, "tie", solution.warnings[0])
    assert (solution.steps, solution.cost, solution.text) == (6, 6, "S.....E")


def test_a_maze_has_the_notes_and_doubts_of_its_solution():
    maze, solution = mazeimg.locate(GRID), mazeimg.solve(GRID)
    assert (list(maze.notes), list(maze.doubts), list(maze.warnings)) == (list(solution.notes), [], [])


def test_costs_and_rules_on_a_bare_mask():
    ground, floor = np.array([[1, 9, 1], [1, 9, 1], [1, 1, 1]]), np.ones((3, 3), bool)
    assert len(mazeimg.find_path(floor, (0, 0), (2, 0), cost=ground)) == 7
    assert len(mazeimg.find_path(floor, (0, 0), (2, 0), cost=ground, turn_cost=5)) == 3
    assert len(mazeimg.find_path(floor, (0, 0), (2, 0), via=[(1, 2)], connectivity="octile")) == 5
    assert mazeimg.distances(floor, (0, 0), cost=ground)[0].tolist() == [0, 9, 6]
    assert mazeimg.distances(floor, (0, 0), slide=True)[0].tolist() == [0, np.inf, 1]
    assert mazeimg.solve(floor, start=(0, 0), end=(2, 0), cost=ground).cost == 6


def test_two_colours_with_both_ends_given_are_a_bitmap():
    field = np.zeros((60, 80), np.uint8)
    field[10:50, 30:45] = 255
    assert mazeimg.solve(field, start=(5, 30), end=(75, 30)).steps == 70 + 2 * 20


def test_stored_samples_are_kept():
    picture = mazeimg.load(b"P2 3 1 15  0 7 15")
    assert picture.data.tolist() == [[0, 119, 255]]
    assert mazeimg.extract(picture, [(0, 0), (1, 0), (2, 0)], channels="r") == bytes([0, 7, 15])
    assert mazeimg.extract(png(Image.fromarray(MASK)) + b"tail", (), after_end=True) == b"tail"


def test_the_newer_recipes():
    row = [(x, 0) for x in range(8)]
    assert mazeimg.extract(np.arange(16, 24, dtype=np.uint8)[None], row, plane=1) == b"\x33"
    solution = mazeimg.solve(mazeimg.hide(b"noon", seed=1))
    assert solution.extract(centerline=True) == solution.extract()
    assert solution.scan(centerline=True)[0].data == b"noon"


def test_worksheets(tmp_path):
    sheets = mazeimg.worksheets(3, shape="round", size=3, title="Friday", per_page=2, answers=True, seed=7)
    assert (sheets.pages, len(sheets.mazes), list(sheets.notes), list(sheets.warnings)) == (3, 3, [], [])
    assert sheets.pdf()[:4] == sheets.key().pdf()[:4] == b"%PDF" and "<svg" in sheets.svg(page=1)
    assert sheets.image(page=0, dpi=72).size[0] in (595, 596)
    sheets.save(tmp_path / "class.pdf", answers_file=tmp_path / "key.pdf")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class.pdf", "key.pdf"]
    maze = sheets.mazes[0]
    assert maze.score.total == round(maze.score.length + maze.score.decisions * (1 + maze.score.depth))
    assert "<svg" in maze.svg() and maze.route().shape[1] == 2
    assert (0, 0, 128) in [rgb for _, rgb in maze.image(wall_color="navy").convert("RGB").getcolors(1 << 16)]
