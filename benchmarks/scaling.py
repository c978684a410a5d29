"""Each command beside itself, with ten times the pixels."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

import mazeimg
import subjects
from measure import MAZEIMG, Run, agree, duration, fastest, megabytes, table, times

_SIZES = ("idle", "small", "large")
_COMMANDS = {
    "generate": "generate --size {cells} --seed 1 -o made.png",
    "hide": "hide {size}.bin --seed 1 -o {size}-carrier.png",
    "solve": "solve {size}.png",
    "solve, with a payload": "solve {size}-carrier.png",
    "extract": "extract {size}-carrier.png -o raw.bin",
    "scan": "scan {size}-carrier.png",
    "inspect": "inspect {size}.png",
    "batch": "batch {size}.png --force",
}


def _growth(idle: float, small: float, large: float) -> float:
    return (large - idle) / (small - idle) if small > idle else float("nan")


def _row(name: str, runs: list[Run]) -> list[str]:
    seconds, peaks = [each.seconds for each in runs], [each.peak for each in runs]
    slower, larger = _growth(*seconds), _growth(*peaks)
    return [
        name,
        " / ".join(map(duration, seconds)),
        times(slower),
        " / ".join(map(megabytes, peaks)),
        times(larger),
    ]


def scaling(quick: bool) -> None:
    """Ten times the pixels, for every command"""
    tiles, side, count = (1, 100, 10_000) if quick else (6, 500, 300_000)
    cells = dict(zip(_SIZES, ("4x4", f"{side}x{side}", f"{5 * side}x{2 * side}"), strict=True))
    masks = (
        mazeimg.generate(4, seed=1).mask,
        subjects.tiled(tiles, tiles),
        subjects.tiled(5 * tiles, 2 * tiles),
    )
    for size, mask, length in zip(_SIZES, masks, (100, count, 10 * count), strict=True):
        Image.fromarray(mask).save(f"{size}.png", compress_level=1)
        Path(f"{size}.bin").write_bytes(np.random.default_rng(1).bytes(length))
    rows = []
    for name, line in _COMMANDS.items():
        commands = [(*MAZEIMG, *line.format(size=size, cells=cells[size]).split()) for size in _SIZES]
        rows.append(_row(name, fastest(commands, 1 if quick else 2)))
    for size in _SIZES:
        (found,) = Path("outputs").glob(f"{size}-carrier.payload.*")
        agree("what was hidden and what was found", Path(f"{size}.bin").read_bytes(), found.read_bytes())
    table(["command", "time: idle / 1 / 10", "growth", "peak: idle / 1 / 10", "growth"], rows)
