"""Which pronouns and descriptions are clear enough to hang a fact on.

A wrong entry costs a writer more than a missing one, so "he" counts only where no other man competes.
"""

from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

from kg.model.reading import Mention, MentionKind, ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, Scene
from kg.reading.claims.family import readings
from kg.reading.claims.words import KIN, PEOPLE, ROLES, SOLE_KIN, words
from kg.reading.discourse.words import FIRST_PERSON, PERSON_NOUNS, THIRD_PERSON
from kg.reading.tokens import Token

# In tokens: how long a mention keeps someone in mind, and how long a subject outweighs later mentions.
_REACH = 250
_SUBJECT_REACH = 60
# A description is someone's usual one if it is theirs this often, and for this share of its uses.
_USUAL_COUNT = 3
_USUAL_SHARE = 0.4
_IN_MIND = 16
_SEEING = words("see notice observe perceive")


@dataclass(frozen=True, slots=True)
class _Sighting:
    who: str | None
    gender: str | None
    token: Token
    # Whom an earlier stage took it for, however doubtfully.
    guess: str | None = None

    @property
    def is_subject(self) -> bool:
        return self.token.dep.startswith("nsubj") or self.token.head.head.lower == "one"


def _points_to(recent: Sequence[_Sighting], who: str, gender: str, token: Token) -> bool:
    """Whether the latest subject of this gender, and the latest mention, agree on `who`."""
    excluded = _cannot_be(token)
    rivals = [
        sighting
        for sighting in reversed(recent)
        if sighting.gender in (gender, None) and sighting.token is not excluded
    ]
    if token.dep != "pobj" and any(seen.token is excluded and seen.who == who for seen in recent):
        return False
    if not rivals or token.index - rivals[0].token.index > _REACH:
        return False
    if _may_be_the_objects(rivals, who, token):
        return False
    if _has_the_paragraph(rivals, who, token):
        return True
    subject = next((rival for rival in rivals if rival.is_subject), None)
    if subject is None or token.index - subject.token.index > _SUBJECT_REACH:
        return rivals[0].who == who
    if subject.who != who:
        return False
    return rivals[0].who == who or subject.token.sentence is token.sentence or _goes_on(subject.token, token)


def _may_be_the_objects(rivals: Sequence[_Sighting], who: str, token: Token) -> bool:
    """In "Mara eyed Ilsa, from her boots to her red hair", the hair may be either's."""
    named = next((rival for rival in rivals if rival.token.lower not in THIRD_PERSON), None)
    if named is None or named.guess in (who, None) or token.tag != "PRP$":
        return False
    return named.token.sentence is token.sentence and not named.is_subject and token.head.dep == "pobj"


def _has_the_paragraph(rivals: Sequence[_Sighting], who: str, token: Token) -> bool:
    """Whether the paragraph has named `who`, and nobody else of this gender except in passing."""
    here = [rival for rival in rivals if rival.token.sentence.paragraph == token.sentence.paragraph]
    named = [r.token for r in here if r.who == who and r.token.pos == "PROPN" and r.token.dep != "poss"]

    def is_in_passing(other: _Sighting) -> bool:
        is_left_behind = other.guess is None or other.token.index < named[0].index
        return is_left_behind and other.token.dep == "pobj" and other.token.pos == "NOUN"

    return bool(named) and all(is_in_passing(rival) for rival in here if rival.guess != who)


def _goes_on(subject: Token, pronoun: Token) -> bool:
    """In "Oren was taller than Tam. He was a smith", the portrait of Oren goes on."""
    is_topic = pronoun.dep.startswith("nsubj") or pronoun.head.dep.startswith("nsubj")
    is_same_paragraph = subject.sentence.paragraph == pronoun.sentence.paragraph
    return is_topic and is_same_paragraph and subject.head.lemma in ("be", "have")


