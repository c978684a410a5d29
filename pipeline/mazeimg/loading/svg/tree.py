"""An SVG's text as a tree that the renderer can be trusted with."""

from __future__ import annotations

import base64
import math
import re
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mazeimg.core.errors import FileError
from mazeimg.loading.svg import styles

MOST_DEPTH = 256
"""Editors nest a dozen levels or so. This is also where libxml2, and so most programs, stop."""
_MOST_EMBEDDINGS = 3
"""SVGs in one another: a diagram holds icons, which hold nothing."""

_DECLARED = re.compile(rb"""(?i)<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.-]+)""")
_EMBEDDED = {
    "png": rb"\x89PNG",
    "jpeg": rb"\xff\xd8\xff",
    "gif": rb"GIF8",
    "webp": rb"(?s)RIFF....WEBP",
    "svg+xml": rb"(?:\xef\xbb\xbf)?\s*<",
}
_PIXELS_IN = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"


def parse(content: bytes, embeddings: int = 0) -> tuple[Element, list[str]]:
    """The tree, and what in it will not be drawn as a browser draws it."""
    root = _root(content)
    level = [root]
    for _ in range(MOST_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise FileError(f"its elements are nested more than {MOST_DEPTH} deep, which is the limit")
    faults = [
        f"the colour {colour[:40]!r} is unknown, and was drawn black" for colour in styles.modernise(root)[:1]
    ]
    for element in root.iter():
        if styles.local(element.tag) in ("image", "feImage"):
            faults += _embed(element, embeddings)
    box, shown = view_box(root), size(root)
    scaled = (box and shown and abs(shown[0] - box[0]) > 1) or b"scale(" in content
    if scaled and b"non-scaling-stroke" in content:
        faults.append("its strokes that are not to scale were scaled, and may be too thick or too thin")
    return root, faults


def _root(content: bytes) -> Element:
    """Expat tells UTF-16 by its first bytes, but knows no other encoding of several bytes a character."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    if b"\0" in content[:4]:
        root = ElementTree.fromstring(content)
    else:
        declared = _DECLARED.match(content := content.strip())
        root = ElementTree.fromstring(
            content.decode(declared[1].decode() if declared else "utf-8", "replace")
        )
    found = next((element for element in root.iter() if styles.local(element.tag) == "svg"), None)
    if found is None:
        raise ValueError("it has no svg element")
    found.tail = None
    return found


def _embed(image: Element, embeddings: int) -> list[str]:
    """Leave an image nothing but a picture that it holds itself: the renderer would open any file named."""
    links = [image.attrib.pop(name).strip() for name in image.keys() if styles.local(name) == "href"]  # noqa: SIM118
    if not links or not links[0]:
        return []
    head, _, body = links[0].partition(",")
    if not head.lower().startswith("data:"):
        return [f"it links to {links[0][:60]!r}, which was not drawn: only embedded pictures are"]
    try:
        data, faults = unquote_to_bytes(body), list[str]()
        data = base64.b64decode(data + b"==") if head.lower().endswith("base64") else data
        kind = next(kind for kind, start in _EMBEDDED.items() if re.match(start, data))
        if kind == "svg+xml":
            if embeddings == _MOST_EMBEDDINGS:
                raise FileError(
                    f"it holds SVGs within SVGs more than {_MOST_EMBEDDINGS} deep, which is the limit"
                )
            inner, faults = parse(data, embeddings + 1)
            data = text(inner)
    except (ValueError, StopIteration, SyntaxError, LookupError):
        return ["a picture in it is damaged, or no PNG, JPEG, GIF, WebP or SVG, and was not drawn"]
    image.set("href", f"data:image/{kind};base64,{base64.b64encode(data).decode()}")
    return faults


def text(root: Element) -> bytes:
    return ElementTree.tostring(root, encoding="unicode").encode()


def view_box(root: Element) -> tuple[float, float] | None:
    box = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))]
    return (box[2], box[3]) if len(box) == 4 and min(box[2:]) > 0 else None


def size(root: Element) -> tuple[int, int] | None:
    """Width and height in pixels, or None where they depend on the fonts or on what is drawn."""
    box = view_box(root)
    width, height = (
        _length(root.get(name, "100%"), box and box[k]) for k, name in enumerate(("width", "height"))
    )
    if width is None or height is None:
        return None
    if box and "height" not in root.attrib:
        height = width * box[1] / box[0]
    elif box and "width" not in root.attrib:
        width = height * box[0] / box[1]
    return (max(round(width), 1), max(round(height), 1)) if math.isfinite(width * height) else None


def _length(text: str, whole: float | None) -> float | None:
    match = re.fullmatch(rf"({_NUMBER})(\w*|%)", text.strip())
    unit = match and (whole and whole / 100 if match[2] == "%" else _PIXELS_IN.get(match[2]))
    return float(match[1]) * unit if match and unit else None
