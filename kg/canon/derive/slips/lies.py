"""Lie or slip? What a character says clashes with the narration, or with what someone else says."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import speaker_of
from kg.canon.derive.questions import LIFE
from kg.canon.derive.slips.traits import traits_in
from kg.canon.derive.slips.values import CheckedStory, FoundSlip, SlipSide, is_named_in, spots_of
from kg.judges.traits import Trait
from kg.model.slips import SlipKind

_BY_NAME = 0.7
_BY_PRONOUN = 0.5

_MANNERS = {
    manner: re.compile(rf"\b(?:{cues})\b")
    for manner, cues in {
        "drowning": "drowned",
        "illness": "fever|plague|illness|sickness|cancer|pneumonia|heart attack|in (?:his|her) sleep",
        "poison": "poison|poisoned",
        "a fall": "a fall|the fall|fell (?:from|off|down)",
        "a blade": "stabbed|beheaded|knife|sword|dagger",
        "a shot": "shot|bullet|arrow",
        "the rope": "hanged|strangled",
        "fire": "(?:a|the) fire|burned|burnt",
    }.items()
}
_DEATH = "account of the death"


@dataclass(frozen=True, slots=True, eq=False)
class _Account:
    assertion: Assertion
    trait: Trait
    # None for what a character says.
    fact: str | None


def lies_or_slips(telling: CheckedStory) -> Iterator[FoundSlip]:
    rivals: dict[tuple[str, Hashable], list[_Account]] = defaultdict(list)
    narrated = [(member, fact.id) for fact in telling.facts for member in fact.members]
    for assertion, fact in (*narrated, *((one, None) for one in telling.said)):
        for about, trait in (*traits_in(telling, assertion), *_manner(telling, assertion)):
            rivals[about, trait.key].append(_Account(assertion, trait, fact))
    causes: dict[tuple[str, str], list[tuple[_Account, _Account]]] = defaultdict(list)
    for (about, _), accounts in rivals.items():
        for a, b in combinations(accounts, 2):
            differ = not (a.fact and b.fact) and a.trait.allows.isdisjoint(b.trait.allows)
            if differ and telling.meet([a.assertion], [b.assertion]):
                causes[about, _DEATH if a.trait.name == "killer" else a.trait.name].append((a, b))
    for (about, topic), pairs in causes.items():
        yield _finding(telling, about, topic, pairs)


def _manner(telling: CheckedStory, assertion: Assertion) -> Iterator[tuple[str, Trait]]:
    """How someone died. A killer rules out an illness, but not a knife."""
    is_death = assertion.state == LIFE and assertion.statement.value == "dead"
    quote = (assertion.span and assertion.span.quote) or ""
    manners = {manner for manner, cue in _MANNERS.items() if cue.search(quote)}
    if not manners and re.search(r"\b(?:killed|murdered|slain|slew)\b", quote):
        manners = set(_MANNERS) - {"illness", "a fall", "drowning"}
    if is_death and manners:
        yield telling.who(assertion.subject), Trait(_DEATH, frozenset(manners))


def _finding(
    telling: CheckedStory, about: str, topic: str, pairs: Sequence[tuple[_Account, _Account]]
) -> FoundSlip:
    accounts = sorted(
        dict.fromkeys(one for pair in pairs for one in pair), key=lambda one: one.assertion.told
    )
    sides: dict[tuple[str, frozenset[Hashable]], list[_Account]] = defaultdict(list)
    quoted = set()
    for account in accounts:
        if account.assertion.span not in quoted:
            quoted.add(account.assertion.span)
            sides[_worded(telling, account), account.trait.allows].append(account)
    is_plain = any(is_named_in(a.assertion) and is_named_in(b.assertion) for a, b in pairs)
    return FoundSlip(
        SlipKind.LIE,
        about,
        topic,
        f"{telling.name(about)}: {topic} differs",
        _BY_NAME if is_plain else _BY_PRONOUN,
        [
            SlipSide(
                text, spots_of(one.assertion for one in alike), None if topic == _DEATH else alike[0].fact
            )
            for (text, _), alike in sides.items()
        ],
        topic,
    )


def _worded(telling: CheckedStory, account: _Account) -> str:
    worded = telling.worded(account.assertion)
    if account.fact:
        return worded
    speaker = speaker_of(account.assertion, telling.stages, telling.cast)
    return f"{telling.name(speaker) if speaker else 'Someone'} says that {worded}"
