#!/bin/sh
# Run in this folder, with release 0.1.0 as `mazeimg`.
set -e
mkdir -p hidden paths batch/mazes/more
printf 'Meet at noon \000\377\200 by the gate\000\000' > payload.bin
printf 'flag{left_at_the_fountain}' > flag.txt

hide() { name=$1; shift; mazeimg hide payload.bin --seed 1 -o "hidden/$name" "$@"; }
hide default.png
hide default.bmp
hide default.tiff
hide default.webp
for channels in r g b a l rgb bgr; do hide "$channels.png" --channels $channels; done
hide r-1-bit.png --channels r --bits 1
hide bgr-2-bits-lsb.png --channels bgr --bits 2 --bit-order lsb
hide rgba-4-bits.png --channels rgba --bits 4
hide l-2-bits.png --channels l --bits 2
hide i-4-bits.png --channels i --bits 4
hide r-offset-step.png --channels r --offset 1 --step 2
hide g-reverse.png --channels g --reverse
mazeimg generate --size 12x12 --seed 1 -o plain.png
hide into.png --into plain.png
mazeimg generate --size 12x12 --seed 1 --scale 4 -o plain.png
hide into-enlarged.png --into plain.png
rm plain.png
mazeimg hide flag.txt --seed 1 --raw --channels r -o raw.png
mazeimg hide hidden/r.png --seed 1 --channels rgb -o nested.png

for ending in csv json npy; do mazeimg solve hidden/default.png --out-dir scratch --save-path paths/path.$ending; done
rm -r scratch

cd batch
cp ../hidden/default.png mazes/carrier.png
mazeimg generate --size 6x4 --seed 1 -o mazes/plain.png
mazeimg generate --size 6x4 --seed 2 --scale 12 --wall 2 -o mazes/more/plain.png
printf '#S###\n#.#.#\n###E#\n' > blocked.txt
printf '#.#.#.#\n#.....#\n#######\n' > three-openings.txt
printf '\211PNG\r\n\032\n' > mazes/torn.png
printf '#S###\n#...#\n#.#.#\n#...#\n###E#\n' > two-routes.txt
mazeimg batch mazes blocked.txt three-openings.txt two-routes.txt --csv --out-dir results || true
mazeimg batch mazes/plain.png --start 1,0 --end 11,8 --passable light --connectivity 8 --solver astar \
    --out-dir with-options
