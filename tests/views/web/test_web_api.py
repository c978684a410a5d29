"""The page's API, over HTTP, with real workers."""

import base64
import io
import json
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import unquote

import cv2
import httpx
import numpy as np
import pytest
from PIL import Image

import mazeimg
from mazeimg.core.options import OPTIONS, SOLVERS
from mazeimg.making import algorithms, difficulty, drawing, grids, pages, shaped
from mazeimg.views.web import messages
from mazeimg.views.web.app import Limits

STATIC = files("mazeimg.views.web") / "static"
RING = b"#S#####\n#.....#\n#.###.#\n#.###.#\n#.....#\n#.#####\n#E#####\n"
"""Down the left is short, and round by the right is long."""


def sample(name):
    return (STATIC / "samples" / name).read_bytes()


def png(pixels):
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def pixels(response):
    assert response.status_code == 200, response.text
    return np.asarray(Image.open(io.BytesIO(response.content)).convert("RGBA"))


def connect(server):
    return httpx.Client(base_url=f"{server.url}api/", trust_env=False, timeout=120)


class Upload:
    def __init__(self, client, content, name="maze.png"):
        self.client, self.content = client, content
        record = client.post("pictures", params={"name": name}, content=content).json()
        self.id, self.name = record["id"], record["name"]

    def __call__(self, job, **arguments):
        return self.client.post(f"pictures/{self.id}/{job}", json=arguments)

    def solve(self, **options):
        return self("solve", options=options).json()


@pytest.fixture(scope="module")
def client(server):
    with connect(server) as client:
        yield client


@pytest.fixture
def upload(client):
    made = []
    yield lambda *args: made.append(Upload(client, *args)) or made[-1]
    for each in made:
        client.delete(f"pictures/{each.id}")


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("photo.jpg", "solved"),
        ("round.png", "solved"),
        ("hidden.png", "solved"),
        ("grid.txt", "solved"),
        ("four-doors.png", "needs_ends"),
    ],
)
def test_each_sample_does_what_its_button_says(upload, name, status):
    assert f'data-sample="{name}"' in (STATIC / "index.html").read_text(encoding="utf-8")
    answer = upload(sample(name), name).solve()
    assert (answer["status"], answer["doubts"]) == (status, [])


def test_the_answer_has_the_corners_of_the_route(upload):
    answer = upload(RING).solve(strokes=[["block", [1, 3, 1, 3]]])
    assert answer["line"]["points"] == [1, 0, 1, 1, 5, 1, 5, 4, 1, 4, 1, 6]
    assert (answer["start"], answer["end"], answer["steps"]) == ([1, 0], [1, 6], 14)


def test_strokes_apply_in_their_order(upload):
    maze, block, clear = upload(RING), ["block", [1, 3, 1, 3]], ["clear", [1, 3, 1, 3]]
    assert [maze.solve(strokes=strokes)["steps"] for strokes in ([block, clear], [clear, block])] == [6, 14]


@pytest.mark.parametrize("name", ["my maze's $(x) é.png", "-o.png"])
def test_the_command_gives_the_same_record(upload, rerun, name):
    maze = upload(sample("four-doors.png"), name)
    strokes = [["clear", [60, 60, 300, 60]], ["block", [-20, 10, 100, 10, 3]]]
    answer = maze.solve(start="top", end="left", crop=[5, 5, 590, 590], strokes=strokes, solver="astar")
    code, printed = rerun(answer["command"] + " --json", {name: maze.content})
    record = json.loads(printed)
    assert code == 0
    assert all(record[key] == answer[key] for key in ("status", "start", "end", "length", "visited"))


