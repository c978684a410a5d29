"""`solve_many` and `mazeimg batch`: the report, bad files, and carrying on."""

import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

import mazeimg
from mazeimg.output import files

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, links, pipes or terminals of POSIX")


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(*names, size=8, seed=1):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        mazeimg.generate(size, seed=seed).image().save(name, "PNG")


def solve(*paths, **options):
    return {record["input"]: record for record in mazeimg.solve_many(paths, **{"jobs": 1} | options)}


def lines():
    return [json.loads(line) for line in Path("outputs/report.jsonl").read_text("ascii").splitlines()]


def spoil_overlays():
    """So that `redone` can tell which ones a later run writes."""
    for path in Path("outputs").rglob("*.solved.png"):
        os.utime(path, (0, 0))


def redone():
    paths = Path("outputs").rglob("*.solved.png")
    return sorted(path.name.removesuffix(".solved.png") for path in paths if path.stat().st_mtime)


def test_each_input_gets_its_own_outputs_and_the_line_that_solve_prints(cli):
    for seed, name in enumerate(["a/m.jpg", "a/m.png", "b/m.png"]):
        make(name, seed=seed)
    done = cli("batch", "a", "b/m.png")
    assert (done.returncode, done.err) == (0, "")
    assert "3 of 3 files" in done.out
    assert [Path(line["files"]["overlay"]).as_posix() for line in lines()] == [
        "outputs/a/m.jpg.solved.png",
        "outputs/a/m.png.solved.png",
        "outputs/b/m.solved.png",
    ]
    for line in lines():
        with Image.open(line["files"]["overlay"]) as overlay:
            assert overlay.tobytes() == mazeimg.solve(line["input"]).overlay().tobytes()
    alone = json.loads(cli("solve", Path("b/m.png"), "--json", "--out-dir", "outputs/b").out)
    assert {key: value for key, value in lines()[2].items() if key != "batch"} == alone


def test_the_challenge_s_payload_is_written(corpus):
    (record,) = mazeimg.solve_many(corpus / "challenge")
    assert (record["length"], record["payload"]["type"]) == (44623, "zip")
    assert Path("outputs/maze.payload.zip").stat().st_size == 21390


def test_bad_files_get_their_causes_and_stop_nothing(cli):
    make("good.png", "blocked.png")
    make("large.png", size=40)
    Path("torn.png").write_bytes(Path("large.png").read_bytes()[:200])
    Path("empty.png").touch()
    Path("walled.txt").write_text("#S###\n#.#.#\n###E#\n")
    Path("outputs/blocked.solved.png").mkdir(parents=True)
    done = cli("batch", ".", "walled.txt", "gone.png", "--max-pixels", 6560)
    assert done.returncode == 1
    assert "1 of 7 files" in done.out
    report = {line["input"]: line for line in lines()}
    assert report.pop("good.png")["status"] == "solved"
    assert Path(report["walled.txt"]["files"]["reach"]).is_file()
    causes = {
        "large.png": "--max-pixels",
        "torn.png": "can't read",
        "empty.png": "empty",
        "walled.txt": "no path",
        "gone.png": "No such file",
        "blocked.png": "can't write",
    }
    assert report.keys() == causes.keys()
    for name, cause in causes.items():
        assert cause in report[name]["message"]
        assert name in done.err
    summary = json.loads(cli("batch", "good.png", "walled.txt", "--json", "--max-pixels", 6560).out)
    assert summary["counts"] == {"no_path": 1, "solved": 1}
    assert (summary["failures"], summary["skipped"]) == (["walled.txt"], 2)


@posix
def test_a_broken_link_and_a_pipe_get_their_lines():
    os.symlink("nowhere", "link.png")
    os.mkfifo("pipe.png")
    report = solve(".")
    assert "broken link" in report["link.png"]["message"]
    assert "pipe or a device" in report["pipe.png"]["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes as a name")
