"""The second pass over a scene: speakers, presence and hearers, and then every pronoun again."""

from bisect import bisect_right
from copy import copy
from dataclasses import dataclass, field, fields, replace

from kg.model.reading import MentionKind, ReadMention, SceneReading
from kg.reading.book import BookScene
from kg.reading.discourse.addressing import address_spans, find_addressed
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.letters import classify_lines
from kg.reading.discourse.narration_pass import Resolutions, SceneSetting, people_and_lines
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, is_entity
from kg.reading.discourse.presence import acting_by_name, find_presence
from kg.reading.discourse.quoted_lines import QuotedLine
from kg.reading.discourse.recent_people import EarlierReferent
from kg.reading.discourse.relations import KnownRelations
from kg.reading.discourse.speaker_candidates import ANYONE, PersonScores
from kg.reading.discourse.speakers import SpeakerAttributor
from kg.reading.discourse.speech_styles import SpeechStyles
from kg.reading.discourse.time_shifts import (
    continues_soon_after,
    jumps_back,
    only_recalls,
    returns_to_present,
)
from kg.reading.discourse.viewpoints import find_viewpoint

_PRONOUNS = (PhraseForm.FIRST, PhraseForm.SECOND, PhraseForm.THIRD)
_ONLY_LISTENER_CHANCE = 0.8
_SURE_OF_TAG = 0.9
# Chances are rounded, so that a slight change does not make the later steps read the scene again.
_DIGITS = 2


@dataclass(frozen=True, slots=True)
class SoFar:
    """All that the second pass takes from the scenes before."""

    recent: list[EarlierReferent] = field(default_factory=list)
    # Who was in the last conversation, and how surely.
    talking: PersonScores = field(default_factory=dict)
    dead: list[str] = field(default_factory=list)
    # Who was present in the scene before, if that was a flashback in the same chapter.
    in_flashback: list[str] | None = None


@dataclass(frozen=True, slots=True)
class DialogueOutcome:
    """What the second pass adds to a `BookScene`, under the same names."""

    # Without its mentions.
    found: SceneReading
    # Only the pronouns and descriptions.
    mention_at: dict[int, ReadMention]
    referent_chances: dict[int, dict[str, float]]
    guessed: set[int]
    speaker_chances: list[float]
    listener_chances: list[float]

    def add_to(self, scene: BookScene) -> None:
        """It copies what later steps change, since the outcome is cached."""
        mentions = [*scene.found.mentions, *self.mention_at.values()]
        scene.found = SceneReading(*(copy(getattr(self.found, one.name)) for one in fields(self.found)))
        scene.found.mentions = mentions
        scene.mention_at |= self.mention_at
        scene.referent_chances, scene.guessed = dict(self.referent_chances), self.guessed
        scene.speaker_chances, scene.listener_chances = self.speaker_chances, self.listener_chances


def resolve_dialogue(
    given: BookScene,
    setting: SceneSetting,
    resolutions: Resolutions,
    before: SoFar,
    characters: Characters,
    relations: KnownRelations,
    styles: SpeechStyles,
) -> tuple[DialogueOutcome, SoFar]:
    # A cached step may not change its scene, so the speech, presence and viewpoint go into a copy.
    found = replace(given.found, speech=list(map(copy, given.found.speech)))
    people, lines = people_and_lines(replace(given, found=found), characters, resolutions)
    dead = set(before.dead)
    acting_dead = acting_by_name(people, dead)
    found.flashback = _is_flashback(given, before.in_flashback, acting_dead)
    find_addressed(people, lines, relations)
    classify_lines(people, lines)
    silent = set() if found.flashback else dead - acting_dead
    corrections = _corrections(people, lines, setting.speakers)
    talking = SpeakerAttributor(characters, styles).attribute(
        people, lines, corrections, silent, before.talking
    )
    _mark_guesses(lines, corrections)
    find_presence(people, lines, dead, list(filter(None, map(characters.named, given.voices.present))))
    _resolve_i_and_you(lines)
    recent = setting.resolver(people, relations, before.recent).resolve(people, in_speech=True)
    found.viewpoint = find_viewpoint(people, setting.viewpoint)
    for line in lines:
        line.speech.addresses = address_spans(given, line)
    in_flashback = [stay.entity for stay in found.presence] if found.flashback else None
    return _outcome(people, lines), SoFar(recent, talking, sorted(dead), in_flashback)


