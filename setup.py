"""Declares the C kernels. They are optional: without a compiler the install goes on without them."""

from setuptools import Extension, setup

KERNELS = {
    "mazeimg.searching._bfs": ["pipeline/mazeimg/searching/_bfs.c"],
    "mazeimg.making._carve": ["pipeline/mazeimg/making/_carve.c"],
}
setup(
    ext_modules=[
        Extension(name, files, optional=True, py_limited_api=True) for name, files in KERNELS.items()
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
