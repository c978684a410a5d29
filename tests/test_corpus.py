"""Real mazes, where MAZEIMG_CORPUS names their folder."""

import ast
import hashlib
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import mazeimg

PIXEL = {
    "tiny": ((3, 0), (7, 9), 16),
    "small": ((1, 0), (13, 14), 45),
    "normal": ((3, 0), (31, 40), 309),
    "logo": ((99, 0), (151, 288), 1789),
    "braid200": ((97, 0), (185, 200), 597),
    "combo400": ((303, 0), (395, 400), 1009),
    "braid2k": ((1456, 0), (692, 2000), 4573),
    "perfect2k": ((1009, 0), (1897, 2000), 24669),
    "perfect4k": ((3513, 0), (3441, 4000), 62545),
    "combo6k": ((9, 0), (5983, 6000), 19195),
}


@pytest.mark.parametrize("ends", [{}, {"start": (639, 0), "end": (1, 640)}])
def test_the_python_challenge(corpus, ends):
    solution = mazeimg.solve(corpus / "challenge/maze.png", **ends)
    data = solution.extract(channels="r", offset=1, step=2)
    assert (len(solution.path), solution.passable, solution.warnings) == (44623, "g==0 and b==0", ())
    assert (
        hashlib.sha256(data).hexdigest() == "a4b6b821ada2adb0da1a870d14081266b60bb1fabb4c0e918954eaa9ca79a1e6"
    )
    assert (solution.payload.data, solution.payload.flags) == (
        data[:21390],
        "--channels r --offset 1 --step 2",
    )
    assert zipfile.ZipFile(io.BytesIO(solution.payload.data)).namelist() == ["maze.jpg", "mybroken.zip"]


@pytest.mark.parametrize("name", PIXEL)
def test_one_pixel_mazes_need_no_flags(corpus, name):
    solution = mazeimg.solve(corpus / f"pixel/{name}.png")
    assert (solution.start, solution.end, len(solution.path)) == PIXEL[name]


@pytest.mark.parametrize("cell", [10, "auto"])
def test_the_hackcon_moves(corpus, cell):
    solution = mazeimg.solve(
        corpus / "ctf/hackcon2018_amazeing.png", start=(0, 0), end=(2899, 2899), cell=cell
    )
    assert hashlib.md5(solution.moves("wasd").encode()).hexdigest() == "c8934d134d248aeb07ec17877ec018f5"


@pytest.mark.parametrize(("connectivity", "count"), [(4, 1652), (8, 1169)])
def test_the_akasec_moves(corpus, connectivity, count):
    solution = mazeimg.solve(
        corpus / "ctf/akasec2024_so_long_maze.png", cell="auto", connectivity=connectivity
    )
    assert len(solution.moves("words").split()) == count


def run(corpus, script, *args):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, corpus / script, *args]
    return subprocess.run(command, env=os.environ | {"PATH": path}, text=True, capture_output=True)


@pytest.mark.parametrize(("folder", "shares"), [("pictures", (0.98, 0.95)), ("more-pictures", (0.9, 0.85))])
def test_the_pictures_reach_their_scores(corpus, folder, shares):
    scored = run(corpus, "score.py", corpus / folder).stdout
    runs = map(ast.literal_eval, re.findall(r"\{.*?\}", scored.splitlines()[-1]))
    for counts, share in zip(runs, shares, strict=True):
        assert counts["right"] + counts.get("other", 0) >= share * sum(counts.values()), scored
        assert counts.keys() <= {"right", "other", "unsolved", "wrong"}, scored
        assert counts.get("wrong", 0) <= 1, scored


@pytest.mark.parametrize("group", ["faults", "typed", "maps", "rules", "hidden", "drawn", "contests"])
def test_the_reported_cases_are_right(corpus, group):
    done = run(corpus, "cases.py", group)
    assert done.returncode == 0, done.stdout
