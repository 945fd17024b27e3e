"""Lorebooks, character cards and character lists. Each reader gives a `Lorebook`."""
