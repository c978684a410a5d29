"""Rules for `--passable`: parsed into functions of colours, never evaluated as Python."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from mazeimg.core.errors import UsageError
from mazeimg.core.options import Passable
from mazeimg.core.picture import Array, Mask, Picture, bands, channel, eight_bit, over

Test = Callable[[Array], Any]
"""From an array of RGB(A) colours to something that broadcasts over them."""

_TOKEN = re.compile(r"[0-9]{1,9}(?:\.[0-9]+)?|[a-z]+|[=!<>]=|\S")
_COLOUR = re.compile(r"(#[0-9a-f]{3,8}|[a-z]+)\s*(?:~\s*([0-9]{1,5}))?")
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SHARED = 10_000_000
"""From so many pixels on, a 1-bit picture's own data is its mask, since a copy is a third of the memory."""
_MAX_DEPTH = 50
_HELP = "A rule is auto, dark, light, a colour such as '#00ff00~30', or a comparison such as 'g==0 and b==0'"


class Floor(NamedTuple):
    """The passable pixels, and the rule that picks them."""

    mask: Mask
    rule: str


def given_floor(picture: Picture, passable: Passable) -> Floor:
    """The floor by a rule, a mask or a function, exactly as given."""
    if isinstance(passable, str | int):
        rule = str(passable).strip()
        return Floor(apply(parse(rule), picture), rule)
    name = "mask"
    if callable(passable):
        colours = picture.colours()
        rgba = np.dstack([colours[..., :3], channel(colours, "a")])
        name, passable = "function", passable(rgba)
    mask = np.asarray(passable, bool)
    if mask.shape != picture.data.shape[:2]:
        raise UsageError(
            f"the passable {name} must give the shape {picture.data.shape[:2]}, not {mask.shape}"
        )
    return Floor(mask, name)


def parse(rule: str) -> Test:
    """The function that a rule stands for.

    >>> parse("g==0 and not r>9")(np.array([[5, 0, 0], [10, 0, 0]], np.uint8)).tolist()
    [True, False]
    """
    text = rule.strip().lower()
    if text == "light":
        return lambda colours: channel(over(colours), "l") >= 128
    if text == "dark":
        return lambda colours: channel(over(colours), "l") < 128
    if text in ("0", "1"):
        raise UsageError(f"--passable {text} is for typed grids of 0 and 1. {_HELP}")
    if match := _COLOUR.fullmatch(text):
        wanted, tolerance = parse_colour(match[1], f"--passable {rule!r}", _HELP), int(match[2] or 0)
        return lambda colours: _near(colours, wanted, tolerance)
    return _Parser(rule).whole()


def parse_colour(
    text: str, flag: str, advice: str = "Give a name such as red, or '#rrggbb'"
) -> tuple[int, ...]:
    from PIL import ImageColor

    try:
        colour = ImageColor.getrgb(text)
    except ValueError:
        colour = (256, 0, 0)
    if max(colour) > 255:
        raise UsageError(f"{flag}: {text!r} is not a colour. {advice}")
    return colour


def _near(colours: Array, wanted: tuple[int, ...], tolerance: int) -> Any:
    values = (eight_bit(channel(colours, name)).astype(np.int16) for name in "rgba")
    return reduce(np.logical_and, (abs(v - w) <= tolerance for v, w in zip(values, wanted, strict=False)))


class _Parser:
    """Recursive descent: `or` binds loosest, then `and`, `not`, and chains of comparisons."""

    def __init__(self, rule: str) -> None:
        self.rule = rule
        self.tokens = ["", *reversed(_TOKEN.findall(rule.lower()))]

    def fail(self, expected: str) -> UsageError:
        found = repr(self.tokens[-1]) if self.tokens[-1] else "the end"
        return UsageError(f"--passable {self.rule[:80]!r}: expected {expected}, found {found}. {_HELP}")

    def take(self, token: str) -> bool:
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def whole(self) -> Test:
        test = self.joined("or", 0)
        if self.tokens[-1]:
            raise self.fail("'and', 'or' or the end")
        return test

    def joined(self, word: str, depth: int) -> Test:
        parts: list[Test] = []
        while not parts or self.take(word):
            parts.append(self.joined("and", depth) if word == "or" else self.term(depth))
        combine = np.logical_or if word == "or" else np.logical_and
        return lambda colours: reduce(combine, (part(colours) for part in parts))

    def term(self, depth: int) -> Test:
        if depth > _MAX_DEPTH:
            raise self.fail("less nesting")
        if self.take("not"):
            inner = self.term(depth + 1)
            return lambda colours: np.logical_not(inner(colours))
        if self.take("("):
            inner = self.joined("or", depth + 1)
            if not self.take(")"):
                raise self.fail("')'")
            return inner
        left, links = self.value(), []
        while self.tokens[-1] in _COMPARISONS:
            compare, right = _COMPARISONS[self.tokens.pop()], self.value()
            links.append((compare, left, right))
            left = right
        if not links:
            raise self.fail("one of == != < <= > >=")
        return lambda colours: reduce(np.logical_and, (f(a(colours), b(colours)) for f, a, b in links))

    def value(self) -> Test:
        token = self.tokens[-1]
        if token in ("r", "g", "b", "a", "l"):
            self.tokens.pop()
            return lambda colours: channel(colours, token)
        if "0" <= token[:1] <= "9":
            # NumPy 2.0 crashes where it compares a channel with a Python int that is too large for it.
            number = float(token) if "." in token or int(token) > 255 else int(token)
            self.tokens.pop()
            return lambda colours: number
        raise self.fail("one of r g b a l, or a number")


def pixels_of(picture: Picture, colour: Array) -> Mask:
    """The pixels of exactly this colour."""

    def is_it(values: Array) -> Array:
        return np.asarray(
            reduce(np.logical_and, (values[..., k] == colour[k] for k in range(values.shape[-1])))
        )

    return apply(is_it, picture)


def apply(test: Test, picture: Picture) -> Mask:
    """The pixels that pass. A palette is tested once, and the pixels then by their index."""
    width, height = picture.size
    table = None if picture.palette is None else np.broadcast_to(test(picture.palette), len(picture.palette))
    if (
        table is not None
        and table.tolist() == [False, True]
        and width * height >= _SHARED
        and picture.data.max() <= 1
    ):
        return picture.data.view(bool)
    mask = np.empty((height, width), bool)
    if table is None:
        for rows in bands(height, width):
            mask[rows] = test(picture.data[rows])
        return mask
    changes = np.flatnonzero(table[1:] != table[:-1])
    if len(changes) == 1:  # One comparison is several times as fast as a look-up.
        return (np.less_equal if table[0] else np.greater)(picture.data, int(changes[0]), out=mask)
    for rows in bands(height, width):
        mask[rows] = table.take(picture.data[rows])
    return mask
