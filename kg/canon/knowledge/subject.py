"""What a question of knowledge is about, and which part of a sentence states anything."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from kg.canon.base.terms import terms
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Entity
from kg.model.errors import BadInputError, NotFoundError
from kg.model.moments import key_of
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType

# They say that there is something to know, not what.
_EMPTY = frozenset(
    terms("truth fact news really real actually true already ever yet get got up out off not no never may "
          "might will happened exists existence wants")
)  # fmt: skip
_SAMENESS = frozenset(terms("same one person man woman name identity disguise"))
# A question's general word, and the particular ones that a story uses for it.
_WIDER = {
    general: frozenset(particular)
    for general, *particular in map(
        terms,
        ("death killed murdered slain drowned perished", "kill murder slay", "murder kill slay",
         "theft robbed robbery thief", "ill illness sick", "sick ill illness", "marriage wife husband"),
    )
}  # fmt: skip
_WORD = re.compile(r"[^\W_]+")
_POSSIBILITY = re.compile(r"\b(?:may|might|will|would|could|(?:want|wish|hope|plan|intend|mean)s?)\b")
_NOT = r"(?:\b(?:not|never|no|nor|cannot)\b|\b\w+n['’]t\b)"
_NEGATED = re.compile(
    rf"{_NOT}(?:\s+(?!(?:that|but|and|believe|doubt|when|until)\b)\w+){{0,6}}", re.IGNORECASE
)
_CLAUSE = r"(?:(?!--|, (?:and|but|for|so)\b)[^;:—])*"
_UNREAL = re.compile(
    r"\b(?:if|unless|whether|suppos(?:e|ing)|wish(?:es|ed|ing)?|hop(?:e|es|ed|ing)|wonder(?:s|ed|ing)?|perhaps"
    rf"|maybe|might|lest|would|imagin(?:e|es|ed|ing)|dream(?:s|ed|t)|pretend\w*)\b{_CLAUSE}",
    re.IGNORECASE,
)
_IGNORANCE = re.compile(
    rf"(?:{_NOT} (?:yet |even )?(?:kn[eo]w\w*|idea|heard?|told|suspect\w*|guess\w*|reali[sz]\w+)"
    r"|\bunaware|\bun(?:be)?known(?:st)? to|\blittle did)\b[^;]*",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"[^\"“”;]*\?")


# In characters. "My name is Aragorn" may come a little before the narration joins the two names.
_LEAD_UP = 600


@dataclass(frozen=True, slots=True)
class Identity:
    """That two names are one person's: "Strider is Aragorn". To have met either is not to know it."""

    names: tuple[frozenset[str], ...]
    revealed: int

    def is_told_by(self, said: Collection[str], told: int | None = None) -> bool:
        """`said` are a sentence's terms. Where it is revealed, one of the names is enough."""
        at_reveal = (
            told is not None and key_of(told) == key_of(self.revealed) and told >= self.revealed - _LEAD_UP
        )
        return (any if at_reveal else all)(name.issubset(said) for name in self.names)


@dataclass(frozen=True, slots=True)
class Subject:
    text: str
    entities: tuple[Entity, ...]
    # The stems of the other words, each with its share of what they say.
    terms: Mapping[str, float]
    # Those that look like names, which a hit must have.
    required: frozenset[str]
    identity: Identity | None = None

    @property
    def wider_terms(self) -> list[str]:
        return [wider for term in self.terms for wider in (term, *_WIDER.get(term, ()))]

    def share_in(self, found: Collection[str]) -> float:
        """How much of the subject, apart from its entities, is among these terms."""
        had = (term for term in self.terms if any(one in found for one in (term, *_WIDER.get(term, ()))))
        return sum(self.terms[term] for term in had) if self.terms else 1.0

    def stated_in(self, sentence: str) -> str:
        """A sentence without its questions, wishes, suppositions and denials, unless the subject is one."""
        stated = _IGNORANCE.sub(" ", _QUESTION.sub(" ", " ".join(sentence.split())))
        if not _POSSIBILITY.search(re.sub(r"(?:the|an?|s) will\b", "", self.text)):
            stated = _UNREAL.sub(" ", stated)
        return stated if re.search(_NOT, self.text) else _NEGATED.sub(" ", stated)


def subject_of(view_filter: ViewFilter, about: str) -> Subject:
    said = _WORD.findall(about)
    entities, called = {}, {}
    for start, end, entity in list(_names(view_filter, said)):
        entities[entity.id] = entity
        called[name_key(" ".join(said[start:end]))] = frozenset(terms(" ".join(said[start:end])))
        said[start:end] = [""] * (end - start)
    wanted = tuple(dict.fromkeys(term for term in terms(" ".join(said)) if term not in _EMPTY))
    if not entities and not wanted:
        raise BadInputError('Say what there is to know, such as "the will" or "Tam\'s death".')
    if len(called) > 1 and _SAMENESS.issuperset(wanted):
        wanted = ()
    if len(entities) == 1 < len(called) and not wanted:
        [entity] = entities.values()
        identity = Identity(tuple(called.values()), view_filter.cast.joined_at(entity.id, called))
        return Subject(about, (entity,), {}, frozenset(), identity)
    shouted = about.isupper() or about.istitle()
    names = terms(" ".join(word for word in said if word.istitle() and not shouted))
    return Subject(
        about, tuple(entities.values()), weighed(view_filter, wanted), frozenset(names).intersection(wanted)
    )


def weighed(view_filter: ViewFilter, wanted: Sequence[str]) -> dict[str, float]:
    """In "goes blind", "blind" says the most."""
    worth = (
        view_filter.read("knowledge/rarity", terms=wanted)[0]["worth"]
        if len(wanted) > 1
        else [1] * len(wanted)
    )
    return {term: one / sum(worth) for term, one in zip(wanted, worth, strict=True)}


def _names(view_filter: ViewFilter, said: list[str]) -> Iterator[tuple[int, int, Entity]]:
    taken: set[int] = set()
    for name in view_filter.cast.names_in(" ".join(said)):
        entity = view_filter.cast.find(name.name)
        if not _is_common_noun(entity, said, name.start):
            taken.update(range(name.start, name.end))
            yield name.start, name.end, entity
    for n, word in enumerate(said):
        possessive = said[n + 1 : n + 2] == ["s"]
        if n not in taken and terms(word) and (word.istitle() or possessive):
            try:
                yield n, n + 1, view_filter.cast.find(word)
            except NotFoundError:
                continue


def _is_common_noun(entity: Entity, said: list[str], start: int) -> bool:
    """ "The will" is not Will."""
    article = start > 0 and said[start - 1].lower() in ("the", "a", "s") and said[start].islower()
    return (
        article
        and entity.type is EntityType.CHARACTER
        and name_key(entity.name) == " ".join(words(entity.name))
    )