@pytest.mark.parametrize(
    ("name", "what", "written"),
    [
        ("hidden.png", {"kind": "png"}, "hidden.solved.png"),
        ("hidden.png", {"kind": "svg"}, "hidden.solved.svg"),
        ("hidden.png", {"kind": "csv"}, "hidden.path.csv"),
        ("hidden.png", {"kind": "json"}, "hidden.path.json"),
        ("hidden.png", {"kind": "finding"}, "outputs/hidden.finding1.png"),
        ("hidden.png", {"kind": "bytes", "recipe": {"bits": 2, "reverse": True}}, "hidden.bytes.bin"),
        ("grid.txt", {"kind": "moves", "style": "wasd"}, None),
        ("enlarged.png", {"kind": "moves"}, None),
        ("enlarged.png", {"kind": "maze"}, "enlarged.maze.txt"),
        ("round.png", {"kind": "maze", "ending": ".graphml"}, "round.maze.graphml"),
    ],
)
def test_a_download_is_what_its_command_writes(upload, rerun, name, what, written):
    content = png(mazeimg.generate(6, seed=1).image(8)) if name == "enlarged.png" else sample(name)
    response = upload(content, name)("download", options={}, **what)
    code, printed = rerun(unquote(response.headers["X-Command"]), {name: content})
    assert code == 0
    assert response.content == (Path(written).read_bytes() if written else printed) != b""
    assert response.headers["Content-Type"] == "application/octet-stream"
    assert not written or response.headers["Content-Disposition"].endswith(Path(written).name)


def test_a_findings_recipe_reads_its_bytes(upload):
    maze = upload(png(mazeimg.hide(b"meet at noon", seed=1).resize((63, 63), Image.Resampling.NEAREST)))
    finding = maze("scan", options={}).json()["findings"][0]
    read = maze("extract", options={}, recipe=finding["recipe"]).json()
    assert finding["preview"] == base64.b64decode(read["head"]).decode() == "meet at noon"


def test_a_maze_without_ends_offers_its_candidates(upload):
    maze = upload(sample("four-doors.png"))
    answer = maze.solve()
    places = [spot["at"] for spot in answer["spots"]]
    assert places == answer["candidates"] and len(places) == 4
    assert maze.solve(start=places[0], end=places[3])["status"] == "solved"


def test_a_point_on_a_wall_snaps_only_within_reach(upload):
    maze = upload(RING)
    assert maze("snap", options={}, at=[0, 2], reach=1).json() == {"at": [1, 2]}
    assert maze("snap", options={}, at=[0, 2], reach=0.5).json() == {"at": [0, 2]}
    assert maze.solve(start=[0, 2])["misplaced"] == [0, 2]


def test_a_clicked_point_moves_only_if_the_solver_refuses_it(upload):
    maze = upload(RING, "ring.txt")
    assert maze.solve(start=[1, 1], end=[0, 4], reach=1)["command"].endswith("--start 1,1 --end 1,4")
    assert maze.solve(start=[1, 1], end=[0, 4], reach=0.5)["misplaced"] == [0, 4]
    assert maze.solve(start=[0, 4], reach=1)["misplaced"] == [
        0,
        4,
    ]  # The end may change the reading.


def thin_walls(seed=1):
    """A maze of 5x5 rooms of 20 pixels between walls of 2: its mask, and its picture."""
    mask = mazeimg.generate(5, seed=seed).mask
    widths = np.resize([2, 20], 11)
    return mask, png(mask.repeat(widths, 0).repeat(widths, 1))


def floor_after(maze, strokes):
    walls = pixels(maze("layer", options={"strokes": strokes}, kind="walls", box=[0, 0, 111, 111]))
    return walls[::11, ::11, 0] == 255


@pytest.mark.parametrize("kind", ["block", "clear"])
def test_a_tap_beside_a_wall_toggles_just_that_wall(upload, kind):
    mask, picture = thin_walls()
    maze = upload(picture)
    for x, y in ((2, 3), (5, 4), (6, 7), (7, 2)):
        tap = {"kind": kind, "trail": [[11 * x + 3, 11 * y + 3]]}
        strokes = maze("brush", options={}, **tap).json()["strokes"]
        assert np.argwhere(floor_after(maze, strokes) != mask).tolist() == [[y, x]]
        assert maze("brush", options={"strokes": strokes}, **tap).json()["strokes"] == []


