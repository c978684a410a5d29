import io
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageSequence
from rich.text import Text

import mazeimg
from mazeimg import driver
from mazeimg.core.options import Options
from mazeimg.views import animation
from mazeimg.views.playback import COLOURS, Ink, Playback, Scene
from mazeimg.views.tk.clicks import aimed_at, describe_pixel
from mazeimg.views.tk.strokes import strokes
from mazeimg.views.viewport import Viewport

SMALL = "#S###\n#...#\n#.#.#\n###E#\n"
SOLVED = "#*###\n#***#\n#.#*#\n###*#\n"


def search(source, **options):
    solution = mazeimg.solve(source, **options)
    return Playback.of_search(solution.maze, solution.options, solution.path)


def frames(content):
    with Image.open(io.BytesIO(content)) as film:
        return [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(film)]


def count(frame, ink):
    return int((np.abs(frame - np.array(ImageColor.getrgb(COLOURS[ink]))).max(axis=-1) < 8).sum())


@pytest.fixture
def terminal(tmp_path):
    """Runs the command on a terminal of a size, and gives all that it wrote there."""
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")

    def run(*args, size=(80, 24), **env):
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        unset = ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE")
        base = {key: value for key, value in os.environ.items() if key not in unset}
        base |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-m", "mazeimg", *map(str, args)]
        streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=tmp_path, env=base | env, **streams) as process:
            os.close(theirs)
            written = b""
            with suppress(OSError):
                while chunk := os.read(ours, 1 << 16):
                    written += chunk
        os.close(ours)
        assert process.returncode == 0
        return written.decode().replace("\r\n", "\n")

    return run


def plain_lines(written):
    return Text.from_ansi(written).plain.splitlines()


@pytest.mark.parametrize("solver", ["bfs", "dfs", "astar", "wall-follower"])
def test_a_search_only_ever_adds_floor_and_ends_on_its_route(solver):
    maze = mazeimg.generate("9x7", seed=5, loops=0.3)
    playback = search(maze.mask, solver=solver)
    scene = Scene(playback, Viewport(playback.backdrop.size))
    inked = [scene.inks(moment) > 0 for moment in playback.moments(40)]
    assert inked[0].sum() == 2
    assert all((before <= after).all() for before, after in itertools.pairwise(inked))
    assert maze.mask[inked[-1]].all()
    assert {(x, y) for y, x in np.argwhere(scene.inks() >= Ink.ROUTE)} == set(map(tuple, playback.route))


@pytest.mark.parametrize("size", ["1x1", "6x4"])
@pytest.mark.parametrize("algorithm", ["dfs", "prim", "kruskal", "wilson"])
def test_a_carving_goes_from_rock_to_the_maze(algorithm, size):
    maze = mazeimg.generate(size, algorithm=algorithm, seed=1, loops=0.5)
    film = frames(animation.encode(Playback.of_carving(maze), ".gif"))
    assert len(film) == len(maze.steps) + 2
    assert film[0].max() < 8
    assert np.array_equal(film[-1][..., 2] > 127, np.asarray(maze.image(32)) > 127)


