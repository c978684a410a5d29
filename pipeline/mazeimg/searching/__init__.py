"""Search: a graph and its ends become a route. docs/search.md describes the rules and the engines."""

from mazeimg.searching.arrays import distances, find_path
from mazeimg.searching.engines import engine_name
from mazeimg.searching.routes import distances_from, find_route, reach, visits

__all__ = ["distances", "distances_from", "engine_name", "find_path", "find_route", "reach", "visits"]
