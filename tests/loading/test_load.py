import base64
import io
import struct
import sys
import zlib

import cv2
import numpy as np
import png
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

import mazeimg
from mazeimg.loading import count_frames
from mazes import SMALL, enlarged, painted
from pixels import rgba, saved

NOISE = np.random.default_rng(0).integers(0, 256, (5, 7, 4), np.uint8)
DEEP = np.random.default_rng(0).integers(0, 65536, (5, 7, 4), np.uint16)


@pytest.mark.parametrize(
    ("kind", "modes"),
    [
        ("PNG", "1 L LA P RGB RGBA"),
        ("BMP", "1 L P RGB"),
        ("TIFF", "1 L LA P RGB RGBA CMYK"),
        ("WEBP", "RGB RGBA"),
        ("PPM", "1 L RGB"),
        ("TGA", "L P RGB RGBA"),
        ("GIF", "L P"),
    ],
)
def test_lossless_formats_keep_every_value(kind, modes):
    for mode in modes.split():
        image = Image.fromarray(NOISE if "A" in mode else NOISE[..., :3]).convert(mode)
        content = saved(image, kind, lossless=True, exact=True)
        assert (rgba(content) == np.asarray(image.convert("RGBA"))).all(), mode


def test_pngsuite_agrees_with_an_independent_decoder(corpus):
    paths = sorted((corpus / "pngsuite").glob("*.png"))
    assert len(paths) > 40
    for path in paths:
        width, height, rows, info = png.Reader(bytes=path.read_bytes()).asRGBA()
        expected = np.array([list(row) for row in rows]).reshape(height, width, 4)
        if info["bitdepth"] < 8:
            expected = expected * 255 // (2 ** info["bitdepth"] - 1)
        assert (rgba(path) == expected).all(), path.name


@pytest.mark.parametrize(
    ("suffix", "count"), [(".png", 3), (".png", 4), (".tiff", 3), (".tiff", 4), (".ppm", 3)]
)
def test_sixteen_bit_colour_keeps_its_low_byte(suffix, count):
    content = cv2.imencode(suffix, DEEP[..., [2, 1, 0, 3][:count]])[1].tobytes()
    assert (rgba(content)[..., :count] == DEEP[..., :count]).all()


@pytest.mark.parametrize("suffix", [".png", ".tiff", ".pgm"])
def test_sixteen_bit_grey_is_not_clipped(suffix):
    assert (rgba(cv2.imencode(suffix, DEEP[..., 0])[1].tobytes())[..., 1] == DEEP[..., 0]).all()


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    content = saved(Image.fromarray(NOISE[..., :3]), kind, exif=exif)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(content))))
    assert expected.shape[:2] == ((7, 5) if orientation > 4 else (5, 7))
    for source in (content, Image.open(io.BytesIO(content))):
        assert np.array_equal(mazeimg.load(source).data, expected)


@pytest.mark.parametrize("mode", ["1", "L", "P"])
def test_an_indexed_picture_stays_one_byte_a_pixel(mode):
    assert mazeimg.load(saved(Image.fromarray(NOISE[..., :3]).convert(mode), "PNG")).data.nbytes == 35


def test_every_kind_of_source_gives_the_same_pixels(tmp_path):
    content = saved(Image.fromarray(NOISE), "PNG")
    path = tmp_path / "lábyrinth.jpg"
    path.write_bytes(content)
    encoded = base64.encodebytes(content)
    for source in (path, str(path), io.BytesIO(content), Image.fromarray(NOISE), NOISE, NOISE.tolist()):
        assert (rgba(source) == NOISE).all()
    for source in (content, encoded, b"data:image/png;base64," + encoded, base64.b64encode(content).decode()):
        assert (rgba(source) == NOISE).all()


