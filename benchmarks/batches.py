"""`mazeimg batch` beside a loop over `mazeimg solve`, and beside itself."""

from __future__ import annotations

import io
import json
import shutil
from collections.abc import Callable
from pathlib import Path

from PIL import Image

import mazeimg
import subjects
from measure import MAZEIMG, Run, agree, duration, megabytes, run, table, times

_DISTINCT = 20
"""How many different mazes the files are copies of. Nothing is cached by content. The loop solves these."""

_KINDS: dict[str, Callable[[int], Image.Image]] = {
    "plain": lambda seed: mazeimg.generate(320, seed=seed).image(),
    "payload": subjects.like_the_challenge,
}


def _fill(folder: str, kind: str, count: int, distinct: int) -> list[Path]:
    contents = []
    for seed in range(distinct):
        _KINDS[kind](seed).save(buffer := io.BytesIO(), "PNG")
        contents.append(buffer.getvalue())
    Path(folder).mkdir()
    paths = [Path(folder, f"{k:05}.png") for k in range(count)]
    for k, path in enumerate(paths):
        path.write_bytes(contents[k % distinct])
    return paths


def _batch(folder: str, jobs: int, answers: list[object], count: int, resume: bool = False) -> Run:
    if not resume:
        shutil.rmtree("outputs", ignore_errors=True)
    done = run(*MAZEIMG, "batch", folder, "--jobs", jobs)
    records = map(json.loads, Path("outputs/report.jsonl").read_bytes().splitlines())
    expected = [answers[k % len(answers)] for k in range(count)]
    agree(
        "the batch's answers and solve's", [(each["length"], each["payload"]) for each in records], expected
    )
    return done


def batch(quick: bool) -> None:
    """`mazeimg batch` on 641x641 mazes"""
    count, distinct = (20, 3) if quick else (1000, _DISTINCT)
    speeds, sizes = [], []
    for kind in _KINDS:
        sample = [
            run(*MAZEIMG, "solve", path, "--json") for path in _fill(kind, kind, count, distinct)[:distinct]
        ]
        answers: list[object] = [(each.record["length"], each.record["payload"]) for each in sample]
        loop = sum(each.seconds for each in sample) * count / distinct
        one, two = (_batch(kind, jobs, answers, count) for jobs in (1, 2))
        gain, scale = loop / two.seconds, one.seconds / two.seconds
        again = _batch(kind, 2, answers, count, resume=True)
        speeds.append(
            [
                f"{count:,} {kind}",
                *map(duration, (loop, one.seconds, two.seconds, again.seconds)),
                times(gain),
                times(scale),
            ]
        )
        if kind == "plain":
            _fill("more", kind, 10 * count, distinct)
            many = _batch("more", 2, answers, 10 * count)
            slower, larger = many.seconds / two.seconds, many.peak / two.peak
            sizes = [
                ["time", duration(two.seconds), duration(many.seconds), times(slower)],
                ["peak", megabytes(two.peak), megabytes(many.peak), times(larger)],
            ]
    loop_head = f"loop (from {distinct} files)"
    table(["mazes", loop_head, "1 worker", "2 workers", "run again", "2 over the loop", "2 over 1"], speeds)
    table(["plain, 2 workers", f"{count:,} files", f"{10 * count:,} files", "growth"], sizes)
