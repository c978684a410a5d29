"""The lattice of a rectangular maze: its evenly spaced rows and columns.

`spacing` finds even lines along one axis. `drawn` finds the lattice of any picture's walls, by way of
`perspective`, `mesh` and `bands`, and `cells` puts a board on it. `exact` and `typed` are quick paths, in
NumPy alone, for walls that are exact to the pixel or the character. `weave` reads corridors with bridges.
"""