def test_a_header_past_the_limit_is_refused_before_decoding():
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 40000, 40000, 1, 0, 0, 0, 0))
    with pytest.raises(mazeimg.FileError, match=r"40000x40000.*--max-pixels"):
        mazeimg.load(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT"))


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "BMP", "GIF"])
@pytest.mark.filterwarnings("error")
def test_pillows_own_limit_does_not_apply(kind, monkeypatch):
    content = saved(Image.new("1", (3000, 3000)), kind)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 2_000_000)
    assert mazeimg.load(content).size == (3000, 3000)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear diary,\nnothing here is a maze.\n", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not an image"),
        (saved(Image.fromarray(NOISE), "PNG")[:90], "truncated"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(mazeimg.FileError, match=cause):
        mazeimg.load(content)


@given(
    st.sampled_from(["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "TGA", "AVIF"]),
    st.integers(0, 400),
    st.binary(max_size=9),
)
@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_loads_or_raises_our_error(kind, at, junk):
    content = saved(Image.fromarray(NOISE[..., :3]), kind)
    try:
        picture = mazeimg.load(content[:at] + junk + content[at + len(junk) :] * bool(junk), max_pixels=10**6)
    except mazeimg.FileError:
        return
    assert min(picture.size) > 0


@pytest.mark.parametrize("kind", ["GIF", "TIFF", "PDF", "PNG", "WEBP", "AVIF"])
def test_frame_picks_a_page(kind):
    pages = [Image.new("RGB", (20, 20), colour) for colour in ("black", "white")]
    content = saved(pages[0], kind, save_all=True, append_images=pages[1:])
    assert [rgba(content, frame=k)[10, 10, 0] > 127 for k in (0, 1)] == [False, True]
    assert [(each.frame, each.frames) for each in (mazeimg.load(content, frame=k) for k in (0, 1))] == [
        (0, 2),
        (1, 2),
    ]
    assert count_frames(base64.b64encode(content)) == 2
    assert (count_frames(content), count_frames(saved(pages[0], kind))) == (2, 1)
    with pytest.raises(mazeimg.UsageError, match="frames 0 to 1"):
        mazeimg.load(content, frame=2)


def test_what_cannot_be_read_counts_as_one_frame(tmp_path):
    sources = [tmp_path / "missing", b"", b"#.#\n#.#", b"%PDF-1.4", b"GIF89a", b"II*\0", b"<svg/>"]
    assert [count_frames(source) for source in sources] == [1] * len(sources)


@pytest.mark.parametrize(("kind", "frames"), [(0, 1), (0x010002, 1), (0x020002, 2)])
def test_an_mpo_s_preview_is_no_frame_but_its_second_view_is(kind, frames):
    black, white = (Image.new("RGB", (20, 20), colour) for colour in ("black", "white"))
    content = bytearray(saved(black, "MPO", save_all=True, append_images=[white]))
    struct.pack_into(
        "<I", content, content.index(struct.pack("<I", 0x030000), content.index(b"MPF") + 50) + 16, kind
    )
    picture = mazeimg.load(content, frame=frames - 1)
    assert (picture.format, picture.frames, count_frames(content)) == ("JPEG", frames, frames)
    assert picture.data.mean() == (0, 255)[frames - 1]


def test_heic_opens_at_its_primary_image():
    import pillow_heif

    file = pillow_heif.from_pillow(Image.new("RGB", (32, 32)))
    file.add_from_pillow(Image.new("RGB", (48, 48)))
    file.save(buffer := io.BytesIO(), primary_index=1)
    assert [mazeimg.load(buffer.getvalue(), frame=k).size for k in (0, 1)] == [(48, 48), (32, 32)]
    assert count_frames(buffer.getvalue()) == mazeimg.load(buffer.getvalue()).frames == 2


def test_avif_needs_no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    content = saved(Image.fromarray(enlarged(painted(SMALL), 20)), "AVIF", quality=100)
    for brand in (b"avif", b"mif1"):
        assert mazeimg.load(content[:8] + brand + content[12:]).format == "AVIF"


@pytest.mark.parametrize("mode", Image.MODES)
def test_an_image_of_any_mode_loads(mode):
    assert mazeimg.load(Image.new(mode, (3, 2))).size == (3, 2)


@pytest.mark.parametrize(
    ("values", "expected", "doubts"),
    [
        (np.float32([0, 1 / 255, 1]), [0, 1, 255], []),
        (np.float32([0, 0.25, np.nan]), [0, 64, 0], ["inexact"]),
        (np.int32([0, 300, 65535]), [0, 300, 65535], []),
        (np.int32([-70000, 0, 140000]), [0, 21845, 65535], ["inexact"]),
    ],
)
def test_samples_that_cannot_be_kept_give_a_doubt(values, expected, doubts):
    content = saved(Image.fromarray(values[None]), "TIFF")
    assert rgba(content)[0, :, 0].tolist() == expected
    assert [doubt.kind for doubt in mazeimg.load(content).doubts] == doubts


def test_a_tga_whose_fourth_byte_is_always_zero_is_opaque():
    assert rgba(saved(Image.new("RGBA", (2, 2), (9, 8, 7, 0)), "TGA"))[0, 0].tolist() == [9, 8, 7, 255]


def test_a_locked_pdf_says_so():
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(buffer := io.BytesIO(), encrypt="secret")
    canvas.showPage()
    canvas.save()
    with pytest.raises(mazeimg.FileError, match="needs a password"):
        mazeimg.load(buffer.getvalue())


def test_heic_is_read():
    import pillow_heif

    buffer = io.BytesIO()
    pillow_heif.from_pillow(Image.fromarray(enlarged(painted(SMALL), 20))).save(buffer, quality=90)
    assert mazeimg.solve(buffer.getvalue()).start[1] < 20


@pytest.mark.parametrize("attribute", ["href", "xlink:href"])
def test_an_svg_reads_no_other_file(tmp_path, attribute):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "other.png")
    svg = f"""<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" width="1in" height="96"
        xmlns:xlink="http://www.w3.org/1999/xlink"><rect width="10" height="96" fill="blue"/>
        <image {attribute}="{tmp_path / "other.png"}" width="96" height="96"/></svg>"""
    pixels = rgba(svg.encode())
    assert pixels.shape == (96, 96, 4)
    assert pixels[50, 5].tolist() == [0, 0, 255, 255]
    assert pixels[50, 50, 3] == 0


@pytest.mark.parametrize(
    ("content", "module", "extra"),
    [
        (b"%PDF-1.4", "pypdfium2", "pdf"),
        (b"<svg/>", "resvg_py", "svg"),
        (b"\0\0\0\x18ftypheic", "pillow_heif", "heic"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, content, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(mazeimg.FileError, match=rf"mazeimg\[{extra}\]"):
        mazeimg.load(content)
