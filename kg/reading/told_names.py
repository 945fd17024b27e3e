"""Choose an entity's name at a position in the story, from the names that the text has used by then."""

from collections import Counter

from kg.model.names import NARRATOR
from kg.reading.book import Book, BookScene
from kg.reading.tokens import Token

_ARTICLES = ("the ", "a ", "an ")


class ToldNames:
    """An index of where each name is first used, so that a fact's wording gives away no later name."""

    def __init__(self, book: Book) -> None:
        self._entities = book.entities
        # The scene and the offset at which the first use of each (entity, name) ends.
        self._first: dict[tuple[str, str], tuple[int, int]] = {}
        # How much more often each (entity, name) follows "the" than not.
        self._definite: Counter[tuple[str, str]] = Counter()
        for scene in book.scenes:
            for name, key in scene.found.credited.items():
                self._first.setdefault((key, name), (scene.index, 0))
            for mention in sorted(scene.found.mentions, key=lambda mention: mention.start):
                if mention.name:
                    for name in book.entities[mention.entity].names:
                        if name == mention.name or (" " in name and mention.name.endswith(f" {name}")):
                            self._first.setdefault((mention.entity, name), (scene.index, mention.end))
                    before = scene.parsed.text[max(0, mention.start - 6) : mention.start].lower().strip(" _*")
                    self._definite[mention.entity, mention.name] += (
                        1 if before.split()[-1:] == ["the"] else -1
                    )

    def name(self, entity: str, scene: BookScene, at: Token) -> str | None:
        """The best name used by the end of the word's sentence, fit to stand inside a sentence."""
        names = self._entities[entity].names
        for name in names:
            if (entity, name) in self._first and self._first[entity, name] <= (scene.index, at.sentence.end):
                if name.lower().startswith(_ARTICLES):
                    return name[0].lower() + name[1:]
                is_definite = self._definite[entity, name] > 0 and "'s " not in name
                return f"the {name}" if is_definite or name.islower() else name
        return "the narrator" if NARRATOR in names else None

    def first_named(self, entity: str, scene: BookScene) -> int | None:
        """The offset at which the entity's first name ends, if that is in this scene."""
        uses = (self._first.get((entity, name)) for name in self._entities[entity].names)
        index, offset = min(filter(None, uses), default=(None, None))
        return offset if index == scene.index else None
