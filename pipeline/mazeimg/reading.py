"""From a picture to a maze: classify offers masks, cheapest first, and locate takes or rejects each."""

from __future__ import annotations

from dataclasses import replace

from mazeimg.errors import NeedsEndsError, UsageError
from mazeimg.model import Floor, Grid, Maze, Options, Reading
from mazeimg.picture import Picture
from mazeimg.stages.classify import given_floor
from mazeimg.stages.locate import border, exact, flat, lattice


def read(picture: Picture, options: Options) -> Reading:
    if picture.typed:
        from mazeimg.stages.locate import typed

        return typed.read(picture, options)
    grid = None if options.cell in (1, "auto") else lattice.regular(picture.size, int(options.cell))
    if not options.automatic or picture.mode == "mask":
        floor = given_floor(picture, "light" if options.automatic else options.passable)
        return _by_rule(picture, floor, options, grid)

    found = flat.best_floor(picture, grid)
    if options.cell == "auto" and not (found and (found.is_exact or (found.trusted and found.grid))):
        raise _no_grid()
    if found is None and grid is not None:
        return _by_rule(picture, given_floor(picture, "light"), options, grid)
    if found is None or (options.cell == 1 and not found.is_exact):
        return _as_drawing(picture, found, options)

    reading = exact.place_ends(picture, exact.survey(picture, found.floor, options, found.grid), options)
    layout = reading.layout
    # Wide corridors may hold ends that only the reader of drawings knows, such as a room in the centre.
    if isinstance(reading.maze, NeedsEndsError) and layout.kind == "enlarged" and layout.corridor >= 5:
        drawn = _as_drawing(picture, found, options) if len(layout.spots) < 2 else reading
        return drawn if isinstance(drawn.maze, Maze) else reading
    return reading


def _as_drawing(picture: Picture, found: flat.Flat | None, options: Options) -> Reading:
    from mazeimg.stages.locate import drawing

    drawn = drawing.read(picture, options)
    if drawn is not None and (drawn.layout.outside is not None or not (found and found.two_colours)):
        return drawn
    # An open field in exact colours needs no repair, and with no ink at all there is nothing else to go by.
    floor = given_floor(picture, "light" if found is None else found.floor.rule)
    field = _by_rule(picture, floor, replace(options, allow_outside=True), None)
    return drawn if drawn is not None and isinstance(field.maze, NeedsEndsError) else field


def _no_grid() -> UsageError:
    return UsageError(
        "the picture shows no clean grid of cells, which --cell auto and --moves need. "
        "Give the cell's size with --cell N, or --cell 1 to go by pixels"
    )


def _by_rule(picture: Picture, floor: Floor, options: Options, grid: Grid | None) -> Reading:
    """Take a floor as it is: nothing is sealed, mended or moved."""
    options = replace(options, passable=floor.rule)
    thin = border.is_thin(floor.mask) or max(picture.size) < flat.TINY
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
