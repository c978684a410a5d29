"""`--frame all`: one command's work on each maze of a file."""

from collections.abc import Callable

from mazeimg import driver
from mazeimg.core.attempt import Attempt
from mazeimg.core.options import Options
from mazeimg.output.records import Record

Work = Callable[[Attempt, int], tuple[Record, int]]
"""From an attempt and its number among the file's mazes, to its record and its exit code."""


def on_each(file: str, options: Options, work: Work) -> tuple[Record, list[int]]:
    """The record and the exit codes of the maze that the options name, or of all in the file.

    The record of several is that of the first that failed, or else of the first, with all under `pages`.
    """
    if options.frame != "all":
        record, code = work(driver.attempt(file, options), 0)
        return record, [code]
    mazes = (each for frame in driver.each_frame(file, options) for each in driver.each_maze(frame))
    pages, codes = [], []
    for number, attempt in enumerate(mazes):
        record, code = work(attempt, number)
        crop = {"crop": list(box)} if (box := attempt.options.crop) and box != options.crop else {}
        pages.append(record | {"frame": attempt.options.frame} | crop)
        codes.append(code)
    return next((page for page in pages if page["status"] != "solved"), pages[0]) | {"pages": pages}, codes