def _is_flashback(scene: BookScene, in_flashback: list[str] | None, acting_dead: set[str]) -> bool:
    """Whether the scene opens with a jump back, or continues a flashback in time or with a dead character."""
    if not scene.parsed.sentences:
        return False
    opening = scene.parsed.sentences[0]
    if jumps_back(opening) and (acting_dead or not only_recalls(opening)):
        return True
    if in_flashback is None or returns_to_present(opening):
        return False
    return continues_soon_after(opening) or not acting_dead.isdisjoint(in_flashback)


def _corrections(
    people: ScenePeople, lines: list[QuotedLine], corrected: list[tuple[int, str]]
) -> dict[QuotedLine, str]:
    speech = people.scene.found.speech
    corrections = {}
    declared = [((start + end) // 2, name) for start, end, name in people.scene.voices.speech or () if name]
    for offset, name in (*declared, *corrected):
        if who := people.characters.named(name):
            index = bisect_right(speech, offset, key=lambda span: span.start) - 1
            if index >= 0 and offset <= speech[index].end:
                corrections[lines[index]] = who
    return corrections


def _mark_guesses(lines: list[QuotedLine], corrections: dict[QuotedLine, str]) -> None:
    tagged = {line.paragraph for line in lines if line.tag}
    is_sure = False
    for line in lines:
        is_cued = line.paragraph in tagged or (line.joined and is_sure)
        is_likely = line.speakers.get(line.speech.speaker or "", 0.0) >= _SURE_OF_TAG
        is_sure = line in corrections or (is_cued and is_likely)
        line.speech.guessed = line.speech.speaker is not None and not is_sure


def _resolve_i_and_you(lines: list[QuotedLine]) -> None:
    for line in lines:
        for phrase in line.phrases:
            if phrase.form is PhraseForm.FIRST:
                phrase.who = line.speech.speaker
            elif phrase.form is PhraseForm.SECOND:
                phrase.who = line.speech.addressee


def _outcome(people: ScenePeople, lines: list[QuotedLine]) -> DialogueOutcome:
    outcome = DialogueOutcome(
        replace(people.scene.found, mentions=[]),
        mention_at={},
        referent_chances={},
        guessed={phrase.head.index for phrase in people.phrases if phrase.guessed},
        speaker_chances=[round(line.speakers.get(line.speech.speaker or "", 1.0), _DIGITS) for line in lines],
        listener_chances=[round(_listener_chance(line), _DIGITS) for line in lines],
    )
    for phrase in people.phrases:
        if phrase.form is PhraseForm.NAME:
            continue
        head = phrase.head
        outcome.referent_chances[head.index] = {
            who: rounded
            for who, chance in _referent_chances(outcome, phrase.apposed_to or phrase).items()
            if is_entity(who) and (rounded := round(chance, _DIGITS))
        }
        if phrase.who and phrase.is_sure:
            kind = MentionKind.PRONOUN if phrase.form in _PRONOUNS else MentionKind.DESCRIPTION
            outcome.mention_at[head.index] = ReadMention(phrase.who, head.start, head.end, kind)
    return outcome


def _listener_chance(line: QuotedLine) -> float:
    """The chance that the addressee is right. It allows for one chosen as the only other person there."""
    unnamed = line.listeners.get(ANYONE, 0.0) * _ONLY_LISTENER_CHANCE
    return line.listeners.get(line.speech.addressee or "", 0.0) + unnamed if line.listeners else 1.0


def _referent_chances(outcome: DialogueOutcome, phrase: Phrase) -> dict[str, float]:
    """A speaker's "I" and "you" are only as sure as who speaks to whom."""
    if phrase.quote is None or phrase.who is None or phrase.form not in (PhraseForm.FIRST, PhraseForm.SECOND):
        return phrase.referents
    chances = outcome.speaker_chances if phrase.form is PhraseForm.FIRST else outcome.listener_chances
    return {phrase.who: chances[phrase.quote]}
