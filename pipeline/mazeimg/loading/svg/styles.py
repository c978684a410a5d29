"""An SVG's CSS as plain attributes, as a browser in its light scheme applies it.

resvg knows few selectors and values, and would leave out or misplace walls without a word. So tinycss2 parses
the styles, cssselect2 matches them, and resvg gets only what it draws rightly.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import tinycss2
from tinycss2.color5 import parse_color

_COLOURED = ("fill", "stroke", "color", "stop-color", "flood-color", "background-color")
_SYSTEM_COLOURS = {"canvastext": "black", "windowtext": "black", "canvas": "white", "window": "white"}
_AS_STYLE = ("font", "marker", "mix-blend-mode", "isolation", "background-color")
"""Properties that no attribute can give."""
_GROUPS = ("supports", "layer")
_UNDRAWN = re.compile(r"translate|rotate|scale|offset-path|transform-box")
_LIGHT_SCREEN = re.compile(r"(\s|only|all|screen|and|\(\s*(prefers-color-scheme\s*:\s*light|color)\s*\))*")
_OTHER_MEDIUM = re.compile(r"print|speech|dark|forced-colors|prefers-(contrast|reduced)")
_UNITS = {"px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_UNITS |= {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
"""Each in pixels or degrees, which are all that an attribute's transform has."""
_ONE_AXIS = {"translatex": "translate({} 0)", "translatey": "translate(0 {})", "rotatez": "rotate({})"}
_ONE_AXIS |= {"scalex": "scale({} 1)", "scaley": "scale(1 {})", "skewx": "skewX({})", "skewy": "skewY({})"}
_LONGEST_VALUE = 2000
"""Far more than any colour needs. It stops variables that name themselves, or double at each step."""

_Declarations = tuple[tuple[str, str, bool], ...]
"""Each has its name, its value, and whether it is important."""


def local(name: str) -> str:
    """A tag or an attribute without its namespace."""
    return name.rpartition("}")[2]


def inline(root: Element) -> list[str]:
    """Move every style into its element's attributes. Returns what could not be applied."""
    matcher, faults = cssselect2.Matcher(), list[str]()
    sheets = [element for element in root.iter() if local(element.tag) == "style"]
    for sheet in sheets:
        if _holds(sheet.get("media", ""), faults):
            _add_rules("".join(sheet.itertext()), matcher, faults)
        sheet.clear()
    matched: dict[Element, list[Any]] = {}
    if sheets:
        wrappers = cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        matched = {wrapper.etree_element: matcher.match(wrapper) for wrapper in wrappers}
    pending: list[tuple[Element, dict[str, str]]] = [(root, {})]
    while pending:
        element, variables = pending.pop()
        declared = [each for *_, pseudo, block in matched.get(element, ()) if not pseudo for each in block]
        declared += _declarations(element.attrib.pop("style", ""))
        style = {name: value for name, value, _ in sorted(declared, key=lambda each: each[2])}
        if own := {name: value for name, value in style.items() if name.startswith("--")}:
            variables = variables | own
        if not local(element.tag).startswith(("animate", "set")):  # Their `fill` is no colour.
            _apply(element, style, variables, faults)
        pending += [(child, variables) for child in element]
    return faults


def _holds(queries: str, faults: list[str]) -> bool:
    """Whether a list of media queries takes in a light screen."""
    unclear = []
    for query in map(str.strip, queries.lower().split(",")):
        plain = query.removeprefix("not")
        if not (_LIGHT_SCREEN.fullmatch(plain) or _OTHER_MEDIUM.search(plain)):
            unclear.append(f"its styles for {query[:40]!r} were left out")
        elif bool(_LIGHT_SCREEN.fullmatch(plain)) == (plain == query):
            return True
    faults += unclear
    return False


def _add_rules(sheet: Any, matcher: Any, faults: list[str]) -> None:
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        prelude = tinycss2.serialize(getattr(rule, "prelude", [])).strip()
        if rule.type == "qualified-rule":
            if any(token.type == "{} block" for token in rule.content):
                faults.append("its nested styles were left out")
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, _declarations(tinycss2.serialize(rule.content)))
            except cssselect2.SelectorError:
                faults.append(f"its styles for {prelude[:40]!r} were left out")
        elif (kind := getattr(rule, "lower_at_keyword", "")) == "import" and "font" not in prelude.lower():
            faults.append(f"it imports the styles {prelude[:60]}, which were not read")
        elif _holds(prelude, faults) if kind == "media" else kind in _GROUPS and prelude[:3] != "not":
            _add_rules(rule.content or [], matcher, faults)