@pytest.mark.parametrize(("suffix", "kind"), animation.SUFFIXES.items())
def test_each_format_holds_the_search_and_then_the_route(suffix, kind):
    content = animation.encode(search(mazeimg.generate("5x4", seed=1).image(10, 2)), suffix)
    assert Image.open(io.BytesIO(content)).format == kind
    film = frames(content)
    assert count(film[len(film) // 2], Ink.RECENT) > 0 == count(film[len(film) // 2], Ink.ROUTE)
    assert count(film[-1], Ink.ROUTE) > 0 == count(film[-1], Ink.RECENT)


def test_the_route_is_not_red_on_a_red_floor():
    red_floor = np.array([(255, 255, 255), (200, 0, 0)], np.uint8)[
        mazeimg.generate(9, seed=1).mask.astype(int)
    ]
    playback = search(red_floor, passable="g==0")
    red, green, _ = Scene(playback, Viewport((19, 19))).image().getpixel((1, 1))
    assert green > 200 > red


def test_a_large_maze_has_no_more_frames_or_pixels_and_its_search_still_shows():
    maze = mazeimg.generate((900, 40), algorithm="kruskal", seed=1)  # Every second pixel is a wall.
    film = frames(animation.encode(search(maze.mask), ".gif"))
    assert 50 < len(film) <= animation.MAX_FRAMES
    assert film[0].shape[1] == animation.MAX_SIDE
    assert (film[-1][..., 2].astype(int) - film[-1][..., 0] > 50).mean() > 0.8


@pytest.mark.parametrize(
    ("text", "flags"),
    [("S.#.E\n..#..\n", []), (".....\n.S#..\n.....\n....E\n", ["--solver", "wall-follower"])],
)
def test_a_search_that_fails_is_animated_too(cli, tmp_path, text, flags):
    done = cli("solve", "-", "--animate", "film.gif", "--json", *flags, input=text.encode())
    assert (done.returncode, json.loads(done.out)["files"]["animation"]) == (1, "film.gif")
    film = frames((tmp_path / "film.gif").read_bytes())
    assert len(film) > 2 and count(film[-1], Ink.ROUTE) == 0


@pytest.mark.parametrize("flag", ["--print", "--watch"])
def test_a_pipe_gets_plain_characters(cli, flag):
    assert cli("solve", "-", flag, input=SMALL.encode()).out.splitlines() == SOLVED.splitlines()


@pytest.mark.parametrize("flag", ["--print", "--watch"])
def test_an_enlarged_picture_is_printed_by_its_cells(cli, tmp_path, flag):
    maze = mazeimg.generate("7x6", seed=1)
    maze.image(12, 2).save(tmp_path / "maze.png")
    printed = np.array([list(line) for line in cli("solve", "maze.png", flag).out.split()])
    assert np.array_equal(printed != "#", maze.mask)
    assert (printed == "*").sum() == len(mazeimg.solve(maze.mask).path)


@pytest.mark.parametrize(
    ("cells", "window", "width", "shrunk"),
    [("9x9", (80, 24), 38, False), ("30x20", (80, 24), 61, False), ("200x50", (60, 20), 60, True)],
)
def test_a_terminal_gets_colour_blocks_that_fit(terminal, tmp_path, cells, window, width, shrunk):
    mazeimg.generate(cells, seed=1).image().save(tmp_path / "maze.png")
    written = terminal("solve", "maze.png", "--print", size=window)
    lines = plain_lines(written)
    assert "2;230;25;45" in written and set(lines[0]) <= set("█▀")
    assert len(lines[0]) == width == max(map(len, lines)) and len(lines) < window[1]
    assert ("Shrunk" in written) == shrunk


@pytest.mark.parametrize("env", [{"NO_COLOR": "1"}, {"TERM": "dumb"}, {"PYTHONIOENCODING": "ascii"}])
def test_a_terminal_without_colour_gets_characters(terminal, tmp_path, env):
    (tmp_path / "maze.txt").write_text(SMALL)
    assert terminal("solve", "maze.txt", "--print", **env) == "#S###\n#***#\n#.#*#\n###E#\n"


def test_watch_plays_the_steps_in_place_and_gives_the_cursor_back(terminal, tmp_path):
    (tmp_path / "maze.txt").write_text(SMALL)
    written = terminal("solve", "maze.txt", "--watch", NO_COLOR="1")
    assert set(re.findall(r"#[o@.]{3}#", written)) >= {"#...#", "#@..#", "#o@.#", "#oo@#"}
    assert written.rindex("\x1b[?25h") > written.rindex("\x1b[?25l")
    assert written.endswith("#S###\n#***#\n#o#*#\n###E#\n")


def test_a_new_maze_scrolls_rather_than_shrinks(terminal):
    written = terminal("generate", "--size", "10x40", "--seed", 1, NO_COLOR="1")
    assert written == mazeimg.generate("10x40", seed=1).text()


def test_a_carving_can_be_watched(terminal):
    written = terminal("generate", "--size", "3x2", "--seed", 1, "--watch", NO_COLOR="1")
    assert "@" in written and written.endswith(mazeimg.generate("3x2", seed=1).text())


@given(st.floats(1, 40), st.integers(0, 59), st.integers(0, 39), st.integers(-30, 30))
def test_the_pixel_named_is_the_pixel_shown_at_any_zoom(zoom, x, y, drag):
    pixels = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)
    view = Viewport((60, 40)).zoomed(zoom, (20, 10)).moved(drag, -drag)
    column, row = view.point((x, y))
    if 0 <= column < 60 and 0 <= row < 40:
        assert view.show(Image.fromarray(pixels)).getpixel((x, y)) == tuple(pixels[row, column])


def test_the_pointer_reads_exact_values():
    deep = mazeimg.load(np.array([[[1, 300, 65535]]], np.uint16))
    assert describe_pixel(deep, (0, 0)) == "0,0   r=1 g=300 b=65535 a=65535"


def test_a_click_on_a_wall_moves_to_floor_that_is_near_and_no_further():
    attempt = driver.attempt(mazeimg.load("S.E######\n#########\n"), Options())
    assert [aimed_at(attempt, point, 1) for point in [(1, 0), (1, 1), (8, 1)]] == [(1, 0), (1, 0), (8, 1)]


@pytest.mark.skipif(os.name == "nt", reason="shlex splits as a POSIX shell does")
def test_the_command_line_gives_the_same_route(cli, tmp_path):
    mazeimg.generate("6x4", seed=1, loops=1).image().save(tmp_path / "-my maze.png")
    options = Options(start=(1, 1), end=(11, 7), passable="r>0 and g>0", connectivity=8, solver="dfs")
    attempt = driver.attempt(mazeimg.load(tmp_path / "-my maze.png"), options)
    done = cli(*shlex.split(options.command_line("solve", "-my maze.png"))[1:], "--json", "--print-path")
    assert json.loads(done.out)["path"] == mazeimg.Solution.of(attempt).path.tolist()


def test_the_turtles_strokes_cover_the_walls_and_turn_where_the_route_does():
    drawn = strokes(mazeimg.solve(SMALL))
    walls = np.zeros((4, 5), bool)
    for (x, y), (to_x, to_y) in drawn.walls:
        walls[y : to_y + 1, x : to_x + 1] = True
    assert walls.tolist() == [[cell == "#" for cell in row] for row in SMALL.split()]
    assert drawn.route.tolist() == [[1, 0], [1, 1], [3, 1], [3, 3]]


def test_the_turtle_refuses_a_large_maze():
    with pytest.raises(mazeimg.UsageError, match="--animate"):
        strokes(mazeimg.solve(mazeimg.generate(150, seed=1).mask))
