"""What a reader reports: evidence, with no ends, no outside and no verdict on itself."""

from __future__ import annotations

from dataclasses import dataclass

from mazeimg.core.doubt import Doubt
from mazeimg.core.landmark import Landmark
from mazeimg.core.mapping import PixelMap
from mazeimg.core.picture import Array, Mask, Point


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    """One way to see a picture. Its kinds differ in the evidence that they hold."""

    name: str
    """How it was made, in a few words, such as `threshold`."""
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class SymbolReading(Reading):
    """Cells that each hold a symbol: a typed grid, a map, or a field of tiles."""

    symbols: Array
    floor: Mask
    """The cells whose symbols can be walked on."""
    map: PixelMap
    rule: str
    """What `--passable` takes to give this floor."""
    marks: tuple[Landmark, ...] = ()
    """The markers, each with its role and its symbol as `word`. One that is a guess has a `doubt`."""
    may_show_ends: bool = True
    """False for a map in a format that holds no ends, whose gaps and corners mean nothing."""
    named_places: tuple[Point, ...] = ()
    """The ends that the text beside the grid gives in numbers, each as it was written."""
