"""Untrusted text, made safe to show."""


def printable(text: str) -> str:
    """Text from a file or its name, with all that a terminal might obey spelled out."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
