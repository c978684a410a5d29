"""Jobs: worksheets, for the Make tab. Their picture, if they have one, is the mask."""

from __future__ import annotations

from typing import Any

from mazeimg.core.errors import UsageError
from mazeimg.core.shell import quoted
from mazeimg.making.worksheets import Worksheets, worksheets
from mazeimg.views.web.arguments import Json, checked
from mazeimg.views.web.desk import Desk
from mazeimg.views.web.messages import Reply

_CHOICES: dict[str, Any] = {
    **dict.fromkeys(("count", "seed", "per_page", "wall"), int),
    **dict.fromkeys(("shape", "difficulty", "algorithm", "ends", "title", "name_label"), str),
    **dict.fromkeys(("paper", "wall_color", "floor_color", "route_color"), str),
    "mask_text": str | list[str],
    "size": int | str,
    "loops": int | float,
    "answers": bool,
}
"""The keywords of `worksheets` that a page may give. Those that take a path are not among them."""


def _made(desk: Desk | None, choices: Json) -> Worksheets:
    words = checked(choices, _CHOICES).get("mask_text", "")
    if not all(isinstance(word, str) for word in words):
        raise UsageError("mask_text takes text, or a list of texts")
    return worksheets(**choices, mask=None if desk is None else desk.file())


def _command(sheets: Worksheets, *output: str) -> str:
    return quoted("mazeimg", "generate", *sheets.flags, *output)


def preview(desk: Desk | None, *, choices: Json, page: int = 0) -> Json:
    """One page as SVG. The first needs only its own mazes, so it is as quick for a set of any size."""
    sheets = _made(desk, choices)
    shown = sheets.first(choices.get("per_page", 1)) if page == 0 else sheets
    page = min(page, sheets.pages - 1)
    return {
        "svg": shown.svg(page),
        "page": page,
        "pages": sheets.pages,
        "seed": sheets.seed,
        "score": shown.mazes[0].score.total,
        "notes": shown.notes,
        "warnings": shown.warnings,
        "command": _command(sheets, "-o", "mazes.pdf"),
    }


def pdf(desk: Desk | None, *, choices: Json, key: bool = False) -> Reply:
    """The whole set, or with `key` its answers alone."""
    sheets = _made(desk, choices | {"answers": False} if key else choices)
    if key:
        command = _command(sheets, "-o", "mazes.pdf", "--answers-file", "answers.pdf")
        return Reply.of_file("answers.pdf", sheets.key().pdf(), command)
    return Reply.of_file("mazes.pdf", sheets.pdf(), _command(sheets, "-o", "mazes.pdf"))
