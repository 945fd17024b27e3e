"""Candidates from the statements that the network marks in the text's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from kg.judges.attributes import interpret, is_alliance
from kg.judges.numbers import with_digits
from kg.model.reading import Statement
from kg.model.text import name_key
from kg.model.vocabulary import BOND, Attribute, Category, EntityType
from kg.reading.claims.attribution import attribution
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.features import wording_features
from kg.reading.claims.inflection import article
from kg.reading.claims.subjects import SubjectFinder
from kg.reading.claims.wording import Predicate, worded
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import KINDS, LEADS, StatementKind
from kg.reading.tokens import Token

T = TypeVar("T")

CATEGORIES = {
    StatementKind.LOOKS: Category.LOOKS,
    StatementKind.AGE: Category.AGE,
    StatementKind.TRAIT: Category.TRAIT,
    StatementKind.ABILITY: Category.ABILITY,
    StatementKind.ROLE: Category.ROLE,
    StatementKind.MEMBER: Category.MEMBERSHIP,
    StatementKind.HOME: Category.ORIGIN,
    StatementKind.BORN: Category.ORIGIN,
    StatementKind.OWNS: Category.POSSESSION,
    StatementKind.BOND: Category.RELATIONSHIP,
    StatementKind.FOE: Category.RELATIONSHIP,
    StatementKind.WANTS: Category.AIM,
    StatementKind.PAST: Category.PAST,
    StatementKind.EVENT: Category.EVENT,
    StatementKind.PLACE: Category.DESCRIPTION,
    StatementKind.THING: Category.DESCRIPTION,
    StatementKind.RULE: Category.RULE,
}
# The attribute that a kind has when its wording names an entity of this type.
_RELATIONS = {
    StatementKind.HOME: (Attribute.HOME, EntityType.LOCATION),
    StatementKind.MEMBER: (Attribute.MEMBER, EntityType.FACTION),
    StatementKind.OWNS: (Attribute.OWNS, EntityType.ITEM),
    StatementKind.BOND: (Attribute.ALLY, EntityType.CHARACTER),
    StatementKind.FOE: (Attribute.ENEMY, EntityType.CHARACTER),
}
# The attributes whose values are parsed from the wording, as they are for a fact that the author enters.
_ATTRIBUTES_WITH_VALUES = (
    Attribute.EYE_COLOUR,
    Attribute.HAIR_COLOUR,
    Attribute.HEIGHT,
    Attribute.HANDEDNESS,
    Attribute.BIRTHPLACE,
)
_YEARS = re.compile(
    r"is (?:(?:only|just|now|barely|aged|an? \w+ of) )?(\d+)"
    r"(?:[ -]years?[ -](?:old|of age))?\b(?!.*\d)(?: old)?$"
)
# Below these chances, of the statement and of its subject, it can only become an excerpt.
_LEAST_CHANCE, _MIN_SUBJECT_CHANCE = 0.35, 0.25


def likeliest(classes: Sequence[T], chances: Sequence[float]) -> T:
    return classes[max(range(len(classes)), key=chances.__getitem__)]


def statement_candidates(
    context: SceneContext, mark: Mark, subjects: SubjectFinder
) -> Iterator[FactCandidate]:
    if mark.chance < _LEAST_CHANCE:
        return
    kind, lead = likeliest(KINDS, mark.kinds), likeliest(LEADS, mark.leads)
    found = list(subjects.of(context, mark))
    for subject, relative in found:
        if subject.chance < _MIN_SUBJECT_CHANCE:
            continue
        wording = worded(context, mark, kind, lead, subject)
        if wording.unresolved or (relative and wording.text.startswith("has ")):
            continue
        if (
            _repeats_a_change(wording)
            or _drops_a_denial(subject, wording)
            or _is_own_name(context, subject, wording)
            or (len(found) > 1 and _holds_only_jointly(context.tokens[mark.anchor], kind, wording))
        ):
            continue
        if kind in (StatementKind.BOND, StatementKind.FOE) and wording.text.startswith(
            ("is his ", "is her ")
        ):
            continue  # Nobody is their own friend, so the subject is wrong.
        if kind is StatementKind.AGE and _is_dated(context.tokens[mark.anchor]):
            continue
        if relative:
            statement, other = (
                Statement(f"has {article(relative)} {relative} who {wording.text}", Category.KINSHIP),
                None,
            )
        else:
            statement, other = _statement(context, kind, context.tokens[mark.anchor], wording)
        candidate = FactCandidate(
            context, mark, subject, statement, attribution(context, mark), wording.kept, other
        )
        candidate.visible = kind is StatementKind.EVENT and not wording.text.startswith(("had ", "has "))
        candidate.features = wording_features(candidate, kind, lead, wording) | {
            "of a relative": bool(relative)
        }
        yield candidate


def _is_dated(word: Token) -> bool:
    """ "Was nine when the war came" and "was nine then" give no present age."""
    while word.head is not word and word.pos not in ("AUX", "VERB"):
        word = word.head
    clauses = (word, *(child for child in word.children if child.dep == "advcl"))
    return any(child.lower in ("when", "then") for clause in clauses for child in clause.children)


def _is_own_name(context: SceneContext, subject: Party, wording: Predicate) -> bool:
    """Whether the wording only repeats the subject's name: "the Judge is the Judge"."""
    rest = name_key(re.sub(r"^(?:is|was) (?:an? |the )?", "", wording.text))
    return any(rest == name_key(name).removeprefix("the ") for name in context.entity(subject).names)


