"""The supervisor, with workers that hang, die and leave."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from mazeimg.workers.supervisor import Call, NoReplyError, Supervisor

SERVICE = """
import os, time
from mazeimg.workers.service import Service

class Toy(Service):
    subject = None

    def hold(self, subject):
        self.subject = subject

    def perform(self, request):
        assert os.path.samestat(os.fstat(0), os.stat(os.devnull))  # SciPy hangs Windows on a pipe in use.
        if request == "hang":
            open("hanging", "w").close()
            time.sleep(600)
        if request == "die":
            os.write(2, b"first\\nlast words\\n")
            os._exit(7)
        if request == "leave":
            self.idle_seconds = 0
        return os.getpid(), self.subject
"""


@pytest.fixture
def workers(tmp_path, monkeypatch):
    (tmp_path / "toy.py").write_text(SERVICE)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    with closing(Supervisor("toy:Toy", most=2, quiet=True)) as supervisor:
        yield supervisor


def hung(workers, call):
    """The future of a call, once its worker is stuck on it."""
    future = ThreadPoolExecutor(1).submit(workers.run, call)
    while not Path("hanging").exists() and not future.done():
        threading.Event().wait(0.01)
    os.remove("hanging")
    return future


def test_a_subject_keeps_its_worker_until_a_third_needs_the_one_at_rest(workers):
    a, b, again, c = (workers.run(Call("", subject)) for subject in "abac")
    assert a == again and a[0] != b[0]
    assert c == (b[0], "c")
    workers.release("a")
    assert workers.run(Call("")) == (a[0], None)


@pytest.mark.parametrize("how", ["cancel", "release", "close"])
def test_a_hung_call_holds_up_no_other_and_ends_when_nobody_wants_it(workers, how):
    future = hung(workers, call := Call("hang", "a"))
    assert [workers.run(Call("", subject))[1] for subject in "bcb"] == list("bcb")
    getattr(workers, how)(*{"cancel": [call], "release": ["a"], "close": []}[how])
    assert not future.exception(60).late


def test_a_worker_that_is_late_or_dies_says_so_and_is_replaced(workers):
    with pytest.raises(NoReplyError) as late:
        workers.run(Call("hang", "a", timeout=0.05))
    with pytest.raises(NoReplyError) as dead:
        workers.run(Call("die", "a"))
    assert late.value.late and dead.value == NoReplyError(False, 7, "last words")
    assert workers.run(Call("", "a"))[1] == "a"


def test_a_worker_that_left_while_idle_is_replaced_without_blame(workers):
    first, _ = workers.run(Call("leave", "a"))
    assert workers._workers[0].process.wait(60) == 0
    second, subject = workers.run(Call("", "a"))
    assert second != first and subject == "a"
