"""Tell from the book's full names whether a word on its own is a given name or a surname."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from kg.model.names import GIVEN_NAMES
from kg.reading.cast.occurrence import FoldedName
from kg.reading.cast.person import Person
from kg.reading.cast.spelling import core

_BEFORE_GIVEN_NAME = frozenset(
    "sir dame aunt uncle cousin king queen emperor empress prince princess brother sister".split()
)
_MAX_USES_PER_SURNAME_USE = 50


class NameParts:
    """Counts which words start and end the book's full names."""

    def __init__(self, people: Sequence[Person]) -> None:
        # How often each word ends a name.
        self.as_surname: Counter[str] = Counter()
        # The names that are a title and this word.
        self.titled: dict[str, list[FoldedName]] = defaultdict(list)
        self._surnames_after: dict[str, set[str]] = defaultdict(set)
        uses: Counter[str] = Counter()
        as_first: Counter[str] = Counter()
        as_last: Counter[str] = Counter()
        for person in people:
            words, count = core(person.forms[0]), len(person.occurrences)
            self.as_surname.update(dict.fromkeys(words[-1:], count))
            uses.update(dict.fromkeys(words, count))
            if len(words) > 1:
                self._surnames_after[words[0]].add(words[-1])
                as_first[words[0]] += count
                as_last[words[-1]] += count
            elif words and person.titles:
                self.titled[words[0]].append(person.forms[0])
        # One "Lucky Mary" does not make a surname of a much used given name.
        self._last = {
            word
            for word, count in as_last.items()
            if count >= min(as_first[word], uses[word] / _MAX_USES_PER_SURNAME_USE)
        }
        self._last.update(person.forms[0].words[0] for person in people if self._shows_surname(person, uses))

    def _shows_surname(self, person: Person, uses: Counter[str]) -> bool:
        """The usual "Colonel Grant" is not Grant Ash, who goes by his own surname."""
        name, count = person.forms[0], len(person.occurrences)
        if len(name.words) != 1 or not name.title or name.title in _BEFORE_GIVEN_NAME:
            return False
        [word] = name.words
        takes_surname = name.gender is None or (name.title == "mr" and word not in GIVEN_NAMES)
        rival_uses = max((self.as_surname[last] for last in self._surnames_after.get(word, ())), default=0)
        return takes_surname and 2 * count > uses[word] and 2 * rival_uses > count + 2

    def is_given(self, name: FoldedName) -> bool:
        word = core(name)[0]
        is_first, is_last = word in self._surnames_after, word in self._last
        if is_first and is_last:
            return name.title in _BEFORE_GIVEN_NAME or (not name.title and word in GIVEN_NAMES)
        if is_first or is_last:
            return is_first
        gender = GIVEN_NAMES.get(word, "")
        if name.title in ("mr", "mrs") or gender == "":
            return name.title in ("sir", "dame")
        return name.gender in (None, gender) or gender is None
