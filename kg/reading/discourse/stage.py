"""Run the steps that follow people through the story."""

from bisect import bisect_right

from kg.model.reading import Mention, MentionKind
from kg.reading.book import Book
from kg.reading.discourse.addressing import find_addressed
from kg.reading.discourse.lapses import goes_back
from kg.reading.discourse.letters import sort_lines
from kg.reading.discourse.narrators import character_named, find_narrators, find_viewpoint
from kg.reading.discourse.phrases import Form, People, find_people
from kg.reading.discourse.presence import find_presence
from kg.reading.discourse.referents import Ranker, Resolver, shipped_ranker
from kg.reading.discourse.relations import Relations
from kg.reading.discourse.speakers import Speakers
from kg.reading.discourse.tags import Line, find_lines
from kg.reading.discourse.things import resolve_things

_PRONOUNS = (Form.FIRST, Form.SECOND, Form.THIRD)


def follow_people(book: Book, rank: Ranker | None = None) -> None:
    """Fill in narrators, pronouns, speakers, presence and hearers. `rank` replaces the shipped weights."""
    rank = rank or shipped_ranker()
    scenes = [find_people(book, scene) for scene in book.scenes]
    dialogue = [find_lines(people) for people in scenes]
    find_narrators(book, scenes)
    relations = Relations(book.entities.values())

    # Pronouns and speakers each help to find the other, so the narration is resolved before and after.
    first_pass = Resolver(book, relations, rank)
    for people in scenes:
        first_pass.resolve(people, in_speech=False)
        relations.learn(people)
    second_pass = Resolver(book, relations, rank)
    speakers = Speakers(book, dialogue)
    dead: set[str] = set()
    for people, lines in zip(scenes, dialogue, strict=True):
        people.scene.found.flashback = any(map(goes_back, people.scene.parsed.sentences[:1]))
        find_addressed(people, lines, relations)
        sort_lines(book, people, lines)
        speakers.attribute(people, lines, _corrections(book, people, lines))
        find_presence(people, lines, dead)
        _resolve_i_and_you(lines)
        second_pass.resolve(people, in_speech=True)
        _record(book, people)


def _corrections(book: Book, people: People, lines: list[Line]) -> dict[Line, str]:
    speech = people.scene.found.speech
    corrections = {}
    for scene, offset, name in book.hints.speakers:
        if scene == people.scene.index and (who := character_named(book, name)):
            index = bisect_right(speech, offset, key=lambda span: span.start) - 1
            if index >= 0 and offset <= speech[index].end:
                corrections[lines[index]] = who
    return corrections


def _resolve_i_and_you(lines: list[Line]) -> None:
    for line in lines:
        for phrase in line.phrases:
            if phrase.form is Form.FIRST:
                phrase.who = line.speech.speaker
            elif phrase.form is Form.SECOND:
                phrase.who = line.speech.addressee


def _record(book: Book, people: People) -> None:
    scene = people.scene
    for phrase in people.phrases:
        if phrase.form is not Form.NAME and phrase.who and phrase.is_sure:
            kind = MentionKind.PRONOUN if phrase.form in _PRONOUNS else MentionKind.DESCRIPTION
            head = phrase.head
            scene.add_mention(Mention(phrase.who, head.start, head.end, kind), head.index, head.index)
    resolve_things(book, people)
    scene.found.viewpoint = find_viewpoint(book, people)
