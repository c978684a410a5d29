"""The window and the turtle, driven with a real pointer and judged by screenshots of a display of our own."""

import importlib.util
import json
import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageGrab

import mazeimg
from mazeimg.views.playback import COLOURS, Ink
from mazeimg.views.tk.worker import Worker

WALL, FLOOR = (16, 32, 96), (255, 250, 200)
ROUTE, RECENT, START = (ImageColor.getrgb(COLOURS[ink]) for ink in (Ink.ROUTE, Ink.RECENT, Ink.START))
MAZE = mazeimg.generate("10x7", seed=3)
PATIENCE = 60


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "the window never got there"
        time.sleep(0.03)
    return result


@pytest.fixture(scope="module")
def display():
    for tool in ("Xvfb", "xdotool"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    if not importlib.util.find_spec("_tkinter"):
        pytest.skip("this Python has no Tk")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x800x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


class Desk:
    """One run of the command, and the hands and eyes of its user."""

    def __init__(self, display, folder):
        self.display, self.folder = display, folder
        self.env = os.environ | {"DISPLAY": display}
        self.process, self.lines = None, queue.Queue()

    def open(self, *args):
        command = [sys.executable, "-m", "mazeimg", *map(str, args)]
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **streams)
        threading.Thread(target=lambda: list(map(self.lines.put, self.process.stdout)), daemon=True).start()
        self.do("search", "--sync", "--onlyvisible", "--name", "mazeimg")
        self.do("mousemove", 5, 5)

    def do(self, *args):
        subprocess.run(
            ["xdotool", *map(str, args)], env=self.env, check=True, capture_output=True, timeout=PATIENCE
        )

    def said(self):
        return self.lines.get(timeout=PATIENCE).strip()

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display))

    def where(self, colour):
        return (self.screen() == colour).all(axis=-1)

    def box(self):
        """Left, top, right and bottom of the maze's walls on the screen."""
        ys, xs = until(lambda: (walls := self.where(WALL)).any() and np.nonzero(walls))  # A redraw blanks it.
        return int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1

    def place(self, point):
        left, top, right, _ = self.box()
        zoom = (right - left) / MAZE.mask.shape[1]
        return int(left + (point[0] + 0.5) * zoom), int(top + (point[1] + 0.5) * zoom)

    def click(self, point):
        self.do("mousemove", *self.place(point), "click", 1)

    def shows(self, colour, points):
        places = np.array([self.place(point) for point in points[:1]]) + 32 * (np.array(points) - points[0])
        return self.where(colour)[places[:, 1], places[:, 0]].all()

    def closed(self):
        code = self.process.wait(PATIENCE)
        assert "Traceback" not in (said := self.process.stderr.read()), said
        return code


@pytest.fixture
def desk(display, tmp_path):
    Image.fromarray(np.array([WALL, FLOOR], np.uint8)[MAZE.mask.astype(int)]).save(tmp_path / "maze.png")
    desk = Desk(display, tmp_path)
    yield desk
    if desk.process is not None:
        desk.process.kill()
        desk.process.wait()
        until(lambda: not desk.screen().any())


def test_two_clicks_show_a_route_and_the_command_that_gives_it(desk, cli, tmp_path):
    desk.open("view", "maze.png")
    assert desk.said() == "mazeimg solve maze.png"
    desk.click((5, 5))
    until(lambda: desk.shows(START, [(5, 5)]) and not desk.where(ROUTE).any())
    desk.click((15, 9))
    command = desk.said()
    assert command == "mazeimg solve maze.png --start 5,5 --end 15,9"
    path = json.loads(cli(*shlex.split(command)[1:], "-o", "again.png", "--json", "--print-path").out)["path"]
    until(lambda: desk.shows(ROUTE, path[1:-1]))
    desk.do("key", "s", "q")
    assert desk.closed() == 0
    assert (tmp_path / "outputs/maze.solved.png").read_bytes() == (tmp_path / "again.png").read_bytes()


def test_clicks_hit_the_same_pixels_after_a_zoom_and_a_drag(desk):
    desk.open("view", "maze.png")
    desk.said()
    fitted, (x, y) = desk.box(), desk.place((9, 7))
    desk.do("mousemove", x, y, "click", 4)
    until(lambda: desk.box() != fitted)
    desk.do("mousedown", 1, "mousemove", x + 60, y + 40, "mouseup", 1, "click", 1)
    desk.do("mousemove", x + 60 + 2 * 48, y + 40, "click", 1)
    assert desk.said().endswith("--start 9,7 --end 11,7")
    desk.do("key", "f")
    until(lambda: desk.box() == fitted)


def test_the_line_under_the_picture_follows_the_pointer(desk):
    desk.open("view", "maze.png")
    desk.said()
    until(lambda: desk.where(ROUTE).any())
    bottom, seen = desk.box()[3], set()
    for point in [(1, 1), (2, 2), (3, 1)]:
        desk.do("mousemove", *desk.place(point))
        until(lambda: (bar := desk.screen()[bottom:].tobytes()) not in seen and not seen.add(bar))


