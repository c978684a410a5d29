"""The whole `mazeimg solve`, from the start of Python to the last file written."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

import mazeimg
import subjects
from measure import MAZEIMG, agree, duration, fastest, megabytes, run, table, timed, times

_PEER = Path(__file__).resolve().with_name("peer.py")
FLOOR = """
import sys, zlib
from PIL import Image
Image.MAX_IMAGE_PIXELS = None
Image.open(sys.argv[1]).save("floor.png", compress_level=1, compress_type=zlib.Z_RLE)
"""


def _rgb(file: str) -> bytes:
    with Image.open(file) as image:
        return image.convert("RGB").tobytes()


def solve(quick: bool) -> None:
    """`mazeimg solve` beside a script that knows the answers, and the floor"""
    rows = []
    for name, rounds in (("challenge", 15), ("perfect4k", 3)):
        maze = subjects.subject(name)
        commands = [
            (*MAZEIMG, "solve", maze.file),
            (sys.executable, _PEER, maze.file, maze.floor, *maze.start, *maze.end),
            (sys.executable, "-c", FLOOR, maze.file),
        ]
        record = run(*commands[0], "--json").record
        ours, peer, floor = (each.seconds for each in fastest(commands, 1 if quick else rounds))
        agree(f"the overlays of {name}", _rgb(record["files"]["overlay"]), _rgb("peer.png"))
        if name == "challenge":
            agree("the payload's type", (record["payload"] or {}).get("type"), "zip")
            payload = Path(record["files"]["payload"]).read_bytes()
            agree("the payloads", payload, Path("peer.bin").read_bytes()[: len(payload)])
        rows.append([maze.name, *map(duration, (ours, peer, floor)), times(peer / ours)])
    table(["maze", "mazeimg solve", "script", "floor", "over the script"], rows)


def memory(quick: bool) -> None:
    """Peak memory of `mazeimg solve` on a huge 1-bit maze"""
    tiles = 6 if quick else 30
    mask = subjects.tiled(tiles, tiles)
    side = len(mask)
    Image.fromarray(mask).save("huge.png", compress_level=1)
    ours, floor = run(*MAZEIMG, "solve", "huge.png", "--json"), run(sys.executable, "-c", FLOOR, "huge.png")
    agree("the length", ours.record["length"], len(mazeimg.find_path(mask, (1, 0), (side - 2, side - 1))))
    agree("the overlay's size", mazeimg.load(ours.record["files"]["overlay"]).size, (side, side))
    rows = [
        [
            f"{name}, {side}x{side}",
            duration(each.seconds),
            megabytes(each.peak),
            f"{each.peak / mask.size:.2f}",
        ]
        for name, each in (("mazeimg solve", ours), ("floor", floor))
    ]
    table(["work", "time", "peak", "bytes a pixel"], rows)


def solvers(quick: bool) -> None:
    """The solvers beside each other"""
    maze, names = subjects.subject("challenge" if quick else "perfect2k"), ("bfs", "dfs", "astar")
    mask, commands = maze.mask(), [(*MAZEIMG, "solve", maze.file, "--solver", name) for name in names]
    calls = [
        timed(partial(mazeimg.find_path, mask, maze.start, maze.end, solver=name), 0.5) for name in names
    ]
    agree(f"the paths through {maze.name}", *(path.tobytes() for _, path in calls))
    runs = fastest(commands, 1 if quick else 3)
    rows = [
        [
            f"`{name}`",
            duration(call),
            times(call / calls[0][0]),
            duration(each.seconds),
            times(each.seconds / runs[0].seconds),
        ]
        for name, (call, _), each in zip(names, calls, runs, strict=True)
    ]
    table([f"solver, on {maze.name}", "find_path", "against bfs", "mazeimg solve", "against bfs"], rows)


def photo(quick: bool) -> None:
    """`mazeimg solve` on a 12-megapixel photo"""
    import cv2
    from scipy.spatial import KDTree

    maze, corridor, wall = mazeimg.generate(20, seed=1), 100, 14
    sheet = np.asarray(maze.image(corridor, wall).convert("L"))
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * len(sheet)
    tilt = cv2.getPerspectiveTransform(
        corners, np.float32([[850, 380], [3150, 300], [3330, 2700], [700, 2620]])
    )
    seen = cv2.GaussianBlur(cv2.warpPerspective(sheet, tilt, (4000, 3000), borderValue=255), (0, 0), 2)
    lit = (40 + 0.75 * seen.astype(np.float32)) * np.linspace(1, 0.6, 4000, dtype=np.float32)
    grain = 4 * np.random.default_rng(1).standard_normal((3000, 4000, 3), np.float32)
    pixels = (lit[..., None] * np.float32([1, 0.96, 0.88]) + grain).clip(0, 255).astype(np.uint8)
    Image.fromarray(pixels).save("photo.jpg", quality=90)

    command = (*MAZEIMG, "solve", "photo.jpg")
    run(*command, "--save-path", "path.npy")
    cells = mazeimg.find_path(maze.mask, maze.start, maze.end)[1::2] // 2
    centres = cv2.perspectiveTransform(np.float32([cells * (corridor + wall) + wall + corridor / 2]), tilt)[0]
    astray = KDTree(np.load("path.npy")).query(centres)[0].max()
    agree("the route passes through every cell of the solution", bool(astray < 0.75 * corridor), True)
    ours, floor = fastest([command, (sys.executable, "-c", FLOOR, "photo.jpg")], 1 if quick else 3)
    row = ["4000x3000 JPEG", duration(ours.seconds), duration(floor.seconds), megabytes(ours.peak)]
    table(["picture", "mazeimg solve", "floor", "peak"], [row])
