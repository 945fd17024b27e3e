"""Answers about who someone is: life and death, looks, family and other names."""

from collections.abc import Iterable, Sequence

from kg.canon.ask.asked import Asked
from kg.canon.base import result_text
from kg.canon.base.terms import terms
from kg.canon.views import facts, profiles, time_travel
from kg.model.answers import Line
from kg.model.bible import Claim, Fact
from kg.model.text import listed, sentence, words
from kg.model.vocabulary import Attribute, Category

_PROFILE_FACTS = 8
_MOST_CLAIMS = 4
# What a question calls it, and the attribute or category that it is filed under.
_FILED_UNDER: dict[str, str] = {
    term: filed
    for filed, asked_as in (
        (Attribute.EYE_COLOUR, "eye"),
        (Attribute.HAIR_COLOUR, "hair"),
        (Attribute.HEIGHT, "tall height"),
        (Attribute.BIRTHPLACE, "born birthplace"),
        (Attribute.HOME, "live home"),
        (Category.AGE, "old age"),
        (Category.LOOKS, "look appearance description"),
        (Category.ROLE, "living job occupation profession role rank title trade"),
        (Category.ORIGIN, "origin"),
        (Category.TRAIT, "personality character trait"),
        (Category.ABILITY, "ability power skill"),
    )
    for term in terms(asked_as)
}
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


def _said(claims: Sequence[Claim]) -> Iterable[Line]:
    lines = [
        Line(
            f"{sentence(c.entity.name, c.text)}, says {c.by.name if c.by else 'someone'}", 1, c.evidence, c.id
        )
        for c in claims
    ]
    return result_text.capped("What is said (not yet fact)", lines, _MOST_CLAIMS)


def _listed(heading: str, found: Iterable[Fact], limit: int = result_text.SHORT_LIST) -> Iterable[Line]:
    return result_text.capped(heading, [*map(result_text.fact_line, found)], limit)


def profile(asked: Asked) -> Iterable[Line]:
    found = profiles.profile(asked.view_filter, asked.entities[0].id)
    entity = found.entity
    aliases = f", also called {listed(entity.aliases)}" if entity.aliases else ""
    if found.synopsis or found.facts or found.claims or entity.properties or aliases:
        yield Line(f"{entity.name} ({entity.type}){aliases}. {found.synopsis}".strip(), 0, item=entity.id)
        yield from (Line(f"{name}: {value}") for name, value in entity.properties.items())
        yield from map(result_text.fact_line, found.facts[:_PROFILE_FACTS])
        yield from _said(found.claims)


def attribute(asked: Asked) -> Iterable[Line]:
    found = profiles.profile(asked.view_filter, asked.entities[0].id)
    what = "origin" if asked.words["what"].lower() == "from" else asked.words["what"]
    wanted = set(terms(what))
    filed = {_FILED_UNDER[term] for term in wanted if term in _FILED_UNDER}

    def fits(text: str, *labels: str | None) -> bool:
        # "Look" and "old" stand for a category; in a fact's text they mean something else.
        by_words = bool(wanted) and filed.isdisjoint(Category) and wanted - {"colour"} <= set(terms(text))
        return by_words or not filed.isdisjoint(labels)

    own = [f for f in found.facts if f.attribute != Attribute.KIN]
    lines = [
        Line(f"{name}: {value}")
        for name, value in found.entity.properties.items()
        if _same(name, wanted, filed)
    ]
    lines += [
        result_text.fact_line(f)
        for f in own
        if fits(f"{f.text} {f.attribute or ''}", f.attribute, f.category)
    ]
    yield from result_text.capped(
        f"{found.entity.name} {result_text.at(asked.view_filter.position)}", lines, result_text.SHORT_LIST
    )
    yield from _said(
        [c for c in found.claims if c.category is not Category.KINSHIP and fits(c.text, c.category)]
    )


def _same(name: str, wanted: set[str], filed: set[str]) -> bool:
    return any(term in wanted - {"colour"} or _FILED_UNDER.get(term) in filed for term in terms(name))


