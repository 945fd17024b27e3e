"""Manuscripts, notes and story files, brought into a story."""
