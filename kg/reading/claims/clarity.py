"""Which pronouns and descriptions are clear enough to hang a fact on.

A wrong entry costs a writer more than a missing one, so "he" counts only where no other man competes.
"""

from dataclasses import dataclass, field

from kg.model.reading import Mention, MentionKind, ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.claims.words import KIN, SOLE_KIN
from kg.reading.discourse.words import PERSON_NOUNS, THIRD_PERSON
from kg.reading.tokens import Token

# In tokens: how long a mention keeps someone in mind, and how long a subject outweighs later mentions.
_REACH = 250
_SUBJECT_REACH = 40
_GENDERS = ("female", "male")


@dataclass(frozen=True, slots=True)
class _Sighting:
    who: str | None
    token: Token


@dataclass(slots=True)
class _Attention:
    """The latest person, and the latest subject, of each gender."""

    last: dict[str, _Sighting] = field(default_factory=dict)
    subject: dict[str, _Sighting] = field(default_factory=dict)

    def note(self, who: str | None, gender: str | None, token: Token) -> None:
        for each in [gender] if gender else _GENDERS:
            self.last[each] = _Sighting(who, token)
            if token.dep.startswith("nsubj"):
                self.subject[each] = self.last[each]

    def points_to(self, who: str, gender: str | None, token: Token) -> bool:
        return any(self._points_to(who, each, token) for each in ([gender] if gender else _GENDERS))

    def _points_to(self, who: str, gender: str, token: Token) -> bool:
        last, subject = self.last.get(gender), self.subject.get(gender)
        if last is None or token.index - last.token.index > _REACH:
            return False
        if subject is None or token.index - subject.token.index > _SUBJECT_REACH:
            return last.who == who
        if token.dep in ("dobj", "pobj", "dative") and subject.token.sentence is token.sentence:
            return who in (last.who, subject.who) or subject.token.head is token.head
        return subject.who == who and (last.who == who or subject.token.sentence is token.sentence)


def doubtful_tokens(book: Book, scene: Scene) -> set[int]:
    """The indexes of the pronouns and descriptions that might stand for someone else."""
    doubtful = set()
    # The narration's pronouns pass over what is said, but a speaker's may follow the narration.
    narration, talk = _Attention(), _Attention()
    for token in scene.parsed.tokens:
        mention = scene.mention_at.get(token.index)
        entity = book.entities[mention.entity] if mention else None
        if not _is_third_person(token, mention, entity):
            continue
        in_speech = token.index in scene.speech_at
        gender = THIRD_PERSON.get(token.lower) or (entity.gender if entity else PERSON_NOUNS[token.lower])
        who = entity.key if entity else None
        if mention and entity and mention.kind is not MentionKind.NAME:
            attention = talk if in_speech else narration
            if not (_is_settled(token, entity, doubtful) or _follows(attention, entity, gender, token)):
                doubtful.add(token.index)
                who = None
        if token.dep not in ("attr", "appos") or (mention and mention.kind is MentionKind.NAME):
            for attention in (talk,) if in_speech else (talk, narration):
                attention.note(who, gender, token)
    return doubtful


def _is_third_person(token: Token, mention: Mention | None, entity: ReadEntity | None) -> bool:
    if mention is None or entity is None:
        is_noun = token.lower in PERSON_NOUNS and token.tag == "NN" and token.child("det", "poss") is not None
        return token.lower in THIRD_PERSON or (is_noun and PERSON_NOUNS[token.lower] is not None)
    if mention.kind is MentionKind.PRONOUN:
        return token.lower in THIRD_PERSON
    return entity.type is EntityType.CHARACTER and token.end >= mention.end


def _is_settled(token: Token, entity: ReadEntity, doubtful: set[int]) -> bool:
    """Someone has one mother, and "the captain" repeats a name."""
    if owner := token.child("poss"):
        return KIN.get(token.lower) in SOLE_KIN and owner.index not in doubtful
    return token.pos != "PRON" and any(token.lower in name.lower().split() for name in entity.names)


def _follows(attention: _Attention, entity: ReadEntity, gender: str | None, token: Token) -> bool:
    return token.child("poss") is None and attention.points_to(entity.key, gender, token)
