"""Fit the weights that tell a slip from a chance pair of details."""
