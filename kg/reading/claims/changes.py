"""Candidates from the changes of state that the network marks: deaths, moves, and things changing hands."""

from collections import Counter
from collections.abc import Iterator

from kg.model.reading import MentionKind, Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.book import Book
from kg.reading.claims.attribution import attribution
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import Party, SceneContext
from kg.reading.claims.features import change_features
from kg.reading.claims.inflection import article
from kg.reading.claims.subjects import SubjectFinder
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import ChangeKind
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON
from kg.reading.tokens import Token

CHARACTER, LOCATION, ITEM = EntityType.CHARACTER, EntityType.LOCATION, EntityType.ITEM
STATE_CHANGES = (
    ChangeKind.DEAD,
    ChangeKind.ALIVE,
    ChangeKind.AT,
    ChangeKind.LEFT,
    ChangeKind.HOLDS,
    ChangeKind.LOST,
    ChangeKind.DESTROYED,
)

_UNKNOWN = "unknown"
_LEAST_CHANCE = 0.15
_LIKELY = 0.5
_PLACE_PREPOSITIONS = ("in", "at", "on")
_KEPT_PREPOSITIONS = {
    **{word: word for word in (*_PLACE_PREPOSITIONS, "aboard", "under", "beneath", "behind")},
    **{"into": "in", "inside": "in", "within": "in", "onto": "on", "upon": "on"},
}
# The types that each change's subject may have.
_SUBJECT_TYPES = {
    ChangeKind.DEAD: (CHARACTER,),
    ChangeKind.ALIVE: (CHARACTER,),
    ChangeKind.AT: (CHARACTER, ITEM),
    ChangeKind.LEFT: (CHARACTER, ITEM),
    ChangeKind.HOLDS: (ITEM,),
    ChangeKind.LOST: (ITEM,),
    ChangeKind.DESTROYED: (ITEM, LOCATION),
}

_StatementAndOther = tuple[Statement, Party | None]


class PlacePrepositions:
    """Whether the book mostly says "in", "at" or "on" of each entity."""

    def __init__(self, book: Book) -> None:
        self._counts = Counter(
            (mention.entity, token.head.lower)
            for scene in book.scenes
            for index, mention in scene.mention_at.items()
            if mention.kind is MentionKind.NAME
            and (token := scene.parsed.tokens[index]).head.lower in _PLACE_PREPOSITIONS
        )

    def usual(self, entity: str) -> str:
        return max(_PLACE_PREPOSITIONS, key=lambda word: self._counts[entity, word])


class ChangeReader:
    """Turns marked changes of state into worded candidates."""

    def __init__(self, subjects: SubjectFinder, prepositions: PlacePrepositions) -> None:
        self._subjects = subjects
        self._prepositions = prepositions

    def candidates(self, context: SceneContext, mark: Mark, change: ChangeKind) -> Iterator[FactCandidate]:
        if mark.chance < _LEAST_CHANCE:
            return
        anchor = context.tokens[mark.anchor]
        for subject, relative in self._subjects.of(context, mark):
            if context.entity(subject).type not in _SUBJECT_TYPES[change]:
                continue
            for statement, other in (
                _of_relative(mark, relative) if relative else self._statements(context, mark, subject)
            ):
                candidate = FactCandidate(
                    context, mark, subject, statement, attribution(context, mark), [anchor], other
                )
                candidate.visible = not relative and _happens_here(context, mark)
                candidate.features = change_features(candidate, change) | {"of a relative": bool(relative)}
                yield candidate

    def _statements(self, context: SceneContext, mark: Mark, subject: Party) -> Iterator[_StatementAndOther]:
        denied, anchor = mark.denied >= _LIKELY, context.tokens[mark.anchor]
        is_ = "is not" if denied else "is"
        other = context.party(mark.other)
        name = context.name(other, anchor) if other and other.entity != subject.entity else None
        kind = context.entity(other).type if other and name else None
        match mark.change:
            case ChangeKind.DEAD if denied or not _is_speaker_or_listener(context, subject, anchor):
                by_killer = kind is CHARACTER and other is not None and other.chance >= _LIKELY
                if not (denied and by_killer):
                    yield _life(f"{is_} dead", "dead", denied), None
                if by_killer:
                    text = f"was {'not ' * denied}killed by {name}"
                    yield Statement(text, Category.LIFE, Attribute.KILLER, negated=denied), other
            case ChangeKind.ALIVE if not denied:
                yield (
                    _life("is alive", "alive")
                    if anchor.pos != "VERB" or anchor.lemma in ("be", "live", "survive")
                    else _life("has returned from death", "returned"),
                    None,
                )
            case ChangeKind.DESTROYED:
                yield _life(f"{is_} destroyed", "destroyed", denied), None
            case ChangeKind.AT if other and kind in (LOCATION, ITEM):
                yield _location(f"{is_} {self._preposition(other)} {name}", negated=denied), other
            case ChangeKind.LEFT if kind in (LOCATION, ITEM) and not denied:
                yield _location(f"has left {name}", _UNKNOWN), other
            case ChangeKind.HOLDS if kind in (CHARACTER, EntityType.FACTION):
                text = f"{is_} held by {name}"
                yield Statement(text, Category.POSSESSION, Attribute.HOLDER, negated=denied), other
            case ChangeKind.LOST if not denied:
                loser = context.party_at(anchor.child("nsubj"), CHARACTER)
                holder = loser and context.name(loser, anchor)
                yield _location(f"is no longer held by {holder}" if holder else "is missing", _UNKNOWN), None

    def _preposition(self, place: Party) -> str:
        head = place.token
        while head.dep == "compound":
            head = head.head
        return _KEPT_PREPOSITIONS.get(head.head.lower) or self._prepositions.usual(place.entity)


def _is_speaker_or_listener(context: SceneContext, party: Party, word: Token) -> bool:
    """Whether the party is a speech's "I" or "you". "They poisoned you" reports no death."""
    return context.speech(word) is not None and party.token.lower in FIRST_PERSON | SECOND_PERSON


def _of_relative(mark: Mark, relative: str) -> Iterator[_StatementAndOther]:
    if mark.change is ChangeKind.DEAD and mark.denied < _LIKELY:
        yield Statement(f"has {article(relative)} {relative} who is dead", Category.KINSHIP), None


def _life(text: str, value: str, negated: bool = False) -> Statement:
    return Statement(text, Category.LIFE, Attribute.LIFE, value, negated)


def _location(text: str, value: str | None = None, *, negated: bool = False) -> Statement:
    return Statement(text, Category.WHEREABOUTS, Attribute.LOCATION, value, negated)


def _happens_here(context: SceneContext, mark: Mark) -> bool:
    """Whether those present see it: it is not backstory, nor a death or destruction at a named place."""
    anchor = context.tokens[mark.anchor]
    if _is_perfect(anchor) or mark.denied >= _LIKELY:
        return False
    if mark.change not in (ChangeKind.DEAD, ChangeKind.DESTROYED):
        return True
    sites = (child.child("pobj") for child in anchor.children if child.lower in _PLACE_PREPOSITIONS)
    return not any(site and site.text.istitle() and context.party_at(site, LOCATION) for site in sites)


def _is_perfect(verb: Token) -> bool:
    return any(child.dep == "aux" and child.lower in ("had", "'d") for child in verb.children)
