"""TIFF and PNM give their samples as stored, however they are laid out."""

import io
import itertools

import numpy as np
import pytest
import tifffile
from PIL import Image

import mazeimg
from fuzzing import damaged, seeded
from mazeimg.loading import count_frames
from pixels import rgba, saved

DEEP = np.random.default_rng(0).integers(0, 65536, (19, 37, 5), np.uint16)


def tiff(values, planar=False, **settings):
    if values.ndim == 3:
        settings["planarconfig"] = "separate" if planar else "contig"
        values = np.moveaxis(values, 2, 0) if planar else values
    tifffile.imwrite(buffer := io.BytesIO(), values, **settings)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("photometric", "extras", "channels"),
    [
        ("rgb", [], [0, 1, 2]),
        ("rgb", ["unspecified"], [0, 1, 2]),
        ("rgb", ["unassalpha"], [0, 1, 2, 3]),
        ("rgb", ["unassalpha", "unspecified"], [0, 1, 2, 3]),
        ("minisblack", [], [0, 0, 0]),
        ("minisblack", ["unassalpha"], [0, 0, 0, 1]),
        ("miniswhite", [], [0, 0, 0]),
    ],
)
def test_a_sixteen_bit_tiff_is_exact_in_every_layout(photometric, extras, channels):
    count = (3 if photometric == "rgb" else 1) + len(extras)
    expected = 65535 - DEEP[..., channels] if photometric == "miniswhite" else DEEP[..., channels]
    packings = [{}, {"compression": "zlib", "predictor": True}, {"compression": "lzma"}]
    pieces = [{}, {"rowsperstrip": 4}, {"tile": (16, 16)}]
    for planar, order, packing, piece in itertools.product([False, True], "<>", packings, pieces):
        settings = {"photometric": photometric, "extrasamples": extras, "byteorder": order} | packing | piece
        picture = mazeimg.load(tiff(DEEP[..., :count].squeeze(), planar, **settings))
        assert np.array_equal(picture.data, expected) and not picture.doubts, (planar, settings)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
@pytest.mark.parametrize("order", "<>")
def test_bigtiff_is_read(kind, order):
    values = DEEP[..., :3].astype(kind)
    assert np.array_equal(mazeimg.load(tiff(values, bigtiff=True, byteorder=order)).data, values)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize("piece", [{}, {"rowsperstrip": 4}, {"tile": (16, 16)}])
@pytest.mark.parametrize("extras", [[], ["unassalpha"]])
def test_an_eight_bit_planar_tiff_is_exact(compression, piece, extras):
    values = DEEP[..., : 3 + len(extras)].astype(np.uint8)
    content = tiff(values, True, photometric="rgb", extrasamples=extras, compression=compression, **piece)
    assert np.array_equal(mazeimg.load(content).data, values)


@pytest.mark.parametrize("compression", [None, "zlib"])
def test_extra_planes_of_eight_bits_are_exact(compression):
    values = DEEP.astype(np.uint8)
    grey = tiff(
        values[..., :2], True, photometric="minisblack", extrasamples=["unassalpha"], compression=compression
    )
    assert np.array_equal(mazeimg.load(grey).data, values[..., [0, 0, 0, 1]])
    colour = tiff(
        values[..., :4], True, photometric="rgb", extrasamples=["unspecified"], compression=compression
    )
    assert np.array_equal(mazeimg.load(colour).data, values[..., :3])


@pytest.mark.parametrize("kind", ["i2", "i4", "u4", "f2", "f4", "f8"])
@pytest.mark.parametrize("order", "<>")
def test_whole_numbers_keep_their_values_in_any_type(kind, order):
    values = DEEP[..., :3] % 2000
    for part, photometric in ((values, "rgb"), (values[..., 0], "minisblack")):
        picture = mazeimg.load(
            tiff(part.astype(kind), photometric=photometric, byteorder=order, compression="zlib")
        )
        assert np.array_equal(picture.data[..., 0], values[..., 0]) and not picture.doubts


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_sixteen_bits_in_lzw_are_exact(channels):
    import cv2

    content = cv2.imencode(".tif", DEEP[..., :channels], [cv2.IMWRITE_TIFF_COMPRESSION, 5])[1].tobytes()
    order = [0, 0, 0] if channels == 1 else [2, 1, 0, 3][:channels]
    assert np.array_equal(mazeimg.load(content).data, DEEP[..., order])


def test_floating_point_with_its_own_predictor_is_exact():
    values = DEEP[..., 0].astype(np.float32)
    content = saved(Image.fromarray(values), "TIFF", compression="tiff_lzw", tiffinfo={317: 3})
    assert np.array_equal(mazeimg.load(content).data[..., 0], values)


