"""An SVG's text as a tree that the renderer can be trusted with."""

from __future__ import annotations

import base64
import re
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import filetype

from mazeimg.core.errors import FileError
from mazeimg.loading.svg import styles

MOST_DEPTH = 256
"""Editors nest a dozen levels or so. This is also where libxml2, and so most programs, stop."""
_MOST_EMBEDDINGS = 3
"""SVGs in one another: a diagram holds icons, which hold nothing."""

_DECLARED = re.compile(rb"""(?i)<\?xml[^>]*?encoding\s*=\s*["'](?!utf-?16)([\w.-]+)""")
_EMBEDDED = ("image/png", "image/jpeg", "image/gif", "image/webp")


def parse(content: bytes, embeddings: int = 0) -> tuple[Element, list[str]]:
    """The tree, and what in it will not be drawn as a browser draws it."""
    root = _root(content)
    level = [root]
    for _ in range(MOST_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise FileError(f"its elements are nested more than {MOST_DEPTH} deep, which is the limit")
    faults = styles.inline(root)
    if b"<?xml-stylesheet" in content:
        faults.append("it links to a style sheet, which was not read")
    for element in root.iter():
        tag = styles.local(element.tag)
        links = [value.strip() for name, value in element.items() if styles.local(name) == "href"]
        if tag in ("image", "feImage"):
            faults += _embed(element, links, embeddings)
        elif tag == "use" and links and not links[0].startswith("#"):
            faults.append(f"it uses {links[0][:60]!r} from another file, which was not drawn")
    return root, faults


def _root(content: bytes) -> Element:
    """Expat tells UTF-16 by its first bytes, but knows no other encoding of several bytes a character."""
    content = content.removeprefix(b"\xef\xbb\xbf")
    if b"\0" in content[:4]:
        root = ElementTree.fromstring(content)
    else:
        declared = _DECLARED.match(content := content.strip())
        encoding = declared[1].decode() if declared else "utf-8"
        root = ElementTree.fromstring(content.decode(encoding, "replace"))
    found = next((element for element in root.iter() if styles.local(element.tag) == "svg"), None)
    if found is None:
        raise ValueError("it has no svg element")
    found.tail = None
    return found


def _embed(image: Element, links: list[str], embeddings: int) -> list[str]:
    """Leave an image nothing but a picture that it holds itself: the renderer would open any file named."""
    image.attrib = {name: value for name, value in image.items() if styles.local(name) != "href"}
    if not links or not links[0]:
        return []
    head, _, body = links[0].partition(",")
    if not head.lower().startswith("data:"):
        return [f"it links to {links[0][:60]!r}, which was not drawn: only embedded pictures are"]
    try:
        data, faults = unquote_to_bytes(body), list[str]()
        data = base64.b64decode(data + b"==") if head.lower().endswith("base64") else data
        if (kind := filetype.guess_mime(data)) not in _EMBEDDED:
            kind = "image/svg+xml"
            if embeddings == _MOST_EMBEDDINGS:
                raise FileError(f"its SVGs lie in one another past the limit of {_MOST_EMBEDDINGS} deep")
            inner, faults = parse(data, embeddings + 1)
            data = text(inner)
    except (ValueError, SyntaxError, LookupError):
        return ["a picture in it is damaged, or no PNG, JPEG, GIF, WebP or SVG, and was not drawn"]
    image.set("href", f"data:{kind};base64,{base64.b64encode(data).decode()}")
    return faults


def text(root: Element) -> bytes:
    return ElementTree.tostring(root, encoding="unicode").encode()
