"""What a typed grid holds beside its pixels."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Typed:
    """What a typed grid says beside its cells."""

    digits: bool
    """Whether the cells were 0 and 1, of which either may be the wall."""
    start: tuple[int, int] | None = None
    end: tuple[int, int] | None = None

    def cropped(self, rows: slice, columns: slice) -> Typed:
        """What holds for a part of the grid."""
        start, end = (
            (at[0] - columns.start, at[1] - rows.start)
            if at and columns.start <= at[0] < columns.stop and rows.start <= at[1] < rows.stop
            else None
            for at in (self.start, self.end)
        )
        return Typed(self.digits, start, end)
