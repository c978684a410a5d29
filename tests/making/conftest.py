import shlex
from types import SimpleNamespace

import pytest

from mazeimg import cli


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    """Runs `mazeimg generate` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(flags):
        code = cli.run(["generate", *shlex.split(flags)])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return run
