"""A batch from its first file to its report."""

from __future__ import annotations

import functools
import json
import numbers
import os
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from mazeimg.batching import folder, gallery, needs_ends, sheet, supervisor, table
from mazeimg.batching.inputs import Paths, gather
from mazeimg.batching.journal import Journal, lines_of, page_stem
from mazeimg.batching.plan import Entry, Plan, places_of
from mazeimg.batching.task import Result, Task, failed, stem_for_maze
from mazeimg.core.errors import UsageError, at_least
from mazeimg.core.options import Options
from mazeimg.output import files
from mazeimg.output.records import SCHEMA, Record
from mazeimg.searching import engine_name

_Run = Callable[[Iterable[Task]], Generator[tuple[Task, Result], None, None]]

_IN_FLIGHT = 256
"""How many files another's executor is given at a time, unless `jobs` says."""


class Batch:
    """Making one checks the arguments and finds the files. `results` does the work."""

    def __init__(
        self,
        paths: Paths | None,
        options: Options,
        out_dir: Path,
        *,
        sheet_path: Path | None = None,
        whole_pdfs: bool = True,
        executor: Executor | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        force: bool = False,
        csv: bool = False,
        extras: tuple[str, ...] = (),
    ) -> None:
        if jobs is not None:
            at_least("--jobs", jobs, 1)
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout!r}")
        if executor is not None and not hasattr(executor, "submit"):
            raise UsageError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        engine_name()  # A wrong MAZEIMG_ENGINE would fail every file.
        given = None if sheet_path is None else sheet.read(sheet_path)
        inputs = gather(_files_of(given) if paths is None else paths, out_dir, sheet_path)
        self.plan = Plan(inputs, options, given, whole_pdfs)
        self.out_dir, self.sheet_path, self.executor, self.jobs = out_dir, sheet_path, executor, jobs
        self.timeout, self.home = timeout, Path.cwd()
        self.force = force or callable(options.passable)  # There is no telling whether a function changed.
        self.csv, self.extras = csv, extras
        self.further = 0
        """How many more mazes than one the pages have held so far."""
        self.reports: dict[str, Path] = {}
        """The report's files by their kind. They are known once the folder is ours."""
        self.entries: dict[str, Entry] = {}
        """The files and pages by the path of their outputs. They are known once the pages are counted."""
        self.earlier: Path | None = None
        """Where the last run's report is kept, if this run drops any of its lines."""
        self.to_fill_in: Path | None = None
        """The sheet with a row for each maze that needs ends."""

    @property
    def total(self) -> int:
        """The number of mazes, as far as it is known."""
        return len(self.entries or self.plan.inputs) + self.further

    def results(
        self, on_wait: Callable[[], None] = lambda: None
    ) -> Generator[tuple[Entry, Result], None, None]:
        """One for each maze, as it finishes. The report is written however the loop over them ends.

        `on_wait` is called if another batch is at work in the output folder, before waiting for it.
        """
        with folder.alone_in(self.home / self.out_dir, on_wait), ExitStack() as last, ExitStack() as stack:
            run = self._runner(stack)
            counts = self._count_pages(run)
            entries = self.plan.entries({name: count.get("frames", 1) for name, count in counts.items()})
            self.entries = {self._path(entry.stem): entry for entry in entries}
            journal = last.enter_context(closing(self._open_journal()))
            last.callback(self._finish, journal)  # Once the workers have stopped writing.
            uncounted = {name for name, count in counts.items() if "frames" not in count}
            for entry in (entry for entry in entries if entry.name in uncounted):
                yield from self._note(journal, entry, Result(dict(counts[entry.name])), {})
            tasks = (
                self._task(entry, journal.get(path), counts.get(entry.name, {}).get("sha256"))
                for path, entry in self.entries.items()
                if entry.name not in uncounted
            )
            for task, result in stack.enter_context(closing(run(tasks))):
                entry = self.entries[self._path(task.stem)]
                yield from self._note(journal, entry, result, counts.get(entry.name, {}))

    def _runner(self, stack: ExitStack) -> _Run:
        if self.executor is not None:
            return functools.partial(_as_finished, self.executor, supervisor.run, self.jobs or _IN_FLIGHT)
        jobs = self.jobs or _cores()
        executor = stack.enter_context(ThreadPoolExecutor(jobs))
        workers = stack.enter_context(closing(supervisor.Workers()))
        return functools.partial(_as_finished, executor, workers.run, 4 * jobs)

    def _count_pages(self, run: _Run) -> dict[str, Record]:
        """Workers count, since opening a file can hang or crash as solving it can."""
        options = replace(self.plan.options, frame="all", passable="auto", cost=None)
        tasks = (self._task(Entry(name, "", options, {})) for name in self.plan.to_count())
        with closing(run(tasks)) as counted:
            return {task.name: result.record for task, result in counted}

    def _task(self, entry: Entry, earlier: tuple[Record, ...] = (), digest: str | None = None) -> Task:
        absolute = os.path.isabs(entry.name) and self.out_dir.is_absolute()
        home = os.curdir if absolute else str(self.home)  # Another machine may lack the working directory.
        return Task(
            entry.name,
            entry.stem,
            str(self.out_dir),
            home,
            entry.options,
            self.timeout,
            earlier,
            digest,
            self.extras,
        )

    def _path(self, stem: str) -> str:
        return str(self.out_dir / stem)

    def _note(
        self, journal: Journal, entry: Entry, result: Result, count: Record
    ) -> list[tuple[Entry, Result]]:
        """A result for each maze of a page. Its lines are completed, and added to the report if new."""
        lines = []
        for number, record in enumerate(result.records, 1):
            made = {"sha256": None, "thumbnail": None} | record.get("batch", {})
            made |= {"stem": self._path(stem_for_maze(entry.stem, number)), "options": entry.settings}
            if entry.page is not None:
                record = (
                    record
                    | {"frame": entry.page - 1}
                    | {key: count[key] for key in count.keys() & {"frames"}}
                )
            lines.append(record | {"batch": made})
        if not result.skipped or tuple(lines) != result.records:
            for line in lines:
                journal.add(line)
        self.further += len(result.others)
        return [(entry, Result(line, result.skipped)) for line in lines]

    def _open_journal(self) -> Journal:
        read = [self.home / name for name in (self.sheet_path, *self.plan.options.files_read) if name]
        places = folder.reports(self.home / self.out_dir, read)
        with files.explained(places["jsonl"]):
            if self._drops_any(lines_of(places["jsonl"])):
                self.earlier = self.out_dir / folder.set_aside(places).name
        wanted = ("jsonl", "html", "csv")[: 2 + (self.csv or places["csv"].exists())]  # Or it would go stale.
        self.reports = {kind: self.out_dir / places[kind].name for kind in wanted}
        return Journal(places["jsonl"], self._is_current)

    def _drops_any(self, earlier: Iterable[Record]) -> bool:
        """Whether an earlier line has no successor. Giving ends to a maze that lacked them loses nothing."""
        runs = {(entry.name, json.dumps(entry.settings, sort_keys=True)) for entry in self.entries.values()}
        return any(
            (record["input"], json.dumps(record["batch"].get("options"), sort_keys=True)) not in runs
            and not (record.get("status") in ("needs_ends", "error") and self._entry_of(record))
            for record in earlier
        )

    def _entry_of(self, record: Record) -> Entry | None:
        entry = self.entries.get(page_stem(record))
        return entry if entry is not None and entry.name == record["input"] else None

    def _is_current(self, record: Record) -> bool:
        """Whether an earlier line may stand. An error is tried again, since its cause may have passed."""
        try:
            return (
                not self.force
                and record["schema"] == SCHEMA
                and record["status"] != "error"
                and all(isinstance(path, str) for path in record["files"].values())
                and (entry := self._entry_of(record)) is not None
                and record["batch"]["options"] == entry.settings
            )
        except (KeyError, TypeError, AttributeError):
            return False

    def _finish(self, journal: Journal) -> None:
        out_dir, paths = self.home / self.out_dir, list(self.entries)
        lines = ((entry, journal.get(path)) for path, entry in self.entries.items())
        in_use = self.sheet_path and self.home / self.sheet_path
        with files.explained(out_dir):
            left = needs_ends.leave(out_dir, self.plan, in_use, lines)
        self.to_fill_in = left and (self.sheet_path if left == in_use else self.out_dir / left.name)
        pages = {"html": gallery.page(journal.records(paths), self.out_dir, self.total, self.to_fill_in)}
        if "csv" in self.reports:
            pages["csv"] = table.rows(journal.records(paths))
        files.write_all({self.home / self.reports[kind]: content for kind, content in pages.items()})
        journal.compact(paths)
        inner = {"", *(os.path.dirname(entry.stem) for entry in self.entries.values())}
        folder.sweep(top / name for name in inner for top in (out_dir, out_dir / "thumbnails"))


