"""Family ties that a character has to be told of, such as a secret parentage."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kg.canon.knowledge.segments import Segment, segment_index
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Contact
from kg.model.text import words
from kg.reading.claims.kinship import SPOUSE, KinRole, role_of
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_COPULA = r"(?:\b(?:am|is|are|was|were)|['’](?:m|re|s))"
_OWNER = r"(?:my|your|his|her|their|the|(?:the \w+|(?:[A-Z][\w.]* )*[A-Z]\w*)['’]s)"
# What comes before the kin word in "he was your real father", and after it in "your father was Oren".
_BEFORE_PREDICATE = re.compile(rf"{_COPULA} (?:\w+ly )?{_OWNER} (?:\w+ )?$")
_AFTER_SUBJECT = re.compile(rf" {_COPULA} [A-Z]")


@dataclass(frozen=True, slots=True)
class _KinWord:
    segment: Segment
    # The role and its converse.
    roles: frozenset[KinRole]
    # The stored ids of those whom the segment names, or calls "I".
    named: frozenset[str]
    # "Oren is your father" states the tie, and "Your father is here" takes it for granted.
    is_stated: bool
    # The stored id of the person whom the word itself stands for.
    means: str | None


@dataclass(frozen=True, slots=True)
class FamilySecret:
    # A stored id.
    relative: str
    # The relative's role and its converse.
    roles: frozenset[KinRole]
    told_in: Segment
    # The earlier narration that gives it away to the reader only.
    withheld: tuple[Segment, ...]


def family_secrets(view_filter: ViewFilter, ids: Sequence[str]) -> Iterator[FamilySecret]:
    """The ties that someone states to this character before anything shows that they know them.

    It reads the whole story, even for a reader's view: a later chapter only withdraws an assumption.
    """
    by_knower = view_filter.shared("kin words", lambda: _kin_words_by_knower(view_filter))
    index, off_route = segment_index(view_filter), view_filter.bounds.off_route
    known = [one for key in ids for one in by_knower.get(key, ())]
    earlier: dict[tuple[str, frozenset[KinRole]], list[Segment]] = defaultdict(list)
    settled = set()
    for word in sorted(known, key=lambda one: one.segment.when):
        segment = word.segment
        if index.scene_keys[segment.number] in off_route:
            continue
        contact = segment.contact(ids)
        person = FIRST_PERSON if contact is Contact.SAID else SECOND_PERSON
        if word.named.isdisjoint(ids) and person.isdisjoint(words(segment.text)) and word.named:
            continue
        for relative in sorted({*word.named, *filter(None, [word.means])}.difference(ids)):
            if (tie := (relative, word.roles)) in settled:
                continue
            if word.is_stated and contact in (Contact.HEARD, Contact.READ) and relative in word.named:
                settled.add(tie)
                yield FamilySecret(relative, word.roles, segment, tuple(earlier[tie]))
            elif segment.is_speech or (word.means == relative and not word.is_stated):
                settled.add(tie)
            else:
                earlier[tie].append(segment)


def _kin_words_by_knower(view_filter: ViewFilter) -> dict[str, list[_KinWord]]:
    index = segment_index(view_filter)
    said = {word for segment in index.segments for word in _WORD.findall(segment.text)}
    # Nobody has to be told whom they married.
    roles = {word: role for word in said if (role := role_of(word.lower())) and role != SPOUSE}
    found = defaultdict(list)
    for segment in index.segments:
        for word in _kin_words(segment, roles):
            for knower in (*segment.contacts, *segment.possible):
                found[knower].append(word)
    return dict(found)


def _kin_words(segment: Segment, roles: dict[str, KinRole]) -> Iterator[_KinWord]:
    text = segment.stated
    kin = [word for word in _WORD.finditer(text) if word[0] in roles]
    if not kin:
        return
    ends = {end - segment.start: key for _, end, key in segment.mentions}
    named = {key for end, key in ends.items() if all(end != word.end() for word in kin)}
    if segment.speaker and not FIRST_PERSON.isdisjoint(words(text)):
        named.add(segment.speaker)
    hearers = [who for who, how in segment.contacts.items() if how is Contact.HEARD]
    for word in kin:
        role = roles[word[0]]
        is_stated = _BEFORE_PREDICATE.search(text, 0, word.start()) or _AFTER_SUBJECT.match(text, word.end())
        # "Good morning, Father" is said to him.
        called = hearers[0] if word[0].istitle() and len(hearers) == 1 else None
        means = ends.get(word.end(), called)
        yield _KinWord(segment, frozenset((role, role.converse)), frozenset(named), bool(is_stated), means)
