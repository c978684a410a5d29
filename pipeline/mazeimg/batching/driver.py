"""A batch from its first file to its report."""

from __future__ import annotations

import dataclasses
import hashlib
import numbers
import operator
import os
import pickle
import queue
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import numpy as np

from mazeimg.batching import gallery, supervisor, table
from mazeimg.batching.inputs import Input, Paths, gather
from mazeimg.batching.journal import Journal
from mazeimg.batching.task import Result, Task, failed
from mazeimg.core import rules
from mazeimg.core.errors import UsageError, at_least
from mazeimg.core.options import Options
from mazeimg.output import files
from mazeimg.output.records import SCHEMA, Record
from mazeimg.searching import engine_name

_IN_FLIGHT = 256
"""How many files another's executor is given at a time, unless `jobs` says."""


class Batch:
    """Making one checks the arguments and finds the files. `results` does the work."""

    def __init__(
        self,
        paths: Paths,
        options: Options,
        out_dir: Path,
        *,
        executor: Executor | None = None,
        jobs: int | None = None,
        timeout: float | None = None,
        force: bool = False,
        csv: bool = False,
    ) -> None:
        if jobs is not None:
            at_least("--jobs", jobs, 1)
        if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
            raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout!r}")
        if executor is not None and not hasattr(executor, "submit"):
            raise UsageError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        _check(options)
        self.inputs = gather(paths, out_dir)
        self.options, self.out_dir, self.executor, self.jobs = options, out_dir, executor, jobs
        self.timeout, self.home = timeout, Path.cwd()
        self.force = force or callable(options.passable)  # There is no telling whether a function changed.
        self.settings = _settings(options)
        self.reports = {kind: out_dir / f"report.{kind}" for kind in ("jsonl", "html", "csv")[: 2 + csv]}

    def results(self) -> Generator[Result, None, None]:
        """One for each input, as it finishes. The report is written however the loop over them ends."""
        stems = dict(self.inputs)
        journal = Journal(self.home / self.reports["jsonl"], lambda record: self._is_current(record, stems))
        with closing(journal), ExitStack() as stack:
            stack.callback(self._finish, journal)
            executor = self.executor
            if executor is None:
                jobs = self.jobs or _cores()
                executor = stack.enter_context(ThreadPoolExecutor(jobs))
                workers = stack.enter_context(closing(supervisor.Workers()))
                run, window = workers.run, 4 * jobs
            else:
                run, window = supervisor.run, self.jobs or _IN_FLIGHT
            tasks = (self._task(item, journal.get(item.name)) for item in self.inputs)
            for task, result in stack.enter_context(closing(_as_finished(executor, run, tasks, window))):
                if not result.skipped:
                    made = {"sha256": None, "thumbnail": None} | result.record.get("batch", {})
                    result.record["batch"] = made | self._terms(task.stem)
                    journal.add(result.record)
                yield result

    def _task(self, item: Input, earlier: Record | None) -> Task:
        absolute = os.path.isabs(item.name) and self.out_dir.is_absolute()
        home = os.curdir if absolute else str(self.home)  # Another machine may lack the working directory.
        return Task(item.name, item.stem, str(self.out_dir), home, self.options, self.timeout, earlier)

    def _terms(self, stem: str) -> Record:
        """All but its content that a file's result depends on."""
        return {"stem": str(self.out_dir / stem), "options": self.settings}

    def _is_current(self, record: Record, stems: dict[str, str]) -> bool:
        """Whether an earlier line may stand. An error is tried again, since its cause may have passed."""
        try:
            return (
                not self.force
                and record["schema"] == SCHEMA
                and record["status"] != "error"
                and all(isinstance(path, str) for path in record["files"].values())
                and all(
                    record["batch"][key] == term for key, term in self._terms(stems[record["input"]]).items()
                )
            )
        except (KeyError, TypeError, AttributeError):
            return False

    def _finish(self, journal: Journal) -> None:
        names = [item.name for item in self.inputs]
        pages = {self.reports["html"]: gallery.page(journal.records(names), self.out_dir, len(names))}
        if "csv" in self.reports:
            pages[self.reports["csv"]] = table.rows(journal.records(names))
        files.write_all({self.home / path: content for path, content in pages.items()})
        journal.compact(names)
        # A worker that was killed may have been writing.
        for folder in {"", *(os.path.dirname(item.stem) for item in self.inputs)}:
            for place in (
                self.home / self.out_dir / folder,
                self.home / self.out_dir / "thumbnails" / folder,
            ):
                with suppress(OSError):
                    for leftover in place.glob(f".*{files.PARTIAL}"):
                        leftover.unlink()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check(options: Options) -> None:
    """Refuse once what every file would fail on."""
    engine_name()
    rule = options.passable
    if isinstance(rule, str) and options.rule is not None and rule.strip() not in ("0", "1"):
        rules.parse(rule)
    if callable(rule):
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            if b"__main__" not in pickle.dumps(rule):
                return
        raise UsageError(
            "a batch's passable function must be one that workers can import: define it at the top of a "
            "module other than the running script, or give a rule such as 'g==0 and b==0'"
        )


def _settings(options: Options) -> Record:
    """The options that differ from their defaults, as JSON. So a new option leaves old reports valid."""
    settings = {}
    for field in dataclasses.fields(options):
        value: Any = getattr(options, field.name)
        if callable(value):
            value = "function"
        elif field.name == "passable" and not isinstance(value, str | int):
            mask = np.ascontiguousarray(value, bool)
            value = f"mask {mask.shape} {hashlib.sha256(mask.data).hexdigest()}"
        elif isinstance(value, tuple):
            value = list(map(operator.index, value))
        elif isinstance(value, np.generic):
            value = value.item()
        if value != field.default:
            settings[field.name] = value
    return settings


def _as_finished(
    executor: Executor, run: Callable[[Task], Result], tasks: Iterable[Task], window: int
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
