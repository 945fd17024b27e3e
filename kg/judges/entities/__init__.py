"""Find the entities that may be one and the same."""

from kg.judges.entities.scanning import scan

__all__ = ["scan"]
