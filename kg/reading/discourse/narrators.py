"""Find who says "I" in the narration."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby

from kg.model.manuscript import viewpoint_named_by
from kg.model.names import NARRATOR
from kg.model.reading import ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book
from kg.reading.discourse import words
from kg.reading.discourse.phrases import People, Phrase, PhraseForm, SyntacticRole

# The share of the narration's tokens that are "I", "me" or "my". An author's asides stay well below it.
_FIRST_PERSON_SHARE = 0.012
# Of all the subjects that are people, the share that are "I". Unmarked thoughts stay below it.
_FIRST_PERSON_SUBJECTS = 0.2
# A chapter may have its own narrator's name as a subject this often: "I, Ann Vale, swear".
_SLIPS = 1
# Where fewer than one chapter in this many says "I", it is the author's essay unless that "I" also speaks.
_RARE = 10
_INTRODUCES_SELF = 5
_ENOUGH_TO_NAME = 2
_SURE = 0.7
# In tokens of narration.
_LONG_WITHOUT_I = 300
_HEADING_PARTS = re.compile(r"[.:,|~/()\[\]—–]| - |(?<=\d) ")


@dataclass(slots=True, eq=False)
class _Chapter:
    scenes: list[People]
    # Signs that a character is the narrator, and how often the narration shows them from outside.
    signs: Counter[str] = field(default_factory=Counter)
    seen: Counter[str] = field(default_factory=Counter)
    # The character whose name is the chapter's title, and who is never shown in it.
    titled: str | None = None

    def allows(self, who: str) -> bool:
        if self.titled:
            return who == self.titled
        return self.seen[who] <= (_SLIPS if self.signs[who] else 0)


def character_named(book: Book, name: str) -> str | None:
    """One of the author's entries joins the cast here if the text itself never names it."""
    wanted = name.casefold()
    for entity in book.entities.values():
        if entity.type is EntityType.CHARACTER and wanted in map(str.casefold, entity.names):
            return entity.key
    for index, entry in enumerate(book.hints.entities):
        if entry.type is EntityType.CHARACTER and wanted in map(str.casefold, entry.names):
            entered = next((entity.key for entity in book.entities.values() if entity.known == index), None)
            key = entered or f"(entry {index})"
            return book.entities.setdefault(
                key, ReadEntity(key, entry.type, list(entry.names), known=index)
            ).key
    return None


def find_narrators(book: Book, scenes: list[People]) -> None:
    for people in scenes:
        if (author := people.scene.voices.author) and (who := character_named(book, author)):
            _narrate(people, who)
    _infer_narrators(book, [people for people in scenes if not people.scene.voices.author])


def _infer_narrators(book: Book, scenes: list[People]) -> None:
    chapters = [_Chapter(list(group)) for _, group in groupby(scenes, lambda people: people.scene.chapter)]
    told = [chapter for chapter in chapters if _is_first_person(chapter.scenes)]
    # In a book that is mostly first-person, so is a chapter in which the narrator only watches.
    if len(told) * 2 > len(chapters):
        told = [chapter for chapter in chapters if any(map(_narrating, chapter.scenes))]
    elif len(told) * _RARE < len(chapters):
        told = [chapter for chapter in told if any(map(_speaking, chapter.scenes))]
    for chapter in told:
        _weigh(book, chapter)
    told = [part for chapter in told for part in _by_narrator(book, chapter)]
    narrators = _named_narrators(told)
    chosen = dict(book.hints.viewpoints)
    for chapter in told:
        allowed = [who for who in narrators if chapter.allows(who)]
        usual = max(allowed, key=chapter.signs.__getitem__, default=None)
        for people in chapter.scenes:
            corrected = (
                character_named(book, chosen[people.scene.index]) if people.scene.index in chosen else None
            )
            if not _is_third_person(people):
                _appoint(book, people, corrected or usual)


def _by_narrator(book: Book, chapter: _Chapter) -> list[_Chapter]:
    """Its scenes one by one, if two of them have narrators who each show the other from outside."""
    if len(chapter.scenes) == 1 or chapter.titled:
        return [chapter]
    parts = [_Chapter([people]) for people in chapter.scenes]
    for part in parts:
        _weigh(book, part)
    tellers = [
        (who, part)
        for part in parts
        for who, count in part.signs.items()
        if count >= _ENOUGH_TO_NAME and not part.seen[who]
    ]
    alternate = any(hers.seen[he] and his.seen[she] for she, hers in tellers for he, his in tellers)
    return parts if alternate else [chapter]


def _is_third_person(people: People) -> bool:
    """A long scene with no "I" in it, among first-person ones."""
    narration = len(people.scene.parsed.tokens) - len(people.scene.speech_at)
    return narration > _LONG_WITHOUT_I and not _narrating(people)


