"""Typed grids: from a text to an array of symbols. `grids` runs these steps.

1. Find the rows, as a `rows.Block` for each grid. In source code, `literals` does that. In plain lines
   `blocks` does: it takes off `margins` and `numbering`, sets prose aside by `likeness`, lets `cuts` choose
   the separator, and leaves it to `parting` where one grid ends.
2. Make cells of them. `cells` tells floor from padding; `strokes` and `rooms` redraw the compact forms.
3. Add what the text `beside` the grid says: a legend, or the ends.
"""
