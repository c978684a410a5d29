"""The types that the stages hand each other. Nothing here imports another part of mazeimg."""
