"""The manual and `help` name all that a solution has."""

import inspect
from pathlib import Path

import mazeimg

MANUAL = (Path(__file__).parents[1] / "docs/library.md").read_text(encoding="utf-8")
INTERNAL = {"cells", "drawn", "of", "tied"}


def test_every_attribute_and_keyword_is_listed():
    for name in {name for name in vars(mazeimg.Solution) if name[0] != "_"} - INTERNAL:
        assert f"`{name}" in mazeimg.Solution.__doc__ and f"`{name}" in MANUAL, name
        if callable(method := getattr(mazeimg.Solution, name)):
            for keyword, parameter in inspect.signature(method).parameters.items():
                assert parameter.kind != parameter.KEYWORD_ONLY or f"{keyword}=" in MANUAL, keyword
    for keyword in list(inspect.signature(mazeimg.solve).parameters)[1:]:
        assert f"`{keyword}`" in MANUAL, keyword
