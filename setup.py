"""Declares the C search kernel. It is optional: without a compiler the install goes on without it."""

from setuptools import Extension, setup

kernel = Extension(
    "mazeimg.searching._bfs",
    ["pipeline/mazeimg/searching/_bfs.c"],
    optional=True,
    py_limited_api=True,
)
setup(ext_modules=[kernel], options={"bdist_wheel": {"py_limited_api": "cp311"}})
