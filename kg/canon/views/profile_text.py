"""Lay out one entity: its fate and family, then the best few facts and excerpts of each category."""

from collections.abc import Iterator

from kg.canon.base.result_text import fact_line
from kg.canon.views.profiles import Section, sections
from kg.model.answers import Line
from kg.model.bible import Excerpt, Profile
from kg.model.text import counted, listed
from kg.model.vocabulary import Category

_FACTS_OF_A_KIND = 4
_EXCERPTS_OF_A_KIND = 2
_FAMILY = 12
_CLAIMS = 4
_EXCERPT_CHARACTERS = 320


def profile_lines(profile: Profile, *, everything: bool, category: Category | None) -> Iterator[Line]:
    """With a category, all of that one and nothing of the others."""
    whole = everything or category is not None
    yield from _heading(profile)
    if profile.fate and category in (None, Category.LIFE):
        yield Line("Fate", 0)
        yield fact_line(profile.fate, subject=False)
    others = (f for f in profile.facts if f is not profile.fate and f.category is not Category.KINSHIP)
    for section in sections([*profile.family, *others], profile.excerpts):
        if category in (None, section.category):
            yield from _section(section, profile.entity.id, whole=whole)
    claims = [
        Line(f"{claim.text}, says {claim.by.name if claim.by else 'someone'}", 1, claim.evidence, claim.id)
        for claim in profile.claims
        if category in (None, claim.category)
    ]
    if claims:
        yield Line("What is said (not yet fact)", 0)
        yield from claims if whole else claims[:_CLAIMS]
        if not whole and claims[_CLAIMS:]:
            yield Line(f"… and {len(claims) - _CLAIMS:,} more: --all")


def _heading(profile: Profile) -> Iterator[Line]:
    entity = profile.entity
    yield Line(f"{entity.name} ({entity.type})", 0, item=entity.id)
    if entity.aliases:
        yield Line(f"Also called {listed(entity.aliases)}.")
    if entity.mentions:
        first = f", first in {entity.first_told.label}" if entity.first_told else ""
        yield Line(f"{counted(entity.mentions, 'mention')} in {counted(entity.scenes, 'scene')}{first}.")
    if profile.synopsis:
        yield Line(profile.synopsis)
    yield from (Line(f"{name}: {value}") for name, value in entity.properties.items())


def _section(section: Section, about: str, *, whole: bool) -> Iterator[Line]:
    is_family = section.category is Category.KINSHIP
    facts = section.facts if whole else section.facts[: _FAMILY if is_family else _FACTS_OF_A_KIND]
    excerpts = section.excerpts if whole else section.excerpts[:_EXCERPTS_OF_A_KIND]
    yield Line("Family" if is_family else section.category.capitalize(), 0)
    yield from (fact_line(fact, subject=fact.entity.id != about) for fact in facts)
    yield from map(_excerpt_line, excerpts)
    left = {"fact": len(section.facts) - len(facts), "excerpt": len(section.excerpts) - len(excerpts)}
    if counts := [counted(count, f"more {noun}") for noun, count in left.items() if count]:
        yield Line(f"… and {', '.join(counts)}: --category {section.category}")


def _excerpt_line(excerpt: Excerpt) -> Line:
    return Line(f"excerpt: {excerpt.evidence.shown(_EXCERPT_CHARACTERS)}", item=excerpt.id)
