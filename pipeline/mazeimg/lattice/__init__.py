"""The lattice of a rectangular maze: its evenly spaced rows and columns."""
