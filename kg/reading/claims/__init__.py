"""The reader's last stage: facts, attributed claims, beliefs and reveals."""

from kg.reading.claims.stage import find_claims

__all__ = ["find_claims"]
