"""The words and letters that label a maze's ends."""

from __future__ import annotations

import difflib
import re
import unicodedata

_STARTS = """
start starts begin beginning enter entrance entry in go source anfang eingang beginn depart debut entree
inicio entrada comienzo empieza partida comeco largada inizio partenza entrata ingresso ingang wejscie poczatek
vchod rajt bejarat alku lahto basla baslangic giris mulai masuk intrare αρχη εισοδος εκκινηση
スタート すたーと 入口 入り口 いりぐち 起点 起點 开始 開始 出发 出發
"""
_ENDS = """
finish finished end goal exit out stop home target destination ziel ende ausgang arrivee fin sortie meta final
llegada fim chegada saida fine arrivo uscita traguardo einde eind uitgang doel mal slut slutt utgang udgang
koniec wyjscie cil konec cel kijarat maali loppu bitis cikis selesai keluar iesire sosire τελος εξοδος τερμα
ゴール ごーる 出口 でぐち 终点 終點 終点 结束 結束
"""
_CYRILLIC = {"CTAPT": 1, "BXOA": 1, "HAYANO": 1, "ΦNHNW": -1, "BbIXOA": -1, "KOHEU": -1}
"""The recogniser has no Cyrillic. It spells start, vkhod, nachalo, finish, vykhod and konets like this."""
_EITHER = {"salida": -0.4}
"""The way out after `entrada`, but the start before `meta`. Those outweigh it."""
_LETTERS = {"S": 0.7, "D": 0.7, "A": 0.4, "P": 0.3, "B": -0.4, "E": -0.4, "T": -0.4, "X": -0.4}
_LETTERS |= {"F": -0.7, "G": -0.7, "Z": -0.7}
"""A letter that may be either end leans less: A starts before B or Z, and is `arrivée` after `départ`."""
_FILLER = re.compile(r"\b(the|here|way|point|line|maze|hier|ici|aqui|qui|la|el)\b")
_LOOKALIKES = str.maketrans("015l", "oisi")
_LIKENESS, _MISSPELT = 0.8, 0.8
"""A word is taken for one that it is this like, which is one wrong letter in five. It then leans so much."""
_SHORTEST_MISSPELT = 4


def _plain(text: str) -> str:
    """Only the letters, without case, accents and words such as `here`."""
    text = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum() or c == " ")
    return _FILLER.sub("", text).replace(" ", "").translate(_LOOKALIKES)


_WORDS = dict.fromkeys(_STARTS.split(), 1.0) | dict.fromkeys(_ENDS.split(), -1.0) | _CYRILLIC | _EITHER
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
    return _LETTERS.get(unicodedata.normalize("NFKC", text).upper(), 0.0)
