"""Looking after the output folder: one batch at a time, no half-written files, and no report lost."""

from __future__ import annotations

import itertools
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mazeimg.batching import table
from mazeimg.output import files

_STILL_SECONDS = 1
"""A partial file that stays as it is for this long has no writer. A live one lasts for milliseconds."""

_held: set[tuple[int, Path]] = set()
"""The folders that each thread has locked, so that none waits for itself."""


@contextmanager
def alone_in(folder: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Wait until no other batch works in `folder`, and keep others waiting. A kill releases the lock.

    Windows can't lock a folder. There the first batch's open report.jsonl turns a second one away.
    """
    holder = threading.get_ident(), folder.resolve()
    with ExitStack() as stack:
        if sys.platform != "win32" and holder not in _held:
            import fcntl

            # Some network mounts have no locks. A folder that can't be made is reported with the report.
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                handle = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, handle)
                try:
                    fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    on_wait()
                    fcntl.flock(handle, fcntl.LOCK_EX)
                stack.callback(fcntl.flock, handle, fcntl.LOCK_UN)  # A forked pool shares the handle.
                _held.add(holder)
                stack.callback(_held.remove, holder)
        yield


def sweep(folders: Iterable[Path]) -> None:
    """Delete the partial files that killed workers left, and none that something is still writing."""
    sizes = {}
    for folder in folders:
        for partial in folder.glob(f".*{files.PARTIAL}"):
            with suppress(OSError):
                sizes[partial] = partial.stat().st_size
    if sizes:
        time.sleep(_STILL_SECONDS)
    for partial, size in sizes.items():
        with suppress(OSError):
            if partial.stat().st_size == size:
                partial.unlink()


def set_aside(folder: Path) -> Path:
    """Keep the folder's report as `report.N.*`, with the first N that is free. Gives its lines' new path."""
    numbered = (folder / f"report.{number}.jsonl" for number in itertools.count(1))
    kept = next(
        path
        for path in numbered
        if not any(os.path.lexists(path.with_suffix(ending)) for ending in (".jsonl", ".html", ".csv"))
    )
    with (folder / "report.jsonl").open("rb") as lines:  # Copied, since some of its lines may still hold.
        files.write(kept, lines)
    if (folder / "report.html").is_file():
        os.replace(folder / "report.html", kept.with_suffix(".html"))
    if table.is_ours(folder / "report.csv"):
        os.replace(folder / "report.csv", kept.with_suffix(".csv"))
    return kept
