"""Draws synthetic pictures of mazes, and trains the network that finds their walls. See docs/model.md."""
