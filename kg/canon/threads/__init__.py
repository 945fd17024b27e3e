"""Loose threads: people, objects and aims that never return, and what is used before it is introduced."""
