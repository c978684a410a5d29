"""Views: the terminal, animations, a window and a turtle, which play the steps of a search or a carving."""
