#!/bin/sh
# Run in this folder, with release 0.2.0 as `mazeimg` and in `python`.
set -e
mkdir -p mazes
python - <<'END'
from PIL import Image, ImageDraw

import mazeimg

pages = [mazeimg.generate("5x3", seed=seed).image(4).convert("1") for seed in (1, 2)]
pages[0].save("mazes/pages.tif", save_all=True, append_images=pages[1:])
pair = Image.new("1", (100, 28), 1)
pair.paste(pages[0], (0, 0))
pair.paste(pages[1], (56, 0))
pair.save("mazes/pair.png")

fish = Image.new("RGB", (240, 140), "white")
ImageDraw.Draw(fish).ellipse((10, 15, 180, 125), "orange")
ImageDraw.Draw(fish).polygon([(160, 70), (230, 15), (230, 125)], "teal")
fish.save("fish.png")
END
printf '#.#.#.#\n#.....#\n#######\n' > mazes/three.txt
printf '#.#.#.#\n#.....#\n#######\n' > mazes/unsure.txt
printf '#S###\n#...#\n#.#.#\n#...#\n###E#\n' > mazes/ring.txt
printf '1 9 1\n1 9 1\n1 1 1\n' > mazes/hill.txt
printf '######\n#S...#\n#.#..#\n#...E#\n#.####\n######\n' > mazes/ice.txt
printf '#S##\n#hi#\n##E#\n' > mazes/word.txt
cp ../hidden/default.png mazes/carrier.png
mazeimg generate --size 6x4 --seed 1 -o mazes/plain.png

# Every column, as a spreadsheet in another locale saves them.
cat > options.csv <<'END'
Week 3

file;page;start;end;start_x;start_y;end_x;end_y;via;block;clear;crop;passable;walls;cell;connectivity;solver;cost;turn_cost;slide;Allow outside;--strict;frame;max_pixels;notes
three.txt;;'@1;'@3;;;;;;;;;;;;;;;;;;;;;the outer two
ring.txt;;;;;;;;"1,3;2,3";3,2,3,2;2,2,2,2;;;;;;;;;;;no;;;
mazes/hill.txt;;;;0;0;2;0;;;;;;;;octile;astar;digits;0.5;;;;;;
ICE;;;;;;;;;;;;;;;;;;;yes;;;;;
word.txt;;S;E;;;;;;;;;;#;;;;;;;;x;;;
plain.png;;11 8;top;;;;;;;;;light;;room;;dfs;;;;true;;0;1000;
pages.tif;;;;;;;;;;;;;;auto;;;;;;;;all;;
pages.tif;2;bottom;top;;;;;;;;;;;;;;;;;;;;;
pair.png;;;;;;;;;;;0,0,43,27;;;auto;;;;;;;;;;
pair.png;;;;;;;;;;;56,0,99,27;;;auto;;;;;;;;;;
END
mazeimg batch mazes mazes/*.txt --options options.csv --csv --out-dir results || true

# The sheet that the batch wrote, filled in.
python - <<'END'
import csv

with open("results/needs-ends.csv", encoding="utf-8-sig", newline="") as file:
    rows = list(csv.DictReader(file))
with open("filled.csv", "w", encoding="utf-8-sig", newline="") as file:
    writer = csv.DictWriter(file, rows[0])
    writer.writeheader()
    writer.writerows(row | {"start": "'@1", "end": "3 0"} if "unsure" in row["file"] else row for row in rows)
END

mazeimg solve mazes/ring.txt --out-dir scratch --save-distances distances.npy
rm -r scratch
PYTHONPATH="$PYTHONPATH:../.." python -c "import seeds; seeds.write()"
