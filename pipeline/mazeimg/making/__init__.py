"""Making mazes: plain ones, and ones that carry data along their solution."""
