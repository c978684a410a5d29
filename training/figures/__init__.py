"""Trains the network that tells lettering, arrows and sprites apart. See docs/model.md."""
