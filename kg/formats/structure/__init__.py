"""Finds parts, chapters and scenes in the blocks of any format."""
