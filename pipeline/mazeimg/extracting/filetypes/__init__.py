"""What is known of file types: how they begin, where they end, and how to cut them out of a stream."""

from __future__ import annotations

from mazeimg.extracting.filetypes.ends import Budget

__all__ = ["Budget", "after_end"]


def after_end(content: bytes) -> bytes:
    """The bytes after a picture file's own end, which no viewer shows. Empty where the end can't be told."""
    from mazeimg.extracting.filetypes import ends, signatures

    for signature in signatures.SIGNATURES:
        parser = signature.parser if content.startswith(signature.magic, signature.depth) else None
        if parser and (parsed := ends.parse(parser, content, 0, Budget())):
            return content[parsed.end :]
    return b""
