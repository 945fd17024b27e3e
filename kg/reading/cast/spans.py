"""Find the stretches of text that may be names."""

import re
from collections.abc import Iterator

from kg.model.names import ENDEARMENTS, GIVEN_NAMES, PARTICLES, TITLES
from kg.reading.book import Book, BookScene
from kg.reading.cast import lexicon
from kg.reading.cast.casing import ABBREVIATIONS, Capitalisation, is_first_word, is_name, word_of
from kg.reading.cast.lexicon import fold
from kg.reading.cast.occurrence import FoldedName, NameOccurrence, is_joined_by_underscore
from kg.reading.scene_cache import book_wide
from kg.reading.tokens import Token

_INITIALS = re.compile(r"(?:[A-Z]\.)+|[B-HJ-NP-Z]")
_ELIDED = re.compile(r"(?:d|l|al|el)['-][A-Z]\w+")
_NUMERAL = re.compile(r"[IVX]{2,}")
_TAKES_OF = (
    lexicon.PLACE_NOUNS
    | lexicon.FACTION_NOUNS
    | lexicon.EVENT_NOUNS
    | lexicon.ITEM_NOUNS
    | lexicon.LORE_NOUNS
    | frozenset(TITLES)
    | frozenset(lexicon.NOUN_GENDERS)
)
_NEVER_BEFORE_A_NAME = (lexicon.CALENDAR | lexicon.PEOPLES).difference(GIVEN_NAMES)
_MAX_WORDS = 6
_MAX_TOKENS = 40
# The network's chance at which a lone initial, or a small word between capitals, is part of a name.
_SURE = 0.8


def find_spans(book: Book, scene: BookScene, casing: Capitalisation) -> Iterator[NameOccurrence]:
    """Runs of capitalised words, with the initials and particles between them."""
    tokens = scene.parsed.tokens
    for first, last, end, text, name in book.cache.run(_spans, scene, book_wide(casing), casing.english):
        yield NameOccurrence(scene, tokens[first], tokens[last], end, text, name)


def _spans(
    scene: BookScene, casing: Capitalisation, english: bool
) -> list[tuple[int, int, int, str, FoldedName]]:
    """As plain values, since later steps change the occurrences."""
    finder = _SpanFinder(scene, casing, english)
    found, resume = [], 0
    for token in scene.parsed.tokens:
        if token.index >= resume and not token.text.islower() and finder.starts(token):
            run = finder.run_from(token)
            resume = run[-1].index + 1
            if one := occurrence_of(scene, run[0], run[-1]):
                is_acronym = len(run) == 1 and token.text.isupper() and casing.is_initials(token.text)
                found.append(
                    (token.index, run[-1].index, one.end, token.text if is_acronym else one.text, one.name)
                )
    return found


