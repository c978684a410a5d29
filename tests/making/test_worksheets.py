"""Sets of mazes: their pages, their key, and their files."""

import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from mazeimg.making import drawing, grids, lettering
from mazeimg.making.difficulty import LEVELS
from mazeimg.making.pages import PER_PAGE
from mazeimg.making.worksheets import worksheets

pdfium = pytest.importorskip("pypdfium2")


def texts(pdf):
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(pdf)]


def rendered(pdf, page=0, dpi=96):
    return pdfium.PdfDocument(pdf)[page].render(scale=dpi / 72).to_pil().convert("RGB")


def where(image, colour):
    return (abs(np.asarray(image.convert("RGB")).astype(int) - colour) < 30).all(axis=2)


def test_a_class_set_has_a_page_for_each_pupil_and_then_the_key(generate, tmp_path):
    done = generate(
        "--count 28 --shape round --difficulty easy --title 'Friday maze' --answers -o c.pdf --json"
    )
    record, pdf = json.loads(done.out), (tmp_path / "c.pdf").read_bytes()
    pages = texts(pdf)
    assert len(pages) == 28 + 5 and b"/Subtype /Image" not in pdf
    assert (record["files"], record["warnings"]) == ({"maze": "c.pdf"}, [])
    for maze, page in zip(record["mazes"], pages[:28], strict=True):
        assert re.search(f"(?s)Friday maze.*Name.*Maze {maze['number']}$", page) and "--" not in page
        assert re.search(f"Answer {maze['number']} [^\n]*--seed {maze['seed']}", "".join(pages[28:]))
        parts = maze["score_parts"]
        assert 66 <= maze["score"] == round(parts["length"] + parts["decisions"] * (1 + parts["depth"])) <= 74
    assert re.findall(r"Answer (\d+)", "".join(pages[28:])) == [str(number) for number in range(1, 29)]
    assert [where(rendered(pdf, page), drawing.ROUTE).any() for page in (27, 28)] == [False, True]


@pytest.mark.parametrize(
    "flags",
    [
        "--shape hex --difficulty easy --algorithm prim",
        "--size 7x5 --loops 0.2 --ends random",
        '--mask-text "O\'" --shape triangle',
    ],
)
def test_the_flags_under_an_answer_make_it_again(generate, tmp_path, flags):
    generate(f"{flags} --count 3 --seed 9 --answers-file key.pdf -o set.pdf")
    generate(f"{flags} --count 3 --seed 9 -o set.svg")
    caption = re.search("Answer 3 (.*)", texts(tmp_path / "key.pdf")[0])[1]
    assert generate(f"{caption} -o again.svg").code == 0
    assert (tmp_path / "again.svg").read_bytes() == (tmp_path / "set-3.svg").read_bytes()


def test_the_flags_of_a_set_make_it_again(generate, tmp_path):
    sheets = worksheets(
        2, size=5, title="-- it's", name_label="", paper="Letter", wall_color="navy", answers=True
    )
    command = pdfium.PdfDocument(sheets.pdf()).get_metadata_value("Subject")
    assert generate(f"{command.removeprefix('mazeimg generate')} -o again.pdf").code == 0
    assert (tmp_path / "again.pdf").read_bytes() == sheets.pdf()


def test_all_mazes_of_a_set_differ_even_where_there_are_few():
    assert len({maze.text() for maze in worksheets(15, size="3x2", algorithm="wilson", seed=1).mazes}) == 15


def test_sets_of_neighbouring_seeds_share_no_maze():
    assert len({maze.seed for seed in (1, 2) for maze in worksheets(9, seed=seed).mazes}) == 18


def test_the_same_seed_gives_the_same_bytes_in_another_process(cli, tmp_path):
    flags = ["--shape", "hex", "--count", 2, "--title", "é שלום", "--answers", "--seed", 3]
    assert (
        cli("generate", *flags, "-o", "a.pdf", env={"PYTHONHASHSEED": "5", "TZ": "Asia/Tokyo"}).returncode
        == 0
    )
    assert (tmp_path / "a.pdf").read_bytes() == worksheets(
        2, shape="hex", title="é שלום", answers=True, seed=3
    ).pdf()


