"""Notice that a new draft calls an entity by another name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kg.canon.base.terms import terms
from kg.canon.revisions.following.alignment import Alignment
from kg.model.text import name_pattern, without_article, words

_LONGEST_NAME_TOKENS = 8
# A replacement counts only inside text that is otherwise kept: this share of the tokens on both sides.
_CONTEXT_TOKENS = 8
_CONTEXT_KEPT = 0.6
# A search and replace may miss a few places. There must be this many replacements for each one missed.
_REPLACED_PER_MISSED = 2
_NAME = re.compile(r"\w+(?:(?:[-'’ ]|\. ?)\w+){0,4}")


@dataclass(frozen=True, slots=True)
class NameUse:
    """A name of a stored entity, and how often the text uses it."""

    entity: str
    name: str
    uses: int


@dataclass(frozen=True)
class Renames:
    """Each old name with its new one. A longer name that must be left alone maps to itself."""

    names: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.names)

    def apply(self, text: str) -> str:
        return self._pattern.sub(lambda found: self.names[found[0]], text) if self.names else text

    def is_named_in(self, text: str) -> bool:
        """Whether the text has an old name and its new one."""
        return any(
            old != new and is_in(old, [text]) and is_in(new, [text]) for old, new in self.names.items()
        )

    def reversed(self) -> "Renames":
        return Renames({new: old for old, new in self.names.items()})

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return name_pattern(self.names)


def find_renames(
    alignment: Alignment,
    stored: Sequence[NameUse],
    old_texts: Collection[str],
    new_texts: Collection[str],
    decided_on: Collection[str],
) -> Renames:
    """A name is renamed if nearly all its uses are replaced by one name that nobody else has.

    One replacement may be a change of fact ("born in Karn", "born in Orm"). It is a rename only for the
    entities in `decided_on`, about which the author has work to lose.
    """
    bearers: dict[str, Counter[str]] = defaultdict(Counter)
    for one in stored:
        bearers[without_article(one.name)][one.entity] += one.uses
    replaced = _replacements(alignment, bearers.keys() | {name.upper() for name in bearers})
    owners = {form: set(found) for name, found in bearers.items() for form in (name.upper(), name)}
    gained: Counter[str] = sum(replaced.values(), Counter())
    in_use = {name for name, found in bearers.items() if found.total()}

    def uses_left(name: str) -> int:
        longer = (other for other in in_use | gained.keys() if name in other)
        pattern = name_pattern({name, *longer})
        found = (one for text in new_texts if name in text for one in pattern.findall(text))
        return sum(one == name for one in found) - gained[name]

    candidates: dict[str, tuple[str, int]] = {}
    for old, found in replaced.items():
        [(new, count)] = found.most_common(1)
        if count > _REPLACED_PER_MISSED * (uses_left(old) + found.total() - count):
            candidates[old] = new, count
    totals: Counter[str] = Counter()
    for old, (_, count) in candidates.items():
        totals.update(dict.fromkeys(owners[old], count))

    def names_of(name: str) -> list[str]:
        return [other for other in in_use if not owners[other].isdisjoint(owners[name])]

    def is_free(old: str, new: str) -> bool:
        if new not in in_use or new in candidates:
            return True
        # A rename made scene by scene: the last uses go, and no scene had both entities.
        both = [name_pattern(names_of(one)) for one in (old, new)]
        together = any(all(pattern.search(text) for pattern in both) for text in old_texts)
        return owners[old].isdisjoint(owners[new]) and not together and uses_left(old) <= 0

    def is_clear(old: str, new: str) -> bool:
        if any(totals[entity] > 1 for entity in owners[old]):
            return True
        has_other_names = any(name != old for name in names_of(old))
        is_related = not has_other_names or not set(words(old)).isdisjoint(words(new))
        return new[0].isupper() and is_related and not owners[old].isdisjoint(decided_on)

    names = {old: new for old, (new, _) in candidates.items() if is_free(old, new) and is_clear(old, new)}
    parts = {old: new for old, new in _changed_words(names) if not is_in(old, new_texts)}
    names = parts | names
    pattern = name_pattern(names)
    kept = (name for name in in_use if names and pattern.search(name) and is_in(name, new_texts))
    return Renames({name: name for name in kept} | names)


def _replacements(alignment: Alignment, names: Collection[str]) -> dict[str, Counter[str]]:
    """For each name, what stands in its place in the new text, where that differs."""
    old, matches = alignment.old, alignment.matches
    name_words = {word for name in names for word in re.findall(r"\w+", name)}
    found: dict[str, Counter[str]] = defaultdict(Counter)
    end = 0
    for index, word in enumerate(old.words):
        if index < end or matches[index] is not None or word not in name_words:
            continue
        for first, last in _spans_around(index, len(old.words)):
            if old.words[first] in name_words and (text := old.text_of(first, last)) and text.text in names:
                end = last
                if new := _replacement(alignment, first, last, text.text):
                    found[text.text][new] += 1
                break
    return found


def _spans_around(index: int, count: int) -> Iterator[tuple[int, int]]:
    """The longest first. The first and last tokens of a text are paragraph breaks."""
    for length in range(_LONGEST_NAME_TOKENS, 0, -1):
        for first in range(max(index - length + 1, 1), min(index, count - length - 1) + 1):
            yield first, first + length


def _replacement(alignment: Alignment, first: int, end: int, name: str) -> str | None:
    matches = alignment.matches
    # "The Iron Key" may have become "Skybreaker".
    has_article = matches[first - 1] is None and alignment.old.words[first - 1].lower() == "the"
    before, after = matches[first - 1 - has_article], matches[end]
    context = matches[max(first - _CONTEXT_TOKENS, 0) : first] + matches[end : end + _CONTEXT_TOKENS]
    if before is None or after is None or context.count(None) > (1 - _CONTEXT_KEPT) * len(context):
        return None
    found = alignment.new.text_of(before + 1, after)
    new = without_article(found.text) if found else ""
    if not _NAME.fullmatch(new) or not terms(new) or set(words(new)) <= set(words(name)):
        return None
    return new if name.islower() or not new.split()[-1].islower() else None


def _changed_words(names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """("Venn", "Holt") for "Mara Venn" to "Mara Holt", since the author's notes may use part of a name."""
    for old, new in names.items():
        if len(old.split()) == len(new.split()):
            pairs = zip(old.split(), new.split(), strict=True)
            yield from ((was, now) for was, now in pairs if was != now and was[0].isupper())


def is_in(name: str, texts: Iterable[str]) -> bool:
    pattern = name_pattern([name])
    return any(name in text and pattern.search(text) for text in texts)
