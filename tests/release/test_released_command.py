"""A script written against the released command: flags, JSON keys, output files and exit codes."""

import base64
import io
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

GRID = b"#S###\n#...#\n###.#\n#...#\n#E###\n"
READING = (
    "--start --end --passable --connectivity --cell --solver --allow-outside --frame --max-pixels "
    "--walls --crop --block --clear --strict --cost --turn-cost --slide --via"
)
RECIPE = "--channels --offset --step --reverse --bits --bit-order"
FLAGS = {
    "solve": f"{READING} -o --output --out-dir --color --scale --save-path --recursive --max-depth --moves "
    "--print-path --print --watch --animate --json --save-distances",
    "inspect": f"{READING} -o --output --out-dir --json",
    "extract": f"{READING} {RECIPE} --skip --length -o --output --json --plane --centerline --after-end",
    "scan": f"{READING} --all --pattern --save --out-dir --json --centerline",
    "hide": f"{RECIPE} -o --output --out-dir --into --size --seed --raw --json",
    "batch": f"{READING} --out-dir --jobs -j --timeout --force --csv --json --options",
    "generate": "--size --algorithm --seed --loops --ends -o --output --scale --wall --json --animate "
    "--watch --window --delay --shape --mask --mask-text --difficulty --count --paper --per-page --title "
    "--name-label --font --answers --answers-file --wall-color --floor-color --route-color",
    "serve": "--port --host --no-open",
    "view": f"{READING} -o --output --out-dir --turtle",
}
SOLVED = (
    "schema input status size passable reading start end length solver visited payload files notes warnings "
    "frames steps cost doubts"
)
FINDING = "type bytes flags length confirmed encoding preview"
COLUMNS = (
    "input,status,message,width,height,passable,start_x,start_y,end_x,end_y,length,"
    "payload_type,payload_bytes,payload_flags,payload_preview,overlay,payload,warnings,"
    "verdict,doubts,page,steps,cost"
)
ALL_READING = (
    "--start 1,0 --end 11,8 --passable light --connectivity 4 --cell 1 --solver astar --allow-outside "
    "--frame 0 --max-pixels 1000"
)
PLAIN = "batch/mazes/plain.png"


def has(record, keys="", **values):
    assert record.keys() >= set(keys.split())
    assert {key: record[key] for key in values} == values


def wrote(record, **files):
    assert {kind: Path(record["files"][kind]).as_posix() for kind in files} == files
    assert all(Path(name).is_file() for name in files.values())


@pytest.mark.parametrize("name", FLAGS)
def test_every_flag_is_offered(command, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "200")
    text = re.sub(r"\x1b\[[\d;]*m", "", command(name, "--help").out)
    assert set(re.findall(r"--?[a-z][a-z-]*", text)) >= set(FLAGS[name].split())


def test_the_version_names_the_engine(cli):
    assert re.match(r"mazeimg \d.*scipy", cli("--version", env={"MAZEIMG_ENGINE": "scipy"}).out)


def test_solve(command, samples):
    record = command("solve", samples / "maze.png", "--start", "639,0", "--end", "1,640", "--json").json
    has(record, SOLVED, schema=1, status="solved", input=str(samples / "maze.png"), size=[641, 641])
    has(record, reading="pixels", start=[639, 0], end=[1, 640], solver="bfs", warnings=[])
    has(record["payload"], FINDING, type="zip", bytes=7691, flags="--channels r --offset 1 --step 2")
    wrote(record, overlay="outputs/maze.solved.png", payload="outputs/maze.payload.zip")
    with Image.open("outputs/maze.solved.png") as image:
        colours = {colour: count for count, colour in image.convert("RGB").getcolors(1 << 16)}
    assert colours[0, 255, 0] == record["length"] <= record["visited"]


def test_solve_with_every_output(command):
    flags = "-o a.png --out-dir out --color #0000ff --scale 2 --save-path p.json --animate s.gif --print-path"
    record = command("solve", PLAIN, *ALL_READING.split(), *flags.split(), "--moves", "wasd", "--json").json
    has(record, SOLVED, payload=None, solver="astar", passable="light")
    wrote(record, overlay="a.png", path="p.json", animation="s.gif")
    has(json.loads(Path("p.json").read_text()), schema=1, size=[13, 9], path=record["path"])
    assert len(record["moves"]) + 1 == len(record["path"]) == record["length"]
    with Image.open("a.png") as image:
        assert image.convert("RGB").getpixel((2, 0)) == (0, 0, 255)
    command("solve", PLAIN, "-o", "a.svg")
    assert "<svg" in Path("a.svg").read_text()


