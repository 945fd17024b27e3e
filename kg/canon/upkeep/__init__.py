"""Checks of the set-up and the graph."""
