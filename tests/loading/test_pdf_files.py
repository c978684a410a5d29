"""A page that is one picture gives it exactly. Any other is drawn, with a doubt if that may harm."""

import io

import numpy as np
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import mazeimg

pytest.importorskip("pypdfium2")

CARRIER = mazeimg.hide(b"meet at noon", seed=1, size="12x10").convert("RGB")
PAGE = (1000, 1112)


def pdf(image=CARRIER, before=lambda page: None, after=lambda page: None):
    page = Canvas(buffer := io.BytesIO(), (360, 400))
    page.saveState()
    before(page)
    page.drawImage(ImageReader(image), 50, 70, 250, 210, mask="auto")
    page.restoreState()
    after(page)
    page.save()
    return buffer.getvalue()


def white_ground(page):
    page.setFillColor("white")
    page.rect(0, 0, 360, 400, stroke=0, fill=1)


def left_half(page):
    (path := page.beginPath()).rect(0, 0, 170, 400)
    page.clipPath(path, stroke=0)


@pytest.mark.parametrize(
    "extras", [{}, {"before": white_ground}, {"after": lambda page: page.drawString(50, 300, "Level 3")}]
)
def test_the_picture_and_its_hidden_bytes_come_as_stored(extras):
    solution = mazeimg.solve(pdf(**extras))
    assert np.array_equal(solution.picture.colours(), CARRIER)
    assert (solution.payload.data, solution.doubts) == (b"meet at noon", [])


def test_a_picture_keeps_its_transparency():
    assert mazeimg.solve(pdf(mazeimg.hide(b"noon", channels="rgb", seed=1))).payload.data == b"noon"


@pytest.mark.parametrize("mode", ["1", "P"])
def test_a_fine_maze_stays_open(mode):
    maze = mazeimg.generate(150, seed=1)
    maze.image().convert(mode).save(buffer := io.BytesIO(), "PDF", resolution=300)
    assert np.array_equal(mazeimg.solve(buffer.getvalue()).path, mazeimg.solve(maze.mask).path)


def test_a_picture_in_a_form_is_found():
    def as_form(page):
        page.endForm()
        page.scale(-1, 1)
        page.translate(-360, 0)
        page.doForm("f")

    page = Canvas(buffer := io.BytesIO(), (360, 400))
    page.beginForm("f")
    page.drawImage(ImageReader(CARRIER), 50, 70, 250, 210)
    as_form(page)
    page.save()
    assert np.array_equal(mazeimg.load(buffer.getvalue()).data, np.fliplr(CARRIER))


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("quarters", range(4))
def test_the_picture_is_turned_as_the_page_shows_it(quarters, mirror):
    import pypdfium2

    def turn(page):
        page.translate(180, 200)
        page.scale(mirror, 1)
        page.rotate(90 * quarters)
        page.translate(-175, -175)

    document = pypdfium2.PdfDocument(pdf(before=turn))
    document[0].set_rotation(90)
    document.save(buffer := io.BytesIO())
    shown = np.rot90(np.rot90(CARRIER, quarters)[:, ::mirror], -1)
    assert np.array_equal(mazeimg.load(buffer.getvalue()).data, shown)


@pytest.mark.parametrize(
    "extras",
    [
        {"after": lambda page: page.line(60, 80, 200, 200)},
        {"before": lambda page: page.rotate(5)},
        {"before": left_half},
    ],
)
def test_a_page_that_shows_more_or_less_than_its_picture_is_drawn(extras):
    fine, coarse = (mazeimg.load(pdf(image, **extras)) for image in (CARRIER, CARRIER.resize((250, 210), 0)))
    assert fine.size == coarse.size == PAGE
    assert ([doubt.kind for doubt in fine.doubts], coarse.doubts) == (["inexact"], ())


def test_captions_beside_an_ordinary_picture_stay_on_the_page():
    large = CARRIER.resize((250, 210), Image.Resampling.NEAREST)
    assert mazeimg.load(pdf(large, after=lambda page: page.drawString(50, 300, "Start"))).size == PAGE
    assert mazeimg.load(pdf(large)).size == large.size
