"""The reader's last stage: from the network's marks to facts, claims, beliefs, reveals and excerpts."""

from kg.reading.claims.selection import find_claims

__all__ = ["find_claims"]
