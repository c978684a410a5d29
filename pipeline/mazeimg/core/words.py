"""The words that name a maze's parts, in the languages that puzzles are most often set in."""

from __future__ import annotations

import unicodedata
from typing import Literal

Role = Literal["wall", "hazard", "floor", "item", "start", "end", "marker"]
"""What a symbol is. A hazard bars the way and an item doesn't. A marker is one end or the other."""

WORDS: dict[Role, str] = {
    "start": """start starts starting begin beginning enter entrance entry in go source player spawn robot
        anfang eingang beginn depart debut entree inicio entrada comienzo empieza partida comeco largada
        inizio partenza entrata ingresso ingang wejscie poczatek vchod rajt bejarat alku lahto basla
        baslangic giris mulai masuk intrare αρχη εισοδος εκκινηση вход старт начало
        スタート すたーと 入口 入り口 いりぐち 起点 起點 开始 開始 出发 出發""",
    "end": """finish finished end goal exit out stop home target destination treasure ziel ende ausgang
        arrivee fin sortie meta final llegada salida fim chegada saida fine arrivo uscita traguardo einde eind
        uitgang doel mal slut slutt utgang udgang koniec wyjscie cil konec cel kijarat maali loppu bitis cikis
        selesai keluar iesire sosire τελος εξοδος τερμα выход финиш конец ゴール ごーる 出口 でぐち
        终点 終點 終点 结束 結束""",
    "wall": """wall walls blocked block obstacle obstacles solid impassable collision collisions pared muro
        parede mur wand mauer стена""",
    "floor": "floor path open free empty passable walkable passage corridor camino libre chemin weg frei",
}


def bare(word: str) -> str:
    """A word without its case and its accents."""
    return "".join(char for char in unicodedata.normalize("NFKD", word.casefold()) if char.isalnum())


_ROLE_OF = {bare(word): role for role, words in WORDS.items() for word in words.split()}


def role_named(word: str) -> Role | None:
    """The role that a word of a legend or a caption names.

    >>> role_named("Entrée"), role_named("WALL"), role_named("cheese")
    ('start', 'wall', None)
    """
    return _ROLE_OF.get(bare(word))
