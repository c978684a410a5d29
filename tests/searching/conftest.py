import pytest


@pytest.fixture(scope="module")
def kernel():
    return pytest.importorskip(
        "mazeimg.searching._kernel", reason="the C kernel is not built", exc_type=ImportError
    )


@pytest.fixture(params=["native", "scipy"])
def engine(request):
    """Runs a test with each engine."""
    if request.param == "native":
        request.getfixturevalue("kernel")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAZEIMG_ENGINE", request.param)
        yield request.param
