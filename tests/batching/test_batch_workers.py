"""Workers that hang or die, and executors other than the default."""

import importlib
import json
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import mazeimg
from mazeimg.workers import supervisor

MISCHIEF = '''
import os, signal, time

def floor(rgba):
    """A rule that misbehaves in the way that the maze's width in cells asks for."""
    cells = rgba.shape[1] // 2
    with open("calls", "a") as calls:
        print(os.getpid(), os.environ["OMP_NUM_THREADS"], os.environ["OPENCV_FOR_THREADS_NUM"], file=calls)
    os.write(1, b"chatter\\n")
    assert os.path.samestat(os.fstat(0), os.stat(os.devnull))  # Not the pipe that a thread waits on.
    if cells == 3:
        time.sleep(600)
    if cells == 4:
        os.kill(os.getpid(), signal.SIGKILL)
    if cells == 5:
        os.write(2, b"last words\\n")
        os._exit(7)
    if cells == 6:
        raise KeyError("oops")
    return rgba[..., 0] > 0
'''
HANGS, KILLED, EXITS, RAISES, SOUND = range(3, 8)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def floor(tmp_path, monkeypatch):
    Path("mischief.py").write_text(MISCHIEF)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("mischief").floor
    del sys.modules["mischief"]


def make(*sizes):
    for k, size in enumerate(sizes):
        mazeimg.generate(size, seed=k).image().save(f"{k}.png")


def solve(**options):
    """The report's lines, which must be what was yielded."""
    records = sorted(mazeimg.solve_many(".", **options), key=lambda record: record["input"])
    assert records == [json.loads(line) for line in Path("outputs/report.jsonl").read_bytes().splitlines()]
    return records


def statuses(records):
    return [record["status"] for record in records]


def is_running(process_id):
    psutil = pytest.importorskip("psutil")
    try:
        return psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def calls():
    return [tuple(map(int, line.split())) for line in Path("calls").read_text().splitlines()]


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_one_worker_with_one_thread_serves_many_files_and_then_ends(floor, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "8")
    make(SOUND, SOUND, SOUND)
    assert statuses(solve(passable=floor, jobs=1)) == ["solved"] * 3
    ((process_id, *threads),) = set(calls())
    assert threads == [1, 1]
    assert process_id != os.getpid()
    assert not is_running(process_id)


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_worker_that_dies_costs_one_file(floor):
    make(KILLED, SOUND, EXITS, RAISES, SOUND)
    records = solve(passable=floor, jobs=2)
    assert statuses(records) == ["error", "solved", "error", "error", "solved"]
    assert "killed by SIGKILL" in records[0]["message"]
    assert "exit code 7: last words" in records[2]["message"]
    assert "KeyError: 'oops'" in records[3]["message"]


def test_a_file_past_the_timeout_is_really_stopped(floor):
    make(HANGS, SOUND)
    records = solve(passable=floor, jobs=1, timeout=2)
    assert statuses(records) == ["error", "solved"]
    assert "timed out after 2 s" in records[0]["message"]
    assert not any(is_running(call[0]) for call in calls())


def test_results_come_as_they_finish_and_leaving_stops_the_rest(floor):
    make(HANGS, SOUND)
    with closing(mazeimg.solve_many(".", passable=floor, jobs=2)) as results:
        assert next(results)["input"] == "1.png"
        wait_for(lambda: len(calls()) == 2)
    assert not any(is_running(call[0]) for call in calls())


def test_a_script_needs_no_main_guard_and_its_workers_die_with_it(floor):
    make(HANGS)
    Path("calls").touch()
    Path("script.py").write_text(
        "import mazeimg, mischief\nlist(mazeimg.solve_many('.', passable=mischief.floor))"
    )
    with subprocess.Popen([sys.executable, "script.py"]) as script:
        try:
            wait_for(calls)
        finally:
            script.kill()
    wait_for(lambda: not is_running(calls()[0][0]))


def test_a_worker_that_cannot_start_says_why(monkeypatch):
    monkeypatch.setattr(supervisor, "_COMMAND", ("-c", "import no_such_module"))
    make(SOUND)
    assert "No module named 'no_such_module'" in solve()[0]["message"]


def test_a_process_pool_does_the_job_and_is_left_running():
    make(SOUND, SOUND, SOUND)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert statuses(solve(executor=pool)) == ["solved"] * 3
        assert pool.submit(abs, -1).result() == 1


def test_an_executor_is_given_only_a_few_files_at_a_time():
    class Counting(ThreadPoolExecutor):
        given = 0

        def submit(self, *call):
            self.given += 1
            return super().submit(*call)

    make(*[SOUND] * 10)
    with Counting(1) as pool:
        for taken, _ in enumerate(mazeimg.solve_many(".", executor=pool, jobs=3)):
            assert pool.given <= taken + 3
    assert pool.given == 10


def test_a_broken_executor_gives_each_file_a_line_and_the_next_run_mends_them():
    make(SOUND, SOUND)
    with ThreadPoolExecutor(1, initializer=lambda: 1 / 0) as pool:
        records = solve(executor=pool, jobs=1)
    assert ["BrokenThreadPool" in record["message"] for record in records] == [True, True]
    assert statuses(solve(jobs=1)) == ["solved", "solved"]


def test_a_dask_cluster_does_the_job(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path / "dask"}
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # Its HTTP server starts even so.
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, scheduler_kwargs=loopback, **settings
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir("elsewhere")  # The workers stay where they were started.
        make(*[SOUND] * 6)
        Path(os.fsdecode(b"6\xff.png") if sys.platform == "linux" else "6.png").touch()
        executor = client.get_executor()
        first = solve(executor=executor)
        assert statuses(first) == ["solved"] * 6 + ["error"]
        assert "it is empty" in first[6]["message"]
        assert all(Path(record["files"]["overlay"]).is_file() for record in first[:6])
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        make(20)
        for force in (True, False):
            again = solve(executor=executor, force=force)
            assert (again[0]["size"], again[1:]) == ([41, 41], first[1:])
