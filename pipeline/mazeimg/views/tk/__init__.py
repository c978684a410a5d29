"""The window and the turtle, which need Tk."""
