"""Find in the text the names of the entities that the author entered."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.model.reading import KnownEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.casing import Capitalisation, is_first_word
from kg.reading.cast.lexicon import fold
from kg.reading.cast.occurrence import FoldedName, NameOccurrence
from kg.reading.tokens import Token

_PIECE = re.compile(r"\w+")


class AuthorNameFinder:
    """Finds the occurrences of the author's names in a scene, preferring the longest match."""

    def __init__(self, entries: Sequence[KnownEntity], casing: Capitalisation) -> None:
        self._entries = entries
        self._casing = casing
        self._owners: dict[tuple[str, ...], tuple[int, str]] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        # A name that two entries share goes to the entry that lists it earlier among its names.
        listed = [(rank, i, name) for i, entry in enumerate(entries) for rank, name in enumerate(entry.names)]
        for _, index, name in sorted(listed):
            pieces = _pieces(name)
            if pieces[:1] == ("the",) and len(pieces) > 1:
                pieces = pieces[1:]
            if pieces:
                self._owners.setdefault(pieces, (index, name))
                self._lengths[pieces[0]].add(len(pieces))

    def find(self, scene: BookScene) -> Iterator[NameOccurrence]:
        if not self._owners:
            return
        stream = [(piece, token) for token in scene.parsed.tokens for piece in _pieces(token.text)]
        resume = 0
        for at, (piece, first) in enumerate(stream):
            if first.index < resume or piece not in self._lengths:
                continue
            for length in sorted(self._lengths[piece], reverse=True):
                stretch = stream[at : at + length]
                owner = self._owners.get(tuple(piece for piece, _ in stretch))
                last = stretch[-1][1]
                if owner and self._fits(scene, first, last, *owner):
                    resume = last.index + 1
                    index, name = owner
                    yield NameOccurrence(
                        scene, first, last, _end(last, stretch[-1][0]), name, FoldedName.of(name), index
                    )
                    break

    def _fits(self, scene: BookScene, first: Token, last: Token, index: int, name: str) -> bool:
        """Whether the match is used as a name here, unlike the verbs "will" and "rose"."""
        if first.sentence.paragraph != last.sentence.paragraph:
            return False
        if first is not last or not name[0].isupper():
            return True
        if first.text[0].isupper():
            return not (first.pos in ("AUX", "VERB") and is_first_word(first, scene.parsed.tokens)) or (
                not self._casing.is_common(first.lower) and first.tag != "MD"
            )
        is_thing = self._entries[index].type is not EntityType.CHARACTER
        described = first.lower in lexicon.PERSON_NOUNS or name.lower().startswith("the ")
        article = first.child("det")
        return first.pos in ("NOUN", "PROPN") and (is_thing or (described and article is not None))


def _pieces(text: str) -> tuple[str, ...]:
    folded = fold(text)
    return (folded,) if folded.isalpha() else tuple(_PIECE.findall(folded))


def _end(token: Token, piece: str) -> int:
    ends = (match.end() for match in _PIECE.finditer(token.text) if fold(match[0]) == piece)
    return token.start + next(ends, len(token.text))
