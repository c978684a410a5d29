"""Locate: a candidate becomes a maze, whichever reader made it: sealed, and with its ends placed."""

from __future__ import annotations

from dataclasses import replace

from mazeimg.core.candidate import Candidate
from mazeimg.core.errors import UsageError
from mazeimg.core.maze import Maze
from mazeimg.core.options import Options
from mazeimg.core.picture import Mask, Picture
from mazeimg.locating import ends, names, snapping


def corrected(candidate: Candidate, options: Options) -> Candidate:
    """The candidate after `--block` and `--clear`."""
    if not options.strokes:
        return candidate

    from mazeimg.locating import corrections

    return corrections.with_strokes(candidate, options.strokes)


def sealed(candidate: Candidate, options: Options) -> Mask:
    """The floor within the outer wall, unless the user opened the outside or gave the floor."""
    if candidate.outside is None or candidate.as_given or options.allow_outside:
        return candidate.floor
    return candidate.floor > candidate.outside()


def locate(picture: Picture, candidate: Candidate, options: Options) -> Maze:
    """Raises NeedsEndsError where the ends are unclear, and UsageError where a given one is misplaced."""
    if options.cell != 1 and not candidate.by_cell:
        raise no_grid()
    mask = sealed(candidate, options)
    if candidate.symbols is not None:  # A crop or a damaged row can leave a marker or an opening on a wall.
        candidate = replace(candidate, spots=tuple(spot for spot in candidate.spots if mask[spot.at[::-1]]))
    ground = snapping.Ground(picture, candidate, mask)
    start = None if options.start is None else names.find(ground, "--start", options.start)
    via = [names.find(ground, "--via", place) for place in options.via]
    end = (
        None
        if options.end is None or names.is_exit(options.end)
        else names.find(ground, "--end", options.end)
    )
    if options.end is not None and end is None:
        start = start or ends.lone_start(candidate)
        end = names.exits(candidate, start)
    start, end, doubts = ends.choose(candidate, start, end)
    placed = [start, *via, end]
    maze = Maze(
        picture,
        candidate,
        ground.with_lanes(placed),
        start.at,
        end.at,
        end.others,
        tuple(place.at for place in via),
        (start.anchor, end.anchor),
        notes=(*picture.remarks(), *candidate.notes, *(place.note for place in placed if place.note)),
        doubts=(*picture.doubts, *candidate.doubts, *doubts, *(at.doubt for at in placed if at.doubt)),
    )
    if options.cost is not None:
        from mazeimg.locating import costs

        maze = replace(maze, costs=costs.of_elements(picture, candidate, options.cost))
    if candidate.wall_chance is not None:
        from mazeimg.locating import passage

        return passage.surest(maze, placed, options)
    if options.cell == "room":
        from mazeimg.locating import rooms

        return rooms.between_rooms(maze, placed, options.allow_outside)
    return maze


def no_grid() -> UsageError:
    return UsageError(
        "the picture shows no upright grid of cells, which --cell auto, --cell room and --moves need. "
        "Give the cell's size with --cell N, or --cell 1 to go by pixels"
    )