def test_each_reading_keeps_its_name(command, samples):
    command("generate", "--size", "6x4", "--seed", 1, "--scale", 10, "-o", "large.png")
    has(command("solve", "large.png", "--json").json, reading="enlarged")
    has(command("solve", "large.png", "--cell", "auto", "--json").json, reading="cells")
    has(command("solve", samples / "photo.jpg", "--json").json, SOLVED, reading="drawing", passable="auto")


def test_solve_prints(command):
    assert command("solve", "-", "--moves", "udlr", stdin=GRID).out == "DRRDDLLD\n"
    assert "(1,0) -> (1,1) -> (2,1)" in command("solve", "-", "--print-path", stdin=GRID).out
    for flag in ("--print", "--watch"):
        assert "#***#" in command("solve", "-", flag, stdin=GRID).out
    encoded = base64.encodebytes(Path(PLAIN).read_bytes())
    assert command("solve", "-", "--moves", "words", stdin=encoded).out.startswith("down ")


def test_solve_follows_a_chain(command):
    record = command("solve", "nested.png", "--recursive", "--max-depth", 5, "--json").json
    assert [link["payload"]["type"] for link in record["chain"]] == ["png", "bin"]
    assert Path(record["files"]["payload"]).read_bytes() == Path("payload.bin").read_bytes()


def test_failures(command):
    record = command("solve", "batch/blocked.txt", "--json", code=1).json
    has(record, "message warnings", schema=1, input="batch/blocked.txt", status="no_path", payload=None)
    wrote(record, reach="outputs/blocked.reach.png")
    island = b"#######\n#S....#\n#.....#\n#..E..#\n#.....#\n#.....#\n#######"
    done = command("solve", "-", "--solver", "wall-follower", "--json", stdin=island, code=1)
    has(done.json, "message", status="gave_up")
    record = command("solve", "batch/three-openings.txt", "--json", code=2).json
    has(record, "message", status="needs_ends", candidates=[[1, 0], [3, 0], [5, 0]])
    has(command("solve", "missing.png", "--json", code=3).json, "message", status="error", files={})
    done = command("solve", PLAIN, "--max-pixels", 10, code=3)
    assert done.out == "" and done.err


def test_a_wrong_flag_is_json_too(cli):
    done = cli("solve", "maze.png", "--no-such-flag", "--json")
    assert done.returncode == 2
    has(json.loads(done.out), "message", status="error", input=None)


def test_ctrl_c_gives_130(command):
    class Interrupted(io.BytesIO):
        def read(self, *size):
            raise KeyboardInterrupt

    assert command("solve", "-", stdin=Interrupted(), code=130).out == ""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    "line", [f"view {PLAIN} {ALL_READING} -o a.png", f"view {PLAIN} --turtle", "generate --window --delay 20"]
)
def test_a_window_without_a_display_points_to_animate(command, monkeypatch, line):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert "--animate" in command(*line.split(), code=2).err


def test_a_warning_goes_to_standard_error_and_the_code_stays_0(command):
    (warning,) = command("solve", "batch/two-routes.txt", "--json").json["warnings"]
    assert warning in command("solve", "batch/two-routes.txt").err


def test_inspect(command, samples):
    record = command("inspect", PLAIN, *ALL_READING.split(), "-o", "m.png", "--out-dir", "out", "--json").json
    has(record, "schema input status size mode colors passable reading corridor openings markers flags notes")
    has(record, openings=[[1, 0], [11, 8]], markers=[], warnings=[])
    wrote(record, mask="m.png", ends="out/plain.ends.png")
    record = command("inspect", samples / "photo.jpg", "--json").json
    wrote(record, **{step: f"outputs/photo.{step}.png" for step in ("mask", "walls", "outline", "ends")})
    assert command("inspect", "batch/three-openings.txt", "--json").json["warnings"]


