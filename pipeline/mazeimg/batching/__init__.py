"""Batching: many files become their outputs and one report."""

from __future__ import annotations

import os
from collections.abc import Generator
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import Any

from mazeimg.batching import extras
from mazeimg.batching.driver import Batch
from mazeimg.batching.inputs import Paths
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options, takes_keywords
from mazeimg.output.records import Record


@takes_keywords
def solve_many(
    paths: Paths,
    *,
    out_dir: str | os.PathLike[str] = "outputs",
    options: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    force: bool = False,
    csv: bool = False,
    save_path: extras.Forms = None,
    save_distances: extras.Forms = None,
    convert: extras.Forms = None,
    **keywords: Any,
) -> Generator[Record, None, None]:
    """Solve files and folders, and yield each maze's line of `report.jsonl` as it finishes.

    The work goes on while you iterate. A file that fails is a line like any other, and raises nothing.
    Each page of a PDF is taken, unless `frame` is given, and each maze of a page.

    out_dir: where the outputs and the report go.
    options: a CSV file with the column `file`, whose other columns give that file its own keywords.
    executor: any `concurrent.futures.Executor`, such as a Dask client's. It is left running.
    jobs: how many mazes at a time: by default one for each core, or 256 with an executor.
    timeout: the most seconds that one maze may take.
    force: redo the mazes that an earlier run finished.
    csv: also write `report.csv`.
    save_path, save_distances, convert: the forms in which to write those for each maze, as `"csv"` or a list.

    The other arguments are those of `solve`.
    """
    if options is not None and not isinstance(options, str | os.PathLike):
        raise UsageError(f"options takes the path of a CSV file, not a {type(options).__name__}")
    batch = Batch(
        paths,
        Options.of(**keywords),
        Path(out_dir),
        sheet_path=None if options is None else Path(options),
        whole_pdfs="frame" not in keywords,
        executor=executor,
        jobs=jobs,
        timeout=timeout,
        force=force,
        csv=csv,
        extras=extras.endings(save_path, save_distances, convert),
    )

    def records() -> Generator[Record, None, None]:
        with closing(batch.results()) as results:
            for _, result in results:
                yield result.record

    return records()
