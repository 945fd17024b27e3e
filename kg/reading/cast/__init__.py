"""Find who and what a story is about, and every place where the text names them."""

from kg.reading.cast.find_entities import find_cast
from kg.reading.cast.things import find_things

__all__ = ["find_cast", "find_things"]