def test_extract(command):
    payload, recipe = Path("payload.bin").read_bytes(), ["--skip", 13, "--length", 20]
    flags = ["--channels", "r", "--offset", 1, "--step", 2]
    assert command("extract", "hidden/r-offset-step.png", *flags, *recipe).data == payload[:20]
    command("extract", "hidden/g-reverse.png", "--channels", "g", "--reverse", *recipe, "-o", "out.bin")
    assert Path("out.bin").read_bytes() == payload[:20]
    flags = ["--channels", "bgr", "--bits", 2, "--bit-order", "lsb"]
    record = command("extract", "hidden/bgr-2-bits-lsb.png", *flags, *recipe, "--json").json
    has(
        record,
        "flags files warnings",
        status="solved",
        bytes=20,
        base64=base64.b64encode(payload[:20]).decode(),
    )


def test_scan(command):
    record = command("scan", "raw.png", "--all", "--pattern", "left_at", "--pattern", "x{9}", "--json").json
    assert record["payload"] == record["findings"][0]
    has(record["payload"], FINDING, type="pattern")
    command("scan", "hidden/r.png", "--save", "--out-dir", "out")
    assert Path("out/r.finding1.bin").read_bytes() == Path("payload.bin").read_bytes()
    has(command("scan", PLAIN, "--json", code=1).json, findings=[], payload=None)


def test_hide(command):
    record = command("hide", "payload.bin", "--seed", 1, "--size", "12x11", "--json").json
    has(
        record,
        "input start end length bytes capacity flags warnings",
        status="generated",
        size=[25, 23],
        seed=1,
    )
    wrote(record, maze="outputs/payload.maze.png")
    command("generate", "--size", 20, "--seed", 1, "-o", "plain.png")
    recipe = "--channels g --offset 1 --step 2 --reverse --bits 4 --bit-order lsb"
    command("hide", "-", "--into", "plain.png", "--raw", "-o", "note.png", *recipe.split(), stdin=b"noon")
    assert command("extract", "note.png", *recipe.split(), "--length", 4).data == b"noon"


def test_generate(command):
    text = (
        "#S###########\n#.#...#.....#\n#.#.###.#.#.#\n#.#.#...#.#.#\n"
        "#.#.#####.#.#\n#.........#.#\n###########E#\n"
    )
    assert command("generate", "--size", "6x3", "--seed", 1).out == text
    record = command("generate", "--size", "6x3", "--seed", 1, "--json").json
    has(record, schema=1, status="generated", cells=[6, 3], algorithm="dfs", seed=1, files={}, text=text)
    flags = "--size 4 --algorithm prim --loops 0.5 --ends random --scale 6 --wall 2 --animate c.gif --json"
    for name in ("m.png", "m.svg"):
        wrote(command("generate", *flags.split(), "-o", name).json, maze=name, animation="c.gif")
    with Image.open("m.png") as image:
        assert image.size == (34, 34)
    command("generate", "--size", "6x3", "--seed", 1, "-o", "m.txt")
    assert Path("m.txt").read_text() == text


def test_batch(command):
    flags = ["--out-dir", "out", "-j", 1, "--timeout", 60, "--csv", "--force", "--json"]
    summary = command("batch", PLAIN, *ALL_READING.split(), *flags).json
    has(summary, schema=1, status="solved", total=1, counts={"solved": 1}, skipped=0, failures=[])
    assert {Path(name).name for name in summary["files"].values()} >= {
        "report.jsonl",
        "report.html",
        "report.csv",
    }
    line = json.loads(Path("out/report.jsonl").read_text())
    has(line, f"{SOLVED} batch", status="solved")
    wrote(line, overlay="out/batch/mazes/plain.solved.png")
    assert Path("out/report.csv").read_bytes().startswith(b"\xef\xbb\xbf" + COLUMNS.encode())


def test_batch_exit_codes(command):
    command("batch", "batch/two-routes.txt")
    summary = command("batch", "batch/blocked.txt", "--json", code=1).json
    has(summary, status="error", counts={"no_path": 1}, failures=[str(Path("batch/blocked.txt"))])
    command("batch", "paths", code=2)
    command("batch", PLAIN, "--jobs", 0, code=2)
    command("batch", "missing", code=3)


def test_doubts_have_a_kind_and_strict_makes_them_fail(command):
    record = command("solve", "batch/two-routes.txt", "--strict", "--json", code=1).json
    (doubt,) = record["doubts"]
    has(doubt, "at", kind="tie", message=record["warnings"][0])
    has(record, status="solved", steps=6, cost=6, frames=1)
    wrote(record, overlay="outputs/two-routes.solved.png")