@lru_cache(maxsize=1024)
def _declarations(block: str) -> _Declarations:
    found = (each for each in tinycss2.parse_blocks_contents(block, True) if each.type == "declaration")
    return tuple(
        (
            e.name if e.name.startswith("--") else e.lower_name,
            tinycss2.serialize(e.value).strip(),
            e.important,
        )
        for e in found
    )


def _apply(element: Element, style: dict[str, str], variables: dict[str, str], faults: list[str]) -> None:
    """Set the element's attributes from its style, with every value in a form that resvg reads."""
    if "background" in style and not re.search("url|gradient", style["background"]):
        style.setdefault("background-color", style["background"])
    is_frame = local(element.tag) == "svg"  # Its size on a web page is not the drawing's.
    given = {name: value for name, value in element.items() if name in _COLOURED or "var(" in value}
    for name, value in (given | style).items():
        if not re.fullmatch("[a-z][a-z-]*", name) or (is_frame and name in ("width", "height")):
            continue
        if "var(" in value.lower():
            value = _substituted(tinycss2.parse_component_value_list(value), variables)
        if (plain := _plain(name, value)) is None:
            faults.append(f"its style {name}: {value[:40]} could not be applied")
            plain = "black" if name in _COLOURED[:-1] else None
        if plain is not None and name in _AS_STYLE:
            element.set("style", f"{element.get('style', '')}{name}:{plain};")
        elif plain is not None:
            element.set(name, plain)


def _substituted(tokens: Any, variables: dict[str, str]) -> str:
    """The tokens as text with each `var()` looked up. A browser inherits where one has no value."""
    text = ""
    for token in tokens:
        if token.type != "function" or len(text) > _LONGEST_VALUE:
            text += token.serialize()
        elif token.lower_name != "var":
            text += f"{token.name}({_substituted(token.arguments, variables)})"
        else:
            name, _, fallback = map(str.strip, tinycss2.serialize(token.arguments).partition(","))
            others = {key: value for key, value in variables.items() if key != name}
            value = variables.get(name, fallback or "inherit")
            text += _substituted(tinycss2.parse_component_value_list(value), others)
    return text.strip()[:_LONGEST_VALUE]


@lru_cache(maxsize=1024)
def _plain(name: str, value: str) -> str | None:
    """The value as an attribute takes it, or None where resvg can't draw it."""
    lower = value.lower()
    if lower in ("unset", "inherit", ""):
        return "inherit"
    if lower in ("none", "view-box", "context-fill", "context-stroke") or lower.startswith("url("):
        return value if "(" in value else lower
    if name in _COLOURED:
        colour = parse_color(_SYSTEM_COLOURS.get(lower, lower.partition(" icc-color")[0]))
        if colour == "currentcolor":
            return "currentColor"
        if colour is None or colour.space not in ("srgb", "hsl", "hwb"):
            return None
        shares = (*colour.to("srgb").coordinates, colour.alpha)
        return "#" + bytes(round(255 * min(max(share or 0, 0), 1)) for share in shares).hex()
    if name == "transform":
        steps = list(_transform(tinycss2.parse_component_value_list(value)))
        return None if None in steps else " ".join(map(str, steps))
    if name == "d":
        return match[1] if (match := re.fullmatch(r"(?s)path\(\s*.(.*).\s*\)", value)) else None
    return None if _UNDRAWN.fullmatch(name) or (name.startswith("stroke") and "calc(" in lower) else value


def _transform(tokens: Any) -> Iterator[str | None]:
    """Each step of a CSS transform as an attribute has it, or None for one that it can't have."""
    for step in (token for token in tokens if token.type != "whitespace"):
        parts = [
            each for each in getattr(step, "arguments", []) if each.type not in ("whitespace", "literal")
        ]
        units = [
            1 if each.type == "number" else _UNITS.get(getattr(each, "lower_unit", "")) for each in parts
        ]
        name = getattr(step, "lower_name", "")
        form = f"{name}({{}})" if name in ("matrix", "translate", "scale", "rotate") else _ONE_AXIS.get(name)
        if form is None or None in units:
            yield None
        else:
            yield form.format(
                " ".join(str(each.value * unit) for each, unit in zip(parts, units, strict=True))
            )
