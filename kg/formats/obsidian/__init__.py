"""Obsidian vaults: Longform projects give scenes, and other notes give entities."""

from kg.formats.obsidian.vault import is_vault, read_vault

__all__ = ["is_vault", "read_vault"]
