"""Jobs: the data that is hidden along the route."""

from __future__ import annotations

import base64
from dataclasses import asdict, replace
from typing import get_type_hints

from mazeimg.core.options import Options
from mazeimg.extracting.recipe import Recipe
from mazeimg.views.web.arguments import Json, as_options, checked
from mazeimg.views.web.desk import Desk

_MOST_FINDINGS = 20
_WALKS = ("by_cell", "centerline")
"""Beside a recipe's own fields, these say which points it reads."""
_HEAD = 512
"""So many bytes of a recipe's result are shown."""


def scan(desk: Desk, *, options: Json, wide: bool = False) -> Json:
    """The best findings, each with the recipe that reads it."""
    asked = as_options(options)
    findings = desk.solution(asked).scan(wide=wide)
    return {
        "count": len(findings),
        "findings": [
            finding.record()
            | {"recipe": asdict(finding.recipe) | {name: getattr(finding, name) for name in _WALKS}}
            for finding in findings[:_MOST_FINDINGS]
        ],
        "command": desk.command(asked, "scan", *["--all"] * wide),
    }


def by_recipe(desk: Desk, options: Options, values: Json) -> tuple[bytes, Options, list[str]]:
    """The bytes that a recipe reads, and the options and the further flags with which `extract` does."""
    values = dict(checked(values, get_type_hints(Recipe) | dict.fromkeys(_WALKS, bool)))
    options = replace(options, cell="auto") if values.pop("by_cell", False) else options
    centerline = values.pop("centerline", False)
    recipe = Recipe(**values)
    data = desk.solution(options).extract(**asdict(recipe), centerline=centerline)
    return data, options, ["--centerline"] * centerline + recipe.flags.split()


def extract(desk: Desk, *, options: Json, recipe: Json) -> Json:
    data, asked, flags = by_recipe(desk, as_options(options), recipe)
    return {
        "bytes": len(data),
        "head": base64.b64encode(data[:_HEAD]).decode(),
        "command": desk.command(asked, "extract", *flags),
    }
