"""The page, in a real browser. One browser and one server do for all of these."""

import io
import json
import re
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import mazeimg

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 90_000
MARKUP = "<img src=x onerror=alert(1)>"
RING = "#S#####\n#.....#\n#.###.#\n#.###.#\n#.....#\n#.#####\n#E#####\n"
"""Down the left is 6 steps, and round by the right 14."""
SOLVED = "Here is the way"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1000, "height": 640}}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("chromium is not on the PATH")
    with playwright.sync_playwright() as driver:
        expect.set_options(timeout=PATIENCE)
        yield driver.chromium.launch(executable_path=program, args=[*QUIET, "--disable-gpu"])


@pytest.fixture(scope="module")
def tabs(browser, server):
    """Two tabs, which the tests share since a new one is slow to open, and what has gone wrong in them."""
    faults = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def new_tab(**settings):
        tab = browser.new_page(**settings)
        tab.set_default_timeout(PATIENCE)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        tab.on("console", on_console)
        tab.on("request", lambda request: server.url in request.url or faults.append(request.url))
        return tab

    return {"desktop": new_tab(**DESKTOP), "phone": new_tab(**PHONE)}, faults


@pytest.fixture
def visit(tabs, server):
    """Loads the page. A script's error, a breach of the policy or a request elsewhere fails the test."""
    by_name, faults = tabs
    faults.clear()

    def load(name):
        tab = by_name[name]
        tab.goto(f"{server.url}icon.svg")
        tab.evaluate("sessionStorage.clear()")
        tab.goto(server.url)
        return tab

    yield load
    assert not faults


@pytest.fixture
def page(visit):
    return visit("desktop")


def encoded(image, kind="PNG", **settings):
    image.save(buffer := io.BytesIO(), kind, **settings)
    return buffer.getvalue()