def test_strange_names_survive_and_reach_no_terminal(cli):
    names = [os.fsdecode(b"caf\xe9.png"), "line\nbreak.png", "x" * 251 + ".png"]
    make(*names)
    Path("\x1b[2J.png").touch()
    assert "\x1b" not in cli("batch", ".", "--csv").err
    assert [line["input"] for line in lines() if line["status"] == "solved"] == names
    assert "3 unchanged" in cli("batch", ".").out


def test_the_table_holds_no_formula():
    names = ["=1+1.png", "+a.png", "-a.png", "@a.png", " =a.png", "\uff1da.png"]
    make(*names, "a,\xe9;=b.png")
    solve(".", csv=True)
    with open("outputs/report.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {row["input"] for row in rows} == {"a,\xe9;=b.png", *(f"'{name}" for name in names)}
    assert {(row["status"], row["width"], row["end_x"], row["end_y"]) for row in rows} == {
        ("solved", "17", "15", "16")
    }
    assert not any(None in row or None in row.values() for row in rows)


def test_only_what_changed_is_redone():
    make("same.png", "touched.png", "changed.png", "lost.png", "dropped.png")
    first = solve(".")
    spoil_overlays()
    assert (solve("."), redone()) == (first, [])

    os.utime("touched.png", (1, 1))
    before = os.stat("changed.png")
    make("changed.png", "new.png", seed=2)
    os.utime("changed.png", ns=(before.st_atime_ns, before.st_mtime_ns))
    os.remove("outputs/lost.solved.png")
    os.remove("dropped.png")
    solve(".")
    assert redone() == ["changed", "lost", "new"]
    assert [line["input"] for line in lines()] == [
        "changed.png",
        "lost.png",
        "new.png",
        "same.png",
        "touched.png",
    ]


def test_other_options_or_force_redo_everything():
    make("m.png")
    mask = mazeimg.generate(8, seed=1).mask
    runs = [
        ({}, True),
        ({"force": True}, True),
        ({"timeout": 600, "csv": True, "jobs": 2}, False),
        ({"start": (1, 0)}, True),
        ({"start": "1,0"}, False),
        ({"passable": mask}, True),
        ({"passable": mask.tolist()}, False),
    ]
    for options, again in runs:
        spoil_overlays()
        assert solve(".", **options)["m.png"]["status"] == "solved"
        assert bool(redone()) == again, options


def test_an_error_is_tried_again():
    make("m.png")
    Path("outputs/m.solved.png").mkdir(parents=True)
    assert solve(".")["m.png"]["status"] == "error"
    Path("outputs/m.solved.png").rmdir()
    assert solve(".")["m.png"]["status"] == "solved"


def test_a_newcomer_that_takes_a_stem_is_not_mistaken_for_its_owner():
    make("m.png")
    solve(".")
    make("m.jpg", seed=2)
    assert sorted(Path(record["files"]["overlay"]).name for record in solve(".").values()) == [
        "m.jpg.solved.png",
        "m.png.solved.png",
    ]


STORED = """{"schema": 1, "input": "m.txt", "status": "solved", "size": [3, 3], "passable": "light", \
"reading": "pixels", "start": [1, 0], "end": [1, 2], "length": 3, "solver": "bfs", "visited": 3, \
"notes": [], "warnings": [], "payload": null, "files": {"overlay": "m.solved.png"}, "batch": {"sha256": \
"9fc53222238849b1ac0a5aa3a8194ed63ada31d78d16f7577dd22c1d0d604178", "thumbnail": null, "stem": "m", \
"options": {"connectivity": 8}}}"""


def test_a_line_of_the_first_release_is_still_honoured_and_still_written():
    Path("m.txt").write_bytes(b"#S#\n#.#\n#E#\n")
    Path("m.solved.png").write_bytes(b"old")
    Path("report.jsonl").write_text(STORED + "\n")
    stored = json.loads(STORED)
    assert solve("m.txt", out_dir=".", connectivity=8) == {"m.txt": stored}
    assert Path("m.solved.png").read_bytes() == b"old"

    fresh = solve("m.txt", out_dir=".", connectivity=8, force=True)["m.txt"]
    del fresh["batch"]["digests"], fresh["batch"]["extras"]
    fresh["batch"]["thumbnail"], fresh["notes"] = None, []  # A later release may show and explain more.
    assert {key: fresh[key] for key in stored} == stored


def test_a_damaged_report_and_leftovers_are_cleared_up():
    make("a.png", "in/b.png")
    solve(".")
    first, second = Path("outputs/report.jsonl").read_bytes().splitlines(keepends=True)
    junk = b'\xff\0\n[]\n{"input": []}\n{"input": "a.png", "schema": 1, "status": "solved", "files": 3}\n'
    Path("outputs/report.jsonl").write_bytes(first + junk + first + second[:50])
    Path(f"outputs/in/.0123{files.PARTIAL}").touch()
    spoil_overlays()
    solve(".")
    assert Path("outputs/report.jsonl").read_bytes() == first + second
    assert redone() == ["b"]
    assert not list(Path("outputs").rglob(f"*{files.PARTIAL}"))


def test_leaving_the_loop_early_keeps_what_was_done():
    make(*(f"{k}.png" for k in range(20)))
    results = mazeimg.solve_many(".", jobs=1)
    first = next(results)
    assert lines() == [first]
    results.close()
    assert lines() == [first]
    assert Path("outputs/report.html").is_file()
    assert len(solve(".")) == len(lines()) == 20


@posix
@pytest.mark.parametrize(("how", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_batch_carries_on(cli, how, code):
    make("0.png", size=200)
    for k in range(1, 200):
        os.link("0.png", f"{k}.png")
    command = [sys.executable, "-m", "mazeimg", "batch", ".", "--jobs", "2"]
    report = Path("outputs/report.jsonl")
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # A background job inherits it ignored.
    ) as batch:
        while batch.poll() is None and not (report.exists() and report.read_bytes().count(b"\n") >= 3):
            time.sleep(0.002)
        os.killpg(batch.pid, getattr(signal, how))
        said = batch.communicate()[1]
    assert batch.returncode == code
    assert b"Traceback" not in said
    assert (b"carries on" in said) == (how == "SIGINT")
    finished = report.read_bytes().count(b"\n")
    assert 3 <= finished < 200
    assert len({path.read_bytes() for path in Path("outputs").glob("*.solved.png")}) == 1

    summary = json.loads(cli("batch", ".", "--json").out)
    assert (summary["skipped"], summary["counts"]) == (finished, {"solved": 200})
    assert sorted(line["input"] for line in lines()) == sorted(f"{k}.png" for k in range(200))
    assert not list(Path("outputs").rglob(".*part"))


@posix
def test_a_terminal_gets_a_progress_bar():
    make("a.png", "b.png")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "mazeimg", "batch", "."]
    with (
        subprocess.Popen(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}),
        open(ours, "rb", 0) as screen,
    ):
        os.close(theirs)
        shown = b""
        with pytest.raises((OSError, EOFError)):  # How a terminal ends differs between systems.
            while more := screen.read(4096):
                shown += more
            raise EOFError
    assert b"2/2" in shown
    assert b"left" in shown


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"jobs": 0}, "--jobs"),
        ({"timeout": 0}, "--timeout"),
        ({"timeout": float("nan")}, "--timeout"),
        ({"timeout": "3"}, "--timeout"),
        ({"passable": "g=="}, "--passable"),
        ({"passable": lambda rgba: rgba[..., 0] > 0}, "workers can import"),
        ({"connectivity": 5}, "--connectivity"),
        ({"executor": "dask"}, "Executor"),
    ],
)
def test_wrong_arguments_are_refused_before_any_work(options, complaint):
    make("m.png")
    with pytest.raises(mazeimg.UsageError, match=complaint):
        mazeimg.solve_many(".", **options)
    assert not Path("outputs").exists()


def test_an_output_folder_that_cannot_be_made_is_one_error(cli):
    make("m.png")
    Path("taken").touch()
    done = cli("batch", ".", "--out-dir", "taken")
    assert (done.returncode, done.err.count("\n")) == (3, 1)
    assert "--out-dir" in done.err
