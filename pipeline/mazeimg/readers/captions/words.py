"""The words and letters that label a maze's ends."""

from __future__ import annotations

import difflib
import unicodedata

from mazeimg.core.words import WORDS, bare

_AS_READ = {"CTAPT": 1, "APXH": 1}
"""The recogniser has no Cyrillic, and prefers Latin to Greek. It spells those words for the start so."""
_EITHER = {"salida": -0.4}
"""The way out after `entrada`, but the start before `meta`. Those outweigh it."""
_LETTERS = {"Ss": 0.7, "A": 0.5, "BEeTX": -0.5, "FGgZz": -0.7}
"""A letter that has other meanings too leans less."""
_FILLER = ("the", "here", "way", "point", "line", "maze", "hier", "ici", "aqui", "qui", "la", "el")
_LOOKALIKES = str.maketrans("015l\N{LATIN SMALL LETTER DOTLESS I}", "oisii")
_LIKENESS, _MISSPELT = 0.8, 0.8
"""A word is taken for one that it is this like, which is one wrong letter in five. It then leans so much."""
_SHORTEST_MISSPELT = 4


def _plain(text: str) -> str:
    """Only the letters, without case, accents and words such as `here`."""
    return "".join(word for word in map(bare, text.split()) if word not in _FILLER).translate(_LOOKALIKES)


_WORDS = dict.fromkeys(WORDS["start"].split(), 1.0) | dict.fromkeys(WORDS["end"].split(), -1.0)
_WORDS |= _AS_READ | _EITHER
_LEANS = {_plain(word): lean for word, lean in _WORDS.items()}


def lean_of_word(text: str) -> float:
    """From 1 for a caption that names the start to -1 for one that names the end. A sentence has 0.

    >>> [lean_of_word(text) for text in ("Start here!", "ARRIVÉE", "FINSH", "Find the exit")]
    [1.0, -1.0, -0.8, 0.0]
    """
    word = _plain(text)
    if word in _LEANS or len(word) < _SHORTEST_MISSPELT:
        return _LEANS.get(word, 0.0)
    longer = [known for known in _LEANS if len(known) >= max(len(word) - 1, _SHORTEST_MISSPELT)]
    like = difflib.get_close_matches(word, longer, 1, _LIKENESS)
    return _MISSPELT * _LEANS[like[0]] if like else 0.0


def lean_of_letter(text: str) -> float:
    """The same for a letter that stands alone."""
    letter = unicodedata.normalize("NFKC", text)
    return next((lean for letters, lean in _LETTERS.items() if letter in tuple(letters)), 0.0)
