"""The direction of the imports, and the names that users may rely on."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import typer.main

import mazeimg
from mazeimg import cli

LAYERS = """
errors escaping picture model png files stages.load stages.classify stages.search stages.locate stages.overlay
stages.extract pathfile reading solution api report inspection making batching views cli __main__
""".split()  # noqa: SIM905


def layer(module):
    names = [name for name in LAYERS if f"{module}.".startswith(f"mazeimg.{name}.")]
    return LAYERS.index(names[0]) if names else None


def imports(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            yield from (f"{child.module}.{alias.name}" for alias in child.names)
        yield from imports(child)


def test_no_module_imports_a_later_layer():
    root = Path(mazeimg.__file__).parent
    for path in set(root.rglob("*.py")) - {root / "__init__.py", root / "stages/__init__.py"}:
        module = ".".join(path.relative_to(root.parent).with_suffix("").parts)
        for imported in imports(ast.parse(path.read_text(encoding="utf-8"))):
            assert (layer(imported) or 0) <= layer(module), f"{module} imports {imported}"


def test_using_mazeimg_changes_no_global_state():
    script = """
import logging, warnings, cv2, numpy, scipy.sparse.csgraph, PIL.Image, PIL.ImageFile
def state():
    return (PIL.Image.MAX_IMAGE_PIXELS, PIL.ImageFile.LOAD_TRUNCATED_IMAGES, cv2.getNumThreads(),
            numpy.geterr(), list(warnings.filters), list(logging.root.handlers))
before = state()
from mazeimg import *
solve(generate("9x9", seed=1).image(9).rotate(5, fillcolor=255, expand=True)).overlay()
assert state() == before
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


PUBLIC = {
    "FileError": "",
    "Finding": "",
    "GaveUpError": "",
    "Maze": "",
    "MazeError": "",
    "NeedsEndsError": "",
    "NoPathError": "",
    "Picture": "",
    "Solution": "",
    "UsageError": "",
    "classify": "picture passable",
    "extract": "picture path channels offset step reverse bits bit_order skip length",
    "find_path": "mask start end connectivity solver",
    "generate": "size algorithm seed loops ends",
    "hide": "payload into seed raw size channels offset step reverse bits bit_order",
    "load": "source frame max_pixels",
    "locate": "picture mask start end",
    "overlay": "picture path color scale",
    "scan": "picture path wide patterns",
    "search": "maze connectivity solver",
    "solve": "source start end passable connectivity cell solver allow_outside frame max_pixels",
    "solve_chain": "source max_depth options",
    "solve_many": (
        "paths out_dir executor jobs timeout force csv start end passable connectivity cell "
        "solver allow_outside frame max_pixels"
    ),
}

READING = "--start --end --passable --connectivity --cell --solver --allow-outside --frame --max-pixels "
FLAGS = {
    "solve": READING
    + (
        "-o --output --out-dir --color --scale --save-path --recursive --max-depth --json "
        "--moves --print-path --print --watch --animate"
    ),
    "extract": READING
    + ("-o --output --json --channels --offset --step --reverse --bits --bit-order --skip --length"),
    "scan": READING + "--all --pattern --save --out-dir --json",
    "inspect": READING + "-o --output --out-dir --json",
    "batch": READING + "--out-dir --jobs -j --timeout --force --csv --json",
    "generate": (
        "--size --algorithm --seed --loops --ends -o --output --scale --wall --json --animate "
        "--watch --window --delay"
    ),
    "hide": (
        "-o --output --out-dir --into --size --seed --raw --json --channels --offset --step "
        "--reverse --bits --bit-order"
    ),
    "view": READING + "-o --output --out-dir --turtle",
}


def test_the_public_names_stay():
    def parameters(name):
        value = getattr(mazeimg, name)
        return "" if isinstance(value, type) else " ".join(inspect.signature(value).parameters)

    assert {name: parameters(name) for name in mazeimg.__all__} == PUBLIC


def test_the_flags_stay():
    commands = typer.main.get_command(cli.build()).commands
    flags = {
        name: {flag for p in command.params for flag in p.opts if flag[0] == "-"}
        for name, command in commands.items()
    }
    assert flags == {name: set(names.split()) for name, names in FLAGS.items()}
