"""The features by which entities are compared, and the evidence that two are different."""

import re
from collections.abc import Hashable, Iterator
from functools import cached_property

from kg.judges import lexicon
from kg.judges.attributes import interpret
from kg.judges.entities.naming import ComparedName, are_set_apart, parse
from kg.judges.statements import parse_statement
from kg.judges.traits import Trait, traits_of
from kg.model.likeness import EntityRecord
from kg.model.reading import Statement
from kg.model.text import words
from kg.model.vocabulary import Attribute, EntityType

_MAX_FACTS = 40
_MAX_FACTS_EMBEDDED = 12
_LONGEST_SYNOPSIS = 1_000
# Two entries may describe one person at different times, but hardly further apart than this.
_YEARS_OF_SLACK = 5
_MISREAD_SHARE = 0.03
_CLAUSE_END = re.compile(r"(?<!\b[A-Z])(?<!\b[MD]r)(?<!\bMrs)[.;!?]\s|[,\n()]| and | who ")
_VERB = re.compile(r"(?:is|was|has|had|died|lives)\b", re.IGNORECASE)
_PEOPLE = re.compile(rf"(?:is|was) (?:an? |the )?(?:\w+ )??({lexicon.either(lexicon.PEOPLES)})\b(?!['’-])")
_AGE = re.compile(r"\b(\d{1,4})[- ]years?[- ]old\b|\baged (\d{1,4})\b")
_STOP_WORDS = frozenset(
    """a an the is was are were be been has had have of in on at to from for by with and or but as who
    that which he she it they his her its their him them s not also very known called named""".split()
)


class EntityFeatures:
    """An entity's parsed names, description and traits, computed once for all its comparisons."""

    def __init__(self, record: EntityRecord) -> None:
        self.record = record
        self.id = record.id
        is_personal = record.type is EntityType.CHARACTER
        self.names = [parse(name, is_personal=is_personal) for name in record.names or (record.id,)]
        self.name: ComparedName = self.names[0]
        self.lines_with = dict(record.talks_to)

    @cached_property
    def gender(self) -> str | None:
        return self.record.gender or (self.name.title.gender if self.name.title else None)

    @cached_property
    def description(self) -> str:
        """Its synopsis and facts, without its own names, which are scored separately."""
        facts = (fact.text for fact in self.record.facts[:_MAX_FACTS_EMBEDDED])
        return ". ".join(filter(None, dict.fromkeys((self._synopsis.rstrip("."), *facts))))

    @cached_property
    def terms(self) -> frozenset[str]:
        own = {word for name in self.names for word in name.words}
        found = set(words(self.description)) - _STOP_WORDS - own
        return frozenset(min(lexicon.PEOPLES.get(word, [word.removesuffix("s")])) for word in found)

    @cached_property
    def statements(self) -> list[Statement]:
        clauses = filter(None, (clause.strip(" .") for clause in _CLAUSE_END.split(self._synopsis)))
        told = [interpret(_as_statement(clause))[0] for clause in clauses]
        return [said for said in (*told, *self.record.facts[:_MAX_FACTS]) if not said.former]

    @cached_property
    def traits(self) -> dict[Hashable, Trait]:
        """Where its own facts disagree, either value is allowed."""
        found: dict[Hashable, Trait] = {}
        for trait in (trait for said in self.statements for trait in _traits_in(said)):
            allows = trait.allows | found.get(trait.key, trait).allows
            found[trait.key] = Trait(trait.name, allows, trait.towards)
        return found

    @cached_property
    def _synopsis(self) -> str:
        text = (self.record.synopsis or "")[:_LONGEST_SYNOPSIS]
        for name in sorted((name.text for name in self.names), key=len, reverse=True):
            if name in text:
                text = re.sub(rf"(?:^|(?<=[.!?] )){re.escape(name)}[,:]? ", "", text)
        return text.strip()


def _as_statement(clause: str) -> str:
    clause = re.sub(r"^(?:he|she|it) ", "", clause, flags=re.IGNORECASE)
    if not re.match(r"\w+(?: \w+)?['’]s ", clause):
        clause = clause[:1].lower() + clause[1:]
    return clause if _VERB.match(clause) else f"is {clause}"


def _traits_in(said: Statement) -> Iterator[Trait]:
    yield from traits_of(parse_statement(said)).values()
    if said.negated:
        return
    if people := _PEOPLE.match(said.text.lower()):
        yield Trait("species", lexicon.PEOPLES[people[1]])
    if said.attribute == Attribute.LIFE and said.value in ("alive", "dead"):
        yield Trait("being alive", frozenset({said.value}))
    stated = _AGE.search(said.text)
    age = stated[1] or stated[2] if stated else said.value if said.attribute == Attribute.AGE else None
    if age and age.isdecimal():
        yield Trait("age", frozenset(range(int(age), int(age) + _YEARS_OF_SLACK + 1)))


def contradiction(one: EntityFeatures, other: EntityFeatures) -> str | None:
    """What two entries disagree on. Where the manuscript is one side, that is a slip to report."""
    if not (one.record.entered and other.record.entered):
        return None
    return disagreement(one, other)


def disagreement(one: EntityFeatures, other: EntityFeatures) -> str | None:
    shared = one.traits.keys() & other.traits.keys()
    clashes = (
        one.traits[key].name for key in shared if not one.traits[key].allows & other.traits[key].allows
    )
    return min(clashes, default=None)


def name_obstacle(one: EntityFeatures, other: EntityFeatures) -> str | None:
    # The reader only guesses at gender, so its guess does not separate an entry from its namesake.
    are_namesakes = one.name.key == other.name.key and one.record.entered != other.record.entered
    if one.gender and other.gender and one.gender != other.gender and not are_namesakes:
        return "one is a man and the other a woman"
    if one.name.words == other.name.words and are_set_apart(one.name, other.name):
        keys = {name.key for name in one.names}
        if keys.isdisjoint(name.key for name in other.names) or (one.name.marks and other.name.marks):
            return f"{one.name.text} and {other.name.text} are named so as to tell them apart"
    return None


def tie_between(one: EntityFeatures, other: EntityFeatures) -> str | None:
    """As "Ana is Bo's sister"."""
    for first, second in ((one, other), (other, one)):
        for role in sorted(role for role, to in first.record.bonds if to == second.id):
            holder, of = (second, first) if role.startswith("has ") else (first, second)
            return f"{holder.name.text} is {of.name.text}'s {role.removeprefix('has ')}"
    return None


def lines_between(one: EntityFeatures, other: EntityFeatures) -> int:
    return max(one.lines_with.get(other.id, 0), other.lines_with.get(one.id, 0))


def misread_line_allowance(one: EntityFeatures, other: EntityFeatures) -> int:
    """How many lines may seem to pass between them only because a speaker was misread."""
    return int(_MISREAD_SHARE * min(sum(side.lines_with.values()) for side in (one, other)))


def are_distinct(one: EntityFeatures, other: EntityFeatures) -> bool:
    return bool(
        name_obstacle(one, other)
        or lines_between(one, other) > misread_line_allowance(one, other)
        or tie_between(one, other)
        or contradiction(one, other)
    )
