"""Batching: many files become their outputs and one report."""

from __future__ import annotations

import os
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path

from mazeimg.batching.driver import Batch
from mazeimg.batching.inputs import Paths
from mazeimg.core.options import MAX_PIXELS, Options, Passable
from mazeimg.core.picture import Point
from mazeimg.output.records import Record


def solve_many(
    paths: Paths,
    *,
    out_dir: str | os.PathLike[str] = "outputs",
    executor: Executor | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    force: bool = False,
    csv: bool = False,
    start: Point | None = None,
    end: Point | None = None,
    passable: Passable = "auto",
    connectivity: int = 4,
    cell: int | str = 1,
    solver: str = "bfs",
    allow_outside: bool = False,
    frame: int = 0,
    max_pixels: int = MAX_PIXELS,
) -> Generator[Record, None, None]:
    """Solve files and folders, and yield each file's line of `report.jsonl` as it finishes.

    The work goes on while you iterate. A file that fails is a line like any other, and raises nothing.

    out_dir: where the outputs and the report go.
    executor: any `concurrent.futures.Executor`, such as a Dask client's. It is left running.
    jobs: how many files at a time: by default one for each core, or 256 with an executor.
    timeout: the most seconds that one file may take.
    force: redo the files that an earlier run finished.
    csv: also write `report.csv`.

    The other arguments are those of `solve`.
    """
    options = Options(
        start=start,
        end=end,
        passable=passable,
        connectivity=connectivity,
        cell=cell,
        solver=solver,
        allow_outside=allow_outside,
        frame=frame,
        max_pixels=max_pixels,
    )
    batch = Batch(
        paths, options, Path(out_dir), executor=executor, jobs=jobs, timeout=timeout, force=force, csv=csv
    )

    def records() -> Generator[Record, None, None]:
        with closing(batch.results()) as results:
            for result in results:
                yield result.record

    return records()
