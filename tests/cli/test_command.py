"""`solve` and `inspect`, end to end."""

import base64
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import drawings
import mazeimg
from mazes import SMALL, SMALL_LENGTH, mask_of, painted

SAMPLE = Path(__file__).parents[2] / "samples" / "maze.png"


@pytest.fixture(autouse=True)
def maze(tmp_path):
    Image.fromarray(painted(SMALL)).save(tmp_path / "maze.png")
    return tmp_path / "maze.png"


@pytest.mark.parametrize("engine", ["", "scipy"])
@pytest.mark.parametrize("ends", [[], ["--start", "639,0", "--end", "1,640"]])
def test_the_sample_gives_its_picture_and_its_zip(cli, tmp_path, ends, engine):
    done = cli("solve", SAMPLE, *ends, "--json", env={"MAZEIMG_ENGINE": engine})
    record = json.loads(done.out)
    assert (done.returncode, done.err) == (0, "")
    assert (record["status"], record["start"], record["end"]) == ("solved", [639, 0], [1, 640])
    assert record["passable"] == "g==0 and b==0"
    assert Path(record["files"]["overlay"]) == Path("outputs/maze.solved.png")
    assert zipfile.ZipFile(tmp_path / "outputs/maze.payload.zip").testzip() is None


def test_an_exact_maze_imports_neither_scipy_nor_opencv_nor_rich(cli):
    if "native" not in cli("--version").out:
        pytest.skip("the C kernel is not built")
    imported = cli("solve", SAMPLE, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "numpy" in imported
    assert not any(f" {name}\n" in imported for name in ("scipy", "cv2", "rich"))


def test_standard_input_takes_a_file_or_its_base64(cli, maze):
    for content in (maze.read_bytes(), base64.b64encode(maze.read_bytes()) + b"\n"):
        assert cli("solve", "-", "--moves", "udlr", input=content).out == "DDDRRUURRRRDDLLDDLLLLDDRRRRRRD\n"


def test_the_path_is_saved_in_three_formats(cli, tmp_path, maze):
    for suffix in ("csv", "json", "npy"):
        assert cli("solve", "maze.png", "--save-path", f"path.{suffix}").returncode == 0
    path = mazeimg.solve(maze).path
    assert (tmp_path / "path.csv").read_text().splitlines()[:2] == ["x,y,r,g,b,a", "1,0,255,255,255,255"]
    assert json.loads((tmp_path / "path.json").read_text()) == {
        "schema": 1,
        "size": [9, 9],
        "path": path.tolist(),
    }
    assert np.array_equal(np.load(tmp_path / "path.npy"), path)
    assert len(path) == SMALL_LENGTH


def test_no_path_tints_what_each_end_reaches(cli, tmp_path):
    mask = mask_of(SMALL)
    mask[4, 5] = False
    Image.fromarray(painted(mask)).save(tmp_path / "cut.png")
    done = cli("solve", "cut.png", "--json")
    record = json.loads(done.out)
    assert (done.returncode, record["status"]) == (1, "no_path")
    assert "no path" in done.err
    tinted = np.asarray(Image.open(tmp_path / record["files"]["reach"]).convert("RGB"))
    assert (tinted[3, 5].argmax(), tinted[5, 5].argmax()) == (1, 0)


def test_a_tie_is_a_warning(cli, tmp_path):
    Image.fromarray(painted("#.### #...# #.#.# #...# ###.#")).save(tmp_path / "loop.png")
    assert "as short" in cli("solve", "loop.png").err


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["missing.png"], 3, "missing.png"),
        (["."], 3, "folder"),
        (["maze.png", "--max-pixels", "80"], 3, "--max-pixels"),
        (["maze.png", "-o", "maze.png"], 3, "input"),
        (["maze.png", "--out-dir", "maze.png/under"], 3, "can't write"),
        (["maze.png", "--save-path", "maze.png/path.csv"], 3, "can't write"),
        (["maze.png", "--start", "0,1"], 2, "did you mean 1,0?"),
        (["maze.png", "--start", "-1,0"], 2, "negative"),
        (["maze.png", "--start", "one"], 2, "X,Y"),
        (["maze.png", "--connectivity", "6"], 2, "--connectivity"),
        (["maze.png", "--cell", "0"], 2, "--cell"),
        (["maze.png", "--color", "nope"], 2, "--color"),
        (["maze.png", "--scale", "0"], 2, "--scale"),
        (["maze.png", "--save-path", "path.txt"], 2, ".csv"),
        (["maze.png", "--nonsense"], 2, "--nonsense"),
        ([], 2, "FILE"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(cli, tmp_path, maze, args, code, cause):
    before = maze.read_bytes()
    done = cli("solve", *args, "--json")
    assert done.returncode == code
    assert cause in json.loads(done.out)["message"]
    assert done.err.count("\n") == 1
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [maze]
    assert maze.read_bytes() == before


def test_recursive_follows_nested_mazes_to_the_limit(cli, tmp_path):
    content = b"flag{three_mazes_deep}"
    for name in ("inner.png", "middle.png", "outer.png"):
        mazeimg.hide(content, seed=1, raw=True, channels="rgb").save(tmp_path / name)
        content = (tmp_path / name).read_bytes()
    record = json.loads(cli("solve", "outer.png", "--recursive", "--json").out)
    assert len(record["chain"]) == 3
    assert b"flag{three_mazes_deep}" in (tmp_path / record["files"]["payload"]).read_bytes()
    record = json.loads(cli("solve", "outer.png", "--recursive", "--max-depth", "2", "--json").out)
    assert (tmp_path / record["files"]["payload"]).read_bytes() == (tmp_path / "inner.png").read_bytes()
    assert "--max-depth" in record["warnings"][0]
    assert len(list(mazeimg.solve_chain(content))) == 3


def test_inspect_shows_the_facts_and_writes_the_mask(cli, tmp_path):
    done = cli("inspect", "maze.png")
    assert all(fact in done.out for fact in ("9x9", "RGB", "#ffffff", "light", "1,0", "7,8"))
    assert np.array_equal(
        np.asarray(Image.open(tmp_path / "outputs/maze.mask.png").convert("L")) > 0, mask_of(SMALL)
    )


def test_inspect_shows_each_step_of_a_drawing_even_without_ends(cli, tmp_path):
    Image.fromarray(drawings.closed(1, pitch=33.3).pixels).save(tmp_path / "closed.png")
    done = cli("inspect", "closed.png", "--json")
    record = json.loads(done.out)
    assert done.returncode == 0
    assert set(record["files"]) == {"mask", "walls", "probability", "outline", "ends"}
    assert "--start" in record["warnings"][0]


def test_help_and_version(cli):
    assert "solve" in cli().out
    assert "scipy" in cli("--version", env={"MAZEIMG_ENGINE": "scipy"}).out
    assert "mazeimg solve maze.png" in cli("maze.png").err
