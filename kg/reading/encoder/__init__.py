"""The trained network that marks a scene's names, links and statements. training/ makes its weights."""
