import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    if not os.environ.get("MAZEIMG_CORPUS"):
        pytest.skip("MAZEIMG_CORPUS doesn't name the folder of real mazes")
    return Path(os.environ["MAZEIMG_CORPUS"]).resolve()


@pytest.fixture
def cli(tmp_path):
    """Runs the command in an empty folder. The result has its output as text too, in `out` and `err`."""

    def run(*args, input=b"", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "mazeimg", *map(str, args)],
            cwd=tmp_path,
            input=input,
            capture_output=True,
            env=os.environ | (env or {}),
        )
        done.out, done.err = (data.decode(errors="replace") for data in (done.stdout, done.stderr))
        assert "Traceback" not in done.err, done.err
        return done

    return run
