"""Fit the small models behind who knows what. `python -m training.knowledge` writes their weights."""
