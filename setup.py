"""Declares the C kernels. They are optional: without a compiler the install goes on without them."""

from glob import glob

from setuptools import Extension, setup

KERNELS = {
    "mazeimg.searching._kernel": "pipeline/mazeimg/searching/kernel/*",
    "mazeimg.making._carve": "pipeline/mazeimg/making/_carve",
}
extensions = [
    Extension(name, sorted(glob(f"{stem}.c")), depends=glob(f"{stem}.h"), optional=True, py_limited_api=True)
    for name, stem in KERNELS.items()
]
setup(ext_modules=extensions, options={"bdist_wheel": {"py_limited_api": "cp311"}})
