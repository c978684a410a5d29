"""The options sheets and the report of release 0.2.0 open whole."""

import json
import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.sep != "/", reason="the report names POSIX paths")

INPUTS = ["mazes", *(f"mazes/{name}.txt" for name in ("hill", "ice", "ring", "three", "unsure", "word"))]


@pytest.fixture(autouse=True)
def _in_the_release_s_folder(here, monkeypatch):
    monkeypatch.chdir(here / "0.2.0")


def lines(folder):
    return [json.loads(line) for line in Path(folder, "report.jsonl").read_text().splitlines()]


def test_a_sheet_with_every_column_gives_the_routes_that_it_gave(command):
    command("batch", *INPUTS, "--options", "options.csv", "--out-dir", "new", "-j", 1, code=1)
    keys = ("input", "frame", "status", "start", "end", "length", "text")
    for old, new in zip(lines("results"), lines("new"), strict=True):
        assert {key: new[key] for key in keys if key in old} == {key: old[key] for key in keys if key in old}
        assert new.get("cost") == pytest.approx(old.get("cost"))
        assert new["batch"]["options"] == old["batch"]["options"]


def test_the_sheet_that_the_batch_wrote_redoes_only_the_maze_that_was_filled_in(command):
    before = lines("results")
    flags = ["--options", "filled.csv", "--out-dir", "results", "--json"]
    summary = command("batch", *INPUTS, *flags).json
    assert (summary["total"], summary["skipped"], summary["warnings"]) == (12, 11, [])
    for old, new in zip(before, lines("results"), strict=True):
        if old["status"] == "solved":
            assert new.pop("batch").items() >= old.pop("batch").items()
            assert new.items() >= old.items()
        else:
            assert (new["start"], new["end"]) == ([1, 0], [3, 0])
    assert {path.name for path in Path("results").glob("report.*l")} == {"report.jsonl", "report.html"}
