"""Clocks, a gauge for memory, and tables."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

MAZEIMG = (sys.executable, "-m", "mazeimg")

_clock = time.perf_counter if sys.platform == "win32" else time.thread_time
"""Windows counts processor time only to a sixty-fourth of a second."""

# A process is charged with the memory of the one that started it, so a small one does the starting.
_GAUGE = """
import subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[2:])
seconds, peak = time.perf_counter() - began, "nan"
if sys.platform != "win32":
    import resource
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
with open(sys.argv[1], "w") as file:
    print(seconds, peak, file=file)
sys.exit(code)
"""


class Disagreement(Exception):
    """An answer is wrong, so its time means nothing."""


class Run(NamedTuple):
    seconds: float
    peak: float
    """The most resident bytes of any one of its processes. Not a number on Windows."""
    out: bytes

    @property
    def record(self) -> Any:
        return json.loads(self.out)


def agree(what: str, *answers: object) -> None:
    if any(answer != answers[0] for answer in answers):
        raise Disagreement(f"{what}: {' against '.join(repr(answer)[:100] for answer in answers)}")


def run(*command: object) -> Run:
    """Run a program, which must succeed, in the working directory."""
    words = [str(word) for word in command]
    done = subprocess.run([sys.executable, "-S", "-c", _GAUGE, ".gauge", *words], capture_output=True)
    if done.returncode:
        raise Disagreement(f"{' '.join(words)} failed: {done.stderr.decode(errors='replace')[-500:]}")
    seconds, peak = map(float, Path(".gauge").read_text().split())
    return Run(seconds, peak, done.stdout)


def fastest(commands: Sequence[Sequence[object]], rounds: int) -> list[Run]:
    """Each command's best run. They take turns, so that a busy spell falls on all alike."""
    runs = [[run(*command) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*runs, strict=True)]


def timed(call: Callable[[], Any], budget: float) -> tuple[float, Any]:
    """A call's least processor time, repeated until `budget` seconds are spent, and its answer."""
    times: list[float] = []
    while sum(times) < budget:
        began = _clock()
        answer = call()
        times.append(_clock() - began)
    return min(times), answer


def duration(seconds: float) -> str:
    return f"{seconds:#.3g}".rstrip(".") + " s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def megabytes(count: float) -> str:
    return "unknown" if math.isnan(count) else f"{count / 1e6:,.0f} MB"


def times(ratio: float) -> str:
    return "unknown" if math.isnan(ratio) else f"{ratio:.{2 if ratio < 3 else 1 if ratio < 100 else 0}f}x"


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Print Markdown that also reads well in a terminal."""
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    for row in (head, ["-" * width for width in widths], *rows):
        print("|", " | ".join(map(str.ljust, row, widths)), "|")
    print(flush=True)
