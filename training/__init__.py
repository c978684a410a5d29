"""Draws synthetic pictures of mazes, and trains the network that finds their walls. See docs/model.md."""

from pathlib import Path

CHECKPOINTS = Path(__file__).parent.parent / "build/training"
MODEL = Path(__file__).parent.parent / "pipeline/mazeimg/readers/drawing/walls.onnx"
