"""Locate: a mask becomes a maze, with its outside sealed and its ends found."""
