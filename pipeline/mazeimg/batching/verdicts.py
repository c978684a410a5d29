"""What a line of the report says, in the words that the summary, the table and the gallery share."""

from __future__ import annotations

from mazeimg.core.points import show
from mazeimg.output.records import Record


def verdict(record: Record) -> str:
    """`sure` or `doubtful` for a solved maze, and else its status.

    It goes by `warnings`, since the lines of release 0.1.0 have no `doubts`.
    """
    if record["status"] != "solved":
        return str(record["status"])
    return "doubtful" if record.get("warnings") else "sure"


def page_of(record: Record) -> int | None:
    """The page, from 1, where the maze is one of several pages."""
    return record["frame"] + 1 if "frame" in record else None


def title(record: Record) -> str:
    """The maze's file, and which part of it."""
    page, crop = page_of(record), record["batch"].get("options", {}).get("crop")
    parts = [record["input"], f"page {page}" if page else "", f"crop {show(crop)}" if crop else ""]
    parts.append(f"maze {record['maze']}" if "maze" in record else "")
    return ", ".join(filter(None, parts))
