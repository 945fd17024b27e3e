"""The one write path, with its history and undo."""