def _deaths(asked: Asked) -> tuple[list[Fact], list[Claim]]:
    who = [asked.entities[0].id]
    told = [
        fact
        for fact in facts.facts_about(asked.view_filter, who, ended=True)
        if fact.category is Category.LIFE
    ]
    return told, [
        claim for claim in facts.claims_about(asked.view_filter, who) if claim.category is Category.LIFE
    ]


def life(asked: Asked) -> Iterable[Line]:
    state, at = (
        time_travel.state(asked.view_filter, asked.entities[0].id),
        result_text.at(asked.view_filter.position),
    )
    told, claims = _deaths(asked)
    if state.life_fact:
        yield Line(f"{state.entity.name} is {'a ghost' if state.life == 'ghost' else state.life} {at}.", 0)
    elif state.life == "alive":
        yield Line(f"{state.entity.name} is alive {at}, as far as the bible has it.", 0)
    elif not told and not claims:
        return
    else:
        yield Line(f"The story has not settled whether {state.entity.name} is alive {at}.", 0)
    yield from map(result_text.fact_line, told)
    yield from _said(claims)


def death(asked: Asked) -> Iterable[Line]:
    told, claims = _deaths(asked)
    ends = [fact for fact in told if not fact.negated and fact.value != "alive"]
    since = f", in {ends[0].since.label}" if ends and ends[0].since else ""
    yield from _listed(f"The end of {asked.entities[0].name}{since}", ends)
    yield from _said(claims)


def killer(asked: Asked) -> Iterable[Line]:
    told, claims = _deaths(asked)
    killings = [fact for fact in told if fact.attribute == Attribute.KILLER]
    yield from _listed(f"Who killed {asked.entities[0].name}", killings)
    yield from _said([claim for claim in claims if "by" in words(claim.text)])


def relatives(asked: Asked) -> Iterable[Line]:
    person = asked.entities[0]
    role = "".join(terms(asked.words["role"])[-1:])
    bonds = time_travel.state(asked.view_filter, person.id).relationships
    if role in _ANY_KIN:
        yield from _listed(f"{person.name}'s family", (f for f in bonds if f.category is Category.KINSHIP))
        return
    wanted = {role}.union(*(terms(roles) for general, roles in _COVERS.items() if terms(general) == [role]))
    pairs = [(terms(one), terms(other)) for pair in _COUNTERPARTS for one, other in (pair, pair[::-1])]
    reverse = {term for one, other in pairs if wanted.intersection(one) for term in other}
    direct = [f for f in bonds if f.entity.id != person.id and _role(f) in wanted]
    named = {fact.entity for fact in bonds}
    implied = [f for f in bonds if f.entity.id == person.id and _role(f) in reverse and f.other not in named]
    yield from _listed(f"{person.name}: {asked.words['role'].lower()}", direct)
    yield from _listed("Told from the other side, which may not settle it", implied)


def _role(fact: Fact) -> str:
    return "".join(terms(fact.value or ""))


def relationship(asked: Asked) -> Iterable[Line]:
    one, other = asked.entities
    ones, others = (time_travel.state(asked.view_filter, e.id).relationships for e in asked.entities)
    if direct := [fact for fact in ones if fact in others]:
        return _listed(f"{one.name} and {other.name} {result_text.at(asked.view_filter.position)}", direct)
    through = [f for a in ones for b in others if {a.entity, a.other} & {b.entity, b.other} for f in (a, b)]
    return _listed(f"{one.name} and {other.name} are linked through others", dict.fromkeys(through))


def identity(asked: Asked) -> Iterable[Line]:
    one, other = asked.entities
    if one != other:
        at = result_text.at(asked.view_filter.position)
        return [Line(f"No. The bible has {one.name} and {other.name} as two {at}.", 0)]
    aliases = f", also called {listed(one.aliases)}" if one.aliases else ""
    return [Line(f"Yes. Both are {one.name}{aliases}.", 0, item=one.id)]
