"""mazeimg replaces only what the user named, or its own output for the same input, and nothing it read."""

import io
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import mazeimg
from mazeimg import cli as command_line
from mazeimg.output.destination import Destination, Output


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys):
    def run(line, code=0):
        assert command_line.run([*line.split(), "--json"]) == code
        return json.loads(capsys.readouterr().out)

    return run


def carrier(name, secret):
    Path(name).parent.mkdir(exist_ok=True)
    mazeimg.hide(secret, seed=1).save(name)


def shown(folder="outputs"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def test_two_inputs_of_one_name_each_keep_their_outputs(run):
    carrier("a/m.png", b"first")
    carrier("b/m.png", b"second")
    for _ in range(2):
        first, second = run("solve a/m.png"), run(f"solve {Path.cwd()}/b/../b/m.png")
    assert first["notes"] == [] and "m~2" in second["notes"][-1]
    assert sorted(shown()) == ["m.payload.txt", "m.solved.png", "m~2.payload.txt", "m~2.solved.png"]
    assert (shown()["m.payload.txt"], shown()["m~2.payload.txt"]) == (b"first", b"second")
    assert Path(run("scan b/m.png --save")["files"]["finding1"]).name == "m~2.finding1.txt"
    assert Path(run("inspect b/m.png")["files"]["mask"]).name == "m~2.mask.png"


def test_a_name_is_free_again_once_its_outputs_are_deleted(run):
    carrier("a/m.png", b"first")
    carrier("b/m.png", b"second")
    for path in run("solve a/m.png")["files"].values():
        os.remove(path)
    assert Path(run("solve b/m.png")["files"]["payload"]).name == "m.payload.txt"


def test_a_project_that_is_moved_keeps_its_names(run, monkeypatch):
    carrier("old/m.png", b"first")
    run("solve old/m.png --out-dir old/outputs")
    monkeypatch.chdir(Path("old").rename("new"))
    assert run("solve m.png")["notes"] == []


@pytest.mark.parametrize("second", [b"second", b"\0\1\2", None])
def test_the_payload_of_an_earlier_version_is_neither_lost_nor_left_as_the_new_one_s(run, second):
    carrier("m.png", b"first")
    run("solve m.png")
    carrier("m.png", second) if second else mazeimg.generate(5).image().save("m.png")
    record = run("solve m.png")
    assert "m.earlier-payload.txt" in record["notes"][-1] and shown()["m.earlier-payload.txt"] == b"first"
    assert [path.read_bytes() for path in Path("outputs").glob("m.payload.*")] == [second] * bool(second)
    assert Path(record["files"]["overlay"]).name == "m.solved.png"


def test_outputs_with_no_record_are_replaced_only_where_nothing_is_lost(run):
    carrier("m.png", b"first")
    run("solve m.png")
    shutil.rmtree("outputs/.mazeimg")
    Path("outputs/m.solved.png").write_bytes(b"as an earlier release drew it")
    assert run("solve m.png")["notes"] == [] and shown()["m.solved.png"].startswith(b"\x89PNG")
    shutil.rmtree("outputs/.mazeimg")
    carrier("m.png", b"second")
    Path("outputs/m.mask.png").write_bytes(b"the user's own")
    before = shown()
    run("solve m.png"), run("inspect m.png")
    assert shown().items() >= before.items() and shown()["m~2.payload.txt"] == b"second"


def test_each_hidden_file_keeps_its_maze(run, monkeypatch):
    for name in ("n.txt", "n.md", "n.txt"):
        Path(name).write_text(name)
        run(f"hide {name}")
    for secret in (b"one", b"two", b"three"):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(secret)))
        run("hide -")
    hidden = sorted(mazeimg.solve(content).payload.data for content in shown().values())
    assert hidden == [b"n.md", b"n.txt", b"one", b"three", b"two"]


