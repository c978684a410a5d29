"""`mazeimg batch`."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mazeimg.batching.driver import Batch
from mazeimg.cli import console
from mazeimg.cli.options import OutDir, with_options
from mazeimg.core.escaping import printable
from mazeimg.core.options import Options
from mazeimg.output.records import SCHEMA

_MOST_NAMED = 50


class _Tally:
    """What the summary needs to know."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.failures: list[tuple[str, str, str]] = []
        self.skipped = self.payloads = 0


@with_options
def command(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, and folders to search for pictures.")
    ],
    options: Options,
    out_dir: OutDir = Path("outputs"),
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", metavar="N", help="Files at a time. Default: one for each core."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="Give up on a file that takes longer.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Redo the files that an earlier run finished.")
    ] = False,
    csv: Annotated[bool, typer.Option("--csv", help="Also write report.csv, for spreadsheets.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary as one JSON object.")] = False,
) -> None:
    """Solve files and folders in parallel, into a report. Run it again to carry on where it stopped."""
    batch = Batch(paths, options, out_dir, jobs=jobs, timeout=timeout, force=force, csv=csv)
    tally, total = _Tally(), len(batch.inputs)
    try:
        with _progress(total) as advance, closing(batch.results()) as results:
            for result in results:
                record = result.record
                tally.counts[record["status"]] += 1
                tally.skipped += result.skipped
                tally.payloads += bool(record.get("payload"))
                if record["status"] != "solved":
                    tally.failures.append((record["input"], record["status"], record.get("message", "")))
                advance(result.skipped, len(tally.failures))
    except KeyboardInterrupt:
        again = (
            "Run it again without --force to carry on" if force else "The same command carries on from there"
        )
        console.note(f"after {tally.counts.total():,} of {total:,} files. {again}", "stopped  ")
        raise
    tally.failures.sort()
    if as_json:
        _emit(batch, tally)
    else:
        _summarise(batch, tally)
    if tally.failures:
        raise typer.Exit(1)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[bool, int], None]]:
    """A bar on a terminal. It gives the function to call for each file, with the count of failures."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield lambda skipped, failures: None
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), "{task.description}")
    clock = (progress.TimeRemainingColumn(), "left")
    with progress.Progress(*columns, *clock, console=Console(stderr=True), transient=True) as bar:
        task, worked = bar.add_task("files", total=total), False

        def advance(skipped: bool, failures: int) -> None:
            nonlocal worked
            if not (skipped or worked):  # The pace of skipping says nothing about the time left.
                bar.reset(task, completed=int(bar.tasks[0].completed))
                worked = True
            bar.update(
                task, advance=1, description=f"files, {failures:,} not solved" if failures else "files"
            )

        yield advance


def _emit(batch: Batch, tally: _Tally) -> None:
    console.emit(
        {
            "schema": SCHEMA,
            "status": "error" if tally.failures else "solved",
            **({"message": f"{len(tally.failures):,} not solved"} if tally.failures else {}),
            "total": len(batch.inputs),
            "counts": dict(sorted(tally.counts.items())),
            "skipped": tally.skipped,
            "failures": [name for name, _, _ in tally.failures],
            "files": {kind: str(path) for kind, path in batch.reports.items()},
        }
    )


def _summarise(batch: Batch, tally: _Tally) -> None:
    for name, status, message in tally.failures[:_MOST_NAMED]:
        told = message if status == "error" and name in message else f"{name}: {message}"
        console.fail(printable(told))
    if (more := len(tally.failures) - _MOST_NAMED) > 0:
        console.fail(f"and {more:,} more, which the report names")
    total = len(batch.inputs)
    parts = [f"{tally.counts['solved']:,} of {total:,} {'file' if total == 1 else 'files'}"]
    if tally.payloads:
        parts.append(f"{tally.payloads:,} with hidden data")
    console.say(", ".join(parts), "solved   ")
    if tally.skipped:
        console.say(f"{tally.skipped:,} unchanged since the last run (--force redoes them)", "skipped  ")
    for path in batch.reports.values():
        console.say(str(path), "wrote    ")