def test_a_shaky_stroke_takes_the_walls_that_it_follows(upload):
    mask, picture = thin_walls()
    maze, expected = upload(picture), mask.copy()
    strokes = maze("brush", options={}, kind="block", trail=[[4, 47], [50, 42], [86, 47]]).json()["strokes"]
    expected[4, :9] = False
    assert np.array_equal(floor_after(maze, strokes), expected)


def test_on_a_round_maze_a_tap_closes_the_corridor_and_there_are_no_moves(upload):
    maze = upload(sample("round.png"))
    points = np.reshape(maze.solve()["line"]["points"], (-1, 2))
    tap = points[len(points) // 2].round().astype(int).tolist()
    strokes = maze("brush", options={}, kind="block", trail=[tap]).json()["strokes"]
    assert maze.solve(strokes=strokes)["status"] == "no_path"
    assert (
        maze("moves", options={}).status_code == maze("download", options={}, kind="moves").status_code == 422
    )


def test_what_follows_a_picture_needs_no_route(upload, rerun):
    maze = upload(sample("four-doors.png") + b"flag{after_the_end}")
    (finding,) = maze("scan", options={}).json()["findings"]
    read = maze("extract", options={}, recipe=finding["recipe"]).json()
    assert finding["recipe"]["after_end"] and base64.b64decode(read["head"]) == b"flag{after_the_end}"
    assert rerun(read["command"], {maze.name: maze.content}) == (0, b"flag{after_the_end}")
    assert maze("download", options={}, kind="finding").content == b"flag{after_the_end}"


def test_the_form_has_every_rule_and_follow_opens_no_file(upload, tmp_path):
    maze = upload(RING)
    offered = {row["name"] for row in maze("open").json()["options"]}
    assert offered >= {name for name, row in OPTIONS.items() if row.is_switch} - {"strict", "metres"}
    (tmp_path / "moves.txt").write_text("DDDDD")
    assert maze.solve(follow=f"@{tmp_path / 'moves.txt'}").get("steps") != 5


def test_the_other_readings_can_be_chosen_and_two_mazes_are_offered_apart(upload):
    maze = upload(png(mazeimg.generate(6, seed=1).image(8)))
    usual, *others = maze("readings", options={}).json()["readings"]
    assert (usual["changes"], usual["status"]) == ({}, "solved")
    assert {"passable": "dark"} in [each["changes"] for each in others]
    assert all(maze.solve(**each["changes"])["status"] == each["status"] for each in others)
    assert Image.open(io.BytesIO(base64.b64decode(usual["picture"]))).size == (200, 200)

    sheet = Image.new("L", (700, 400), 255)
    for seed in (0, 1):
        one = mazeimg.generate(7, seed=seed).image(16).convert("L")
        sheet.paste(one.rotate(3, Image.Resampling.BICUBIC, True, fillcolor=255), (30 + 350 * seed, 60))
    page = upload(png(sheet))
    left, right = (page.solve(**each["changes"]) for each in page("readings", options={}).json()["readings"])
    assert left["end"][0] < 350 < right["start"][0]


def test_a_layer_is_exact_or_else_the_mean(upload):
    noise = np.random.default_rng(0).integers(0, 256, (600, 30, 3), np.uint8)
    picture = upload(png(noise))
    part = pixels(picture("layer", options={}, kind="picture", box=[3, 5, 12, 9]))
    assert np.array_equal(part[..., :3], noise[5:10, 3:13])
    small = pixels(picture("layer", options={}, kind="picture", box=[0, 0, 29, 599], shrink=3))
    assert abs(small[..., :3] - noise.reshape(200, 3, 10, 3, 3).mean(axis=(1, 3))).max() < 1


def test_the_walls_and_the_reach_follow_the_strokes(upload):
    maze, whole = upload(RING), {"options": {"strokes": [["block", [1, 5, 1, 5]]]}, "box": [0, 0, 6, 6]}
    walls, reach = (pixels(maze("layer", kind=kind, **whole)) for kind in ("walls", "reach"))
    assert tuple(walls[5, 1]) == tuple(walls[0, 0]) != tuple(walls[4, 1])
    assert (reach[4, 1, :3].argmax(), reach[6, 1, :3].argmax()) == (1, 0)


def test_values_keep_sixteen_bits_and_the_colour_under_no_alpha(upload):
    deep = np.full((2, 2, 4), (300, 40_000, 7, 0), np.uint16)
    values = upload(cv2.imencode(".png", deep)[1].tobytes())("values", box=[1, 1, 1, 1]).json()
    assert values == {"r": [7], "g": [40_000], "b": [300], "a": [0]}


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_search_goes_from_the_start_to_the_end(upload, solver):
    search = upload(RING)("search", options={"solver": solver}, box=[0, 0, 6, 6]).json()
    moments = np.frombuffer(base64.b64decode(search["moments"]), "<u2").reshape(7, 7)
    assert (search["heads"][0], search["heads"][-1]) == ([1, 0], [1, 6])
    assert (moments[0, 1], moments[6, 1], moments[0, 0]) == (1, search["steps"], 0)


def test_two_uploads_of_one_name_dont_mix(upload):
    first, second = upload(RING, "maze.txt"), upload(sample("grid.txt"), "maze.txt")
    assert [maze.solve()["size"] for maze in (first, second, first)] == [[7, 7], [17, 11], [7, 7]]


def test_nothing_is_read_by_a_path_from_the_client(client, upload, tmp_path):
    (secret := tmp_path / "secret.png").write_bytes(png(np.full((9, 9, 3), (12, 200, 34), np.uint8)))
    by_content = upload(str(secret).encode(), str(secret))
    assert by_content.name == "secret.png"
    assert by_content("open").json().get("format") != "PNG"
    for key in ("font", "mask"):
        assert client.post("sheets/preview", json={"choices": {key: str(secret)}}).status_code == 422
    assert client.post("sheets/preview", json={"choices": {}, "mask": str(secret)}).status_code == 410

    pytest.importorskip("resvg_py")
    linking = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="{secret}"/></svg>'
    assert 200 not in upload(linking.encode())("values", box=[4, 4, 4, 4]).json().get("g", [])


@pytest.mark.parametrize(
    ("job", "arguments", "cause"),
    [
        ("solve", {}, "lacks options"),
        ("solve", {"options": []}, "options takes dict"),
        ("solve", {"options": {}, "desk": 1}, "no 'desk'"),
        ("solve", {"options": {"max_pixels": 10**12}}, "no 'max_pixels'"),
        ("solve", {"options": {"passable": [[1]]}}, "passable takes str"),
        ("solve", {"options": {"start": [1, {}]}}, "--start takes a point"),
        ("solve", {"options": {"via": [{}]}}, "--via takes a point"),
        ("solve", {"options": {"strokes": [["paint", [0, 0, 1, 1]]]}}, "a stroke is"),
        ("solve", {"options": {"strokes": [["block", [0, 0, 1, 1]]] * 2001}}, "past the limit"),
        ("open", {"frame": -1}, "--frame"),
        ("open", {"frame": 3}, "--frame"),
        ("snap", {"options": {}, "at": [10**30, 0]}, "outside the picture"),
        ("layer", {"options": {}, "kind": "picture", "box": [0, 0, 7, 7]}, "corners in the picture"),
        ("layer", {"options": {}, "kind": "picture", "box": [0, 0, 1, 1], "shrink": 0}, "shrink"),
        ("layer", {"options": {}, "kind": "reach", "box": [0, 0, 1, 1]}, "without a route"),
        ("extract", {"options": {}, "recipe": {"step": 0}}, "--step"),
        ("download", {"options": {}, "kind": "exe"}, "kind must be"),
        ("download", {"options": {}, "kind": "finding", "rank": 5}, "no finding 5"),
    ],
)
def test_a_bad_request_is_told_its_fault(upload, job, arguments, cause):
    response = upload(RING)(job, **arguments)
    assert response.status_code == 422
    assert cause in response.json()["message"]


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"[" * 100_000], ids=lambda body: repr(body[:2]))
def test_a_body_that_is_no_json_object_is_refused(client, body):
    assert client.post("sheets/preview", content=body).status_code == 400


