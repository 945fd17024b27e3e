"""The lower-case nouns that may stand for an entity."""

from collections import defaultdict
from collections.abc import Container, Iterator

from kg.model.vocabulary import EntityType
from kg.reading.book import Book, BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.occurrence import FoldedName, NameOccurrence, is_joined_by_underscore
from kg.reading.encoder.scheme import TYPES
from kg.reading.tokens import ParsedScene, Token
from kg.runtime.memo import Uncompared, memoize_each

_DETERMINERS = frozenset("the a an his her their my your our its this that 's".split())
# Up to this many tokens, one significant use of a noun is enough. Longer texts need more.
_SHORT_STORY = 1200
_MIN_USES_EXPONENT = 0.33
_MOST_MODIFIERS = 4


def min_noun_uses(book: Book) -> float:
    """How many significant uses make a noun an entity: 1 in a very short story, about 5 in a novel."""
    length = sum(len(scene.parsed.tokens) for scene in book.scenes)
    min_uses: float = max(1.0, length / _SHORT_STORY) ** _MIN_USES_EXPONENT
    return min_uses


def type_chance(occurrence: NameOccurrence, kind: EntityType) -> float:
    """The network's chance that the noun is of this type, and that the story tells something of it here."""
    chances = occurrence.scene.marks.nouns.get(occurrence.last.index)
    return chances[TYPES.index(kind)] if chances else 0.0


def common_nouns(book: Book, taken: Container[tuple[int, int]]) -> dict[FoldedName, list[NameOccurrence]]:
    """The occurrences of each lower-case noun. `taken` holds the (scene, token) indexes that are in names."""
    found = defaultdict(list)
    for scene in book.scenes:
        for first, last, text, name in _phrases(scene.parsed, Uncompared(scene)):
            if (scene.index, first.index) not in taken and (scene.index, last.index) not in taken:
                found[name].append(NameOccurrence(scene, first, last, last.end, text, name))
    return found


@memoize_each
def _phrases(
    parsed: ParsedScene, of: Uncompared[BookScene]
) -> Iterator[tuple[Token, Token, str, FoldedName]]:
    """Each noun that follows a determiner, with the nouns that qualify it: "the old *signet ring*"."""
    scene = of.value  # Only for its parse and its marks, which follow from the text.
    for token in parsed.tokens:
        noun = _noun_after(scene, token) if token.lower in _DETERMINERS else None
        if noun is None or noun.lemma in lexicon.INTANGIBLE:
            continue
        first, last = _widen(scene, token, noun)
        text = " ".join(scene.parsed.text[first.start : last.end].split())
        if text.islower() or "_" in text:
            yield first, last, text, FoldedName.of(text)


def _noun_after(scene: BookScene, determiner: Token) -> Token | None:
    noun = determiner.head.head if determiner.dep == "case" else determiner.head
    is_noun = (noun.pos in ("NOUN", "PROPN") or noun.index in scene.marks.nouns) and noun.text[-1].isalpha()
    return noun if is_noun and 0 < noun.index - determiner.index <= _MOST_MODIFIERS + 1 else None


def _widen(scene: BookScene, determiner: Token, noun: Token) -> tuple[Token, Token]:
    tokens = scene.parsed.tokens
    start, end = noun.index, noun.index
    while start - 1 > determiner.index:
        before = tokens[start - 1]
        is_compound = before.dep == "compound" and before.lower not in lexicon.COLOURS
        if not (
            is_compound
            or "-" in (before.text, tokens[start].text)
            or is_joined_by_underscore(scene, before.end)
        ):
            break
        start -= 1
    while end + 1 < len(tokens) and is_joined_by_underscore(scene, tokens[end].end):
        end += 1
    return tokens[start], tokens[end]
