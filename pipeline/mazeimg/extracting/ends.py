"""Moved to `filetypes`."""

from mazeimg.extracting.filetypes import Budget

__all__ = ["Budget"]
