"""Give each quoted span its speaker and addressee."""

import math
from collections import defaultdict

from kg.model.reading import SpeechKind
from kg.reading.discourse import words
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.narrators import gives_own_name
from kg.reading.discourse.phrases import (
    NON_ENTITY_PREFIX,
    Phrase,
    PhraseForm,
    ScenePeople,
    SyntacticRole,
    is_entity,
)
from kg.reading.discourse.pointers import people_pointed_at
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.discourse.speaker_candidates import ANYONE, PersonScores, speaker_priors
from kg.reading.discourse.speech_styles import SpeechStyles, words_of
from kg.reading.discourse.time_shifts import skips_ahead
from kg.reading.discourse.turns import SpeakerCues, State, TurnChances, decode

_SURE_OF_SPEAKER = 0.45
_SURE_OF_ADDRESSEE = 0.6

# Who speaks next, by how a line follows the previous one. An untagged new speaker is rare.
_SAME_SENTENCE = TurnChances(same=0, reply=-9, other=-9)
_SAME_PARAGRAPH = TurnChances(same=0, reply=-4, other=-5)
_NEXT_PARAGRAPH = TurnChances(same=-4.5, reply=0, other=-3.5)
_NEXT_AND_NAMED = TurnChances(same=-3.5, reply=0, other=-1)
_RESUMED = TurnChances(same=0, reply=-1, other=-2)
_AFTER_NARRATION = TurnChances(same=-0.5, reply=0, other=-1, drift=0.1)
_AFTER_LONG_NARRATION = TurnChances(same=-0.5, reply=-0.5, other=0, drift=0.5)
# In tokens of narration between two lines.
_LONG_NARRATION = 120
_NEW_CONVERSATION = 400

# What each clue adds to the log odds of a speaker or a listener.
_CERTAIN = 14.0
_RULED_OUT = -7.0
_BEAT_BEFORE = 4.0
_BEAT_AFTER = 3.0
_LEAD_IN = 2.0
_SPOKEN_OF = -2.5
_ADDRESSED = 4.0
_INTRODUCES_SELF = 6.0
_WRONG_TERM = -2.5
_PRIOR_WEIGHT = 0.3
# The chance that the pronoun or description in a tag is someone whom the grammar did not suggest.
_OTHER_PRONOUN = 0.08
_OTHER_DESCRIPTION = 0.01
_ADDED_CANDIDATE_PRIOR = 0.1
# The weight of the log of the network's chance of a speaker or a listener, and the floor under it.
_POINTED_SPEAKER, _POINTED_LISTENER, _POINTED_FLOOR = 1.0, 0.5, 0.03
_MIN_CANDIDATE_CHANCE = 0.2
_DENIALS = ("not", "n't", "no", "nothing", "silent")