def test_unclear_ends_are_numbered_and_can_be_named(command):
    record = command("solve", "batch/three-openings.txt", "--json", code=2).json
    wrote(record, ends="outputs/three-openings.ends.png")
    record = command("solve", "batch/three-openings.txt", "--start", "@3", "--end", "exit", "--json").json
    has(record, start=[5, 0], end=[3, 0])


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("word.txt --walls #", {"text": "ShiE"}),
        ("ice.txt --slide --moves udlr", {"moves": "RD", "cost": 2, "length": 6}),
        ("hill.txt --cost digits --start 0,0 --end 2,0", {"cost": 6, "steps": 6}),
        ("hill.txt --cost digits --start 0,0 --end 2,0 --turn-cost 5", {"cost": 10, "steps": 2}),
        ("ring.txt --via 3,1 --moves k,j,h,l", {"moves": "jlljjj"}),
        ("ring.txt --block 1,2,1,2 --block 3,2,3,2 --clear 2,2,2,2 --moves udlr", {"moves": "DRDDRD"}),
        ("plain.png --cell room --start bottom --end top", {"start": [11, 7], "end": [1, 1]}),
        ("pair.png --crop 56,0,99,27 --cell auto", {"length": 23, "size": [100, 28]}),
    ],
)
def test_rules_and_corrections(command, here, monkeypatch, line, values):
    monkeypatch.chdir(here / "0.2.0/mazes")
    has(command("solve", *line.split(), "--json").json, status="solved", **values)


def test_every_page_is_solved(command):
    record = command("solve", "0.2.0/mazes/pages.tif", "--frame", "all", "--json").json
    has(record, SOLVED, frames=2)
    assert [page["frame"] for page in record["pages"]] == [0, 1]
    wrote(record["pages"][1], overlay="outputs/pages.page2.solved.png")


def test_distances_are_saved_as_they_were(command):
    wrote(
        command("solve", "0.2.0/mazes/ring.txt", "--save-distances", "d.npy", "--json").json,
        distances="d.npy",
    )
    assert np.array_equal(np.load("d.npy"), np.load("0.2.0/distances.npy"))
    wrote(command("solve", PLAIN, "--save-distances", "d.png", "--json").json, distances="d.png")


def test_data_after_a_picture_s_end(command):
    Path("tail.png").write_bytes(Path(PLAIN).read_bytes() + b"flag{after}")
    assert command("extract", "tail.png", "--after-end", "--skip", 5, "--length", 5).data == b"after"
    has(command("extract", "tail.png", "--after-end", "--json").json, status="extracted", bytes=11)


def test_worksheets(command):
    flags = "--count 3 --shape hex --difficulty easy --seed 5 --json"
    pages = "--per-page 2 --paper letter --title Friday --name-label Nom --answers-file key.pdf -o set.pdf"
    record = command("generate", *flags.split(), *pages.split()).json
    has(record, "cells score notes warnings", shape="hex", difficulty="easy", seed=5)
    has(record["score_parts"], "length decisions depth")
    has(record["mazes"][0], number=1, seed=5, score=record["score"], score_parts=record["score_parts"])
    wrote(record, maze="set.pdf", answers="key.pdf")
    files = command("generate", *flags.split(), "--answers", "-o", "set/maze.png").json["files"]
    assert [Path(name).name for name in files["maze"]] == [f"maze-{n}.png" for n in (1, 2, 3)]
    assert [Path(name).name for name in files["answers"]] == [f"maze-{n}-answer.png" for n in (1, 2, 3)]


def test_a_batch_counts_doubtful_mazes_and_asks_for_ends(command):
    names = [str(Path("batch", name)) for name in ("two-routes.txt", "three-openings.txt")]
    summary = command("batch", *names, "-j", 1, "--json", code=1).json
    has(summary, "message warnings", sure=0, doubtful=1, doubted=names[:1], failures=names[1:])
    wrote(summary, jsonl="outputs/report.jsonl", html="outputs/report.html", options="outputs/needs-ends.csv")
    wrote(command("batch", names[0], "--strict", "--json", code=1).json, earlier="outputs/report.1.jsonl")
