"""Twine stories, as Twee 3 or HTML. Each passage is a scene, in a chapter of its own, that has links."""

from kg.formats.inputs import Input, Parsed
from kg.formats.twine import published, twee
from kg.formats.twine.scenes import to_manuscript

is_twee = twee.is_twee
is_published = published.is_published


def read_twee(given: Input) -> Parsed:
    return Parsed(manuscript=to_manuscript(given.name, [twee.read_story(given)]))


def read_published(given: Input) -> Parsed:
    return Parsed(manuscript=to_manuscript(given.name, published.read_stories(given)))
