"""Choose an entity's name at a position in the story, from the names that the text has used by then."""

from collections import Counter
from operator import attrgetter

from kg.model.names import NARRATOR
from kg.model.reading import ReadMention
from kg.reading.book import Book, BookScene
from kg.reading.tokens import ParsedScene, Token

_ARTICLES = ("the ", "a ", "an ")

# (entity, name)
_Use = tuple[str, str]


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
            ends, definite = _uses(scene.parsed, [one for one in scene.found.mentions if one.name])
            for (key, used), end in ends.items():
                for name in () if (key, used) in self._definite else book.entities[key].names:
                    if name == used or (" " in name and used.endswith(f" {name}")):
                        self._first.setdefault((key, name), (scene.index, end))
            self._definite.update(definite)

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


def _uses(parsed: ParsedScene, mentions: list[ReadMention]) -> tuple[dict[_Use, int], dict[_Use, int]]:
    """For each name in a scene: where its first use ends, and how much more often it follows "the"."""
    ends: dict[_Use, int] = {}
    definite: dict[_Use, int] = {}
    for mention in sorted(mentions, key=attrgetter("start")):
        use = mention.entity, mention.name or ""
        before = parsed.text[max(0, mention.start - 6) : mention.start].lower()
        is_definite = "the" in before and before.strip(" _*").split()[-1] == "the"
        ends.setdefault(use, mention.end)
        definite[use] = definite.get(use, 0) + (1 if is_definite else -1)
    return ends, definite
