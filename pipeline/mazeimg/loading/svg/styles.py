"""The CSS that browsers know and resvg doesn't, rewritten as a browser in its light scheme reads it.

resvg draws nothing in a colour that it can't parse, so that walls would vanish without a word.
"""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from PIL import ImageColor

Variables = Mapping[str, str]

_COLOURED = ("fill", "stroke", "color", "stop-color", "flood-color", "background-color")
_KEYWORDS = {name.lower(): name for name in ("none", "inherit", "transparent", "currentColor")}
_KEYWORDS |= {"canvastext": "black", "windowtext": "black", "canvas": "white", "window": "white"}
_KEYWORDS |= {"unset": "inherit", "context-fill": "context-fill", "context-stroke": "context-stroke"}
_LONGEST_VALUE = 2000
_MOST_SUBSTITUTIONS = 32
"""Far more than any colour needs. They stop variables that name themselves, or double at each step."""

_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CONDITION = re.compile(r"@(media|supports|layer)([^{}@;]*+)\{((?:[^{}@]*+\{[^{}]*+\})*+)\s*+\}")
_HOLDS = re.compile(
    r"(?:\s|,|only|all|and|screen|\(\s*prefers-color-scheme\s*:\s*light\s*\))*+", re.IGNORECASE
)
_BODY = re.compile(r"\{([^{}]*+)\}")
_CALL = re.compile(r"\b(var|light-dark)\(", re.IGNORECASE)
_RGB_OR_HSL = re.compile(r"(rgb|hsl)a?\(((?:[-+\d.%\s,/]|deg)*)\)")
_SELECTS_ROOT = re.compile(r"(?:^|,)\s*(?:svg|html|body|\*)\s*(?:,|$)")


def local(name: str) -> str:
    """A tag or an attribute without its namespace."""
    return name.rpartition("}")[2]


def modernise(root: Element) -> list[str]:
    """Rewrite the tree's colours and variables in place, and give the colours that stay unknown."""
    sheets = [element for element in root.iter() if local(element.tag) == "style"]
    for sheet in sheets:
        text = _CONDITION.sub(_unwrapped, _COMMENT.sub("", "".join(sheet.itertext())))
        sheet.text = text.replace(":root", "svg")
    shared = _sheet_variables("".join(sheet.text or "" for sheet in sheets))
    styles = _Styles(shared | _variables(root.get("style", "")), [])
    for sheet in sheets:
        sheet.text = _BODY.sub(lambda body: f"{{{styles.declarations(body[1])}}}", sheet.text or "")
    if "style" in root.attrib:  # Only the long name paints the background.
        root.set(
            "style",
            re.sub(r"\bbackground\s*:(?![^;]*(?:url|gradient))", "background-color:", root.attrib["style"]),
        )
    styles.apply(root)
    return styles.unknown


def _unwrapped(block: re.Match[str]) -> str:
    """The rules of a block whose condition holds on a light screen."""
    holds = _HOLDS.fullmatch(block[2]) if block[1] == "media" else not block[2].strip().startswith("not")
    return block[3] if holds else ""


def _declared(text: str) -> list[tuple[str, str]]:
    pairs = (declaration.partition(":") for declaration in text.split(";"))
    return [(name.strip(), value.strip()) for name, _, value in pairs if value.strip()]


def _variables(text: str) -> dict[str, str]:
    found = _declared(text) if "--" in text else []
    return {name: value.partition("!")[0] for name, value in found if name.startswith("--")}


def _sheet_variables(sheet: str) -> dict[str, str]:
    """Selectors aren't matched: what is set for the root counts, or else a variable's first value."""
    of_root: dict[str, str] = {}
    others: dict[str, str] = {}
    for selector, _, declarations in (rule.rpartition("{") for rule in sheet.split("}")):
        for name, value in _variables(declarations).items():
            others.setdefault(name, value)
            if _SELECTS_ROOT.search(" ".join(selector.split())):
                of_root[name] = value
    return others | of_root


class _Styles:
    """Rewrites values under one set of variables. A maze repeats a few values, so they are kept."""

    def __init__(self, variables: Variables, unknown: list[str]) -> None:
        self.variables, self.unknown = variables, unknown
        self.known: dict[tuple[str, str], str] = {}

    def apply(self, element: Element) -> None:
        own = _variables(element.get("style", ""))
        styles = _Styles(ChainMap(own, self.variables), self.unknown) if own else self  # type: ignore[arg-type]
        for name, value in element.items():
            if name == "style" or name in _COLOURED or "var(" in value:
                if (name, value) not in styles.known:
                    new = styles.declarations(value) if name == "style" else styles.value(name, value)
                    styles.known[name, value] = new
                element.set(name, styles.known[name, value])
        for child in element:
            styles.apply(child)

    def declarations(self, text: str) -> str:
        """resvg stops at the first that it can't parse, so variables are left out and paint comes first."""
        pairs = [(name.lower(), value) for name, value in _declared(text) if not name.startswith("--")]
        pairs.sort(key=lambda pair: not pair[0].startswith(_COLOURED))
        return ";".join(f"{name}:{self.value(name, value)}" for name, value in pairs)

    def value(self, name: str, text: str) -> str:
        for _ in range(_MOST_SUBSTITUTIONS):
            if len(text) > _LONGEST_VALUE or not (call := _CALL.search(text)):
                break
            first, rest, end = _arguments(text, call.end())
            chosen = self.variables.get(first, rest) if call[1].lower() == "var" else first
            if not chosen:  # A browser then takes the parent's value.
                return "inherit"
            text = text[: call.start()] + chosen + text[end:]
        if name not in _COLOURED:
            return text
        colour, mark, important = text.partition("!")
        if (plain := _plain_colour(colour.strip())) is None:
            self.unknown.append(colour.strip())
        return (plain or ("transparent" if name == "background-color" else "black")) + mark + important


def _arguments(text: str, start: int) -> tuple[str, str, int]:
    """A call's first argument, its others, and where it ends."""
    *commas, end = _separators(text, start)
    comma = commas[0] if commas else end
    return text[start:comma].strip(), text[comma + 1 : end].strip(), end + 1


def _separators(text: str, start: int) -> Iterator[int]:
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] == "(") - (text[at] == ")")
        if depth < 0 or (depth == 0 and text[at] == ","):
            yield at
        if depth < 0:
            return
    yield len(text)


def _plain_colour(text: str) -> str | None:
    """The colour in a form that resvg reads, or None."""
    colour = text.lower().partition(" icc-color")[0]
    if not colour or colour.startswith("url("):
        return text or "inherit"
    if re.fullmatch(r"#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", colour):
        return colour
    if colour in ImageColor.colormap:
        return "#" + bytes(ImageColor.getrgb(colour)).hex()
    if match := _RGB_OR_HSL.fullmatch(colour):
        parts = re.findall(r"[-+]?(?:\d+\.?\d*|\.\d+)%?", match[2])
        alpha = [str(float(part[:-1]) / 100) if part.endswith("%") else part for part in parts[3:]]
        return (
            f"{match[1]}{'a' * len(alpha)}({','.join(parts[:3] + alpha)})" if len(parts) in (3, 4) else None
        )
    return _KEYWORDS.get(colour)
