"""From the page's JSON to the library's arguments. Nothing passes that isn't named here or in a job."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from mazeimg.core.errors import UsageError
from mazeimg.core.options import OPTIONS, Options, Stroke

Json = dict[str, Any]

MOST_STROKES = 2000
"""A wavy line of the brush is about ten."""

_WITHHELD = ("block", "clear", "max_pixels", "strict")
_OPTIONS: dict[str, Any] = {name: row.json for name, row in OPTIONS.items() if name not in _WITHHELD} | {
    "strokes": list,
    "reach": int | float,
}
_NOT_IN_FORM = (*_WITHHELD, "start", "end", "via", "crop", "frame", "moves", "metres", "read_as")
"""The page has other controls for these, or no use."""


def form() -> list[Json]:
    """The rows of the options' table that the page makes fields of."""
    return [
        {"name": name, "group": row.group, "metavar": row.metavar, "help": row.help, "initial": row.default}
        for name, row in OPTIONS.items()
        if name not in _NOT_IN_FORM
    ]


def _classes(kind: Any) -> tuple[type, ...]:
    """What `isinstance` takes for an annotation such as `list[int] | None`."""
    return tuple(
        get_origin(each) or each for each in (get_args(kind) if isinstance(kind, UnionType) else [kind])
    )


def checked(values: Json, kinds: Mapping[str, Any]) -> Json:
    """The values, if each has a name among `kinds` and is of that type."""
    for name, value in values.items():
        if name not in kinds:
            raise UsageError(f"there is no {name!r} here; there are {', '.join(kinds)}")
        classes = _classes(kinds[name])
        if not isinstance(value, classes):
            expected = " or ".join(each.__name__ for each in classes if each is not NoneType)
            raise UsageError(f"{name} takes {expected}, not {type(value).__name__}")
    return values


def for_job(job: Callable[..., Any], values: Json) -> Json:
    """The values as a job's keyword arguments, checked against its annotations."""
    hints, parameters = get_type_hints(job), inspect.signature(job).parameters.values()
    keywords = [each for each in parameters if each.kind == each.KEYWORD_ONLY]
    if missing := [each.name for each in keywords if each.default is each.empty and each.name not in values]:
        raise UsageError(f"the request lacks {' and '.join(missing)}")
    return checked(values, {each.name: hints[each.name] for each in keywords})


def as_options(values: Json) -> Options:
    """The library's keywords, but with `block` and `clear` in one list of `[kind, line]`, for their order."""
    strokes = checked(values, _OPTIONS).get("strokes", [])
    if len(strokes) > MOST_STROKES:
        raise UsageError(f"{len(strokes):,} strokes are past the limit of {MOST_STROKES:,}. Undo some")
    if not all(
        isinstance(each, list) and len(each) == 2 and each[0] in ("block", "clear") for each in strokes
    ):
        raise UsageError('a stroke is ["block", [X0, Y0, X1, Y1]], or the same with "clear"')
    keywords: Json = {**values, "strokes": tuple(Stroke.of(*stroke) for stroke in strokes)}
    keywords.pop("reach", None)
    return Options(**keywords)  # `Options.of` would read the file that `follow` names.
