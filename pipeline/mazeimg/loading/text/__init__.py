"""Typed grids: lines (`blocks`) or code (`literals`) become rows, and rows become cells (`cuts`, `cells`)."""
