"""Judge: what may be wrong with a route, and which of several attempts to believe."""

from mazeimg.judging.doubts import doubts_about, no_path
from mazeimg.judging.weighing import best, is_beyond_doubt, is_settled

__all__ = ["best", "doubts_about", "is_beyond_doubt", "is_settled", "no_path"]
