"""Figures as the pages of a vector PDF, through ReportLab."""

from __future__ import annotations

import io
import threading
from collections.abc import Iterable
from typing import Any

from mazeimg.making import lettering
from mazeimg.making.figures import UNITS, Figure, Lines, Part, Syntax, Text, path_data

_POINTS = 72 / 96  # In a figure's pixel.
_SYNTAX = Syntax("%d %d m ", "%d %d l ", "%d %d %d %d %d %d c ")
_FONT = "mazeimg-NotoSans"
_ROUND, _INVISIBLE = 1, 3  # PDF's numbers for a line's ends and for a way to draw text.
_LOCK = threading.Lock()  # ReportLab keeps its fonts and settings in globals.


def encode(pages: Iterable[Figure], title: str, subject: str = "") -> bytes:
    """The same pages always give the same bytes."""
    from reportlab import rl_config
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    with _LOCK:
        if _FONT not in pdfmetrics.getRegisteredFontNames():
            pdfmetrics.registerFont(ttfonts.TTFont(_FONT, str(lettering.MAIN_FONT)))
        canvas = Canvas(buffer := io.BytesIO(), invariant=True, pageCompression=True, initialFontName=_FONT)
        canvas.setTitle(title)
        canvas.setCreator("mazeimg")
        canvas.setAuthor("")
        canvas.setSubject(subject.encode(errors="replace").decode())
        for page in pages:
            canvas.setPageSize((page.width * _POINTS, page.height * _POINTS))
            canvas.transform(_POINTS / UNITS, 0, 0, -_POINTS / UNITS, 0, page.height * _POINTS)
            canvas.setLineCap(_ROUND)
            canvas.setLineJoin(_ROUND)
            for part in page.parts:
                _draw(canvas, part)
            canvas.showPage()
        ascii85, rl_config.useA85 = rl_config.useA85, False  # It is slow, and adds a quarter to the file.
        try:
            canvas.save()
        finally:
            rl_config.useA85 = ascii85
    return buffer.getvalue()


def _draw(canvas: Any, part: Part) -> None:
    if isinstance(part, Text) and not part.lettering.text:
        return
    colour = [value / 255 for value in part.colour]
    if isinstance(part, Lines):
        canvas.setStrokeColorRGB(*colour)
        canvas.setLineWidth(round(part.width * UNITS))
        canvas.addLiteral(path_data(part, _SYNTAX) + "S")
        return
    canvas.setFillColorRGB(*colour)
    if not (isinstance(part, Text) and part.lettering.plain):
        canvas.addLiteral(path_data(part, _SYNTAX) + "f")
    if isinstance(part, Text):
        _write(canvas, part)


def _write(canvas: Any, text: Text) -> None:
    """Text that can be searched and copied. Over letters drawn as outlines, it is an unseen stand-in."""
    line = text.lettering
    shown = line.text if line.plain else "n" * len(line.text)
    canvas.saveState()
    canvas.transform(UNITS, 0, 0, -UNITS, text.left * UNITS, text.baseline * UNITS)
    writer = canvas.beginText()
    writer.setFont(_FONT, text.size)
    writer.setHorizScale(100 * line.width / (canvas.stringWidth(shown, _FONT, 1) or 1))
    if not line.plain:
        writer.setTextRenderMode(_INVISIBLE)
        canvas.addLiteral(f"/Span <</ActualText <FEFF{line.text.encode('utf-16-be').hex()}>>> BDC")
    writer.textOut(shown)
    canvas.drawText(writer)
    if not line.plain:
        canvas.addLiteral("EMC")
    canvas.restoreState()
