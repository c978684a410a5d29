"""Moved to `filetypes`."""

from mazeimg.extracting.filetypes.carving import files, framed
from mazeimg.extracting.filetypes.signatures import SIGNATURES as _SIGNATURES

__all__ = ["_SIGNATURES", "files", "framed"]
