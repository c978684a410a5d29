"""What a scan finds."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from mazeimg.extracting.previews import shortened
from mazeimg.extracting.recipe import Recipe

FILLER = b" ."
"""The plain floor of a typed grid, which may stand between the letters of a text."""
DECODERS = {
    "base64": "base64 -d",
    "hex": "xxd -r -p",
    "bits": """perl -pe '$_ = pack "B*", $_'""",
    "filler": f"tr -d '{FILLER.decode()}'",
}
"""The command that takes off each encoding."""

_REPR_CHARACTERS = 100


@dataclass(frozen=True, repr=False)
class Finding:
    """Something recognised along a path."""

    type: str
    """A file's usual ending (`zip`, `png`, `zlib`, `txt`, `bin`), or `flag`, or `pattern`."""
    data: bytes
    recipe: Recipe
    """Reads exactly `data`, or its encoded form where it has an `encoding`."""
    preview: str = ""
    """One short line, free of control characters."""
    confirmed: bool = False
    """Whether it was parsed to its end, or its frame's checksum holds."""
    encoding: str = ""
    """The layers that were taken off `data`, the innermost first: `base64`, `hex`, `bits` or `filler`."""
    by_cell: bool = False
    """Whether it was read from the cells of an enlarged maze, and not from the path's every pixel."""
    centerline: bool = False
    """Whether it was read along the middle of the corridors, where that is not the path."""
    after_end: bool = False
    """Whether it follows the picture's own end. Of `recipe`, only `skip` and `length` then count."""

    @classmethod
    def of(cls, hit: Hit, recipe: Recipe, **source: bool) -> Finding:
        recipe = replace(recipe, skip=hit.start, length=hit.end - hit.start)
        encoding = " ".join(["base64"] * hit.layers)
        return cls(hit.type, hit.data, recipe, hit.preview, hit.confirmed, encoding, **source)

    @property
    def extension(self) -> str:
        """For a file of `data`, without the dot."""
        return "txt" if self.type in ("flag", "pattern") else self.type

    @property
    def flags(self) -> str:
        """The `extract` flags whose output begins with this finding. `--length` ends it."""
        if self.after_end:
            return "--after-end" + f" --skip {self.recipe.skip}" * bool(self.recipe.skip)
        source = "--cell auto " * self.by_cell + "--centerline " * self.centerline
        return source + replace(self.recipe, length=None).flags

    def headline(self) -> str:
        """What it is, on one line."""
        kind = " in ".join([self.type, *self.encoding.split()])
        state = " after the picture's end" * self.after_end + ", confirmed" * self.confirmed
        return f"{kind}, {len(self.data):,} bytes{state}" + (f": {self.preview}" if self.preview else "")

    def __repr__(self) -> str:
        return shortened(f"<Finding: {self.headline()}", _REPR_CHARACTERS - 1) + ">"

    def record(self) -> dict[str, Any]:
        """The finding in JSON."""
        return {
            "type": self.type,
            "bytes": len(self.data),
            "flags": self.flags,
            "length": self.recipe.length,
            "confirmed": self.confirmed,
            "encoding": self.encoding or None,
            "preview": self.preview,
        }


class Findings(list[Finding]):
    """A list of findings, best first, which a notebook shows as a table."""

    def _repr_html_(self) -> str:
        import html

        if not self:
            return "<p>Nothing found.</p>"

        def row(tag: str, *cells: object) -> str:
            # The class keeps MathJax from reading dollar signs in a payload as formulas.
            start = f'<{tag} class="tex2jax_ignore mathjax_ignore" style="text-align: left">'
            return "<tr>" + "".join(f"{start}{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

        rows = [row("th", "", "type", "bytes", "confirmed", "preview", "flags")]
        for index, found in enumerate(self):
            kind, confirmed = " in ".join([found.type, *found.encoding.split()]), "yes" * found.confirmed
            rows.append(row("td", index, kind, f"{len(found.data):,}", confirmed, found.preview, found.flags))
        return f"<table>{''.join(rows)}</table>"


class Hit(NamedTuple):
    """A finding in the making: bytes `start` to `end` of a stream, and what they are."""

    start: int
    end: int
    type: str
    data: bytes
    preview: str
    evidence: float = 0
    """In bits, net of the search. Of two readings of the same pixels, the one with more is the real one."""
    confirmed: bool = False
    framed: bool = False
    flagged: bool = False
    """Whether it is or holds a contest flag, or a match of the user's pattern."""
    layers: int = 0
    """Of base64."""