def _narrating(people: People) -> list[Phrase]:
    return [phrase for phrase in people.phrases if phrase.form is PhraseForm.FIRST and phrase.quote is None]


def _speaking(people: People) -> set[int]:
    """The paragraphs of dialogue that have "I said" or the like."""
    tokens = people.scene.parsed.tokens
    dialogue = {tokens[index].sentence.paragraph for index in people.scene.speech_at}
    says = (phrase.head for phrase in _narrating(people) if phrase.head.head.lemma in words.SPEECH_VERBS)
    return dialogue.intersection(token.sentence.paragraph for token in says)


def _is_first_person(scenes: list[People]) -> bool:
    own = [phrase for people in scenes for phrase in _narrating(people)]
    tokens = sum(len(people.scene.parsed.tokens) - len(people.scene.speech_at) for people in scenes)
    subjects = [
        p for people in scenes for p in people.phrases if p.quote is None and p.role is SyntacticRole.SUBJECT
    ]
    own_subjects = sum(phrase.form is PhraseForm.FIRST for phrase in subjects)
    return len(own) > _FIRST_PERSON_SHARE * tokens and own_subjects >= _FIRST_PERSON_SUBJECTS * len(subjects)


def _weigh(book: Book, chapter: _Chapter) -> None:
    for people in chapter.scenes:
        own = {phrase.head.sentence.paragraph for phrase in _narrating(people)}
        speaking = _speaking(people)
        for phrase in people.phrases:
            if phrase.who is None:
                continue
            paragraph = phrase.head.sentence.paragraph
            if phrase.form is PhraseForm.NAME and phrase.quote is not None:
                chapter.signs[phrase.who] += _ENOUGH_TO_NAME * (
                    people.scene.narrator_chance(phrase.last) >= _SURE
                )
            if gives_own_name(people, phrase) and (phrase.quote is None or paragraph in speaking):
                chapter.signs[phrase.who] += _INTRODUCES_SELF
            elif phrase.quote is None:
                chapter.seen[phrase.who] += phrase.role is SyntacticRole.SUBJECT
            elif phrase.role is SyntacticRole.ADDRESS and paragraph not in speaking:
                answered = paragraph + 1 in speaking or paragraph - 1 in speaking
                chapter.signs[phrase.who] += 2 if answered else bool(own & {paragraph, paragraph + 1})
    titled = _named_by_heading(book, chapter)
    if titled and not chapter.seen[titled]:
        chapter.titled = titled
        chapter.signs[titled] += _ENOUGH_TO_NAME


def _named_by_heading(book: Book, chapter: _Chapter) -> str | None:
    """ "3. Ann", "Chapter 3 (Ann)", "Ann's POV: The Ford"."""
    parts = _HEADING_PARTS.split(chapter.scenes[0].scene.chapter_title)
    names = (viewpoint_named_by(part) or part.strip() for part in reversed(parts))
    return next(filter(None, (character_named(book, name) for name in names if name)), None)


def gives_own_name(people: People, name: Phrase) -> bool:
    tokens = people.scene.parsed.tokens
    before = " ".join(token.lower for token in tokens[max(0, name.first - 3) : name.first])
    openings = ("my name is", "my name 's", "my name was", "call me", "called me", "calls me", "i am", "i 'm")
    return name.head.dep != "poss" and f" {before}".endswith(tuple(f" {words}" for words in openings))


def _named_narrators(chapters: list[_Chapter]) -> list[str]:
    """Those who are addressed in chapters whose narration never shows them, best attested first."""
    narrators: list[str] = []
    while chapters:
        signs: Counter[str] = Counter()
        for chapter in chapters:
            for who, count in chapter.signs.items():
                signs[who] += count if chapter.allows(who) else 0
        who, count = (signs.most_common(1) or [("", 0)])[0]
        if count < _ENOUGH_TO_NAME:
            break
        narrators.append(who)
        chapters = [chapter for chapter in chapters if not chapter.allows(who)]
    return narrators


def _appoint(book: Book, people: People, who: str | None) -> None:
    key = who or _unnamed_narrator(book)
    names = book.entities[key].names
    if NARRATOR not in names:
        names.append(NARRATOR)
    _narrate(people, key)


def _narrate(people: People, key: str) -> None:
    people.narrator = key
    for phrase in _narrating(people):
        phrase.who = key


def _unnamed_narrator(book: Book) -> str:
    entered = any(NARRATOR in entry.names for entry in book.hints.entities)
    key = (character_named(book, NARRATOR) if entered else None) or "(narrator)"
    return book.entities.setdefault(key, ReadEntity(key, EntityType.CHARACTER, [NARRATOR])).key