class SpeakerAttributor:
    """Decides the speaker and addressee of each quoted line of a scene."""

    def __init__(self, characters: Characters, styles: SpeechStyles) -> None:
        self._characters, self._styles = characters, styles

    def attribute(
        self,
        people: ScenePeople,
        lines: list[QuotedLine],
        corrections: dict[QuotedLine, str],
        dead: set[str],
        talking: PersonScores,
    ) -> PersonScores:
        """Set each line's speaker and addressee. Takes and returns `talking` as `speaker_priors` does.

        The `dead` are never guessed to speak, but a tag may name them.
        """
        spoken = [line for line in lines if line.speech.kind is not SpeechKind.LETTER]
        misread = _misread_lines(people, spoken, corrections)
        priors, talking = speaker_priors(people, spoken, talking)
        evidence = [
            self._evidence(people, line, around, corrections.get(line), use_pointers=line not in misread)
            for line, around in zip(spoken, priors, strict=True)
        ]
        for line, clues in zip(spoken, evidence, strict=True):
            for who in () if line.remembered else dead.intersection(clues.around):
                is_named = who in (corrections.get(line), _named_by_tag(line))
                clues.speaker[who] += _RULED_OUT if is_named else -_CERTAIN
        for line, chances in zip(spoken, decode(evidence), strict=True):
            self._assign(line, chances)
        for line, who in corrections.items():
            line.speech.speaker, line.speakers = who, {who: 1.0}
        return talking

    def _evidence(
        self,
        people: ScenePeople,
        line: QuotedLine,
        around: PersonScores,
        corrected: str | None,
        *,
        use_pointers: bool,
    ) -> SpeakerCues:
        evidence = SpeakerCues(_turn_chances(line), around)
        subject = line.tag.subject if line.tag else None
        named = corrected or _named_by_tag(line)
        if named:
            around.setdefault(named, _ADDED_CANDIDATE_PRIOR)
            evidence.speaker[named] += 3 * _CERTAIN if corrected else _CERTAIN
        else:
            evidence.speaker.update(self._styles.likeness(words_of(line), tuple(around)))
            if use_pointers:
                self._weigh_pointers(people, evidence, line)
            for who, share in around.items():
                evidence.speaker[who] += 0 if line.joined else _PRIOR_WEIGHT * math.log(share)
            if subject:
                self._weigh_tag(people, evidence, subject)
            else:
                self._weigh_beats(people, evidence, line)
        self._weigh_words(people, evidence, line)
        return evidence

    def _weigh_pointers(self, people: ScenePeople, evidence: SpeakerCues, line: QuotedLine) -> None:
        marks, first = people.scene.marks, line.tokens[0].index
        speakers = people_pointed_at(people, marks.speakers.get(first, []))
        listeners = people_pointed_at(people, marks.listeners.get(first, []))
        for who in (who for who, chance in speakers.items() if chance >= _MIN_CANDIDATE_CHANCE):
            evidence.around.setdefault(who, _ADDED_CANDIDATE_PRIOR)
        for chances, scores, weight in (
            (speakers, evidence.speaker, _POINTED_SPEAKER),
            (listeners, evidence.listener, _POINTED_LISTENER),
        ):
            floor = _POINTED_FLOOR + max(0.0, 1 - sum(chances.values())) / 2
            for who in evidence.around if not line.joined else ():
                scores[who] += weight * math.log(2 * (chances.get(who, 0.0) + floor))

    def _weigh_tag(self, people: ScenePeople, evidence: SpeakerCues, subject: Phrase) -> None:
        if subject.who:
            evidence.around.setdefault(subject.who, _ADDED_CANDIDATE_PRIOR)
        floor = (
            1
            if subject.head.lower == "other"
            else _OTHER_PRONOUN
            if subject.form is PhraseForm.THIRD
            else _OTHER_DESCRIPTION
        )
        # "The girl" or "his friend", if no one else, is likelier to be someone here than a stranger.
        vague = sum(chance for who, chance in subject.chances.items() if _is_vague(who))
        owner = people.owner_of(subject)
        for who in evidence.around:
            if self._contradicts(who, subject.gender) or who in (people.narrator, owner and owner.who):
                evidence.speaker[who] += _RULED_OUT
            chance = subject.chances.get(who, 0.0) + (vague / 3 if is_entity(who) else 0)
            evidence.speaker[who] += math.log(floor + chance)

    def _weigh_beats(self, people: ScenePeople, evidence: SpeakerCues, line: QuotedLine) -> None:
        """Score the action beats: narration next to the line in which someone acts, as in 'Ann frowned.
        "No."'.
        """
        beats = [(line.actor_after, _BEAT_AFTER), (line.actor_next, _BEAT_BEFORE)]
        if line.shares_paragraph and not line.joined:
            beats.append((line.actor_before, _BEAT_BEFORE))
        elif line.actor_before and not line.joined:
            beats.append((line.actor_before, _lead_in(line.actor_before)))
        for actor, weight in beats:
            if actor:
                for who in evidence.around:
                    evidence.speaker[who] += weight * self._chance_of(people, actor, who)

    def _chance_of(self, people: ScenePeople, actor: Phrase, who: str) -> float:
        if not actor.chances:
            return float(who == actor.who)
        if self._contradicts(who, actor.gender) or who == people.narrator:
            return 0.0
        chance = actor.chances.get(who, 0.0)
        return (1 + chance) / 2 if actor.form is PhraseForm.THIRD else chance

    def _weigh_words(self, people: ScenePeople, evidence: SpeakerCues, line: QuotedLine) -> None:
        listener = line.tag.listener if line.tag and not line.tag.to_self else None
        if listener and listener.who:
            evidence.addressed.append(listener.who)
            evidence.listener[listener.who] += _ADDRESSED * listener.chances.get(listener.who, 1.0)
        for who in line.addressed:
            evidence.speaker[who] += _RULED_OUT
            evidence.listener[who] += _ADDRESSED
            if who not in evidence.addressed:
                evidence.addressed.append(who)
        spoken_of = dict.fromkeys(
            p.who
            for p in line.phrases
            if p.form is PhraseForm.NAME and p.role is not SyntacticRole.ADDRESS and p.who
        )
        own_names = [p.who for p in line.phrases if p.form is PhraseForm.NAME and gives_own_name(people, p)]
        for who in spoken_of:
            if who in own_names:
                evidence.around.setdefault(who, _ADDED_CANDIDATE_PRIOR)
                evidence.speaker[who] += _INTRODUCES_SELF
            elif who not in line.addressed:
                evidence.speaker[who] += _SPOKEN_OF
                evidence.listener[who] += _SPOKEN_OF
        for term in dict.fromkeys(line.terms):
            for who in evidence.around:
                if self._contradicts(who, words.TERMS_OF_ADDRESS[term]):
                    evidence.listener[who] += _WRONG_TERM

    def _contradicts(self, who: str, gender: str | None) -> bool:
        noun = who.removeprefix(NON_ENTITY_PREFIX)
        own = self._characters.gender(who) if is_entity(who) else words.gender_of(noun)
        return bool(gender and own and own != gender)

    def _assign(self, line: QuotedLine, chances: dict[State, float]) -> None:
        speakers: PersonScores = defaultdict(float)
        listeners: PersonScores = defaultdict(float)
        for (speaker, listener), chance in chances.items():
            speakers[speaker] += chance
            listeners[listener or ANYONE] += chance
        line.speakers, line.listeners = dict(speakers), dict(listeners)
        who = _likeliest(speakers, _SURE_OF_SPEAKER)
        whom = _likeliest(listeners, _SURE_OF_ADDRESSEE)
        line.speech.speaker = who if is_entity(who) else None
        line.speech.addressee = whom if is_entity(whom) and whom != who else None
        subject = line.tag.subject if line.tag else None
        if subject and subject.chances and who and not self._contradicts(who, subject.gender):
            subject.who, subject.chances, subject.pinned = who, line.speakers, True


