"""SVG is drawn as a browser draws it, or says where it isn't; and no file can crash or stall the reader."""

import base64
import gzip
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

import mazeimg
from mazeimg.loading.svg import renderer
from pixels import rgba, saved

BLUE = [0, 0, 255, 255]
NOISE = np.random.default_rng(0).integers(0, 2, (21, 21), np.uint8) * 255


def svg(body, root='width="20" height="20"'):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {namespaces} {root}>{body}</svg>".encode()


def wall(attributes):
    return f'<path d="M0 10h20" stroke-width="8" {attributes}/>'


def lattice(rooms, side, width):
    chance = np.random.default_rng(0)
    lines = (
        f"M{x * side} {y * side}{chance.choice(['h', 'v'])}{side}" for x in range(rooms) for y in range(rooms)
    )
    return f'<path d="{"".join(lines)}" stroke="black" stroke-width="{width}"/>'


@pytest.mark.parametrize(
    "body",
    [
        wall('stroke="red" style="fill: none; stroke: light-dark(rgb(0, 0, 255), rgb(255, 255, 255));"'),
        wall('style="--x: 1; margin: calc((1px + 2px) * 2);; STROKE: blue"'),
        wall('stroke="LIGHT-DARK(blue, red)"'),
        wall('style="stroke: var(--ge-ink, light-dark(#00f, #fff))"'),
        '<g style="--a: red"><g style="--a: var(--b); --b: blue">' + wall('stroke="var(--a)"') + "</g></g>",
        '<g stroke="blue">' + wall('style="stroke: var(--unset)"') + "</g>",
        "<style>.night{--a:red} :root{--a:blue} /* :root{--a:red} */ path{stroke:var(--a)!important}"
        "@media (prefers-color-scheme: dark){:root{--a:red}}</style>" + wall(""),
        "<style>@media screen { g:first-child > path { stroke: blue } }"
        "@media print { path { stroke: red } }</style>"
        "<g><g>" + wall("") + "</g></g>",
        wall('style="stroke: rgb(0 0 255 / 100%)"'),
        "<style>@media screen, print {path{stroke:blue}} @media not screen {path{stroke:red}}</style>"
        + wall(""),
        "<style>path:not(.hint){stroke:blue} :is(g,a) ~ path:nth-of-type(2){display:none}</style>" + wall(""),
        "<style>#w{stroke:blue} path{stroke:red} path:hover{stroke:red}</style>"
        + wall('id="w" stroke="red"'),
        "<style>.a{--c:red} .b{--c:blue} path{stroke:var(--c)}</style><g class='b'>" + wall("") + "</g>",
        "<style>.w{stroke:blue}</style><defs>" + wall('id="w" class="w"') + '</defs><use href="#w"/>',
        '<path d="M0 10h20" stroke="blue" stroke-width="8"><set attributeName="x" fill="freeze"/></path>',
        '<rect x="-9" y="-9" width="4" height="4" fill="blue" style="transform: translate(17px, .5cm)"/>',
        '<rect x="-15" width="9" height="4" fill="blue" style="transform: translateY(14px) rotate(.5turn)"/>',
        '<rect width="4" height="4" fill="blue" style="transform:rotate(180deg);transform-origin:6px 7px"/>',
        '<rect fill="blue" style="x: 8px; y: 10px; width: 4px; height: 4px"/>',
        """<path stroke="blue" stroke-width="8" style='d: path("M0 10h20")'/>""",
        wall('stroke="hsl(240deg 100% 50%)"'),
        wall('color="blue" stroke="currentcolor"'),
        wall('stroke="#0000ff icc-color(press, 1, 1, 0, 0)"'),
        '<linearGradient id="Ink" gradientUnits="userSpaceOnUse"><stop style="stop-color:var(--x,blue)"/>'
        "</linearGradient>" + wall('style="stroke:url(#Ink);stroke-width:var(--w, 8px)"'),
    ],
)
def test_a_wall_has_the_colour_that_a_browser_gives_it(body):
    picture = mazeimg.load(svg(body))
    assert (picture.data[12, 10].tolist(), picture.doubts) == (BLUE, ())


def test_the_background_of_the_root_is_painted():
    assert (
        rgba(svg("", 'width="20" height="20" style="background: light-dark(blue, red)"'))[5, 5].tolist()
        == BLUE
    )


@pytest.mark.parametrize("colour", ["oklch(0.2 0 0)", "var(--a) x"])
def test_a_wall_of_an_unknown_colour_is_drawn_with_a_doubt(colour):
    picture = mazeimg.load(svg(wall(f'style="--a: var(--a) var(--a); stroke: {colour}"')))
    assert picture.data[10, 10].tolist() == [0, 0, 0, 255]
    assert [doubt.kind for doubt in picture.doubts] == ["inexact"]


@pytest.mark.parametrize(
    "body",
    [
        '<use href="tiles.svg#wall"/>',
        "<style>@import url(walls.css);</style>",
        "<style>@media (min-width: 5px) {path{stroke:blue}}</style>",
        "<style>g { path { stroke: blue } }</style>",
        wall('style="transform: translate(50%, 0)"'),
        wall('style="transform-box: fill-box"'),
        wall('style="rotate: 90deg"'),
        wall('vector-effect="non-scaling-stroke" transform="scale(2)"'),
    ],
)
def test_what_is_not_drawn_as_in_a_browser_has_a_doubt(body):
    assert [doubt.kind for doubt in mazeimg.load(svg(body)).doubts] == ["inexact"]