class _SpanFinder:
    """Decides where a name starts in one scene, and how far it extends."""

    def __init__(self, scene: BookScene, casing: Capitalisation, english: bool) -> None:
        self.scene = scene
        self.tokens = scene.parsed.tokens
        self.casing = casing
        self.english = english

    def starts(self, token: Token) -> bool:
        if _INITIALS.fullmatch(token.text):
            return self._is_inside_name(token) or self._is_initial_of_name(token)
        if token.lower in ENDEARMENTS:
            following = self._next(token)
            if is_first_word(token, self.tokens) or (following and _is_personal(following)):
                return False
        if self._is_prefix_of_title(token):
            return False
        if token.text in ("Other", "One") and self.tokens[token.index - 1].lower == "the":
            following = self._next(token)
            return following is not None and self._is_name(following)
        return self._is_name(token)

    def _is_prefix_of_title(self, token: Token) -> bool:
        """As "Great" is in "Great-aunt Ann"."""
        following = [word.text for word in self.tokens[token.index + 1 : token.index + 3]]
        is_hyphened = following[:1] == ["-"] and self.tokens[token.index + 1].start == token.end
        return is_hyphened and following[-1] in TITLES and token.lower not in TITLES

    def _is_initial_of_name(self, token: Token) -> bool:
        following = self.tokens[token.index + 1 : token.index + _MAX_WORDS]
        word = next((word for word in following if not _INITIALS.fullmatch(word.text)), None)
        if word is None or word.sentence.paragraph != token.sentence.paragraph:
            return False
        return token.text[-1] == "." and self._is_name(word)

    def _is_name(self, token: Token) -> bool:
        if is_joined_by_underscore(self.scene, token.end):
            return False
        return is_name(token, self.scene, self.casing, english=self.english) or bool(
            _ELIDED.fullmatch(token.text)
        )

    def _next(self, token: Token) -> Token | None:
        if token is self.tokens[-1]:
            return None
        following = self.tokens[token.index + 1]
        return following if following.sentence.paragraph == token.sentence.paragraph else None

    def run_from(self, token: Token) -> list[Token]:
        run = [token]
        while len(run) < _MAX_TOKENS and (more := self._continuation(run)):
            run += more
        return run

    def _continuation(self, run: list[Token]) -> list[Token]:
        last = run[-1]
        following = self._next(last)
        if following is None or not _has_no_trailing_punctuation(last):
            return []
        if self._extends(run, following):
            return [following]
        link = [following]
        second = self._next(following)
        if second and (following.lower, second.lower) in (("of", "the"), ("de", "la"), ("van", "der")):
            link.append(second)
            second = self._next(second)
        if second and self._links(run, following, second):
            return [*link, second]
        return []

    def _extends(self, run: list[Token], token: Token) -> bool:
        last = fold(run[-1].text)
        if _INITIALS.fullmatch(token.text):
            return last in TITLES or self.starts(token)
        if _NUMERAL.fullmatch(token.text):
            return True
        if fold(token.text) in ("esq", "esquire"):
            return False
        if last in TITLES and last in ABBREVIATIONS:
            return token.text[0].isupper() and token.lower not in lexicon.FUNCTION_WORDS
        # Two names meet in "On Monday Ash left" and "he told Ash Mr. Birch had gone".
        word = fold(token.text)
        if word in ("mr", "mrs", "miss") and last not in TITLES:
            return False
        if len(run) == 1 and last not in TITLES and self._stands_before_name(run[0], token):
            return False
        return self._is_name(token) and not _is_other_argument(run[-1], token)

    def _links(self, run: list[Token], link: Token, token: Token) -> bool:
        last = run[-1]
        if link.text == ".":
            return (last.lower in ABBREVIATIONS or len(last.text) == 1) and self._extends(run, token)
        if not self._is_name(token):
            return False
        if link.lower in ("'s", "of", "the") and self._is_inside_name(link):
            return True
        if link.text == "-":
            return last.end == link.start and link.end == token.start
        if link.lower == "of":
            return fold(last.text).removesuffix("s") in _TAKES_OF or fold(last.text) in _TAKES_OF
        if link.lower == "and":
            if len(run) > 2 and run[-2].lower == "of":  # "the School of Law and Letters"
                return all(self.casing.is_written(word.lower) for word in (last, token))
            return len(run) == 1 and self._is_inn_name(last, token)
        if link.text == "the":  # "Oren the Bold"
            return len(run) == 1 and token.head is last and token.lower not in TITLES
        if link.lower == "'s":
            return token.lower in lexicon.PLACE_NOUNS and token.text.istitle()
        return link.text in PARTICLES and (self.english or link.text in ("de", "von", "van"))

    def _stands_before_name(self, token: Token, following: Token) -> bool:
        if fold(token.text) in _NEVER_BEFORE_A_NAME and _is_personal(following):
            return True
        is_no_name = sum(self.scene.marks.names.get(token.index, ())) < 1 - _SURE
        return self.english and is_no_name and self._is_inside_name(following)

    def _is_inside_name(self, token: Token) -> bool:
        return sum(self.scene.marks.names.get(token.index, ())) >= _SURE

    def _is_inn_name(self, first: Token, second: Token) -> bool:
        """An inn such as "the Rose and Crown"."""
        before = [
            token.lower for token in self.tokens[max(first.index - 3, 0) : first.index] if token.text != '"'
        ]
        return before[-2:] in (["at", "the"], ["to", "the"], ["of", "the"], ["into", "the"]) and all(
            lexicon.in_dictionary(token.lower)
            and token.lower not in lexicon.PEOPLES
            and token.lower not in TITLES
            and token.lower not in lexicon.PERSON_NOUNS
            for token in (first, second)
        )


def _has_no_trailing_punctuation(token: Token) -> bool:
    """No punctuation that would end a name is stuck to the token."""
    text = token.text
    if text.endswith("."):
        return fold(text) in ABBREVIATIONS or bool(_INITIALS.fullmatch(text))
    return word_of(text) == text


def _is_personal(token: Token) -> bool:
    word = fold(token.text)
    return word in GIVEN_NAMES or word in TITLES


def _is_other_argument(last: Token, token: Token) -> bool:
    """As in "gave Mary John's key"."""
    return (
        last.dep in ("dative", "pobj")
        and token.dep in ("nsubj", "poss")
        and last.lower not in TITLES
        and token.lower in GIVEN_NAMES
    )


def occurrence_of(scene: BookScene, first: Token, last: Token) -> NameOccurrence | None:
    end = last.end if _has_no_trailing_punctuation(last) else last.start + len(word_of(last.text))
    text = _normal_case(scene.parsed.text[first.start : end])
    name = FoldedName.of(text)
    if len(name.words) > _MAX_WORDS:
        return None
    return NameOccurrence(scene, first, last, end, text, name)


def _normal_case(text: str) -> str:
    words = text.replace("_", " ").replace("*", " ").split()
    return " ".join(
        _title_case(word, index) if word.isupper() and not _NUMERAL.fullmatch(word) else word
        for index, word in enumerate(words)
    )


def _title_case(word: str, index: int) -> str:
    if index and word in ("OF", "THE"):
        return word.lower()
    return re.sub(r"'S\b", "'s", word.title())