def test_one_key_shows_the_mask_and_one_plays_the_search(desk):
    desk.open("view", "maze.png")
    desk.said()
    until(lambda: desk.where(ROUTE).any())
    desk.do("key", "m")
    until(lambda: not desk.where(WALL).any() and desk.where((255, 255, 255)).sum() > 50_000)
    desk.do("key", "m", "p")
    until(lambda: desk.where(RECENT).any() and desk.where(WALL).any() and not desk.where(ROUTE).any())
    until(lambda: desk.where(ROUTE).any())
    desk.do("key", "Escape")
    assert desk.closed() == 0


def test_a_maze_that_shows_no_ends_waits_for_clicks(desk, tmp_path):
    closed = np.pad(MAZE.mask[1:-1, 1:-1], 1)
    closed[0, [5, 9, 13]] = True
    Image.fromarray(np.array([WALL, FLOOR], np.uint8)[closed.astype(int)]).save(tmp_path / "closed.png")
    desk.open("view", "closed.png")
    desk.box()
    desk.do("key", "p", "s", "c", "m", "m")
    desk.click((1, 1))
    desk.click((19, 13))
    assert desk.said().endswith("--start 1,1 --end 19,13")
    assert not (tmp_path / "outputs").exists()


def test_the_window_answers_during_a_solve_and_ctrl_c_ends_it(desk, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import signal, threading, mazeimg.driver.attempts\n"
        "mazeimg.driver.attempts.search = lambda *args: threading.Event().wait()\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.\n"
    )
    desk.env["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])
    desk.open("view", "maze.png")
    fitted = desk.box()
    desk.do("key", "minus")
    until(lambda: desk.box() != fitted)
    assert desk.lines.empty()
    desk.process.send_signal(signal.SIGINT)
    assert desk.closed() == 130


def test_a_result_that_a_new_click_has_overtaken_is_dropped():
    shown, gate = [], threading.Event()
    worker = Worker(shown.append)
    worker.submit(gate.wait, shown.append)
    worker.forget()
    worker.submit(lambda: mazeimg.generate(0), shown.append)
    gate.set()
    until(lambda: worker.deliver() or shown)
    assert len(shown) == 1 and "--size" in shown[0]


def test_generate_plays_the_carving_at_its_delay(desk, tmp_path):
    desk.open("generate", "--size", "10x7", "--seed", 3, "-o", "new.txt", "--window", "--delay", 5000)
    assert (tmp_path / "new.txt").read_text() == MAZE.text()
    until(lambda: desk.where(RECENT).any())
    assert desk.where((255, 255, 255)).sum() < MAZE.mask.sum() * 32**2 / 2
    desk.do("key", "p")
    until(lambda: desk.where((255, 255, 255)).sum() == MAZE.mask.sum() * 32**2)
    desk.do("key", "q")
    assert desk.closed() == 0


def test_the_turtle_draws_the_walls_and_walks_the_route_until_a_click(desk, tmp_path):
    maze = mazeimg.generate("4x3", seed=1)
    (tmp_path / "small.txt").write_text(maze.text())
    desk.open("view", "small.txt", "--turtle")
    desk.do("search", "--sync", "--name", "done")
    height, width = maze.mask.shape
    cells = np.s_[36 : 36 + 32 * height : 32, 36 : 36 + 32 * width : 32]
    path = mazeimg.solve(maze.text()).path[1:-1]
    until(lambda: desk.where(ROUTE)[cells][path[:, 1], path[:, 0]].all())
    assert np.array_equal(desk.where((0, 0, 0))[cells], ~maze.mask)
    desk.do("mousemove", 100, 100, "click", 1)
    assert desk.closed() == 0


def test_the_turtle_can_be_stopped_half_way(desk):
    desk.open("view", "maze.png", "--turtle")
    desk.do("key", "q")
    assert desk.closed() == 0


COMMANDS = [["view", "-"], ["view", "-", "--turtle"], ["generate", "--window", "-o", "new.png"]]


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="Tk needs no DISPLAY here")
@pytest.mark.parametrize("args", COMMANDS)
def test_with_no_display_it_points_to_animate(cli, tmp_path, args):
    done = cli(*args, input=MAZE.text().encode(), env={"DISPLAY": ""})
    assert done.returncode == 2 and "--animate" in done.err
    assert "no display" in done.err or "no Tk" in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("args", COMMANDS)
def test_with_no_tk_it_points_to_animate(cli, tmp_path, args):
    (tmp_path / "tkinter.py").write_text("raise ImportError('No module named _tkinter')")
    done = cli(*args, input=MAZE.text().encode())
    assert done.returncode == 2 and "no Tk" in done.err and "--animate" in done.err
