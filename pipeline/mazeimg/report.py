"""Solving one file into its outputs and its JSON record, for `solve` and for `batch`."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mazeimg import api, files, pathfile
from mazeimg.errors import MazeError, NeedsEndsError, NoPathError, at_least, memory_guard
from mazeimg.model import Maze, Options
from mazeimg.picture import Picture
from mazeimg.solution import Solution
from mazeimg.stages import overlay
from mazeimg.stages.load import Source, load

SCHEMA = 1
Record = dict[str, Any]

_MOST_CANDIDATES = 100


@dataclass(frozen=True)
class Outputs:
    """What to write, and where."""

    folder: Path
    stem: str
    overlay: Path | None = None
    """The solved picture's name, where it is not to be `folder/stem.solved.png`."""
    color: str | None = None
    scale: int | None = None
    path: Path | None = None
    depth: int = 1
    """How many nested mazes to follow."""

    def __post_init__(self) -> None:
        if self.overlay is not None:
            files.check_suffix(self.overlay, [*files.PICTURES, ".svg"], "-o")
        if self.path is not None:
            files.check_suffix(self.path, pathfile.SUFFIXES, "--save-path")
        if self.color is not None:
            overlay.as_rgb(self.color)
        at_least("--scale", 1 if self.scale is None else self.scale, 1)
        at_least("--max-depth", self.depth, 1)

    def named(self, ending: str) -> Path:
        return self.folder / f"{self.stem}.{ending}"


class Outcome(NamedTuple):
    record: Record
    solution: Solution | None = None
    error: MazeError | None = None
    picture: Picture | None = None
    """The picture that was written: the overlay, or the tinted one where there is no path."""
    located: tuple[Picture, Maze] | None = None
    """What was searched, where it came to that."""


def stem_of(name: str) -> str:
    return "stdin" if name == "-" else Path(name).stem


def summary(solution: Solution) -> Record:
    """The keys that every command reports about a solved maze."""
    return {
        "size": list(solution.picture.size),
        "passable": solution.passable,
        "reading": solution.maze.layout.kind,
        "start": list(solution.start),
        "end": list(solution.end),
        "length": len(solution.path),
        "solver": solution.options.solver,
        "visited": solution.visited,
        "notes": list(solution.notes),
        "warnings": list(solution.warnings),
    }


def success(name: str, solution: Solution) -> Record:
    return {"schema": SCHEMA, "input": name, "status": "solved", **summary(solution)}


def failure(name: str | None, error: MazeError) -> Record:
    record: Record = {"schema": SCHEMA, "input": name, "status": error.status, "message": str(error)}
    if isinstance(error, NeedsEndsError):
        record["candidates"] = [list(point) for point in error.candidates[:_MOST_CANDIDATES]]
    return record | {"payload": None, "files": {}, "warnings": []}


def solve_file(source: str | Path, options: Options, outputs: Outputs) -> Outcome:
    """Solve, and write the results. A failure is returned, not raised."""
    name = os.fspath(source)
    located, seen = None, {}
    try:
        with memory_guard():
            picture = load(source, frame=options.frame, max_pixels=options.max_pixels)
            seen = {"size": list(picture.size)}
            located = picture, api.read(picture, options)
            try:
                solution = api.walk(*located, options)
            except NoPathError as error:
                return _write_break(error, located, outputs, name, source)
            return _write_solved(solution, outputs, name, source)
    except MazeError as error:
        return Outcome(failure(name, error) | seen, error=error, located=located)


def _write_break(
    error: NoPathError, located: tuple[Picture, Maze], outputs: Outputs, name: str, source: Source
) -> Outcome:
    picture, maze = located
    ends = {key: list(maze.layout.pixel(at)) for key, at in (("start", maze.start), ("end", maze.end))}
    record = failure(name, error) | {"size": list(picture.size), "passable": maze.layout.rule, **ends}
    tinted = None
    if error.picture is not None:
        tinted, target = overlay.enlarge(error.picture, outputs.scale), outputs.named("reach.png")
        files.write(target, files.encode(tinted), [source])
        record["files"] = {"reach": str(target)}
    return Outcome(record, None, error, tinted, located)


def _write_solved(solution: Solution, outputs: Outputs, name: str, source: Source) -> Outcome:
    record: Record = {**success(name, solution), "payload": None}
    written: dict[str, tuple[Path, bytes]] = {}
    drawn = None
    target = outputs.overlay or outputs.named("solved.png")
    if target.suffix.lower() == ".svg":
        from mazeimg.stages.overlay import line

        rgb = None if outputs.color is None else overlay.as_rgb(outputs.color)
        content = line.svg(solution.picture, solution.maze, solution.path, rgb, outputs.scale or 1)
    else:
        drawn = solution.drawn(outputs.color, outputs.scale)
        content = files.encode(drawn, target.suffix.lower())
    written["overlay"] = target, content
    last = solution
    if outputs.depth > 1:
        record["chain"] = []
        for last in api.follow(solution, outputs.depth):
            record["chain"].append(summary(last) | {"payload": last.payload and last.payload.record()})
        if len(record["chain"]) == outputs.depth and last.payload:
            record["warnings"].append(f"stopped after {outputs.depth} mazes; --max-depth goes further")
    if last.payload is not None:
        record["payload"] = last.payload.record()
        written["payload"] = outputs.named(f"payload.{last.payload.extension}"), last.payload.data
        if not last.payload.confirmed and last.payload.extension != "txt":
            cause = f": {last.payload.preview}" if last.payload.preview else ""
            record["warnings"].append(
                f"the {last.payload.type} payload could not be checked to its end{cause}"
            )
    if outputs.path is not None:
        written["path"] = (
            outputs.path,
            pathfile.encode(solution.picture, solution.path, outputs.path.suffix.lower()),
        )
    files.write_all(dict(written.values()), [source])
    record["files"] = {kind: str(path) for kind, (path, _) in written.items()}
    return Outcome(record, solution, None, drawn, (solution.picture, solution.maze))