def _cannot_be(token: Token) -> Token | None:
    """Oren is not meant in "Oren hit him", "Oren went with him" and "Oren was his father"."""
    if token.dep in ("dobj", "dative") and not token.lower.endswith("self"):
        return token.head.child("nsubj")
    if token.dep == "nsubj":
        # "Beside Oren, he was small", but "As for Oren, he was small"
        before = (child for child in token.head.children if child.index < token.index)
        openers = (child for child in before if child.dep == "prep" and child.lower not in ("as", "for"))
        nouns = ((opener.child("prep") or opener).child("pobj") for opener in openers)
        return next((noun for noun in nouns if noun and noun.pos == "PROPN"), None)
    if token.dep == "pobj" or (token.dep == "poss" and token.head.dep == "attr"):
        return token.head.head.child("nsubj", "nsubjpass")
    return None


class Clarity:
    def __init__(self, book: Book) -> None:
        self._entities = book.entities
        pairs = Counter(
            (mention.entity, scene.parsed.text[mention.start : mention.end].lower())
            for scene in book.scenes
            for mention in scene.found.mentions
            if mention.kind is MentionKind.DESCRIPTION
        )
        uses: Counter[str] = Counter()
        for (_, noun), count in pairs.items():
            uses[noun] += count
        self._usual = {
            (who, noun)
            for (who, noun), count in pairs.items()
            if count >= _USUAL_COUNT and count >= _USUAL_SHARE * uses[noun]
        }
        self._ties = {tie for tie, count in readings(book).items() if count >= _USUAL_COUNT}

    def doubtful_tokens(self, scene: Scene) -> set[int]:
        """The indexes of the pronouns and descriptions that might stand for someone else."""
        doubtful = set()
        # The narration's pronouns pass over what is said, but a speaker's may follow the narration.
        narration: deque[_Sighting] = deque(maxlen=_IN_MIND)
        talk: deque[_Sighting] = deque(maxlen=_IN_MIND)
        for token in scene.parsed.tokens:
            mention = scene.mention_at.get(token.index)
            entity = self._entities[mention.entity] if mention else None
            if not _is_third_person(token, mention, entity):
                continue
            in_speech = token.index in scene.speech_at
            is_name = mention is not None and mention.kind is MentionKind.NAME
            who = entity.key if entity else None
            recent = talk if in_speech else narration
            # Nobody calls themselves "he".
            is_speaker = in_speech and scene.found.speech[scene.speech_at[token.index]].speaker == who
            if entity and not is_name and (is_speaker or not self._is_clear(scene, token, entity, recent)):
                doubtful.add(token.index)
                who = None
            elif (
                entity
                and not is_name
                and (
                    _may_be_the_subjects(scene, token)
                    or _is_seen(scene, token)
                    or self._looks_ahead(scene, token)
                )
            ):
                doubtful.add(token.index)
            if is_name or not _only_describes(token):
                gender = THIRD_PERSON.get(token.lower) or PERSON_NOUNS.get(token.lower)
                for channel in (talk,) if in_speech else (talk, narration):
                    gender = entity.gender if entity and is_name else gender
                    channel.append(_Sighting(who, gender, token, entity.key if entity else None))
        return doubtful

    def _is_clear(self, scene: Scene, token: Token, entity: ReadEntity, recent: Sequence[_Sighting]) -> bool:
        if gender := THIRD_PERSON.get(token.lower):
            is_contested = self._follows_a_rivals_speech(scene, token, entity.key, gender)
            return not is_contested and _points_to(recent, entity.key, gender, token)
        if possessor := token.child("poss"):
            # One man's usual "wife" is not every man's.
            owner, kin = scene.mention_at.get(possessor.index), KIN.get(token.lower)
            return owner is not None and kin in SOLE_KIN and (owner.entity, kin, entity.key) in self._ties
        repeats_name = any(token.lower in name.lower().split() for name in entity.names)
        if repeats_name or (token.lower in ROLES and (entity.key, token.lower) in self._usual):
            return True
        gender = PERSON_NOUNS.get(token.lower)
        # "The stout gentleman" sets one man apart from the one who was last spoken of.
        if gender is None or token.lower not in PEOPLE or token.child("amod"):
            return False
        return _points_to(recent, entity.key, gender, token)

    def _looks_ahead(self, scene: Scene, token: Token) -> bool:
        """In "With his hat on his bald head, the stranger sat down", the head is the stranger's."""
        if token.tag != "PRP$":
            return False
        top = token
        while top.head is not top and not top.child("nsubj", "nsubjpass"):
            top = top.head
        subject = top.child("nsubj")
        if subject is None or subject.index < token.index or token in subject.subtree():
            return False
        gender, mention = THIRD_PERSON[token.lower], scene.mention_at.get(subject.index)
        if mention is None:
            return subject.lemma in PERSON_NOUNS and PERSON_NOUNS[subject.lemma] in (gender, None)
        rival = self._entities[mention.entity]
        is_other = rival.key != scene.mention_at[token.index].entity and subject.lower not in FIRST_PERSON
        return is_other and rival.type is EntityType.CHARACTER and rival.gender in (gender, None)

    def _follows_a_rivals_speech(self, scene: Scene, token: Token, who: str, gender: str) -> bool:
        """A paragraph that opens with "he" after someone's untagged words may well describe that speaker."""
        if token.index in scene.speech_at or token is not token.sentence.tokens[0] or token.index < 2:
            return False
        last = scene.parsed.tokens[token.index - 1]
        span = scene.speech_at.get(last.index, scene.speech_at.get(last.index - 1))
        if span is None or last.sentence.paragraph == token.sentence.paragraph:
            return False
        speaker = scene.found.speech[span].speaker
        return speaker != who and (speaker is None or self._entities[speaker].gender in (gender, None))