def _files_of(given: sheet.Sheet | None) -> list[str]:
    """The files of a batch that is given no paths: those of its sheet."""
    if given is None or not given.rows:
        raise UsageError("a batch needs the names of files or folders. The working directory is `.`")
    found = (next(filter(os.path.isfile, places_of(row, given)), None) for row in given.rows)
    return list(filter(None, found)) or [given.rows[0].file]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _as_finished(
    executor: Executor, run: Callable[[Task], Result], window: int, tasks: Iterable[Task]
) -> Generator[tuple[Task, Result], None, None]:
    """Run the tasks, with at most `window` of them in the executor's hands. Its faults become results."""
    pending: dict[Future[Result], Task] = {}
    done: queue.SimpleQueue[Future[Result]] = queue.SimpleQueue()

    def down_to(count: int) -> Iterator[tuple[Task, Result]]:
        while len(pending) > count or not done.empty():
            try:
                future = done.get(timeout=1)  # On Windows, Ctrl-C can't break an endless wait.
            except queue.Empty:
                continue
            task = pending.pop(future)
            try:
                result = future.result()
            except Exception as error:
                result = _lost(task, error)
            yield task, result

    try:
        for task in tasks:
            try:
                future = executor.submit(run, task)
            except Exception as error:
                yield task, _lost(task, error)
                continue
            pending[future] = task
            future.add_done_callback(done.put)
            yield from down_to(window - 1)
        yield from down_to(0)
    finally:
        for future in pending:
            future.cancel()


def _lost(task: Task, error: Exception) -> Result:
    return failed(task.name, f"the executor could not run it ({type(error).__name__}: {error})")
