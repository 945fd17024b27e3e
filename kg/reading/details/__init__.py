"""Read the details that the continuity checks compare. kg/model/details.py says what they are."""

from kg.reading.details.book_words import count_words
from kg.reading.details.collect import find_details

__all__ = ["count_words", "find_details"]
