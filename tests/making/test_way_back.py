"""Whatever `generate` draws, `solve` reads with no flags, along the generator's own route."""

import numpy as np
import pytest
from scipy.spatial import KDTree

import mazeimg
from mazeimg.making import drawing, grids
from mazeimg.making.figures import Lines
from mazeimg.making.worksheets import worksheets

CASES = [
    *(
        {"shape": shape, **options}
        for shape in grids.SHAPES
        for options in (
            {"difficulty": "easy"},
            {"difficulty": "expert", "algorithm": "kruskal", "ends": "random"},
        )
    ),
    {"shape": "round", "ends": "center", "algorithm": "prim"},
    {"shape": "hex", "algorithm": "wilson", "wall_color": "navy", "floor_color": "lightyellow"},
    {"shape": "rect", "mask_text": "OK"},
    {"shape": "triangle", "mask": np.hypot(*np.ogrid[-50:51, -50:51]) < 50},
]


def evenly(polyline):
    """A point for each pixel of a polyline's length."""
    along = np.append(0, np.hypot(*np.diff(polyline, axis=0).T).cumsum())
    return np.column_stack([np.interp(np.arange(0, along[-1]), along, axis) for axis in polyline.T])


def own_route(sheets, suffix, width):
    """The answer in a picture that is `width` pixels wide, and the distance from one wall to the next."""
    maze, design = sheets.mazes[0], sheets.set.designs[0]
    if suffix != ".pdf":
        scale, wall = (16, 2) if design.plain else drawing.widths(design.grid, None, None)
        zoom = width / maze.image(scale, wall).width
        return maze.route(scale, wall) * zoom, (scale + wall) * zoom
    layout = sheets._question_pages[0].layout
    page = sheets._page(0)
    walls = next(part for part in page.parts if isinstance(part, Lines) and len(part.polylines) > 1)
    shaped = maze.shaped(design.grid)
    first = design.grid.spans[shaped.standing & ~design.grid.curved][0, 0]
    origin, zoom = walls.polylines[0, 0] - design.grid.posts[first] * layout.pitch, width / page.width
    return (shaped.route() * layout.pitch + origin) * zoom, layout.pitch * zoom


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: "-".join(v for v in case.values() if isinstance(v, str))
)
def test_a_generated_maze_is_solved_along_its_own_route(case, suffix, tmp_path):
    pytest.importorskip({".png": "PIL", ".svg": "resvg_py", ".pdf": "pypdfium2"}[suffix])
    sheets = worksheets(seed=CASES.index(case), title="Friday maze" if suffix == ".pdf" else None, **case)
    solution = mazeimg.solve(sheets.save(tmp_path / f"maze{suffix}")[0])
    route, pitch = own_route(sheets, suffix, solution.picture.size[0])
    route, path = evenly(route), solution.path
    # The path may begin and end at the arrows, and may cut a corner, but is never in the next corridor.
    assert np.hypot(*(path[[0, -1]] - route[[0, -1]]).T).max() < 2.5 * pitch
    ends = KDTree(route[[0, -1]])
    for points, other in ((path, route), (route, path)):
        between = points[ends.query(points)[0] > 2.5 * pitch]
        assert KDTree(other).query(between)[0].max() < 0.9 * pitch
    assert solution.warnings == ()