def pick(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def says(page, text):
    """Waits for the verdict, or for the route's length."""
    where = "#length" if text[0].isdigit() else "#verdict"
    expect(page.locator(where)).to_contain_text(re.compile(rf"(?<![\d,]){text}"))


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def shows_command(page, text):
    expect(page.locator("#command")).to_contain_text(text)


def swap(page):
    tab(page, "Route")
    page.get_by_role("button", name="Swap the ends").click()


def open_ring(page):
    pick(page, "ring.txt", RING.encode())
    says(page, "6 steps")
    return Ruler(page)


class Ruler:
    """Gives a pixel's place on the screen."""

    def __init__(self, page):
        self.zoom, *self.corner = page.evaluate(
            """async () => {
                await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
                const canvas = document.getElementById("canvas");
                const {left, top} = canvas.getBoundingClientRect();
                const {a, e, f} = canvas.getContext("2d").getTransform();
                return [a, left + e + a / 2, top + f + a / 2];
            }"""
        )

    def __call__(self, x, y):
        return (self.corner + np.array([x, y]) * self.zoom).tolist()


def drag(page, first, *others):
    page.mouse.move(*first)
    page.mouse.down()
    for place in others:
        page.mouse.move(*place, steps=2)
    page.mouse.up()


def shows_colour(page, place, test):
    """Waits until a test in JavaScript holds of the canvas's `r, g, b` at a place on the screen."""
    page.wait_for_function(
        f"""([x, y]) => {{
            const canvas = document.getElementById("canvas"), {{left, top}} = canvas.getBoundingClientRect();
            const [r, g, b] = canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data;
            return {test};
        }}""",
        arg=place,
    )


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return Path(started.value.path()).read_bytes()


def test_after_every_kind_of_edit_the_command_gives_the_same_picture(page, rerun):
    page.get_by_role("button", name="Phone photo").click()
    says(page, SOLVED)
    at = Ruler(page)
    page.keyboard.press("c")
    drag(page, at(30, 60), at(740, 720))
    shows_command(page, "--crop")
    at = Ruler(page)
    for key, flag, line in (
        ("e", "--clear", [(200, 300), (420, 330), (420, 450)]),
        ("b", "--block", [(560, 200), (600, 230)]),
    ):
        page.keyboard.press(key)
        drag(page, *(at(*point) for point in line))
        shows_command(page, flag)
    page.keyboard.press("v")
    end = page.locator(".mark.end").bounding_box()
    drag(page, (end["x"] + 13, end["y"] + 13), at(420, 440))
    shows_command(page, "--end")
    says(page, SOLVED)

    picture = download(page, page.get_by_role("button", name="Save", exact=True))
    tab(page, "Route")
    original = download(page, page.get_by_role("button", name="Save the input"))
    code, printed = rerun(page.inner_text("#command") + " --json", {"photo.jpg": original})
    assert code == 0 and picture == Path("outputs/photo.solved.png").read_bytes()
    assert np.hypot(*np.subtract(json.loads(printed)["end"], (420, 440))) < 30


def test_the_route_follows_the_brush_and_its_history(page):
    at = open_ring(page)
    green, white = "g > 150 && r < 50", "r > 250 && g > 250"
    shows_colour(page, at(1.2, 3.3), green)
    page.get_by_role("button", name="Wall", exact=True).click()
    page.mouse.click(*at(1, 3))
    says(page, "14 steps")
    shows_colour(page, at(5.2, 3.3), green)
    page.mouse.click(*at(5, 2))
    says(page, "No way through")
    expect(page.locator("#remedies button")).to_have_text(["Edit the grid", "Choose ends"])
    shows_colour(page, at(3.3, 4.3), "r > 200 && g < 150")
    page.get_by_role("button", name="Erase", exact=True).click()
    drag(page, at(3, 2), at(3, 3))
    says(page, "10 steps")
    for key, text in (
        ("Control+z", "No way through"),
        ("Control+z", "14 steps"),
        ("Control+Shift+z", "No way"),
    ):
        page.keyboard.press(key)
        says(page, text)
    page.get_by_role("button", name="Remove all my changes").click()
    says(page, "6 steps")
    shows_colour(page, at(5.3, 3.3), white)
    page.get_by_role("switch", name="Show walls").check()
    shows_colour(page, at(3.3, 3.3), "b > 150 && r < 100")


def test_candidates_are_numbered_and_two_clicks_choose(page):
    page.get_by_role("button", name="Four doors").click()
    says(page, "Where does it start")
    expect(page.locator(".mark.spot")).to_have_text(["1", "2", "3", "4"])
    page.keyboard.press("b")
    page.get_by_role("button", name="Candidate 2").dblclick()
    says(page, "Where does it end")
    page.get_by_role("button", name="Candidate 3").click()
    says(page, SOLVED)
    assert "--block" not in page.text_content("#command")
    page.keyboard.press("v")
    fourth = page.get_by_role("button", name="Candidate 4")
    place = fourth.get_attribute("title").split()[-1]
    fourth.click()
    page.get_by_role("menuitem", name="End here").click()
    shows_command(page, f"--end {place}")


def test_a_keyboard_alone_types_mends_and_moves(page):
    page.get_by_role("button", name="Type a grid").press("Enter")
    page.keyboard.insert_text("Hello")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#typing-error")).to_be_visible()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(RING)
    page.keyboard.press("Control+Enter")
    says(page, "6 steps")
    page.locator("#stage").focus()
    for key in ("b", "ArrowLeft", "ArrowLeft", "Enter", "Enter"):
        page.keyboard.press(key)
    says(page, "14 steps")
    for key in ("v", "Tab", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    says(page, "12 steps")
    expect(page.locator(".mark.start")).to_be_focused()
    tab(page, "Route")
    page.get_by_label("End", exact=True).first.fill("9,3")
    page.keyboard.press("Enter")
    says(page, "not on a path")


def test_fingers_on_a_phone_drag_tap_and_pinch(visit):
    page = visit("phone")
    fits = "document.documentElement.scrollWidth <= 360"
    assert page.evaluate(fits)
    at, screen = open_ring(page), page.context.new_cdp_session(page)

    def touch(*moments):
        for kind, places in zip(
            ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"], [*moments, []], strict=True
        ):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    page.touchscreen.tap(*at(1, 2))
    page.get_by_role("menuitem", name="Start here").tap()
    says(page, "4 steps")
    page.get_by_role("button", name="Not right?").tap()
    page.get_by_role("button", name="Wall", exact=True).tap()
    touch([at(3, 3), at(5, 3)], [at(2.9, 3), at(5.1, 3)], [at(3.5, 3), at(4.5, 3)])
    expect(page.locator("#zoom")).to_have_text(f"{round(at.zoom * 50)}%")
    page.get_by_role("button", name="Move").first.tap()
    at = Ruler(page)
    touch([at(1, 6)], [at(3, 5)], [at(5, 4)])
    shows_command(page, "--start 1,2 --end 5,4")
    assert "--block" not in page.text_content("#command") and page.evaluate(fits)
    page.get_by_role("tab", name="Make").tap()
    expect(page.locator("#sheet")).to_be_visible()
    assert page.evaluate(fits)


def test_a_tap_right_after_a_flick_counts(visit):
    """Chromium takes a fast drag for a fling, and would spend the next tap on stopping it."""
    page = visit("phone")
    at, screen = open_ring(page), page.context.new_cdp_session(page)
    tab = page.get_by_role("tab", name="Make")
    box, (x, y), began = tab.bounding_box(), at(5, 3), time.time()
    flick = [("touchMove" if step else "touchStart", [(x - 25 * step, y)]) for step in range(6)]
    tap = [("touchStart", [(box["x"] + 10, box["y"] + 10)]), ("touchEnd", [])]
    for step, (kind, places) in enumerate([*flick, ("touchEnd", []), *tap]):
        points = [{"x": x, "y": y} for x, y in places]
        event = {"type": kind, "touchPoints": points, "timestamp": began + step / 100}
        screen.send("Input.dispatchTouchEvent", event)
    expect(tab).to_have_attribute("aria-selected", "true")


def test_a_huge_maze_zooms_down_to_crisp_pixels(page):
    floor = np.zeros((4001, 4001), bool)
    floor[:, 1] = True
    floor[1:-1:2, 1:-1] = True
    pick(page, "comb.png", encoded(Image.fromarray(floor), compress_level=1))
    says(page, "4,001 pixels")
    page.locator("#stage").focus()
    for key in ["ArrowDown", *"+" * 10]:
        page.keyboard.press(key)
    expect(page.locator("#zoom")).to_have_text("6400%")
    stage = page.locator("#stage").bounding_box()
    for down in (200, 264):
        place = [stage["x"] + 100, stage["y"] + down]
        page.mouse.move(*place)
        expect(page.locator("#readout")).to_contain_text("R ")
        x, y, red = map(int, re.findall(r"\d+", page.inner_text("#readout"))[:3])
        assert red == 255 * floor[y, x]
        shows_colour(page, place, f"r == {red}")


def test_each_page_of_a_pdf_keeps_its_own_changes(page):
    pytest.importorskip("pypdfium2")
    first, *others = (mazeimg.generate(size, seed=1).image(8).convert("1") for size in ("6x6", "9x4", "4x4"))
    pick(page, "book.pdf", encoded(first, "PDF", save_all=True, append_images=others))
    says(page, SOLVED)
    swap(page)
    shows_command(page, "--start")
    page.get_by_role("button", name="Next page").first.dblclick()
    expect(page.locator("#command")).to_have_text("mazeimg solve book.pdf --frame 2")
    expect(page.locator("#page-number")).to_have_text("Page 3 of 3")
    page.keyboard.type("[[")
    shows_command(page, "book.pdf --start")


def test_hidden_data_is_found_edited_and_saved_and_stays_text(page, rerun):
    maze = encoded(mazeimg.hide(MARKUP.encode(), seed=1))
    pick(page, f"{MARKUP}.png", maze)
    expect(page.locator("#found")).to_be_visible()
    expect(page.locator("#file-name")).to_have_text(f"{MARKUP}.png")
    page.get_by_role("tab", name="Hidden data").click()
    expect(page.locator("#findings code").first).to_have_text(MARKUP)
    assert download(page, page.locator("#findings").get_by_text("Download").first) == MARKUP.encode()
    page.get_by_label("Channels").fill("x")
    expect(page.locator("#hex")).to_contain_text("takes any order of r, g, b")
    page.get_by_label("Channels").fill("rgb")
    page.get_by_label("Length").fill("4")
    saved = download(page, page.get_by_role("button", name="Download 4 bytes"))
    assert rerun(page.inner_text("#command"), {f"{MARKUP}.png": maze}) == (0, saved) == (0, b"<img")


def test_the_search_plays_with_the_chosen_solver(page):
    open_ring(page)
    tab(page, "Route")
    at = Ruler(page)
    page.locator("#solver").select_option("wall-follower")
    page.locator("#play").click()
    page.locator("#moment").fill("0")
    shows_colour(page, at(1.3, 1.3), "r > 250 && b > 250")
    page.locator("#moment").fill("0.9")
    shows_colour(page, at(1.4, 1.4), "r < 200 && b > 200")
    page.get_by_role("button", name="Close the search").click()
    shows_colour(page, at(1.2, 1.2), "g > 150 && r < 50")
    expect(page.locator("#command")).to_have_text("mazeimg solve ring.txt")


def test_a_doubt_is_ringed_and_has_its_sentence(page):
    framed = np.pad(mazeimg.generate(12, seed=1).mask, 6, constant_values=True)
    doubt = mazeimg.solve(framed, start=(7, 6), end=(29, 30), passable="light").doubts[-1]
    pick(page, "framed.png", encoded(Image.fromarray(framed)))
    says(page, SOLVED)
    page.get_by_role("tab", name="Options").click()
    page.locator("#options").locator("[name=passable]").fill("light")
    page.get_by_role("tab", name="Route").click()
    for name, place in (("start", "7,6"), ("end", "29 30")):
        page.fill(f"#ends [name={name}]", place)
        page.keyboard.press("Enter")
    shows_command(page, "--start 7,6 --end 29,30 --passable light")
    says(page, "but check it")
    expect(page.locator("#doubts")).to_contain_text("round the outside")
    assert "--" in doubt.message and "--" not in page.inner_text("#doubts")
    x, y = Ruler(page)(*doubt.at)
    shows_colour(page, [x + 22, y], "r > 230 && g > 140 && b < 60")


def test_what_is_dropped_or_pasted_opens_and_two_tabs_dont_mix(visit):
    first, second = visit("desktop"), visit("phone")
    first.evaluate(
        """text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "grid.txt"));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        RING,
    )
    second.evaluate(
        """text => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }""",
        RING.replace("#.###.#", "#####.#"),
    )
    says(second, "14 steps")
    swap(first)
    shows_command(first, "--start 1,6")
    says(first, "6 steps")


def test_each_failure_says_what_to_do_and_loses_nothing(page):
    pick(page, "broken.png", b"\x89PNG\r\n\x1a\n" + bytes(40))
    expect(page.locator("#refused")).to_contain_text(
        re.compile("broken.png didn.t open.*damaged. Try a photo")
    )
    pick(page, "blank.png", encoded(Image.new("L", (90, 90), 255)))
    says(page, "No maze was found")
    with page.expect_request("**/open") as opening:
        open_ring(page)

    page.route("**/solve", lambda route: route.abort())
    swap(page)
    says(page, "mazeimg serve still runs")
    page.unroute("**/solve")

    held = []
    page.route("**/solve", lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#waiting")).to_contain_text("Finding the route")
    page.get_by_role("button", name="Stop").click()
    says(page, "Stopped")
    held[0].abort()

    page.evaluate("url => fetch(url, {method: 'DELETE'})", opening.value.url.removesuffix("/open"))
    page.get_by_role("button", name="Try again").click()
    shows_command(page, "--start 1,6 --end 1,0")


def test_a_phone_s_first_screen_holds_the_maze_one_sentence_and_save(visit):
    page = visit("phone")
    sheet = Image.new("L", (900, 1200), 255)
    sheet.paste(mazeimg.generate(8, seed=1).image(14).convert("L"), (500, 800))
    pick(page, "sheet.png", encoded(sheet))
    says(page, SOLVED)
    assert Ruler(page).zoom * 17 * 14 > 260
    for name in ("Save", "Print", "Not right?"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    assert not re.search(r"\d|pixel|SVG|Breadth|mazeimg solve", page.inner_text("#workspace"))
    page.evaluate("() => { window.print = () => (window.wide = document.images.printed.naturalWidth) }")
    page.get_by_role("button", name="Print").tap()
    page.wait_for_function("() => window.wide >= 900")


def test_two_quick_clicks_are_the_two_ends_and_go_to_the_solver_as_they_are(page):
    first, second = (mazeimg.generate(6, seed=seed).image(12).convert("L") for seed in (1, 2))
    sheet = Image.new("L", (400, 200), 255)
    sheet.paste(first, (10, 20))
    sheet.paste(second, (230, 20))
    pick(page, "two.png", encoded(sheet))
    page.get_by_role("button", name="Not right?").click()
    page.get_by_role("button", name="Choose ends").last.click()
    says(page, "Where does it start")
    at = Ruler(page)
    page.mouse.click(*at(248, 38))
    page.mouse.click(*at(368, 158))
    shows_command(page, "--start 248,38 --end 368,158")
    says(page, "Here is")


def test_escape_drops_a_stroke_and_copy_waits_for_the_last_edit(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    at = open_ring(page)
    page.keyboard.press("b")
    page.mouse.move(*at(1, 3))
    page.mouse.down()
    page.keyboard.press("Escape")
    page.mouse.up()
    tab(page, "Route")
    page.fill("#ends [name=end]", "5,4")
    for name, text in (
        ("the command", "mazeimg solve ring.txt --start 1,0 --end 5,4"),
        ("the text", "S........"),
    ):
        page.get_by_role("button", name=f"Copy {name}").first.click()
        page.wait_for_function("async text => await navigator.clipboard.readText() === text", arg=text)
    expect(page.locator("#moves")).to_have_text(re.compile("^D[DR]{7}$"))
    says(page, SOLVED)  # Though another route is as short.


def test_work_outlives_a_reload_back_and_the_logo(page):
    grids = [{"name": f"{name}.txt", "mimeType": "text/plain", "buffer": RING.encode()} for name in "ab"]
    page.set_input_files("#file", grids)
    says(page, "6 steps")
    swap(page)
    tab(page, "Make")
    page.get_by_label("Title").fill("Friday")
    page.get_by_role("radio", name="Hex").check()
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Friday")
    expect(page.get_by_role("radio", name="Hex")).to_be_checked()
    page.go_back()
    shows_command(page, "a.txt --start 1,6")
    page.get_by_role("button", name="back to the start").click()
    page.get_by_role("button", name="Go on with b.txt").click()
    expect(page.locator("#command")).to_have_text("mazeimg solve b.txt")
    page.go_back()
    page.get_by_role("button", name="Go on with a.txt").click()
    shows_command(page, "a.txt --start 1,6")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#command")).to_have_text("mazeimg solve a.txt")


def test_a_finding_s_recipe_keeps_its_bit_plane(page, rerun):
    maze = mazeimg.generate(30, seed=1)
    pixels = np.where(maze.mask[..., None], np.uint8(0), np.full(3, 255, np.uint8))
    bits = np.unpackbits(np.frombuffer(b"flag{third_plane}", np.uint8))
    xs, ys = mazeimg.find_path(maze.mask, maze.start, maze.end)[: len(bits)].T
    pixels[ys, xs, 0] = np.random.default_rng(1).integers(0, 8, len(bits)) | bits << 3
    pick(page, "plane.png", content := encoded(Image.fromarray(pixels)) + b"a note after the end")
    tab(page, "Hidden data")
    page.get_by_role("button", name="Try more recipes").click()
    for where, data in (
        ("along the route", b"flag{third_plane}"),
        ("after the picture", b"a note after the end"),
    ):
        page.locator("#findings li", has_text=where).first.get_by_text("Edit its recipe").click()
        expect(page.locator("#hex")).to_contain_text(data[:8].decode())
        assert rerun(page.inner_text("#command"), {"plane.png": content}) == (0, data)


def test_another_reading_is_one_tap_away(page):
    pick(page, "maze.png", encoded(mazeimg.generate(6, seed=1).image(8)))
    page.get_by_role("button", name="Not right?").click()
    page.get_by_role("button", name="Walls and paths swapped").click()
    shows_command(page, "--passable dark")
    page.locator("#rivals button").first.click()
    expect(page.locator("#command")).to_have_text("mazeimg solve maze.png")


def test_a_tap_on_the_legend_changes_a_tile_s_role(page):
    rows = [
        "#########",
        "#S..~..G#",
        "#.#.~.#.#",
        "#.#~~~#.#",
        "#.#####.#",
        "#.......#",
        "#########",
    ]
    colours = {"#": (70, 60, 50), ".": (200, 190, 150), "~": (240, 90, 0), "S": (0, 200, 0), "G": (220, 0, 0)}
    field = np.array([[colours[symbol] for symbol in row] for row in rows], int).repeat(24, 0).repeat(24, 1)
    texture = np.random.default_rng(0).integers(0, 14, (24, 24, 1))
    pick(page, "level.png", encoded(Image.fromarray((field + np.tile(texture, (7, 9, 1))).astype(np.uint8))))
    says(page, "Here is")
    if page.locator("#mending").is_hidden():
        page.get_by_role("button", name="Not right?").click()
    tab(page, "Route")
    expect(page.locator("#moves")).to_have_text("DDDDRRRRRRUUUU")
    page.locator("#legend").get_by_role("button", name="Danger").click()
    expect(page.locator("#moves")).to_have_text("RRRRRR")
    page.locator("#legend").get_by_role("button", name="Start").click()
    expect(page.locator("#moves")).to_have_text("LLLLLL")


def test_floors_are_offered_and_the_line_breaks_between_them(page):
    pick(page, "floors.txt", b"#######\n#S..###\n#######\n#######\n\n#######\n###..E#\n#######\n#######\n")
    page.get_by_role("button", name="Try: 2 floors").click()
    says(page, "5 steps")
    at = Ruler(page)
    shows_colour(page, at(4.2, 5.2), "g > 150 && r < 50")
    shows_colour(page, at(3, 5), "b > 240 && g < 100")
    shows_colour(page, at(3, 3.45), "g < 100")
    expect(page.locator(".mark.end")).to_have_attribute("title", re.compile("at 5,5"))


def test_the_make_tab_previews_and_downloads_what_its_command_writes(page, rerun):
    page.get_by_role("tab", name="Make").click()
    page.get_by_role("radio", name="Round").check()
    page.get_by_text("Outline: names").click()
    page.get_by_label("Names, one a line").fill("AL\nIO\n")
    page.get_by_role("radio", name="Easy").check()
    page.get_by_label("Title").fill(MARKUP)
    page.get_by_label("Mazes", exact=True).fill("0")
    expect(page.locator("#make-error")).to_contain_text("1 or more")
    page.route("**/preview", lambda route: route.abort())
    page.get_by_label("Mazes", exact=True).fill("4")
    expect(page.locator("#make-error strong")).to_have_text("mazeimg doesn't answer")
    page.unroute("**/preview")
    page.get_by_label("Add the answer key").check()
    expect(page.locator("#sheet-number")).to_have_text(re.compile("Page 1 of [5-8]"))
    page.locator("#sheet-next").click()
    expect(page.locator("#sheet-number")).to_have_text(re.compile("Page 2 of [5-8]"))
    page.wait_for_function("() => document.getElementById('sheet').naturalWidth > 0")
    pdf = download(page, page.get_by_role("button", name="Download PDF"))
    assert rerun(page.inner_text("#make-command"))[0] == 0
    assert pdf == Path("mazes.pdf").read_bytes()
