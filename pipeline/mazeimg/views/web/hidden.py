"""Jobs: the data that is hidden along the route, or after the picture's end."""

from __future__ import annotations

import base64
from dataclasses import asdict, replace
from typing import get_type_hints

from mazeimg.core.options import Options
from mazeimg.extracting import scanning
from mazeimg.extracting.finding import Findings
from mazeimg.extracting.recipe import Recipe, read_after_end
from mazeimg.views.web.arguments import Json, checked
from mazeimg.views.web.desk import Desk

_MOST_FINDINGS = 20
_SOURCES = ("by_cell", "centerline", "after_end")
"""Beside a recipe's own fields, these say what it reads."""
_HEAD = 512
"""So many bytes of a recipe's result are shown."""


def findings_of(desk: Desk, options: Options, wide: bool) -> Findings:
    """What `scan` finds. What follows the picture's end needs no route."""
    attempt = desk.attempt(options)
    if attempt.error and attempt.picture and (found := scanning.everything(attempt.picture, [], wide, [])):
        return found
    return desk.solution(options).scan(wide=wide)


def scan(desk: Desk, *, options: Json, wide: bool = False) -> Json:
    """The best findings, each with the recipe that reads it."""
    asked = desk.options(options)
    findings = findings_of(desk, asked, wide)
    return {
        "count": len(findings),
        "findings": [
            finding.record()
            | {"recipe": asdict(finding.recipe) | {name: getattr(finding, name) for name in _SOURCES}}
            for finding in findings[:_MOST_FINDINGS]
        ],
        "command": desk.command(asked, "scan", *["--all"] * wide),
    }


def by_recipe(desk: Desk, options: Options, values: Json) -> tuple[bytes, Options, list[str]]:
    """The bytes that a recipe reads, and the options and the further flags with which `extract` does."""
    values = dict(checked(values, get_type_hints(Recipe) | dict.fromkeys(_SOURCES, bool)))
    options = replace(options, cell="auto") if values.pop("by_cell", False) else options
    centerline = values.pop("centerline", False)
    after_end = values.pop("after_end", False)
    recipe = Recipe(**values)
    if after_end:
        data = read_after_end(desk.picture(options), recipe)
        return data, options, ["--after-end", *recipe.flags.removeprefix(Recipe().flags).split()]
    data = desk.solution(options).extract(**asdict(recipe), centerline=centerline)
    return data, options, ["--centerline"] * centerline + recipe.flags.split()


def extract(desk: Desk, *, options: Json, recipe: Json) -> Json:
    data, asked, flags = by_recipe(desk, desk.options(options), recipe)
    return {
        "bytes": len(data),
        "head": base64.b64encode(data[:_HEAD]).decode(),
        "command": desk.command(asked, "extract", *flags),
    }
