"""Writes pipeline/mazeimg/making/fonts/: Noto as Google Fonts publishes it, cut to the weights that we set.

It needs `npm`, and `pip install fonttools brotli`. Fontsource cuts a font by script, which would lose the
kerning between Latin's ranges, so Noto Sans itself comes whole from fontpkg.

A maze in the shape of a word depends on these outlines. The versions are therefore fixed, and
tests/release/test_released_seeds.py must pass after any change.
"""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib import instancer

FOLDER = Path(__file__).parents[1] / "pipeline/mazeimg/making/fonts"
MAIN = "fontpkg-noto-sans==2.15"
FONTSOURCE = "@fontsource-variable/noto-{}@~5.3.0"
SCRIPTS = """
arabic armenian bengali devanagari ethiopic georgian gujarati gurmukhi hebrew kannada khmer lao malayalam
myanmar oriya sinhala symbols tamil telugu thai
""".split()  # noqa: SIM905
WEIGHTS = 400, 700
DEVANAGARI = {*range(0x900, 0x980), *range(0x1CD0, 0x1D00), *range(0xA830, 0xA840), *range(0xA8E0, 0xA900)}
"""Noto Sans holds a copy of that script's font."""


def save(content, name, without=frozenset()):
    font = TTFont(io.BytesIO(content), recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(hinting=False, layout_features=["*"], name_IDs=["*"]))
    cutter.populate(unicodes=font.getBestCmap().keys() - without)
    cutter.subset(font)
    limits = {axis.axisTag: None for axis in font["fvar"].axes} | {"wght": WEIGHTS}
    font = instancer.instantiateVariableFont(font, limits)
    font.flavor = None
    font.save(FOLDER / f"{name}.ttf")


def main(scratch):
    FOLDER.mkdir(exist_ok=True)
    subprocess.run([sys.executable, "-m", "pip", "download", "--no-deps", MAIN], cwd=scratch, check=True)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        save(wheel.read("fontpkg_noto_sans/files/NotoSans[wdth,wght].ttf"), "noto-sans", DEVANAGARI)
        notice, _, licence = wheel.read("fontpkg_noto_sans/LICENSE").decode().partition("\n")
    notices = {notice.strip()}
    families = {f"sans-{script}": script for script in SCRIPTS} | {"emoji": r"\d+"}
    subprocess.run(["npm", "pack", "--silent", *map(FONTSOURCE.format, families)], cwd=scratch, check=True)
    for family, part in families.items():
        with tarfile.open(next(scratch.glob(f"*-noto-{family}-5*.tgz"))) as package:
            notices.add(package.extractfile("package/LICENSE").readline().decode().strip())
            for member in package:
                if match := re.search(rf"noto-{family}-({part})-wght-normal", member.name):
                    name = f"noto-{family}" + f"-{match[1]}" * match[1].isdigit()
                    save(package.extractfile(member).read(), name)
    (FOLDER / "OFL.txt").write_text("\n".join([*sorted(notices), *licence.splitlines(), ""]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