def _is_third_person(token: Token, mention: Mention | None, entity: ReadEntity | None) -> bool:
    if mention is None or entity is None:
        is_person = token.lemma in PERSON_NOUNS or token.lemma in ROLES or token.lower == "them"
        is_person = is_person or (token.dep == "nsubj" and token.lower.endswith(("ologist", "nist", "cian")))
        is_one = token.head.head.lower == "one" or (token.tag == "NN" and bool(token.child("det", "poss")))
        return token.lower in THIRD_PERSON or (is_person and is_one)
    if mention.kind is MentionKind.PRONOUN:
        return token.lower in THIRD_PERSON
    return entity.type is EntityType.CHARACTER and token.end >= mention.end


def _only_describes(noun: Token) -> bool:
    """In "Oren was a tall man" there is one man; in "it was a tall man" there is a new one."""
    subject = noun.head.child("nsubj")
    return noun.dep == "appos" or (noun.dep == "attr" and subject is not None and subject.lower != "it")


def _is_seen(scene: Scene, token: Token) -> bool:
    """In "Oren noticed that his beard was grey", Oren is probably looking at someone else."""
    if token.tag != "PRP$" or token.head.lemma in KIN:
        return False
    who = scene.mention_at[token.index].entity
    earlier = (word for word in token.sentence.tokens if word.index < token.index)
    for verb in (word for word in earlier if word.lemma in _SEEING):
        subjects = (word for word in token.sentence.tokens if word.dep == "nsubj" and word.index < verb.index)
        seer = scene.mention_at.get(max((word.index for word in subjects), default=-1))
        if seer and seer.entity == who and token.head.dep.startswith("nsubj"):
            return True
    return False


def _may_be_the_subjects(scene: Scene, token: Token) -> bool:
    """In "the statue raised his sword", the owner may be a subject that was not taken for a person."""
    if token.tag != "PRP$":
        return False
    verb = token.head
    while verb.head is not verb and not verb.child("nsubj"):
        verb = verb.head
    subject = verb.child("nsubj")
    if subject is None or subject.index > token.index or subject.index in scene.mention_at:
        return False
    return subject.tag == "NN" and subject.child("det") is not None and verb.child("dobj") is not None
