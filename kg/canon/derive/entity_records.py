"""Sum up each entity for the search for duplicates."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.cast import Cast
from kg.canon.derive.identity import Identities
from kg.canon.derive.questions import RELATIONSHIPS
from kg.canon.derive.scenes import ResolvedScene
from kg.model.likeness import EntityRecord
from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType, Origin, is_relationship
from kg.runtime.memo import memoize_each, memoize_last, reuse


def entity_records(
    cast: Cast, identities: Identities, scenes: Sequence[ResolvedScene], facts: Iterable[Assertion]
) -> Iterator[EntityRecord]:
    who = identities.survivor
    appearances = _appearances(scenes)
    stated: dict[str, list[Assertion]] = defaultdict(list)
    bonds: dict[str, set[tuple[str, str]]] = defaultdict(set)
    associates: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        subject, said = who(fact.subject or ""), fact.statement
        stated[subject].append(fact)
        if fact.other and said.attribute in RELATIONSHIPS and not said.negated:
            role = said.value or str(said.attribute)
            bonds[subject].add((role, who(fact.other)))
            bonds[who(fact.other)].add((f"has {role}", subject))
        is_family = said.attribute == Attribute.KIN or said.category is Category.KINSHIP
        if fact.other and is_relationship(said.category, said.attribute) and not (is_family or said.negated):
            associates[subject].add(who(fact.other))
            associates[who(fact.other)].add(subject)
    for key in [key for key in cast.members if key not in identities.links]:
        members = [cast.members[member] for member in identities.members(key)]
        seen = [appearances.get(member.id, _NO_APPEARANCES) for member in members]
        yield _record(
            key,
            [_Profile(one.type, one.origin, one.gender, one.synopsis) for one in members],
            [name for member in members for name in member.names],
            seen,
            [(who(other), lines) for one in seen for other, lines in one.talks.items()],
            [fact.statement for fact in stated.get(key, ())],
            bonds.get(key),
            associates.get(key),
        )


class _Profile(NamedTuple):
    type: EntityType
    origin: Origin
    gender: str | None
    synopsis: str | None


@dataclass(frozen=True, slots=True)
class _Appearances:
    """Where one entity appears, before merges: its mentions by scene, and its lines with each other one."""

    mentions: Counter[str] = field(default_factory=Counter)
    present: set[str] = field(default_factory=set)
    talks: Counter[str] = field(default_factory=Counter)


_NO_APPEARANCES = _Appearances()


@memoize_last
def _appearances(scenes: Sequence[ResolvedScene]) -> dict[str, _Appearances]:
    found: dict[str, _Appearances] = defaultdict(_Appearances)
    for scene in scenes:
        for entity, count in Counter(entity for _, _, entity in scene.mentions).items():
            found[entity].mentions[scene.scene.id] = count
        for entity in scene.presence:
            found[entity].present.add(scene.scene.id)
        for line in scene.lines:
            if line.speaker and line.addressee:
                found[line.speaker].talks[line.addressee] += 1
                found[line.addressee].talks[line.speaker] += 1
    return {entity: reuse(entity, appearances) for entity, appearances in found.items()}


@memoize_each
def _record(
    key: str,
    members: Sequence[_Profile],
    names: Sequence[str],
    seen: Sequence[_Appearances],
    talks: Sequence[tuple[str, int]],
    statements: Sequence[Statement],
    bonds: set[tuple[str, str]] | None,
    associates: set[str] | None,
) -> EntityRecord:
    lines_with: Counter[str] = Counter()
    for other, lines in talks:
        lines_with[other] += lines
    return EntityRecord(
        key,
        members[0].type,
        tuple(dict.fromkeys(names)),
        any(member.origin is Origin.AUTHOR for member in members),
        next(filter(None, (member.gender for member in members)), None),
        " ".join(filter(None, (member.synopsis for member in members))) or None,
        tuple(dict.fromkeys(statements)),
        sum(one.mentions.total() for one in seen),
        frozenset().union(*(one.mentions for one in seen)),
        frozenset().union(*(one.present for one in seen)),
        tuple(sorted(lines_with.items())),
        frozenset(bonds or ()),
        frozenset(associates or ()),
    )
