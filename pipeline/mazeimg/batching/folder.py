"""Looking after the output folder: one batch at a time, no half-written files, and no report lost."""

from __future__ import annotations

import itertools
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mazeimg.batching import table
from mazeimg.output import files
from mazeimg.output.destination import numbered

_BEGINNINGS = {
    "jsonl": rb'\{"schema": \d+, "input": .*"batch": \{',  # The JSON of `solve` has no `batch`.
    "html": rb"(?s)<!doctype html>.*<title>mazeimg report</title>",
    "csv": re.escape(table.header(table.FIRST_COLUMNS).rstrip()),
}
"""How each file of a report begins, in every release."""
_HEAD_BYTES = 1 << 24
"""Room for a first line with the moves of a huge maze."""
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


def reports(folder: Path, read: Iterable[object]) -> dict[str, Path]:
    """The report's files by their kind: `report.<kind>`, or `report~2.<kind>` if that is the user's own."""
    inputs = list(read)

    def is_free(path: Path) -> bool:
        return not os.path.lexists(path) or (is_report(path) and not files.is_among(path, inputs))

    return {kind: next(filter(is_free, numbered(folder / "report", f".{kind}"))) for kind in _BEGINNINGS}


def is_report(path: Path) -> bool:
    """Whether a batch of any release wrote this file, or it is empty."""
    if not path.is_file():
        return False
    with files.explained(path), path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return not head or re.match(_BEGINNINGS[path.suffix[1:]], head) is not None


def set_aside(report: Mapping[str, Path]) -> Path:
    """Keep the report's files as `report.N.*`, with the first N that is free. Returns its lines' new path."""
    names = (report["jsonl"].with_name(f"report.{number}.jsonl") for number in itertools.count(1))
    kept = next(
        path for path in names if not any(os.path.lexists(path.with_suffix(f".{kind}")) for kind in report)
    )
    with report["jsonl"].open("rb") as lines:  # Copied, since some of its lines may still hold.
        files.write(kept, lines)
    for kind in ("html", "csv"):
        if report[kind].is_file():
            os.replace(report[kind], kept.with_suffix(f".{kind}"))
    return kept
