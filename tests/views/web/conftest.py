import shlex
import threading
from contextlib import ExitStack, contextmanager

import pytest

from mazeimg import cli
from mazeimg.views.web.server import Server


@contextmanager
def running(limits=None):
    server = Server("127.0.0.1", 0, limits)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield server
    finally:
        server.stop()
        thread.join()


@pytest.fixture(scope="session")
def server():
    with running() as server:
        yield server


@pytest.fixture
def serve():
    """Starts a server with limits of the test's own."""
    with ExitStack() as stack:
        yield lambda limits: stack.enter_context(running(limits))


@pytest.fixture
def rerun(tmp_path, monkeypatch, capsysbinary):
    """Runs a command that the page showed, beside the given files. Gives its exit code and its output."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None):
        for name, content in (files or {}).items():
            (tmp_path / name).write_bytes(content)
        program, *words = shlex.split(command)
        assert program == "mazeimg"
        capsysbinary.readouterr()
        return cli.run(words), capsysbinary.readouterr().out

    return run