def _holds_only_jointly(anchor: Token, kind: StatementKind, wording: Predicate) -> bool:
    """Whether it cannot be said of each subject alone: "are friends", "hate each other", "are 9 and 12"."""
    is_plural = anchor.tag == "NNS" and anchor.dep in ("attr", "appos")
    is_mutual = "each other" in wording.text or "one another" in wording.text
    return is_plural or is_mutual or (kind is StatementKind.AGE and " and " in wording.text)


def _drops_a_denial(subject: Party, wording: Predicate) -> bool:
    kept = wording.kept
    start = subject.token.index if subject.token.sentence is kept[0].sentence else kept[0].index
    between = (token for token in kept[0].sentence.tokens if start < token.index < kept[-1].index)
    denials = [token for token in between if token.lower == "no"]
    denials += (child for token in kept for child in token.children if child.dep == "neg")
    return any(denial not in kept for denial in denials)


def _repeats_a_change(wording: Predicate) -> bool:
    """Whether it only states a tie or a death ("is Mara's sister", "died"), which other modules decide."""
    attribute = interpret(wording.text)[0].attribute
    return attribute == Attribute.KIN or (attribute == Attribute.LIFE and len(wording.text.split()) <= 2)


def _described_with(wording: Predicate) -> Statement | None:
    """ "Is a tall man with grey eyes" has the value of "has grey eyes"."""
    link = next((token for token in wording.kept if token.pos == "ADP"), None)
    if not (link and link.lower == "with" and wording.text.startswith("is ")):
        return None
    understood = interpret(f"has {wording.text.partition(' with ')[2]}")[0]
    return understood if understood.attribute in _ATTRIBUTES_WITH_VALUES else None


def _statement(
    context: SceneContext, kind: StatementKind, anchor: Token, wording: Predicate
) -> tuple[Statement, Party | None]:
    understood, named = interpret(wording.text)
    negated = understood.negated or any(token.lower in ("not", "n't") for token in wording.kept[:2])
    former = understood.former or (
        kind is StatementKind.PAST and wording.text.startswith(("was ", "had been ")) and anchor.pos != "VERB"
    )
    statement = Statement(wording.text, CATEGORIES[kind], negated=negated, former=former)
    other = next(iter(wording.others), None)
    if kind is StatementKind.LOOKS and not (understood.attribute or negated or former):
        understood = _described_with(wording) or understood
    if understood.attribute in _ATTRIBUTES_WITH_VALUES:
        value = understood.value or name_key(named or "")
        return replace(statement, attribute=understood.attribute, value=value), other
    if kind is StatementKind.AGE and (years := _YEARS.match(with_digits(wording.text))):
        text = re.sub(r"^(is [\w-]+)-year-old$", r"\1 years old", wording.text)
        text = text.replace(" years ", " year ") if years[1] == "1" else text
        return replace(statement, text=text, attribute=Attribute.AGE, value=years[1]), None
    by_wording = (pair for pair in _RELATIONS.values() if pair[0] == understood.attribute)
    attribute, wanted = next(by_wording, _RELATIONS.get(kind, (None, None)))
    party = next((one for one in wording.others if context.entity(one).type is wanted), None)
    is_role = anchor.pos == "NOUN" and wording.text.startswith("is ")
    if (
        party is None
        or (party.token.dep == "poss" and not is_role)
        or (wanted is EntityType.CHARACTER and not is_role)
    ):
        return statement, other
    role = anchor.lower if wanted is EntityType.CHARACTER else None
    is_other_bond = attribute is Attribute.ALLY and not is_alliance(role)
    return replace(statement, attribute=BOND if is_other_bond else attribute, value=role), party