def test_an_unreadable_file_is_called_by_its_name(upload):
    assert upload(b"", "scan.png")("open").json()["message"] == "can't read scan.png: it is empty"


def test_uploads_are_limited_in_size_and_number(serve):
    with connect(
        serve(Limits(upload_bytes=200, request_bytes=50, pictures=3, kept_bytes=400, workers=1))
    ) as client:
        for too_large in (b"x" * 201, iter([b"x" * 150] * 2)):
            assert client.post("pictures", content=too_large).status_code == 413
        assert client.post("sheets/pdf", json={"choices": {"title": "x" * 50}}).status_code == 413

        def kept(uploads):
            return [each("open").status_code != 410 for each in uploads]

        small = [Upload(client, RING) for _ in range(4)]
        assert kept(small) == [False, True, True, True]
        large = [Upload(client, RING.ljust(190, b"\n")) for _ in range(2)]
        assert kept(small + large) == [False] * 4 + [True] * 2


def test_the_worksheet_is_what_its_command_writes(client, upload, rerun):
    disc = cv2.circle(np.full((60, 60), 255, np.uint8), (30, 30), 25, 0, -1)
    mask = upload(png(disc), "a disc.png")
    choices = {"count": 3, "shape": "hex", "size": 9, "title": "<Friday>", "per_page": 2, "answers": True}
    preview = client.post("sheets/preview", json={"choices": choices, "mask": mask.id}).json()
    asked = {"choices": choices | {"seed": preview["seed"]}, "mask": mask.id}
    assert preview["pages"] == 3
    assert rerun(preview["command"], {mask.name: mask.content})[0] == 0
    same = preview["svg"] == mazeimg.worksheets(**asked["choices"], mask=mask.name).svg()
    assert same  # pytest would take a minute to show the difference.
    assert client.post("sheets/pdf", json=asked).content == Path("mazes.pdf").read_bytes()
    key = client.post("sheets/pdf", json=asked | {"key": True})
    assert rerun(unquote(key.headers["X-Command"]))[0] == 0
    assert key.content == Path("answers.pdf").read_bytes()


