"""Install the last commit into fresh environments outside the checkout, and solve the sample in each.

    python tests/check_install.py [PYTHON ...]

It tries the wheel, the sdist, a git URL, no compiler, the lowest versions that pyproject.toml admits, and
each further interpreter: those named, or python3.12 and python3.13 where they are on PATH.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command, cwd=None, env=None):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def check(name, clone, requirements, python=sys.executable, engine="native", env=None, tests=False):
    with tempfile.TemporaryDirectory() as folder:
        run(python, "-m", "venv", Path(folder, "env"))
        scripts = Path(folder, "env", "Scripts" if os.name == "nt" else "bin")
        run(scripts / "python", "-m", "pip", "install", "--no-compile", *requirements, env=env)
        version = run(scripts / "mazeimg", "--version").strip()
        assert engine in version, version
        record = json.loads(
            run(scripts / "mazeimg", "solve", clone / "samples/maze.png", "--json", cwd=folder)
        )
        assert zipfile.ZipFile(Path(folder, record["files"]["payload"])).testzip() is None
        run(scripts / "mazeimg", "batch", clone / "samples", cwd=folder)
        assert Path(folder, "outputs/report.html").exists()
        run(scripts / "mazeimg", "solve", clone / "samples/photo.jpg", "--strict", cwd=folder)
        run(
            scripts / "mazeimg",
            "generate",
            "--shape",
            "round",
            "--title",
            "Maze",
            "-o",
            "class.pdf",
            cwd=folder,
        )
        if tests:
            version += "; " + run(scripts / "pytest", "-q", "-n", "auto", "tests", cwd=clone).splitlines()[-1]
    print(f"ok  {name}: {version}", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        run("git", "clone", "-q", ROOT, clone)
        run(sys.executable, "-m", "build", "--outdir", folder, clone)
        wheel, sdist = (next(Path(folder).glob(pattern)) for pattern in ("*.whl", "*.tar.gz"))
        shipped = set(zipfile.ZipFile(wheel).namelist())
        assert {"mazeimg/readers/drawing/walls.onnx", "mazeimg/views/web/static/index.html"} <= shipped
        assert all(name.startswith("mazeimg") for name in shipped)
        project = tomllib.loads((clone / "pyproject.toml").read_text())["project"]
        extras = [
            need for extra in ("pdf", "svg", "heic") for need in project["optional-dependencies"][extra]
        ]
        lowest = [re.sub(r">=([^,]+).*", r"==\1", need) for need in project["dependencies"] + extras]

        check("wheel", clone, [wheel])
        check("sdist", clone, [sdist])
        check("git URL", clone, [f"git+{clone.as_uri()}"])
        no_compiler = {"CC": "no-such-compiler", "PIP_NO_CACHE_DIR": "1"}
        check("no compiler", clone, [sdist], engine="scipy", env=no_compiler)
        check("lowest versions", clone, [f"{wheel}[test]", *lowest], tests=True)
        for python in sys.argv[1:] or ["python3.12", "python3.13"]:
            if shutil.which(python) and subprocess.run([python, "-V"], capture_output=True).returncode == 0:
                check(run(python, "-V").strip(), clone, [wheel], python=python)
            else:
                print(f"--  {python} is not on PATH")


if __name__ == "__main__":
    main()
