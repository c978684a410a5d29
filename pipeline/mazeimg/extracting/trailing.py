"""The data that follows a picture's own end in its file."""

from __future__ import annotations

import re
from collections.abc import Sequence

from mazeimg.core.picture import Picture
from mazeimg.extracting import evidence
from mazeimg.extracting.filetypes.signatures import after_end
from mazeimg.extracting.finding import Finding, Hit
from mazeimg.extracting.previews import preview
from mazeimg.extracting.recipe import Recipe
from mazeimg.extracting.recognising import Recogniser
from mazeimg.extracting.streams import Batch, Stream

_PADDING = b"\0\xff\x1a \t\r\n"
"""What encoders and transfers leave after a file."""


def findings(picture: Picture, patterns: Sequence[re.Pattern[bytes]] = ()) -> list[Finding]:
    """Its files, flags and matches, and all of it unless it is one file: being there is odd enough."""
    tail = after_end(picture.content)
    if not tail.strip(_PADDING):
        return []
    every = (hit for _, hit in Recogniser(patterns).hits(Batch([Stream(tail, Recipe())])))
    hits = [hit for hit in every if hit.type != "txt" or hit.layers]
    files = [hit for hit in hits if hit.confirmed or not hit.flagged]
    if not any(not (tail[: hit.start] + tail[hit.end :]).strip(_PADDING) for hit in files):
        is_text = evidence.is_text(tail)
        hits.append(Hit(0, len(tail), "txt" if is_text else "bin", tail, preview(tail)))
    hits.sort(key=lambda hit: (not hit.confirmed, not hit.flagged, -len(hit.data)))
    distinct = {hit.data: hit for hit in reversed(hits)}
    return [Finding.of(hit, Recipe(), after_end=True) for hit in hits if distinct[hit.data] is hit]