def _named_by_tag(line: QuotedLine) -> str | None:
    return line.tag.subject.who if line.tag and line.tag.subject and not line.tag.subject.chances else None


def _misread_lines(
    people: ScenePeople, lines: list[QuotedLine], corrections: dict[QuotedLine, str]
) -> set[QuotedLine]:
    """The turns after a speaker whom the author overruled, until a tag names that speaker again.

    The network knows nothing of the correction, so it goes on giving turns to its own choice.
    """
    misread = set()
    overruled = None
    for line in lines:
        if line in corrections:
            chances = people_pointed_at(people, people.scene.marks.speakers.get(line.tokens[0].index, []))
            if (choice := _likeliest(chances, _SURE_OF_SPEAKER)) not in (None, corrections[line]):
                overruled = choice
        elif overruled and (_named_by_tag(line) == overruled or _turn_chances(line) is None):
            overruled = None
        elif overruled:
            misread.add(line)
    return misread


def _is_vague(who: str) -> bool:
    noun = who.removeprefix(NON_ENTITY_PREFIX)
    vague = noun in words.PLAIN_NOUNS or noun in words.RELATION_NOUNS or noun in (words.FEMALE, words.MALE)
    return vague and not is_entity(who)


def _lead_in(actor: Phrase) -> float:
    """The log odds that the last person to act in the previous paragraph speaks next."""
    verb = actor.head.head
    if verb.lemma in words.SPEECH_VERBS and not verb.child("neg"):
        # "Ann began again." opens her speech, but "Ann said that she would." was her whole turn.
        return (
            -_LEAD_IN / 2
            if verb.child("ccomp", "dobj", "prep") and verb.lemma not in words.RESUMING_VERBS
            else _BEAT_BEFORE
        )
    if any(token.lower in _DENIALS for child in verb.children for token in (child, *child.children)):
        return -_LEAD_IN / 2
    weight = _LEAD_IN / 2 if verb.lemma in words.SILENT_ANSWERS else _LEAD_IN
    # A narrator reacts to every speech, whether or not they answer it.
    return weight - _LEAD_IN * 0.75 if actor.form is PhraseForm.FIRST else weight


def _turn_chances(line: QuotedLine) -> TurnChances | None:
    verb = line.tag.verb if line.tag else None
    if line.joined:
        if not line.before:
            return _SAME_SENTENCE if line.follows != line.paragraph else _AFTER_NARRATION
        one_sentence = not any(token.text in ".!?" for token in line.before[:-1])
        return _SAME_SENTENCE if one_sentence and not line.tag else _SAME_PARAGRAPH
    between = [t for t in line.before if t.sentence.paragraph not in (line.paragraph, line.follows)]
    if len(line.before) > _NEW_CONVERSATION or any(
        map(skips_ahead, dict.fromkeys(t.sentence for t in between))
    ):
        return None
    if verb and verb.lemma in words.RESUMING_VERBS:
        return _RESUMED
    if len(between) > _LONG_NARRATION:
        return _AFTER_LONG_NARRATION
    if between and not (verb and verb.lemma in words.ANSWERING_VERBS):
        return _AFTER_NARRATION
    return (
        _NEXT_AND_NAMED
        if line.shares_paragraph or (line.tag and line.tag.subject.form is not PhraseForm.THIRD)
        else _NEXT_PARAGRAPH
    )


def _likeliest(chances: PersonScores, least: float) -> str | None:
    best = max(chances, key=chances.__getitem__, default=None)
    return best if best and chances[best] >= least else None
