"""Backups, and checks of the set-up and the graph."""
