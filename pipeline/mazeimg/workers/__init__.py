"""Worker processes, so that a picture that hangs or crashes costs one answer and no more.

`supervisor` starts, asks and ends them, for the batch and for the page. `service` is what runs in them.
Neither knows anything of mazes.
"""
