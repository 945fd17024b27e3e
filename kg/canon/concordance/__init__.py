"""Look up the text itself: exact hits, each character's lines, and quantities."""
