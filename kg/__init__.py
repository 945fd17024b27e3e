"""Loregraph: a story bible that reads the manuscript."""
