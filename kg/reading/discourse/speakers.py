"""Give each quoted span its speaker and addressee."""

import math
from collections import Counter

from kg.model.reading import SpeechKind
from kg.reading.book import Book
from kg.reading.discourse import words
from kg.reading.discourse.lapses import moves_on
from kg.reading.discourse.phrases import STAND_IN, Form, People, Phrase, Role, is_entity
from kg.reading.discourse.relations import Relations
from kg.reading.discourse.tags import Line
from kg.reading.discourse.turns import Evidence, Link, State, decode

_SURE_OF_SPEAKER = 0.45
_SURE_OF_ADDRESSEE = 0.6

_SAME_SENTENCE = Link(same=0, reply=-6, other=-6)
_SAME_PARAGRAPH = Link(same=0, reply=-3.5, other=-4)
_NEXT_PARAGRAPH = Link(same=-4.5, reply=0, other=-2)
_RESUMED = Link(same=0, reply=-1, other=-2)
_AFTER_NARRATION = Link(same=-1, reply=0, other=-1)
_AFTER_LONG_NARRATION = Link(same=-0.5, reply=-0.5, other=0)
_LONG_NARRATION = 120
_NEW_CONVERSATION = 400

_CERTAIN = 12.0
_WRONG_GENDER = -7.0
_TAG_ODDS = 1.0
_BEAT_BEFORE = 3.0
_BEAT_AFTER = 2.5
_LEAD_IN = 1.0
_ADDRESSES_SELF = -7.0
_NAMES_SELF = -3.0
_ADDRESSED = 5.0
_NAMES_LISTENER = -2.0
_TERM_FITS = 2.0

_NEARBY_LINES = 8
_NEARBY_FADE = 0.75
_NEARBY_PEOPLE = 6
_ANYONE = STAND_IN + "anyone"