def declared(name, codec):
    text = (
        f'<?xml version="1.0" encoding="{name}"?>\n'
        + svg("<title>迷路 é</title>" + wall('stroke="blue"')).decode()
    )
    return text.encode(codec, "replace")


@pytest.mark.parametrize(
    "content",
    [
        *(declared(name, name) for name in ("ISO-8859-1", "Shift_JIS", "GB2312", "UTF-16")),
        b"\xfe\xff" + declared("UTF-16", "utf-16-be"),
        declared("utf-16", "utf-8-sig"),
        b"\n" + declared("UTF-8", "latin-1"),
        gzip.compress(declared("UTF-8", "utf-8"), mtime=0),
        f"""<svg width="20" height="20">{wall('stroke="blue"')}</svg>""".encode(),
    ],
    ids=lambda content: str(len(content)),
)
def test_any_encoding_and_svgz_give_the_same_picture(content):
    assert rgba(content)[10, 10].tolist() == BLUE


@pytest.mark.parametrize("head", ["data:image/png;base64,\n", " data:;charset=utf-8;BASE64,"])
def test_an_embedded_picture_keeps_its_pixels(head):
    link = head + base64.encodebytes(saved(Image.fromarray(NOISE), "PNG")).decode()
    content = svg(f'<image width="21" height="21" xlink:href="{link}"/>', 'width="21" height="21"')
    assert np.array_equal(rgba(content)[..., 0], NOISE)


def test_an_embedded_svg_is_drawn_and_reads_no_file_either(tmp_path):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "other.png")
    inner = svg(wall('stroke="blue"') + f'<image href="{tmp_path / "other.png"}" width="20" height="20"/>')
    picture = mazeimg.load(svg(f'<image width="20" height="20" href="data:image/svg+xml,{quote(inner)}"/>'))
    assert (picture.data[10, 10].tolist(), picture.data[1, 1, 3]) == (BLUE, 0)
    assert "was not drawn" in picture.doubts[0].message


@pytest.mark.parametrize(
    ("body", "root", "side"),
    [
        (lattice(10, 1, 0.1), 'viewBox="-1 -1 12 12"', 480),
        (lattice(10, 1, 0.1), 'viewBox="-1 -1 12 12" width="100%"', 480),
        (lattice(10, 0.1, 0.01), 'viewBox="0 0 1 1"', 500),
        (lattice(30, 2, 0.2), 'viewBox="0 0 60 60"', 1200),
        (lattice(10, 1, 0.1), 'viewBox="-1 -1 12 12" width="240" height="240"', 240),
        (lattice(10, 10, 1), 'viewBox="0 0 100 100"', 100),
        (lattice(10, 3, 1), 'viewBox="0 0 30 30"', 30),
        (lattice(10, 6, 2), 'viewBox="0 0 60 60"', 60),
        (
            "".join(f'<rect x="{x}" y="{y}" width="1" height="1"/>' for x, y in np.argwhere(NOISE)),
            'viewBox="0 0 21 21"',
            21,
        ),
        ('<rect width="300" height="300"/>', "", 300),
    ],
    ids=lambda value: str(value)[:24],
)
def test_only_a_drawing_too_small_for_its_lines_is_enlarged(body, root, side):
    assert mazeimg.load(svg(body, root)).size == (side, side)


def nested(depth):
    return svg("<g>" * depth + wall('stroke="blue"') + "</g>" * depth)


def test_nesting_is_read_up_to_its_limit():
    assert rgba(nested(254))[10, 10].tolist() == BLUE
    for depth in (255, 20_000):
        with pytest.raises(mazeimg.FileError, match="nested more than 256"):
            mazeimg.load(nested(depth))


@pytest.mark.parametrize(
    "root",
    [
        "",
        'width="6e4" height="+60000"',
        'width="60000" viewBox="0 0 1 1"',
        'width="9em" height="9em" font-size="7000"',
    ],
)
def test_a_huge_drawing_is_refused_before_it_is_drawn(root):
    with pytest.raises(mazeimg.FileError, match="--max-pixels"):
        mazeimg.load(svg('<rect width="60000" height="60000"/>', root))


def test_a_drawing_that_would_never_be_done_is_refused(monkeypatch):
    monkeypatch.setattr(renderer, "_SECONDS", 1)
    noise = '<filter id="f"><feTurbulence baseFrequency=".1" numOctaves="999999999"/></filter>'
    with pytest.raises(mazeimg.FileError, match="takes more than 1 seconds"):
        mazeimg.load(svg(noise + '<rect width="20" height="20" filter="url(#f)"/>'))


def test_elements_that_multiply_are_refused():
    levels = "".join(f'<g id="a{k + 1}">' + f'<use href="#a{k}"/>' * 10 + "</g>" for k in range(12))
    with pytest.raises(mazeimg.FileError, match="a million elements"):
        mazeimg.load(svg(f'<rect id="a0" width="1" height="1"/>{levels}'))


def test_an_svgz_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("mazeimg.loading.documents._MOST_SVG_BYTES", 1 << 20)
    with pytest.raises(mazeimg.FileError, match="limit of 1 MiB"):
        mazeimg.load(gzip.compress(svg(" " * (2 << 20))))
