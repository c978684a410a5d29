"""What users stored with release 0.1.0 opens whole."""

import csv
import json
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import mazeimg

STORED = Path(__file__).parent / "stored"
PAYLOAD = (STORED / "payload.bin").read_bytes()
INPUTS = ["mazes", "blocked.txt", "three-openings.txt", "two-routes.txt"]


def lines(report):
    return {line["input"]: line for line in map(json.loads, Path(report).read_text().splitlines())}


def stamps(folder):
    """What changes when an output is written again."""
    outputs = (path for path in Path(folder).rglob("*.*") if path.stem != "report")
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in outputs if path.is_file()}


@pytest.mark.parametrize("picture", sorted((STORED / "hidden").iterdir()), ids=lambda path: path.name)
def test_a_hidden_file_comes_back_whole(picture):
    found = mazeimg.solve(picture).payload
    assert (found.data, found.confirmed) == (PAYLOAD, True)


def test_the_frame_is_as_documented():
    stream = mazeimg.solve(STORED / "hidden/default.png").extract(channels="rgb", bits=4)
    checksum = zlib.crc32(stream[4:9] + PAYLOAD)
    assert stream.startswith(struct.pack(">4sBII", b"\x89MZI", 1, len(PAYLOAD), checksum) + PAYLOAD)


def test_raw_bytes_come_back():
    flag, solution = (STORED / "flag.txt").read_bytes(), mazeimg.solve(STORED / "raw.png")
    assert solution.extract(channels="r", length=len(flag)) == flag
    assert flag in [finding.data for finding in solution.scan()]


def test_a_nested_maze_opens_to_its_end():
    outer, inner = mazeimg.solve_chain(STORED / "nested.png")
    assert (outer.payload.data, inner.payload.data) == ((STORED / "hidden/r.png").read_bytes(), PAYLOAD)


READERS = {
    "csv": lambda path: np.loadtxt(path, int, delimiter=",", skiprows=1)[:, :2],
    "json": lambda path: json.loads(path.read_text())["path"],
    "npy": np.load,
}


@pytest.mark.parametrize("ending", READERS)
def test_a_saved_path_still_reads_the_payload_and_is_still_what_is_saved(command, here, ending):
    stored, new = here / f"paths/path.{ending}", here / f"new.{ending}"
    points = READERS[ending](stored)
    assert mazeimg.scan("hidden/default.png", points)[0].data == PAYLOAD
    command("solve", "hidden/default.png", "--save-path", new)
    assert np.array_equal(READERS[ending](new), points)
    if ending == "csv":
        assert new.read_text() == stored.read_text()
    if ending == "json":
        assert json.loads(new.read_text()).items() >= json.loads(stored.read_text()).items()


@pytest.mark.skipif(Path("a/b").as_posix() != str(Path("a/b")), reason="the report names POSIX paths")
class TestBatch:
    @pytest.fixture(autouse=True)
    def _in_the_batch_folder(self, here, monkeypatch):
        monkeypatch.chdir(here / "batch")

    def test_it_resumes_and_redoes_only_the_file_that_failed(self, command):
        before, written = lines("results/report.jsonl"), stamps("results")
        table = list(csv.reader(Path("results/report.csv").read_text("utf-8-sig").splitlines()))
        summary = command("batch", *INPUTS, "--csv", "--out-dir", "results", "--json", code=1).json
        assert (summary["total"], summary["skipped"]) == (7, 6)
        assert summary["counts"].items() >= {"solved": 4, "no_path": 1, "needs_ends": 1, "error": 1}.items()
        assert stamps("results").items() >= written.items()
        after = lines("results/report.jsonl")
        assert list(after) == list(before)
        for name, line in before.items():
            if line["status"] != "error":
                assert after[name].pop("batch").items() >= line.pop("batch").items()
                assert after[name].items() >= line.items()
        again = list(csv.reader(Path("results/report.csv").read_text("utf-8-sig").splitlines()))
        for old, new in zip(table, again, strict=True):
            assert old[1] == "error" or new[: len(old)] == old
        page = Path("results/report.html").read_text("utf-8")
        assert all(name in page for name in before)

    def test_one_with_options_resumes_from_the_library(self):
        written = stamps("with-options")
        options = {"start": (1, 0), "end": (11, 8), "passable": "light", "connectivity": 8, "solver": "astar"}
        (line,) = mazeimg.solve_many(["mazes/plain.png"], out_dir="with-options", **options)
        assert line["status"] == "solved"
        assert stamps("with-options").items() >= written.items()