def test_the_page_offers_the_librarys_choices():
    html = (STATIC / "index.html").read_text(encoding="utf-8")

    def offered(name):
        if select := re.search(rf'<select (?:name|id)="{name}".*?</select>', html, re.S):
            return {"".join(each) for each in re.findall(r'<option(?: value="(\w.*?)">|>(\w+))', select[0])}
        return set(re.findall(rf'name="{name}"[^>]* value="([^"]+)"', html))

    for name, choices in {
        "solver": SOLVERS,
        "shape": [*grids.SHAPES, ",".join(grids.SHAPES)],
        "difficulty": [*difficulty.LEVELS, "rising"],
        "algorithm": algorithms.ALGORITHMS,
        "ends": shaped.ENDS,
        "per_page": pages.PER_PAGE,
        "route_color": [f"#{bytes(drawing.ROUTE).hex()}"],
    }.items():
        assert offered(name) == set(map(str, choices)), name
    assert offered("paper") <= set(pages.PAPERS)


def test_the_manual_describes_every_job():
    manual = (Path(__file__).parents[3] / "docs/page.md").read_text(encoding="utf-8")
    assert [job for job in messages.JOBS if f"| `{job}` |" not in manual] == []


@pytest.mark.parametrize(
    ("method", "path", "allowed"),
    [
        ("GET", "pictures", {"POST"}),
        ("POST", "pictures/x", {"GET", "HEAD", "DELETE"}),
        ("GET", "pictures/x/solve", {"POST"}),
        ("PUT", "sheets/pdf", {"POST"}),
    ],
)
def test_a_wrong_method_is_told_the_right_ones(client, method, path, allowed):
    response = client.request(method, path)
    assert (response.status_code, set(response.headers["Allow"].split(", "))) == (405, allowed)
    assert client.request(method, "nothing").status_code == 404


def test_a_job_past_the_time_limit_is_ended(serve):
    with connect(serve(Limits(seconds=0.001, workers=1))) as client:
        response = Upload(client, sample("photo.jpg"))("solve", options={})
        assert response.status_code == 504 and "0.001 seconds" in response.json()["message"]
