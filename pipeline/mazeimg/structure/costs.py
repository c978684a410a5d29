"""What it costs to enter each element of a maze."""

from __future__ import annotations

import numpy as np

from mazeimg.core.board import Board
from mazeimg.core.errors import UsageError
from mazeimg.core.options import Options
from mazeimg.core.picture import Array, Picture, channel


def of_elements(picture: Picture, board: Board, options: Options) -> Array:
    """The costs that `--cost` names: a grid's numbers or symbols, a channel, or an array of the pixels."""
    cost = options.cost
    if named := options.symbol_costs:
        return _by_symbol(board, named)
    if isinstance(cost, str) and cost == "digits":
        return _numbers(board)
    if board.by_pixel:
        raise UsageError(
            "--cost needs to know what a cell is here: add --cell auto, or --passable for pixels"
        )
    if isinstance(cost, str) and picture.typed and not picture.typed.pictured:
        raise UsageError(f"--cost {cost} is a channel of a picture. A typed grid takes --cost digits")
    values = channel(picture.colours(), cost) if isinstance(cost, str) else np.asarray(cost)
    if values.shape != picture.data.shape[:2]:
        raise UsageError(f"the costs must have the shape {picture.data.shape[:2]}, not {values.shape}")
    return board.map.sample(values)


def _by_symbol(board: Board, costs: dict[str, float]) -> Array:
    """A cell whose symbol isn't named costs 1."""
    if board.symbols is None:
        raise UsageError(
            "--cost SYMBOL=N is for typed grids and tiles. A picture takes --cost r, g, b, a or l"
        )
    values = np.ones(board.symbols.shape)
    for symbol, cost in costs.items():
        if not (cells := board.symbols == symbol).any():
            raise UsageError(f"--cost names {symbol!r}, which is not in the grid")
        values[cells] = cost
    return values


def _numbers(board: Board) -> Array:
    """A cell that holds no number, such as `.` or `E`, costs 1."""
    if board.symbols is None:
        raise UsageError(
            "--cost digits is for typed grids. A picture takes a channel: --cost r, g, b, a or l"
        )
    symbols, places = np.unique(board.symbols, return_inverse=True)
    values = [float(text) if text.replace(".", "", 1).isdecimal() else 1 for text in symbols.tolist()]
    return np.array(values)[places].reshape(board.symbols.shape)
