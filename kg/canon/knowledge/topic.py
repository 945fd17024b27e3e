"""What a question of knowledge is about: "that her father is dead", "the will", "where the key is"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kg.canon.base.terms import FUNCTION_TERMS, terms
from kg.canon.views.facts import facts_involving
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity
from kg.model.errors import AmbiguousError, BadInputError, NotFoundError
from kg.model.text import name_key, words
from kg.model.vocabulary import Attribute, EntityType

_WORD = re.compile(r"[^\W_]+")
_CONJUNCTION = re.compile(r"\s*(?:that|about|of|whether|if)\s+", re.IGNORECASE)
_INTERROGATIVE = re.compile(r"(who|whom|where|what|which|when|why|how)\s+", re.IGNORECASE)
_THIRD_PERSON = re.compile(r"\b(?:(?P<owner>his|her|their)(?=\s+\w)|he|she|him|her)\b", re.IGNORECASE)
_COPULA = re.compile(r"\b(?:is|was)(?: not)? $")


@dataclass(frozen=True, slots=True)
class Keyword:
    """One word or name of a topic. A segment has it if it mentions the entity, or has such a word."""

    text: str
    entity: str | None = None
    # A name is matched exactly, and any other word by meaning too.
    is_name: bool = False
    # For a relative: "Mara's father".
    phrase: str | None = None


@dataclass(frozen=True, slots=True)
class Topic:
    # Without "that" or "where", and with the knower's name in place of "he" or "her".
    text: str
    # "where", if the question was "where the key is".
    interrogative: str | None
    # The entities that it names, and its other words.
    names: tuple[Keyword, ...]
    keywords: tuple[Keyword, ...]

    @property
    def entities(self) -> list[str]:
        return list(dict.fromkeys(name.entity for name in self.names if name.entity))

    @property
    def is_one_entity(self) -> bool:
        """Nothing is said of it, so that any mention tells the topic."""
        return len(self.names) == 1 and not self.keywords and not self.interrogative

    @property
    def is_whereabouts(self) -> bool:
        return self.interrogative == "where" and len(self.entities) == 1 and not self.keywords

    @property
    def sentence(self) -> str:
        return f"{self.text[:1].upper()}{self.text[1:]}."

    def without_names(self, view_filter: ViewFilter) -> str:
        """With "they" for each character, since a shared name makes any two sentences look alike."""
        text = self.text
        for name in self.names:
            if (
                name.is_name
                and name.entity
                and view_filter.cast.entities[name.entity].type is EntityType.CHARACTER
            ):
                text = text.replace(f"{name.text}'s", "their").replace(name.text, "they")
        return text

    def names_by_entity(self) -> dict[str | None, str]:
        """What the topic calls each person and named thing."""
        return {name.entity: name.phrase or name.text for name in self.names if name.is_name or name.phrase}


def read_topic(view_filter: ViewFilter, about: str, knower: Entity | None = None) -> Topic:
    text = " ".join(about.split()).rstrip("?.!")
    text = text[opening.end() :] if (opening := _CONJUNCTION.match(text)) else text
    interrogative = _INTERROGATIVE.match(text)
    text = text[interrogative.end() :] if interrogative else text
    said = list(_WORD.finditer(text))
    named = list(_names(view_filter, [word[0] for word in said]))
    names = [Keyword(text[said[a].start() : said[b - 1].end()], e.id, _is_proper(e)) for a, b, e in named]
    taken = {n for start, end, _ in named for n in range(start, end)}
    owners = {said[end + 1].start(): e for _, end, e in named if said[end + 1 :] and said[end][0] == "s"}
    if knower and (pronoun := _pronoun_of_knower(text, said, named)):
        owners[pronoun.end() + 1] = knower
    is_cased = not (text.isupper() or (text.istitle() and len(said) > 2))
    keywords = []
    for word in (word for n, word in enumerate(said) if n not in taken):
        if set(terms(word[0])) - FUNCTION_TERMS:
            owner = owners.get(word.start())
            if relative := owner and _relative(view_filter, owner, word[0]):
                names.append(Keyword(word[0], relative, phrase=f"{owner and owner.name}'s {word[0]}"))
            elif is_cased and word[0].istitle():
                names.append(Keyword(word[0], is_name=True))
            else:
                keywords.append(Keyword(word[0].lower()))
    if not names and not keywords:
        raise BadInputError('Say what there is to know, such as "the will" or "Tam\'s death".')
    if knower and (pronoun := _pronoun_of_knower(text, said, named)):
        text = text[: pronoun.start()] + knower.name + "'s" * bool(pronoun["owner"]) + text[pronoun.end() :]
        names += [] if pronoun["owner"] else [Keyword(knower.name, knower.id, is_name=True)]
    return Topic(text, interrogative and interrogative[1].lower(), tuple(names), tuple(keywords))


def _is_proper(entity: Entity) -> bool:
    return entity.name != entity.name.lower()


def _pronoun_of_knower(
    text: str, said: list[re.Match[str]], named: list[tuple[int, int, Entity]]
) -> re.Match[str] | None:
    """A pronoun means the knower if no character is named before it, and in "Ned is his father"."""
    pronoun = _THIRD_PERSON.search(text)
    people = (said[start].start() for start, _, entity in named if entity.type is EntityType.CHARACTER)
    if pronoun and pronoun["owner"] and _COPULA.search(text[: pronoun.start()]):
        return pronoun
    return pronoun if pronoun and all(pronoun.start() < start for start in people) else None


def _relative(view_filter: ViewFilter, owner: Entity, word: str) -> str | None:
    """The one character who is the owner's `word`: "father"."""
    wanted = terms(word)
    found = {
        fact.entity.id
        for fact in facts_involving(view_filter, [owner.id])
        if fact.attribute == Attribute.KIN and fact.entity.id != owner.id
        if not fact.negated and terms(fact.value or "") == wanted
    }
    return found.pop() if len(found) == 1 else None


def _names(view_filter: ViewFilter, said: list[str]) -> Iterator[tuple[int, int, Entity]]:
    """Whole names, and then capitalised or possessive words that are part of one entity's name."""
    spans = [(one.start, one.end) for one in view_filter.cast.names_in(" ".join(said))]
    taken = {n for start, end in spans for n in range(start, end)}
    spans += [
        (n, n + 1)
        for n, word in enumerate(said)
        if n not in taken and terms(word) and (word.istitle() or said[n + 1 : n + 2] == ["s"])
    ]
    for start, end in sorted(spans):
        try:
            entity = view_filter.cast.find(" ".join(said[start:end]))
        except (NotFoundError, AmbiguousError):
            continue
        if not _is_common_noun(entity, said, start):
            yield start, end, entity


def _is_common_noun(entity: Entity, said: list[str], start: int) -> bool:
    """ "The will" is not Will."""
    article = start > 0 and said[start - 1].lower() in ("the", "a", "s") and said[start].islower()
    return (
        article
        and entity.type is EntityType.CHARACTER
        and name_key(entity.name) == " ".join(words(entity.name))
    )
