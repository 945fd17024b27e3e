"""Models and rules that compare two texts."""
