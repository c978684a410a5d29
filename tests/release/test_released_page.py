"""A client written against the page's API of release 0.2.0, over HTTP on this machine's loopback."""

import base64
import io
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import httpx
import pytest
from PIL import Image

STORED = Path(__file__).parent / "stored"
PAYLOAD = (STORED / "payload.bin").read_bytes()
BOX = [0, 0, 20, 20]


@pytest.fixture(scope="module")
def client():
    words = [sys.executable, "-m", "mazeimg", "serve", "--port", "0", "--host", "127.0.0.1", "--no-open"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://\S+/", server.stdout.readline())[0]
            with httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=120) as client:
                yield client
        finally:
            server.terminate()


def upload(client, name):
    """Returns a function that asks for one of the picture's jobs."""
    record = client.post("pictures", params={"name": "m.png"}, content=(STORED / name).read_bytes()).json()
    assert record["name"] == "m.png"
    return lambda job, **arguments: client.post(f"pictures/{record['id']}/{job}", json=arguments)


@pytest.fixture(scope="module")
def ask(client):
    return upload(client, "hidden/default.png")


@pytest.mark.parametrize(
    ("job", "arguments", "keys"),
    [
        ("open", {"frame": 0}, "size frames format mode typed"),
        ("solve", {"options": {}}, "status start end length doubts command line spots corridor brush ring"),
        ("snap", {"options": {}, "at": [1, 1], "reach": 3}, "at"),
        ("values", {"box": BOX, "frame": 0}, "r g b"),
        ("search", {"options": {}, "box": BOX, "shrink": 1}, "steps heads moments size"),
        ("scan", {"options": {}, "wide": False}, "count findings command"),
        ("extract", {"options": {}, "recipe": {"channels": "r", "by_cell": False}}, "bytes head command"),
    ],
)
def test_each_job_keeps_its_keys(ask, job, arguments, keys):
    assert ask(job, **arguments).json().keys() >= set(keys.split())


def test_solve_takes_the_library_s_keywords_and_strokes(ask):
    options = {
        "start": [1, 20],
        "end": "top",
        "via": [],
        "crop": BOX,
        "frame": 0,
        "passable": "auto",
        "cell": 1,
    }
    options |= {"connectivity": 4, "solver": "astar", "turn_cost": 0, "slide": False, "allow_outside": False}
    record = ask("solve", options=options).json()
    assert (record["status"], record["end"], record["length"]) == ("solved", [19, 0], 87)
    assert record["line"].keys() >= {"points", "width", "color"}
    assert record["spots"][0].keys() >= {"at", "kind", "spare"}
    blocked = ask("solve", options=options | {"strokes": [["block", [0, 10, 20, 10]]]})
    assert (blocked.status_code, blocked.json()["status"]) == (200, "no_path")


@pytest.mark.parametrize("kind", ["picture", "walls"])
def test_a_layer_is_an_image_of_its_box(ask, kind):
    assert Image.open(io.BytesIO(ask("layer", options={}, kind=kind, box=[0, 0, 9, 4]).content)).size == (
        10,
        5,
    )


def test_a_finding_s_recipe_gives_its_bytes(ask):
    recipe = ask("scan", options={}).json()["findings"][0]["recipe"]
    assert base64.b64decode(ask("extract", options={}, recipe=recipe).json()["head"]).startswith(PAYLOAD)
    assert ask("download", options={}, kind="bytes", recipe=recipe).content.startswith(PAYLOAD)
    assert ask("download", options={}, kind="finding", rank=1).content == PAYLOAD


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<"), ("csv", b"x,y,"), ("json", b"{"), ("moves", b"D")]
)
def test_a_download_comes_with_its_command(ask, kind, start):
    response = ask("download", options={}, kind=kind)
    assert response.content.startswith(start)
    assert unquote(response.headers["X-Command"]).startswith("mazeimg solve m.png")


def test_sheets(client):
    choices = {"count": 2, "shape": "hex", "size": 3, "seed": 4, "answers": True}
    record = client.post("sheets/preview", json={"choices": choices, "page": 1}).json()
    assert record.keys() >= {"svg", "score", "notes", "warnings", "command"}
    assert (record["page"], record["pages"], record["seed"]) == (1, 3, 4)
    assert client.post("sheets/pdf", json={"choices": choices, "key": True}).content.startswith(b"%PDF")


def test_failures_keep_their_codes(client, ask):
    gone = client.post("pictures", params={"name": "gone"}, content=b"#S#\n#E#\n").json()["id"]
    assert client.delete(f"pictures/{gone}").is_success
    responses = {
        400: client.post("sheets/preview", content=b"[]"),
        404: ask("no-such-job"),
        410: client.post(f"pictures/{gone}/open", json={}),
        422: client.post("sheets/preview", json={"choices": {"shape": "blob"}}),
    }
    for code, response in responses.items():
        assert response.status_code == code and response.json().keys() >= {"status", "message"}
