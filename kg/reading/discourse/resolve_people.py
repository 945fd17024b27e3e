"""Resolve narrators, pronouns, speakers and presence, in the order in which each needs the others."""

from bisect import bisect_right

from kg.model.reading import MentionKind, ReadMention
from kg.reading.book import Book, BookScene
from kg.reading.discourse.addressing import address_spans, find_addressed
from kg.reading.discourse.letters import classify_lines
from kg.reading.discourse.narrators import character_named, find_narrators
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, find_people, is_entity
from kg.reading.discourse.presence import acting_by_name, find_presence
from kg.reading.discourse.quoted_lines import QuotedLine, find_lines
from kg.reading.discourse.referents import Ranker, ReferentResolver, shipped_ranker
from kg.reading.discourse.relations import KnownRelations
from kg.reading.discourse.speaker_candidates import ANYONE
from kg.reading.discourse.speakers import SpeakerAttributor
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
# An edit of dialogue moves every chance in the book a little. Rounding leaves most scenes unchanged.
_DIGITS = 2


def follow_people(book: Book, rank: Ranker | None = None) -> None:
    """Fill in narrators, pronouns, speakers, presence and hearers. `rank` replaces the shipped weights."""
    rank = rank or shipped_ranker()
    scenes = [find_people(book, scene) for scene in book.scenes]
    dialogue = [find_lines(people) for people in scenes]
    find_narrators(book, scenes)
    relations = KnownRelations(book.entities.values())

    # Pronouns and speakers each help to find the other, so the narration is resolved before and after.
    first_pass = ReferentResolver(book, relations, rank)
    for people in scenes:
        first_pass.resolve(people, in_speech=False)
        relations.learn(people)
    second_pass = ReferentResolver(book, relations, rank)
    speakers = SpeakerAttributor(book, dialogue)
    dead: set[str] = set()
    for people, lines in zip(scenes, dialogue, strict=True):
        acting_dead = acting_by_name(people, dead)
        people.scene.found.flashback = _is_flashback(book, people, acting_dead)
        find_addressed(people, lines, relations)
        classify_lines(book, people, lines)
        silent = set() if people.scene.found.flashback else dead - acting_dead
        corrections = _corrections(book, people, lines)
        speakers.attribute(people, lines, corrections, silent)
        _mark_guesses(lines, corrections)
        find_presence(people, lines, dead, _always_there(book, people))
        _resolve_i_and_you(lines)
        second_pass.resolve(people, in_speech=True)
        _record(book, people, lines)


def _is_flashback(book: Book, people: ScenePeople, acting_dead: set[str]) -> bool:
    """Whether the scene opens with a jump back, or continues a flashback in time or with a dead character."""
    scene = people.scene
    if not scene.parsed.sentences:
        return False
    opening = scene.parsed.sentences[0]
    if jumps_back(opening) and (acting_dead or not only_recalls(opening)):
        return True
    before = book.scenes[scene.index - 1] if scene.index else None
    if (
        before is None
        or before.chapter != scene.chapter
        or not before.found.flashback
        or returns_to_present(opening)
    ):
        return False
    return continues_soon_after(opening) or any(stay.entity in acting_dead for stay in before.found.presence)


def _corrections(book: Book, people: ScenePeople, lines: list[QuotedLine]) -> dict[QuotedLine, str]:
    speech = people.scene.found.speech
    corrections = {}
    declared = [((start + end) // 2, name) for start, end, name in people.scene.voices.speech or () if name]
    corrected = [(offset, name) for scene, offset, name in book.hints.speakers if scene == people.scene.index]
    for offset, name in (*declared, *corrected):
        if who := character_named(book, name):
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


def _always_there(book: Book, people: ScenePeople) -> list[str]:
    return [who for name in people.scene.voices.present if (who := character_named(book, name))]


def _resolve_i_and_you(lines: list[QuotedLine]) -> None:
    for line in lines:
        for phrase in line.phrases:
            if phrase.form is PhraseForm.FIRST:
                phrase.who = line.speech.speaker
            elif phrase.form is PhraseForm.SECOND:
                phrase.who = line.speech.addressee


def _record(book: Book, people: ScenePeople, lines: list[QuotedLine]) -> None:
    scene = people.scene
    scene.narrator = people.narrator
    for line in lines:
        line.speech.addresses = address_spans(scene, line)
    scene.speaker_chances = [
        round(line.speakers.get(line.speech.speaker or "", 1.0), _DIGITS) for line in lines
    ]
    scene.listener_chances = [round(_listener_chance(line), _DIGITS) for line in lines]
    scene.guessed = {phrase.head.index for phrase in people.phrases if phrase.guessed}
    for phrase in people.phrases:
        if phrase.form is not PhraseForm.NAME:
            chances = _referent_chances(scene, phrase.apposed_to or phrase)
            scene.referent_chances[phrase.head.index] = {
                who: rounded
                for who, chance in chances.items()
                if is_entity(who) and (rounded := round(chance, _DIGITS))
            }
        if phrase.form is not PhraseForm.NAME and phrase.who and phrase.is_sure:
            kind = MentionKind.PRONOUN if phrase.form in _PRONOUNS else MentionKind.DESCRIPTION
            head = phrase.head
            scene.add_mention(ReadMention(phrase.who, head.start, head.end, kind), head.index, head.index)
    scene.found.viewpoint = find_viewpoint(book, people)


def _listener_chance(line: QuotedLine) -> float:
    """The chance that the addressee is right. It allows for one chosen as the only other person there."""
    unnamed = line.listeners.get(ANYONE, 0.0) * _ONLY_LISTENER_CHANCE
    return line.listeners.get(line.speech.addressee or "", 0.0) + unnamed if line.listeners else 1.0


def _referent_chances(scene: BookScene, phrase: Phrase) -> dict[str, float]:
    """A speaker's "I" and "you" are only as sure as who speaks to whom."""
    if phrase.quote is None or phrase.who is None or phrase.form not in (PhraseForm.FIRST, PhraseForm.SECOND):
        return phrase.referents
    chances = scene.speaker_chances if phrase.form is PhraseForm.FIRST else scene.listener_chances
    return {phrase.who: chances[phrase.quote]}
