"""Words quoted for a shell, so that a command that we print can be pasted."""

from __future__ import annotations

import os
import re
import shlex

_SINGLE_QUOTES = "'\u2018\u2019\u201a\u201b"
"""PowerShell takes the typographic ones for quotes too."""
_SPECIAL_IN_POWERSHELL = '$`"\u201c\u201d\u201e'
"""What keeps its meaning between double quotes there."""


def quoted(*words: str, shell: str | None = None) -> str:
    """The words as one line for `posix`, `cmd` or `powershell`; by default for the shell that we run in.

    On Windows it is one line for both shells, unless a word holds a character that they escape differently.

    >>> quoted("--passable", "r>100", shell="posix"), quoted("--start", "@2", "--end", "1,0", shell="cmd")
    ("--passable 'r>100'", '--start "@2" --end "1,0"')
    """
    if shell is None:  # Of the two shells of Windows, only cmd sets PROMPT.
        shell = "posix" if os.name != "nt" else "cmd" if "PROMPT" in os.environ else "powershell"
    return shlex.join(words) if shell == "posix" else " ".join(_for_windows(word, shell) for word in words)


def _for_windows(word: str, shell: str) -> str:
    if re.fullmatch(r"--?[a-z][a-z-]*|[\w./\\][\w./\\:-]*", word):
        return word
    if shell == "powershell" and set(word) & set(_SPECIAL_IN_POWERSHELL):
        return "'" + re.sub(f"[{_SINGLE_QUOTES}]", r"\g<0>\g<0>", word) + "'"
    # cmd expands %NAME% even between quotes, so there each % stands outside them, escaped.
    return "^%".join(map(_in_double_quotes, word.split("%") if shell == "cmd" else [word]))


def _in_double_quotes(text: str) -> str:
    """A program halves the backslashes before a quote. A doubled quote is one, and keeps cmd in step."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'