def test_premultiplied_samples_become_the_colour_shown():
    values = np.uint16([[[1, 2, 3, 65535], [100, 200, 0, 13107], [0, 0, 0, 0]]])
    picture = mazeimg.load(tiff(values, photometric="rgb", extrasamples=["assocalpha"]))
    assert picture.data.tolist() == [[[1, 2, 3, 65535], [500, 1000, 0, 13107], [0, 0, 0, 0]]]


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_a_tiff_is_turned_once_at_any_depth(kind):
    values = DEEP[..., :3].astype(kind)
    assert np.array_equal(mazeimg.load(tiff(values, extratags=[(274, "H", 1, 6)])).data, np.rot90(values, -1))


def test_sixteen_bit_cmyk_says_that_it_lost_its_low_bytes():
    assert [doubt.kind for doubt in mazeimg.load(tiff(DEEP[..., :4], photometric="separated")).doubts] == [
        "inexact"
    ]


def test_a_kind_of_tiff_that_cannot_be_read_is_not_called_damaged():
    with pytest.raises(mazeimg.FileError, match=r"this kind of TIFF.*Save it as PNG"):
        mazeimg.load(tiff(DEEP[..., :3].astype(np.complex64), photometric="rgb"))


def test_a_thumbnail_is_no_page():
    pages = [DEEP[..., :3].astype(np.uint8), DEEP[..., 2:]]
    with tifffile.TiffWriter(buffer := io.BytesIO()) as file:
        for page in pages:
            file.write(page[::2, ::2], subfiletype=1, photometric="rgb")
            file.write(page, photometric="rgb")
    assert count_frames(buffer.getvalue()) == 2
    for frame, page in enumerate(pages):
        assert np.array_equal(mazeimg.load(buffer.getvalue(), frame=frame).data, page)


def pnm(values, maximum, plain):
    kind = (3 if values.ndim == 3 else 2) + 3 * (not plain)
    header = b"P%d\n# made by a test\n%d %d # the size\n%d\n" % (kind, values.shape[1], len(values), maximum)
    if plain:
        return header + " ".join(map(str, values.ravel())).replace(" ", " # a remark\n", 1).encode()
    return header + values.astype(">u2" if maximum > 255 else "u1").tobytes()


@pytest.mark.parametrize("maximum", [1, 15, 100, 255, 256, 1023, 65534, 65535])
@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("channels", [0, slice(3)])
def test_pnm_is_shown_stretched_and_extracted_as_stored(maximum, plain, channels):
    values = DEEP[..., channels].astype(int) % (maximum + 1)
    values[0, 0] = maximum
    picture = mazeimg.load(pnm(values, maximum, plain))
    assert rgba(picture)[0, 0].tolist() == [255 if maximum <= 255 else 65535] * 4
    assert np.array_equal(rgba(picture.stored())[..., channels], values)
    assert bool(picture.notes) == (maximum not in (255, 65535))
    reds = values[0].reshape(37, -1)[:, 0]
    assert mazeimg.extract(picture, [(x, 0) for x in range(37)], channels="r", bits=8) == bytes(
        reds.astype(np.uint8)
    )


@pytest.mark.parametrize("content", [b"P1 3 2\n0 1 0\n1 1 0\n", b"P1\n#x\n3 2\n010110", b"P4 3 2\n\x40\xc0"])
def test_one_is_black_in_a_bitmap(content):
    assert rgba(content)[..., 0].tolist() == [[255, 0, 255], [0, 0, 255]]


@pytest.mark.parametrize(
    "content", [b"P2 2 2 9 1 2 3", b"P5 2 2 255 abc", b"P2 1 1 9 10", b"P2 1 1 0 0", b"P2 1 1 9 \n"]
)
def test_a_pnm_with_missing_or_impossible_samples_is_refused(content):
    with pytest.raises(mazeimg.FileError, match="truncated or damaged"):
        mazeimg.load(content)


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_loads_or_raises_our_error():
    small = DEEP[:6, :5, :3]
    image = Image.fromarray(small.astype(np.uint8))
    files = [
        tiff(small, True, compression="zlib", tile=(16, 16), photometric="rgb"),
        tiff(small, rowsperstrip=2),
        *(pnm(small % 1000, 999, plain) for plain in (False, True)),
        *(
            saved(image, kind, save_all=True, append_images=[image.rotate(180)])
            for kind in ("PNG", "GIF", "TIFF", "MPO", "WEBP")
        ),
    ]
    for chance in seeded(quick=400):
        content = damaged(chance, chance.choice(files))
        try:
            picture = mazeimg.load(content, frame=chance.randrange(count_frames(content)), max_pixels=10**6)
        except mazeimg.FileError:
            continue
        assert 0 < picture.size[0] * picture.size[1] <= 10**6, chance.round