@pytest.mark.parametrize(
    ("paper", "points"), [("a4", (595.3, 841.9)), ("Letter", (612, 792)), ("9 x 12 in", (648, 864))]
)
@pytest.mark.parametrize(("per_page", "shape"), list(zip(PER_PAGE, grids.SHAPES, strict=True)))
def test_a_page_holds_its_mazes_inside_the_printers_margin(paper, points, per_page, shape):
    sheets = worksheets(7, shape=shape, size=6, paper=paper, per_page=per_page, title="Wide " * 30, seed=1)
    document = pdfium.PdfDocument(pdf := sheets.pdf())
    assert len(document) == sheets.pages == -(-7 // per_page)
    assert document[0].get_size() == pytest.approx(points, abs=0.1)
    page = rendered(pdf)
    for mark in (drawing.START, drawing.FINISH):
        assert ndimage.label(ndimage.binary_dilation(where(page, mark)))[1] == per_page
    margin = np.asarray(page).copy()
    margin[34:-34, 34:-34] = 255  # 9 mm
    assert margin.min() == 255


@pytest.mark.parametrize(
    "paper", ["a9", "6x9", "1x1mm", "9000x9000mm", "70x70mm --per-page 6 --title T --size 1"]
)
def test_paper_that_cannot_be_used_is_refused(generate, paper):
    done = generate(f"--paper {paper} -o a.pdf")
    assert done.code == 2 and "--paper" in done.err


@pytest.mark.parametrize(("count", "per_page"), [(2, 2), (5, 6)])
def test_each_maze_on_a_sheet_to_be_cut_has_its_title_and_name_line(count, per_page):
    (page,) = texts(worksheets(count, size=5, per_page=per_page, title="Friday").pdf())
    assert page.count("Name") == page.count("Friday") == count
    (page,) = texts(worksheets(count, size=5, per_page=per_page, title="Friday", name_label="").pdf())
    assert page.count("Friday") == 1


def test_a_book_mixes_names_outlines_shapes_and_levels(generate, tmp_path):
    Image.fromarray(np.pad(np.zeros((30, 30), np.uint8), 9, constant_values=255)).save(tmp_path / "box.png")
    (tmp_path / "names.txt").write_text("\ufeffIda\r\n\r\nBo \r\n", "utf-8")
    flags = "--names names.txt --mask box.png --shape round,hex --difficulty rising --count 6 --seed 1"
    record = json.loads(generate(f"{flags} -o book.pdf --json").out)
    mazes = record["mazes"]
    assert [maze["flags"][1] for maze in mazes] == ["Ida", "Bo", "box.png", "round", "hex", "Ida"]
    assert [maze["difficulty"] for maze in mazes] == ["easy", "easy", "medium", "hard", "hard", "expert"]
    assert record["warnings"] == [] and all(not LEVELS[m["difficulty"]].miss(m["score"]) for m in mazes)
    assert not any("box.png" in page or "--" in page for page in texts(tmp_path / "book.pdf"))
    for maze in mazes[1:4]:
        assert (
            json.loads(generate(f"{' '.join(maze['flags'])} --json").out)["score_parts"]
            == maze["score_parts"]
        )
    assert generate(f"{flags} -o names.txt").code != 0 and generate(f"{flags} --count 4 -o a.pdf").code == 2


def test_a_wide_maze_turns_the_page():
    width, height = pdfium.PdfDocument(worksheets(size="60x20").pdf())[0].get_size()
    assert width > height


def test_pdf_svg_and_png_show_the_same_page():
    resvg = pytest.importorskip("resvg_py")
    sheets = worksheets(
        shape="round", size=4, title="Ab भूल", paper="letter", floor_color="khaki", seed=1
    ).key()
    svg = Image.open(io.BytesIO(bytes(resvg.svg_to_bytes(svg_string=sheets.svg()))))
    pdf, *others = (
        ndimage.uniform_filter(np.asarray(image.convert("L"), float)[:1056, :816], 7)
        for image in (rendered(sheets.pdf()), svg, sheets.image(dpi=96))
    )
    assert pdf.min() < 150 and all(abs(other - pdf).max() < 60 for other in others)


@pytest.mark.parametrize(
    "title",
    [
        "Żółć ế",
        "Λαβύρινθος",
        "Лабиринт",
        "भूलभुलैया",
        "เขาวงกต",
        "⚽ maze",
        r"a) Tj (<b>&\n%s",
        "</svg><script>",
    ],
)
def test_a_title_is_drawn_and_can_be_copied(title):
    sheets = worksheets(size=2, title=title, seed=1)
    assert title in texts(sheets.pdf())[0]
    assert np.asarray(rendered(sheets.pdf()))[:85].min() < 50
    assert {part.tag.split("}")[1] for part in ElementTree.fromstring(sheets.svg()).iter()} == {
        "svg",
        "rect",
        "g",
        "path",
    }


def test_right_to_left_text_is_joined_and_in_order():
    def glyphs(text):
        return [glyph for _, glyph, _, _ in lettering.typeset(text).glyphs]

    assert glyphs("אב 12") == [*glyphs("12"), glyphs("א א")[1], *glyphs("ב"), *glyphs("א")]
    assert glyphs("مم") != glyphs("م") * 2


@pytest.mark.parametrize(
    ("title", "from_the_left"),
    [("א 50%", "50% א"), ("א (b) ג", "ג (b) א"), ("א b (c)", "b (c) א"), ("a (א)", "a (א)")],
)
def test_numbers_and_brackets_keep_their_way_in_right_to_left_text(title, from_the_left):
    alone = [lettering.typeset(sign) for sign in from_the_left]
    drawn = [contour - contour[0, 0] for contour in lettering.typeset(title).contours()]
    expected = [contour - contour[0, 0] for line in alone for contour in line.contours()]
    assert all(np.allclose(*pair) for pair in zip(drawn, expected, strict=True))


def test_a_letter_that_no_font_has_is_named_with_the_remedy(generate, tmp_path):
    done = generate("--title a\U0010fffd -o a.pdf")
    assert done.code == 2 and "U+10FFFD" in done.err and "--font" in done.err and not any(tmp_path.iterdir())


def test_a_file_name_that_no_font_can_show_does_not_stop_the_page(tmp_path):
    Image.fromarray(np.pad(np.zeros((30, 30), np.uint8), 9, constant_values=255)).save(
        tmp_path / "\U0010fffd.png"
    )
    assert "--mask '?.png'" in texts(worksheets(mask=tmp_path / "\U0010fffd.png", size=5).key().pdf())[0]


def test_narrow_corridors_get_a_warning_with_their_true_width(generate):
    assert generate("--size 20 -o a.pdf").err == ""
    said = generate("--size 30 --per-page 4 --count 4 --seed 1 -o a.pdf").err
    width = float(re.search(r"corridors are ([\d.]+) mm.*3 mm.*--per-page", said)[1])
    row = np.asarray(rendered("a.pdf", dpi=508).convert("L"))[1600] > 128  # 20 pixels to the millimetre
    runs = np.bincount(ndimage.label(row)[0])[1:]
    assert runs.min() / 20 == pytest.approx(width, abs=0.15)


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ("--count 2 -o m.png", "m-1.png m-2.png"),
        ("--count 10 -o m.txt", " ".join(f"m-{number:02}.txt" for number in range(1, 11))),
        ("--count 1 -o m.svg --answers", "m-1-answer.svg m-1.svg"),
        ("-o m.png --answers", "m-answer.png m.png"),
        ("--count 3 --per-page 2 -o m.svg --answers", "m-1-answer.svg m-1.svg m-2.svg"),
        ("--count 2 -o m.svg --answers-file key.pdf", "key.pdf m-1.svg m-2.svg"),
        ("--count 2 -o m.pdf --answers-file key.png", "key-1.png key-2.png m.pdf"),
    ],
)
def test_files_are_numbered_and_the_json_lists_them(generate, tmp_path, flags, names):
    listed = json.loads(generate(f"--size 4 --json {flags}").out)["files"].values()
    assert (
        sorted(path.name for path in tmp_path.iterdir()) == sorted(np.hstack(list(listed))) == names.split()
    )


