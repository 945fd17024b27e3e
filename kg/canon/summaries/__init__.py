"""The outline: a summary of each scene, the timeline of the whole story, and the story so far."""
