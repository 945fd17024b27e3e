"""Follow people through the story: who narrates, who is meant, who speaks, who is there and who hears."""

from kg.reading.discourse.resolve_people import follow_people

__all__ = ["follow_people"]
