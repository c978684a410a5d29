"""From a picture to a maze: classify offers masks, cheapest first, and locate takes or rejects each."""

from __future__ import annotations

from dataclasses import replace

from mazeimg.errors import NeedsEndsError, UsageError
from mazeimg.model import Floor, Grid, Maze, Options, Reading
from mazeimg.picture import Picture
from mazeimg.stages.classify import flat as colours
from mazeimg.stages.classify import given_floor
from mazeimg.stages.locate import border, exact, flat, lattice

_TINY = 40
"""A picture with no side this long has no room for wide corridors."""


def read(picture: Picture, options: Options) -> Reading:
    if picture.typed:
        from mazeimg.stages.locate import typed

        return typed.read(picture, options)
    grid = lattice.regular(picture.size, options.cell) if isinstance(options.cell, int) else None
    grid = None if options.cell == 1 else grid
    if not options.automatic:
        return _by_rule(picture, given_floor(picture, options.passable), options, grid)
    if picture.mode == "mask":
        return _by_rule(picture, given_floor(picture, "light"), options, grid)

    census = colours.census(picture)
    found, clear = flat.best_floor(picture, census, grid) or (None, False)
    reading = None
    if found is not None:
        fits = clear or (found.walled and found.flawless)
        if found.grid is None:
            certain = (fits and found.thin and (found.walled or census.exact)) or max(picture.size) < _TINY
        else:
            certain = grid is not None or (
                fits and found.thin and (found.walled or min(found.floor.mask.shape) > 9)
            )
        if certain or options.cell == "auto":
            if options.cell == "auto" and not (fits and (found.grid or found.thin)):
                raise _no_grid()
            reading = exact.place_ends(
                picture, exact.survey(picture, found.floor, options, found.grid), options
            )
            # Wide corridors may hold ends that only the reader of drawings knows, such as a room in the centre.
            if not isinstance(reading.maze, NeedsEndsError) or not _may_show_more(reading, options):
                return reading
    if options.cell != 1:
        if grid is None:
            raise _no_grid()
        return _by_rule(picture, given_floor(picture, "light"), options, grid)

    from mazeimg.stages.locate import drawing

    drawn = drawing.read(picture, options)
    if reading is not None and (drawn is None or not isinstance(drawn.maze, Maze)):
        return reading
    if drawn is not None and (drawn.layout.outside is not None or not census.exact):
        return drawn
    # An open field in exact colours needs no repair, and with no ink at all there is nothing else to go by.
    floor = given_floor(picture, "light" if found is None else found.floor.rule)
    field = _by_rule(picture, floor, replace(options, allow_outside=True), None)
    return drawn if drawn is not None and isinstance(field.maze, NeedsEndsError) else field


def _may_show_more(reading: Reading, options: Options) -> bool:
    layout = reading.layout
    return options.cell == 1 and layout.corridor >= 5 and len(layout.spots) < 2


def _no_grid() -> UsageError:
    return UsageError(
        "the picture shows no clean grid of cells, which --cell auto and --moves need. "
        "Give the cell's size with --cell N, or --cell 1 to go by pixels"
    )


def _by_rule(picture: Picture, floor: Floor, options: Options, grid: Grid | None) -> Reading:
    """Take a floor as it is: nothing is sealed, mended or moved."""
    options = replace(options, passable=floor.rule)
    thin = border.is_thin(floor.mask) or max(picture.size) < _TINY
    if options.cell == "auto":
        grid = lattice.find(floor.mask)
        if grid is None and not thin:
            raise _no_grid()
    if grid is not None:
        floor = floor._replace(mask=grid.sample(floor.mask))
    layout = exact.survey(picture, floor, options, grid)
    if grid is None and not thin:
        from mazeimg.stages.locate import drawing

        layout = drawing.annotate(picture, layout)
    return exact.place_ends(picture, layout, options)
