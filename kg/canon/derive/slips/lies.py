"""Lie or slip? What a character says clashes with the narration, or with what someone else says."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.beliefs import speaker_of
from kg.canon.derive.slips.death_accounts import ACCOUNT_OF_DEATH
from kg.canon.derive.slips.found import FoundSide, FoundSlip, spans_of
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.slips.traits import traits_in
from kg.judges.traits import Trait
from kg.model.slips import SlipKind

_BY_NAME = 0.7
_BY_PRONOUN = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class _Account:
    assertion: Assertion
    trait: Trait
    # None for what a character says.
    fact: str | None


def lies_or_slips(story: CheckedStory) -> Iterator[FoundSlip]:
    rivals: dict[tuple[str, Hashable], list[_Account]] = defaultdict(list)
    narrated = [(member, fact.id) for fact in story.facts for member in fact.members]
    for assertion, fact in (*narrated, *((one, None) for one in story.said)):
        for about, trait in traits_in(story, assertion):
            rivals[about, trait.key].append(_Account(assertion, trait, fact))
    causes: dict[tuple[str, str], list[tuple[_Account, _Account]]] = defaultdict(list)
    for (about, _), accounts in rivals.items():
        for a, b in combinations(accounts, 2):
            differ = not (a.fact and b.fact) and a.trait.allows.isdisjoint(b.trait.allows)
            if differ and story.share_a_route([a.assertion], [b.assertion]):
                causes[about, ACCOUNT_OF_DEATH if a.trait.name == "killer" else a.trait.name].append((a, b))
    for (about, topic), pairs in causes.items():
        yield _slip(story, about, topic, pairs)


def _slip(
    story: CheckedStory, about: str, topic: str, pairs: Sequence[tuple[_Account, _Account]]
) -> FoundSlip:
    accounts = sorted(
        dict.fromkeys(one for pair in pairs for one in pair), key=lambda one: one.assertion.told
    )
    sides: dict[tuple[str, frozenset[Hashable]], list[_Account]] = defaultdict(list)
    quoted = set()
    for account in accounts:
        if account.assertion.span not in quoted:
            quoted.add(account.assertion.span)
            sides[_worded(story, account), account.trait.allows].append(account)
    is_plain = any(
        story.details.is_by_name(a.assertion) and story.details.is_by_name(b.assertion) for a, b in pairs
    )
    return FoundSlip(
        SlipKind.LIE,
        about,
        topic,
        f"{story.name(about)}: {topic} differs",
        _BY_NAME if is_plain else _BY_PRONOUN,
        [
            FoundSide(
                text,
                spans_of(one.assertion for one in alike),
                None if topic == ACCOUNT_OF_DEATH else alike[0].fact,
            )
            for (text, _), alike in sides.items()
        ],
        topic,
    )


def _worded(story: CheckedStory, account: _Account) -> str:
    worded = story.worded(account.assertion)
    if account.fact:
        return worded
    speaker = speaker_of(account.assertion, story.scenes, story.cast)
    return f"{story.name(speaker) if speaker else 'Someone'} says that {worded}"
