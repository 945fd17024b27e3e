"""Answers about relatives, friends and enemies."""

from collections.abc import Iterable

from kg.canon.ask import trust
from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.views.relationships import relationships
from kg.model.answers import Line
from kg.model.bible import Fact
from kg.model.vocabulary import Category

_PARENTS, _CHILDREN = "father mother parent", "son daughter child"
_SIBLINGS, _SPOUSES = "brother sister sibling twin", "wife husband spouse widow widower"
# The roles that a general word covers.
_COVERS = {"parent": _PARENTS, "child": _CHILDREN, "sibling": _SIBLINGS}
_COVERS |= {"spouse": _SPOUSES, "marry": _SPOUSES, "wife": "wife spouse", "husband": "husband spouse"}
_COUNTERPARTS = [
    (_PARENTS, _CHILDREN),
    (_SIBLINGS, _SIBLINGS),
    (_SPOUSES, _SPOUSES),
    ("uncle aunt", "nephew niece"),
    ("grandfather grandmother", "grandson granddaughter grandchild"),
    ("master mentor", "servant apprentice squire"),
    ("guardian", "ward"),
    *((role, role) for role in ("cousin", "friend", "ally", "enemy", "rival", "lover")),
]
_ANY_KIN = frozenset(terms("family relative related kin"))
_PAIRS = [(terms(one), terms(other)) for pair in _COUNTERPARTS for one, other in (pair, pair[::-1])]
_COVERED = {terms(general)[0]: set(terms(roles)) for general, roles in _COVERS.items()}


def relatives(asked: Asked) -> Iterable[Line]:
    person = asked.entities[0]
    bonds = relationships(asked.view_filter, [person.id])
    said = set(terms(asked.words["question"])).difference(*map(terms, (person.name, *person.aliases)))
    if said & _ANY_KIN:
        return trust.fact_answer(asked.view_filter, [f for f in bonds if f.category is Category.KINSHIP])
    wanted = said.union(*(_COVERED.get(term, ()) for term in said))
    counterparts = {term for one, other in _PAIRS if wanted.intersection(one) for term in other}
    direct = [fact for fact in bonds if fact.entity.id != person.id and _role(fact) in wanted]
    # "Ann is Tam's daughter" names a parent of Ann's, unless Tam's own role is told.
    told = {fact.entity for fact in bonds}
    implied = [
        f for f in bonds if f.entity.id == person.id and _role(f) in counterparts and f.other not in told
    ]
    return trust.fact_answer(
        asked.view_filter, [*direct, *implied], sure=bool(direct) or bool(said & _COVERED.keys())
    )


def _role(fact: Fact) -> str:
    return "".join(terms(fact.value or ""))


def relationship(asked: Asked) -> Iterable[Line]:
    one, other = asked.entities
    ones, others = (relationships(asked.view_filter, [e.id]) for e in asked.entities)
    if direct := [fact for fact in ones if fact in others]:
        return trust.fact_answer(asked.view_filter, direct)
    through = [f for a in ones for b in others if {a.entity, a.other} & {b.entity, b.other} for f in (a, b)]
    return result_text.capped(
        f"{trust.NO_SIGN} of a direct tie. {one.name} and {other.name} are linked through others",
        [*map(result_text.fact_line, dict.fromkeys(through))],
        result_text.SHORT_LIST,
    )
