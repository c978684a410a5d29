"""The script to beat: it is told the rule, the ends and the recipe. FILE GREEN X0 Y0 X1 Y1"""

import sys
from pathlib import Path

import numpy as np
import pyastar2d
from PIL import Image

green, x0, y0, x1, y1 = map(int, sys.argv[2:])
pixels = np.array(Image.open(sys.argv[1]).convert("RGB"))
weights = np.where(pixels[..., 1] == green, np.float32(1), np.float32("inf"))
ys, xs = pyastar2d.astar_path(weights, (y0, x0), (y1, x1)).T
Path("peer.bin").write_bytes(pixels[ys, xs, 0][1::2].tobytes())
pixels[ys, xs] = (0, 255, 0)
Image.fromarray(pixels).save("peer.png")
