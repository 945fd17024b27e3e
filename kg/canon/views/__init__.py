"""Everything that is read from a story, filtered by position and route."""