class Conversation:
    """The lines of one scene."""

    def __init__(self, book: Book, relations: Relations, people: People, lines: list[Line]) -> None:
        self._relations, self._people, self._lines = relations, people, lines
        self._entities = book.entities
        self._genders = {phrase.who: phrase.gender for phrase in people.phrases if phrase.gender}

    def attribute(self, corrections: dict[int, str]) -> None:
        """`corrections` are the author's, by the index of the line."""
        spoken = [
            (i, line) for i, line in enumerate(self._lines) if line.speech.kind is not SpeechKind.LETTER
        ]
        lines = [line for _, line in spoken]
        signs = self._signs(lines)
        evidence = [
            self._evidence(line, self._around(signs, place), corrections.get(index))
            for place, (index, line) in enumerate(spoken)
        ]
        for line, chances in zip(lines, decode(evidence), strict=True):
            self._settle(line, chances)
        for index, who in corrections.items():
            self._lines[index].speech.speaker = who

    def _signs(self, lines: list[Line]) -> list[Counter[str]]:
        """For each line, those who are shown to be about just then."""
        found = []
        for line in lines:
            signs: Counter[str] = Counter()
            for token in line.before[-_NEW_CONVERSATION:]:
                phrase = self._people.at.get(token.index)
                if phrase and phrase.who and (is_entity(phrase.who) or phrase.role is Role.SUBJECT):
                    nearness = 0.5 ** ((line.tokens[0].index - token.index) / _LONG_NARRATION)
                    weight = (2 if phrase.role is Role.SUBJECT else 1) * (2 if is_entity(phrase.who) else 1)
                    signs[phrase.who] = max(signs[phrase.who], round(10 * weight * nearness))
            signs.update(dict.fromkeys(line.addressed(), 50))
            if line.tag and line.tag.subject.who:
                signs[line.tag.subject.who] += 80 if is_entity(line.tag.subject.who) else 20
            found.append(signs)
        return found

    def _around(self, signs: list[Counter[str]], place: int) -> dict[str, float]:
        weights: dict[str, float] = {_ANYONE: 3.0}
        if self._people.narrator:
            weights[self._people.narrator] = 60.0
        for other in range(max(0, place - 2 * _NEARBY_LINES), min(len(signs), place + _NEARBY_LINES)):
            fade = (
                _NEARBY_FADE ** (place - other) if other <= place else _NEARBY_FADE ** (2 * (other - place))
            )
            for who, weight in signs[other].items():
                weights[who] = weights.get(who, 0.0) + weight * fade
        nearest = sorted(weights.items(), key=lambda item: -item[1])[:_NEARBY_PEOPLE]
        total = sum(weight for _, weight in nearest)
        return {who: weight / total for who, weight in nearest if weight}

    def _evidence(self, line: Line, around: dict[str, float], corrected: str | None) -> Evidence:
        evidence = Evidence(_link(line), around, addressed=line.addressed())
        if corrected:
            around.setdefault(corrected, 0.1)
            evidence.speaker[corrected] = 3 * _CERTAIN
        if line.tag:
            self._weigh_tag(evidence, line.tag.subject)
            listener = line.tag.listener
            if listener and listener.who and not listener.head.lower.endswith("self"):
                evidence.addressed.append(listener.who)
        else:
            self._weigh_beats(evidence, line)
        self._weigh_words(evidence, line)
        return evidence

    def _weigh_tag(self, evidence: Evidence, subject: Phrase) -> None:
        if subject.who:
            evidence.around.setdefault(subject.who, 0.1)
        if subject.who and not subject.odds:
            _add(evidence.speaker, subject.who, _CERTAIN)
            return
        for who in evidence.around:
            if self._contradicts(who, subject.gender) or who == self._people.narrator:
                _add(evidence.speaker, who, _WRONG_GENDER)
            floor = 0.1 if subject.form is Form.THIRD else 0.02
            _add(evidence.speaker, who, _TAG_ODDS * math.log(floor + subject.odds.get(who, 0.0)))
        owner = self._people.owner_of(subject)
        if owner and owner.who:
            _add(evidence.speaker, owner.who, _NAMES_SELF)

    def _weigh_beats(self, evidence: Evidence, line: Line) -> None:
        if line.actor_before and not line.joined:
            self._weigh_actor(
                evidence, line.actor_before, _BEAT_BEFORE if line.shares_paragraph else _LEAD_IN
            )
        if line.actor_after:
            self._weigh_actor(evidence, line.actor_after, _BEAT_AFTER)

    def _weigh_actor(self, evidence: Evidence, actor: Phrase, weight: float) -> None:
        for who in evidence.around:
            chance = actor.odds.get(who, 0.0) if actor.odds else float(who == actor.who)
            if actor.form is Form.THIRD and not self._contradicts(who, actor.gender):
                chance = (1 + chance) / 2 if who != self._people.narrator else 0
            _add(evidence.speaker, who, weight * chance)

    def _weigh_words(self, evidence: Evidence, line: Line) -> None:
        for who in dict.fromkeys(evidence.addressed):
            _add(evidence.speaker, who, _ADDRESSES_SELF)
            _add(evidence.listener, who, _ADDRESSED)
        spoken_of = (
            p.who for p in line.phrases if p.form is Form.NAME and p.role is not Role.ADDRESS and p.who
        )
        for who in dict.fromkeys(spoken_of):
            _add(evidence.speaker, who, _NAMES_SELF)
            _add(evidence.listener, who, _NAMES_LISTENER)
        for term in dict.fromkeys(line.terms):
            for who in evidence.around:
                if self._contradicts(who, words.TERMS_OF_ADDRESS[term]):
                    _add(evidence.listener, who, -_TERM_FITS)

    def _contradicts(self, who: str, gender: str | None) -> bool:
        entity = self._entities.get(who)
        own = (entity and entity.gender) or self._genders.get(who)
        return bool(gender and own and own != gender)

    def _settle(self, line: Line, chances: dict[State, float]) -> None:
        speakers: dict[str, float] = {}
        listeners: dict[str, float] = {}
        for (speaker, listener), chance in chances.items():
            _add(speakers, speaker, chance)
            _add(listeners, listener or _ANYONE, chance)
        speaker = _likeliest(speakers, _SURE_OF_SPEAKER)
        listener = _likeliest(listeners, _SURE_OF_ADDRESSEE)
        line.speech.speaker = speaker if is_entity(speaker) else None
        line.speech.addressee = listener if is_entity(listener) and listener != speaker else None
        subject = line.tag.subject if line.tag else None
        if subject and subject.odds and speaker and not self._contradicts(speaker, subject.gender):
            subject.who, subject.pinned = speaker, True


def _link(line: Line) -> Link | None:
    verb = line.tag.verb if line.tag else None
    if line.joined:
        one_sentence = not any(token.text in ".!?" for token in line.before[:-1])
        return _SAME_SENTENCE if one_sentence else _SAME_PARAGRAPH
    between = [
        token for token in line.before if token.sentence.paragraph not in (line.paragraph, line.follows)
    ]
    if len(line.before) > _NEW_CONVERSATION or any(map(moves_on, dict.fromkeys(t.sentence for t in between))):
        return None
    if verb and verb.lemma in words.RESUMING_VERBS:
        return _RESUMED
    if len(between) > _LONG_NARRATION:
        return _AFTER_LONG_NARRATION
    answers = verb is not None and verb.lemma in words.ANSWERING_VERBS
    return _AFTER_NARRATION if between and not answers else _NEXT_PARAGRAPH


def _add(scores: dict[str, float], who: str, amount: float) -> None:
    scores[who] = scores.get(who, 0.0) + amount


def _likeliest(chances: dict[str, float], least: float) -> str | None:
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best and chances[best] >= least else None
