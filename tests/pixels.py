"""Pictures to and from the bytes of files."""

import io

import numpy as np

import mazeimg


def saved(image, kind, **settings):
    image.save(buffer := io.BytesIO(), kind, **settings)
    return buffer.getvalue()


def rgba(source, **options):
    """All that `load` gives, as `(H, W, 4)`."""
    picture = mazeimg.load(source, **options)
    width, height = picture.size
    return picture.rgba(np.indices((height, width)).reshape(2, -1).T[:, ::-1]).reshape(height, width, 4)