@pytest.mark.parametrize(
    "line", ["solve -o", "solve --save-distances", "solve --animate", "inspect -o", "extract -o"]
)
def test_a_map_s_own_picture_is_an_input(run, line):
    mazeimg.generate(4, seed=1).image().convert("L").save("map.png")
    Path("map.yaml").write_text("image: map.png\nresolution: 1\nfree_thresh: 0.2\noccupied_thresh: 0.6\n")
    before = Path("map.png").read_bytes()
    assert "input" in run(f"{line} map.png map.yaml --start 1,0 --end 7,8", code=3)["message"]
    assert Path("map.png").read_bytes() == before


def test_the_file_behind_standard_input_is_an_input():

    carrier("s.png", b"first")
    before = Path("s.png").read_bytes()
    with open("s.png", "rb") as file:
        done = subprocess.run([sys.executable, "-m", "mazeimg", "solve", "-", "-o", "s.png"], stdin=file)
    assert (done.returncode, Path("s.png").read_bytes()) == (3, before)


@pytest.mark.parametrize(
    "flags",
    [
        "--save-path p.npy --save-distances {here}/p.npy",
        "-o p.png --animate outputs/../P.png",
        "--save-distances {here}/outputs/m.solved.png",
        "--save-distances p.png --animate p.png",
    ],
)
def test_two_outputs_never_share_a_file(run, flags):
    carrier("m.png", b"first")
    assert "its own file" in run(f"solve m.png {flags.format(here=Path.cwd())}", code=2)["message"]
    assert os.listdir() == ["m.png"]


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such locks")
def test_runs_at_the_same_time_take_different_names():
    def save(number):
        place = Destination(Path("outputs"), "m", f"{number}/m.png")
        place.save({"payload": Output(b"%d" % number, "payload.txt")}, found="payload")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(save, range(16)))
    assert sorted(map(int, shown().values())) == list(range(16))


def test_a_batch_leaves_the_user_s_reports_alone_and_redoes_what_was_spoilt(run):
    carrier("m.png", b"first")
    carrier("b/m.png", b"second")
    own = {
        "report.html": b"<h1>Q3</h1>",
        "report.csv": b"a,b\n",
        "report.jsonl": b'{"schema": 1, "input": "x"}\n',
    }
    Path("outputs").mkdir()
    for name, content in own.items():
        Path("outputs", name).write_bytes(content)
    assert Path(run("batch m.png --csv")["files"]["csv"]).name == "report~2.csv"
    run("solve b/m.png")
    assert run("batch m.png")["skipped"] == 1 and shown()["m.payload.txt"] == b"first"
    for name, content in (("m.solved.png", b""), ("m.payload.txt", b"other")):
        Path("outputs", name).write_bytes(content)
        assert run("batch m.png")["skipped"] == 0 and shown()[name] != content
    assert shown().items() >= own.items()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("generate --size 5x5 --answers -o g.png", "g-answer.png"),
        ("generate --size 5x5 --answers -o g.svg", "g-answer.svg"),
        ("generate --size 5x5 --count 2 -o g.png", "g-2.png"),
        ("generate --size 5x5 --count 2 -o g.svg", "g-2.svg"),
        ("generate --size 5x5 --count 2 -o g.txt", "g-1.txt"),
        ("convert m.txt --answers -o g.png", "g-answer.png"),
        ("convert m.txt --answers -o g.svg", "g-answer.svg"),
    ],
)
def test_a_name_that_follows_from_the_output_replaces_only_a_made_maze(run, line, name):
    Path("m.txt").write_text(mazeimg.generate("4x4", seed=1).text())
    Path(name).write_text("my own")
    kept = name.replace(".", ".earlier.")
    assert any(kept in warning for warning in run(line)["warnings"])
    first = shown(".")
    assert first[kept] == b"my own" != first[name]
    assert not any("earlier" in warning for warning in run(line)["warnings"])
    assert shown(".").keys() == first.keys()


def test_a_solution_is_not_saved_over_its_picture():
    carrier("in/m.png", b"secret")
    before = shown("in")
    with pytest.raises(mazeimg.FileError, match=r"m\.png"):
        mazeimg.solve("in/m.png").save("in/m.png")
    assert shown("in") == before
