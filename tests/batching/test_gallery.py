"""report.html, opened from the disk in a real browser."""

import io
import os
import shutil
import sys
import zipfile
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlparse

import numpy as np
import pytest
from PIL import Image

import mazeimg
from mazeimg.batching import gallery, thumbnail
from mazeimg.output import files

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = "</script><img src=x onerror=alert(1)><!--"
NAME = "<img src=x onerror=alert(1)> #?%41'\"&amp;.png" if os.name == "posix" else "a #%41'&amp;.png"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*QUIET, "--disable-gpu"])


@pytest.fixture
def page(browser):
    """A page with no network, on which any error, dialog or request beyond the disk fails the test."""
    faults = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("console", lambda message: message.type == "error" and faults.append(message))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))
        yield page
    assert not faults


def carrying(payload):
    """A maze with the payload in the red of its path."""
    maze = mazeimg.generate(40, seed=1)
    pixels = np.where(maze.mask[..., None], np.uint8(0), np.full(3, 255, np.uint8))
    xs, ys = mazeimg.find_path(maze.mask, maze.start, maze.end)[: len(payload)].T
    pixels[ys, xs, 0] = list(payload)
    return Image.fromarray(pixels)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The page of a small batch, whose output folder has since been moved."""
    folder = tmp_path_factory.mktemp("gallery")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("note.txt", "well done")
    carrying(archive.getvalue()).save(folder / "archive.png")
    carrying(f"flag{{{MARKUP}}}".encode()).save(folder / "flag.png")
    mazeimg.generate(9, seed=1).image().save(folder / NAME)
    odd = os.fsdecode(b"javascript:caf\xe9.png") if sys.platform == "linux" else "caf\xe9.png"
    mazeimg.generate(9, seed=2).image().save(folder / odd)
    (folder / "torn.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    (folder / "walled.png").write_text("#S###\n#.#.#\n###E#\n")
    (folder / "tie.png").write_text("#S###\n#...#\n#.#.#\n#...#\n###E#\n")
    (folder / "three.png").write_text("#.#.#.#\n#.....#\n#######\n")
    assert len(list(mazeimg.solve_many(folder, out_dir=folder / "out", jobs=1))) == 8
    return (folder / "out").rename(folder / "moved") / "report.html"


def names(page):
    return page.locator("article h2").all_text_contents()


def test_what_needs_a_look_comes_first_with_its_reason_and_a_verdict_can_be_chosen(page, report):
    page.goto(report.as_uri())
    assert names(page)[:4] == ["tie.png", "three.png", "walled.png", "torn.png"]
    assert "another route" in page.locator("article.doubtful").inner_text()
    sheet = page.locator("article.needs_ends").get_by_role("link", name="needs-ends.csv")
    assert sheet.evaluate("link => link.href") == (report.parent / "needs-ends.csv").as_uri()
    assert "--start" not in page.inner_text("article.needs_ends")
    assert str(report.parent.parent) not in page.inner_text("main")
    assert "damaged" in page.locator("article.error").inner_text()
    assert "no path from" in page.locator("article.no_path").inner_text()
    assert page.locator("#filters button").all_text_contents() == [
        "all 8",
        "doubtful 1",
        "needs ends 1",
        "no path 1",
        "error 1",
        "sure 4",
    ]
    assert page.locator("#unfinished").is_hidden()
    page.click("button[value=no_path]")
    assert names(page) == ["walled.png"]
    page.click("button[value=sure]")
    assert len(names(page)) == 4
    page.fill("#search", "ARCHIVE")
    assert names(page) == ["archive.png"]
    page.click("article img")
    page.wait_for_url("**/archive.solved.png")
    page.go_back()
    assert names(page) == ["archive.png"]
    assert page.get_attribute("button[value=sure]", "aria-pressed") == "true"


def test_every_thumbnail_shows_and_opens_its_picture(page, report):
    page.goto(report.as_uri())
    assert page.locator("img").count() == 7
    for at in range(7):
        image = page.locator("img").nth(at)
        image.scroll_into_view_if_needed()
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") >= thumbnail.SIDE
        image.click()
        page.wait_for_url(lambda url: url.endswith((".solved.png", ".reach.png", ".ends.png")))
        assert page.evaluate("document.images[0].naturalWidth") > 0
        page.go_back()


def test_a_payload_s_link_leads_to_it(page, report):
    page.goto(report.as_uri())
    url = page.get_by_role("link", name="zip, ").evaluate("link => link.href")
    assert url == (report.parent / "archive.payload.zip").as_uri()
    assert zipfile.ZipFile(report.parent / "archive.payload.zip").read("note.txt") == b"well done"


def test_names_and_hidden_text_stay_text(page, report):
    page.goto(report.as_uri())
    assert NAME in names(page)
    assert MARKUP in page.locator("article", has_text="flag.png").inner_text()
    assert page.locator("[onerror]").count() == 0
    for url in page.eval_on_selector_all("a", "links => links.map(link => link.href)"):
        assert url.startswith(report.parent.as_uri())
        assert (report.parent / os.fsdecode(unquote_to_bytes(urlparse(url).path.rsplit("/")[-1]))).is_file()


def test_the_data_in_the_page_holds_no_angle_bracket(report):
    template = Path(gallery.__file__).with_suffix(".html").read_bytes()
    assert b"onerror" in report.read_bytes()
    assert report.read_bytes().count(b"<") == template.count(b"<")


def test_ten_thousand_files_are_drawn_a_page_at_a_time(page, tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "m.jpg")
    outputs = {"files": {"overlay": str(tmp_path / "m.jpg")}, "batch": {"thumbnail": str(tmp_path / "m.jpg")}}
    records = (
        {"input": f"{k}.png", "status": "solved" if k < 9999 else "gave_up", **outputs} for k in range(10_000)
    )
    files.write(tmp_path / "report.html", gallery.page(records, tmp_path, 10_005))
    page.goto((tmp_path / "report.html").as_uri())
    first = names(page)
    assert first[:2] == ["9999.png", "0.png"]
    assert len(first) < 500
    assert "10,000 of 10,005" in page.inner_text("#unfinished")
    page.click("#next")
    assert names(page)[0] == f"{len(first) - 1}.png"
    page.click("#previous")
    assert names(page) == first
    page.fill("#search", "8765")
    assert names(page) == ["8765.png"]
    assert page.is_disabled("#next")
    page.fill("#search", "nothing")
    assert page.inner_text("#range") == "No match"


def test_a_title_has_only_the_folders_that_tell_it_apart(page, tmp_path):
    paths = ["/home/a/x/m.png", "/home/b/x/m.png", "m.png", "/home/b/n.png"]
    records = ({"input": path, "status": "solved", "files": {}, "batch": {}} for path in paths)
    files.write(tmp_path / "report.html", gallery.page(records, tmp_path, 4))
    page.goto((tmp_path / "report.html").as_uri())
    assert names(page) == ["a/x/m.png", "b/x/m.png", "m.png", "n.png"]


def test_a_large_maze_s_thumbnail_still_shows_its_route():
    solution = mazeimg.solve(mazeimg.generate((800, 100), algorithm="prim", seed=1).image())
    small = Image.open(io.BytesIO(thumbnail.encode(solution.drawn(), solution)))
    assert small.size == (240, 30)
    xs, ys = (solution.path * small.size // solution.picture.size).T
    red, green, _ = np.asarray(small)[ys, xs].mean(axis=0)
    assert green > red + 100


def test_a_transparent_floor_is_white_in_the_thumbnail():
    clear = mazeimg.load(np.zeros((3, 3000, 4), np.uint8))
    assert Image.open(io.BytesIO(thumbnail.encode(clear, None))).getextrema() == ((255, 255),) * 3


def test_candidates_that_lie_close_each_keep_a_badge():
    picture = mazeimg.load(np.full((1000, 1000, 3), 255, np.uint8))

    def blue_area(candidates):
        return (
            np.asarray(Image.open(io.BytesIO(thumbnail.encode(picture, None, candidates))))[..., 0] < 128
        ).sum()

    assert blue_area([(999, 0), (998, 1), (997, 0)]) > 2.5 * blue_area([(999, 0)])