def test_a_key_in_its_own_file_is_left_out_of_the_pupils(generate, tmp_path):
    generate("--count 2 --answers --answers-file key.pdf -o m.pdf")
    assert [page.count("Answer ") for name in ("m.pdf", "key.pdf") for page in texts(tmp_path / name)] == [
        0,
        0,
        2,
    ]


def test_the_library_saves_what_the_command_does(generate, tmp_path):
    generate("--count 2 --shape triangle --size 5 --seed 4 --answers -o a.png")
    saved = worksheets(2, shape="triangle", size=5, seed=4, answers=True).save(tmp_path / "b.png")
    assert len(saved) == 4
    assert all(path.read_bytes() == path.with_name(f"a{path.name[1:]}").read_bytes() for path in saved)


@pytest.mark.parametrize("flags", ["--scale 9 -o m.png", "--shape hex -o m.png", "--shape round -o m.pdf"])
def test_colours_and_the_walls_width_are_as_given(generate, tmp_path, flags):
    def wall(width):
        assert (
            generate(
                f"--size 4 --seed 1 --wall-color navy --floor-color '#ffe080' --wall {width} {flags}"
            ).code
            == 0
        )
        image = rendered(tmp_path / "m.pdf") if "pdf" in flags else Image.open(tmp_path / "m.png")
        assert where(image, (255, 224, 128)).mean() > 0.3
        ink = np.pad(where(image, (0, 0, 128)), 1)
        return max(side for side in range(1, 12) if ndimage.binary_erosion(ink, np.ones((side, side))).any())

    assert [wall(3), wall(7)] == pytest.approx([3, 7], abs=1)


def test_a_picture_too_small_to_see_gets_a_note_that_names_scale(generate):
    assert "39x21 pixels: --scale" in generate("-o m.png").out
    assert all(
        "--scale" not in generate(f"-o m.png {flags}").out for flags in ("--size 400", "--difficulty easy")
    )
