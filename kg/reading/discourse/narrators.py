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
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole

# The share of the narration's tokens that are "I", "me" or "my". An author's asides stay well below it.
_FIRST_PERSON_SHARE = 0.012
# Of all the subjects that are people, the share that are "I". Unmarked thoughts stay below it.
_FIRST_PERSON_SUBJECTS = 0.2
# A chapter may have its own narrator's name as a subject this often: "I, Ann Vale, swear".
_MAX_SELF_MENTIONS = 1
# Where fewer than one chapter in this many says "I", it is the author's essay unless that "I" also speaks.
_RARE_FIRST_PERSON_RATIO = 10
_INTRODUCES_SELF = 5
_MIN_NARRATOR_SCORE = 2
_SURE = 0.7
# In tokens of narration.
_LONG_WITHOUT_I = 300
_HEADING_PARTS = re.compile(r"[.:,|~/()\[\]—–]| - |(?<=\d) ")


@dataclass(slots=True, eq=False)
class _Chapter:
    """A first-person chapter, with the evidence of who narrates it."""

    scenes: list[ScenePeople]
    # Each character's score as narrator, and how often the narration makes their name a subject.
    scores: Counter[str] = field(default_factory=Counter)
    third_person_uses: Counter[str] = field(default_factory=Counter)
    # The character who is named in the chapter's title and is never a subject of its narration.
    titled: str | None = None

    def allows(self, who: str) -> bool:
        if self.titled:
            return who == self.titled
        return self.third_person_uses[who] <= (_MAX_SELF_MENTIONS if self.scores[who] else 0)


def character_named(book: Book, name: str) -> str | None:
    """The key of the character with this name. An author's entry that the text never names is added."""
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


def find_narrators(book: Book, scenes: list[ScenePeople]) -> None:
    for people in scenes:
        if (author := people.scene.voices.author) and (who := character_named(book, author)):
            _set_narrator(people, who)
    _infer_narrators(book, [people for people in scenes if not people.scene.voices.author])


def _infer_narrators(book: Book, scenes: list[ScenePeople]) -> None:
    chapters = [_Chapter(list(group)) for _, group in groupby(scenes, lambda people: people.scene.chapter)]
    first_person = [chapter for chapter in chapters if _is_first_person(chapter.scenes)]
    # In a book that is mostly first-person, so is a chapter in which the narrator only watches.
    if len(first_person) * 2 > len(chapters):
        first_person = [chapter for chapter in chapters if any(map(_first_person_phrases, chapter.scenes))]
    elif len(first_person) * _RARE_FIRST_PERSON_RATIO < len(chapters):
        first_person = [
            chapter for chapter in first_person if any(map(_paragraphs_narrator_speaks, chapter.scenes))
        ]
    for chapter in first_person:
        _score_narrators(book, chapter)
    first_person = [part for chapter in first_person for part in _by_narrator(book, chapter)]
    narrators = _named_narrators(first_person)
    chosen = dict(book.hints.viewpoints)
    for chapter in first_person:
        allowed = [who for who in narrators if chapter.allows(who)]
        usual = max(allowed, key=chapter.scores.__getitem__, default=None)
        for people in chapter.scenes:
            corrected = (
                character_named(book, chosen[people.scene.index]) if people.scene.index in chosen else None
            )
            if not _is_third_person(people):
                _assign_narrator(book, people, corrected or usual)


def _by_narrator(book: Book, chapter: _Chapter) -> list[_Chapter]:
    """Split the chapter into scenes, if two of them have narrators who each name the other in narration."""
    if len(chapter.scenes) == 1 or chapter.titled:
        return [chapter]
    parts = [_Chapter([people]) for people in chapter.scenes]
    for part in parts:
        _score_narrators(book, part)
    narrators = [
        (who, part)
        for part in parts
        for who, count in part.scores.items()
        if count >= _MIN_NARRATOR_SCORE and not part.third_person_uses[who]
    ]
    alternate = any(
        hers.third_person_uses[he] and his.third_person_uses[she]
        for she, hers in narrators
        for he, his in narrators
    )
    return parts if alternate else [chapter]


def _is_third_person(people: ScenePeople) -> bool:
    """A long scene with no "I" in it, among first-person ones."""
    narration = len(people.scene.parsed.tokens) - len(people.scene.speech_at)
    return narration > _LONG_WITHOUT_I and not _first_person_phrases(people)


def _first_person_phrases(people: ScenePeople) -> list[Phrase]:
    return [phrase for phrase in people.phrases if phrase.form is PhraseForm.FIRST and phrase.quote is None]


def _paragraphs_narrator_speaks(people: ScenePeople) -> set[int]:
    """The paragraphs of dialogue that have "I said" or the like."""
    tokens = people.scene.parsed.tokens
    dialogue = {tokens[index].sentence.paragraph for index in people.scene.speech_at}
    says = (
        phrase.head
        for phrase in _first_person_phrases(people)
        if phrase.head.head.lemma in words.SPEECH_VERBS
    )
    return dialogue.intersection(token.sentence.paragraph for token in says)


def _is_first_person(scenes: list[ScenePeople]) -> bool:
    own = [phrase for people in scenes for phrase in _first_person_phrases(people)]
    tokens = sum(len(people.scene.parsed.tokens) - len(people.scene.speech_at) for people in scenes)
    subjects = [
        p for people in scenes for p in people.phrases if p.quote is None and p.role is SyntacticRole.SUBJECT
    ]
    own_subjects = sum(phrase.form is PhraseForm.FIRST for phrase in subjects)
    return len(own) > _FIRST_PERSON_SHARE * tokens and own_subjects >= _FIRST_PERSON_SUBJECTS * len(subjects)


def _score_narrators(book: Book, chapter: _Chapter) -> None:
    for people in chapter.scenes:
        own = {phrase.head.sentence.paragraph for phrase in _first_person_phrases(people)}
        speaking = _paragraphs_narrator_speaks(people)
        for phrase in people.phrases:
            if phrase.who is None:
                continue
            paragraph = phrase.head.sentence.paragraph
            if phrase.form is PhraseForm.NAME and phrase.quote is not None:
                chapter.scores[phrase.who] += _MIN_NARRATOR_SCORE * (
                    people.scene.narrator_chance(phrase.last) >= _SURE
                )
            if gives_own_name(people, phrase) and (phrase.quote is None or paragraph in speaking):
                chapter.scores[phrase.who] += _INTRODUCES_SELF
            elif phrase.quote is None:
                chapter.third_person_uses[phrase.who] += phrase.role is SyntacticRole.SUBJECT
            elif phrase.role is SyntacticRole.ADDRESS and paragraph not in speaking:
                answered = paragraph + 1 in speaking or paragraph - 1 in speaking
                chapter.scores[phrase.who] += 2 if answered else bool(own & {paragraph, paragraph + 1})
    titled = _named_by_heading(book, chapter)
    if titled and not chapter.third_person_uses[titled]:
        chapter.titled = titled
        chapter.scores[titled] += _MIN_NARRATOR_SCORE


def _named_by_heading(book: Book, chapter: _Chapter) -> str | None:
    """ "3. Ann", "Chapter 3 (Ann)", "Ann's POV: The Ford"."""
    parts = _HEADING_PARTS.split(chapter.scenes[0].scene.chapter_title)
    names = (viewpoint_named_by(part) or part.strip() for part in reversed(parts))
    return next(filter(None, (character_named(book, name) for name in names if name)), None)


def gives_own_name(people: ScenePeople, name: Phrase) -> bool:
    tokens = people.scene.parsed.tokens
    before = " ".join(token.lower for token in tokens[max(0, name.first - 3) : name.first])
    openings = ("my name is", "my name 's", "my name was", "call me", "called me", "calls me", "i am", "i 'm")
    return name.head.dep != "poss" and f" {before}".endswith(tuple(f" {words}" for words in openings))


def _named_narrators(chapters: list[_Chapter]) -> list[str]:
    """The characters who are addressed in chapters whose narration never names them, best score first."""
    narrators: list[str] = []
    while chapters:
        scores: Counter[str] = Counter()
        for chapter in chapters:
            for who, count in chapter.scores.items():
                scores[who] += count if chapter.allows(who) else 0
        who, count = (scores.most_common(1) or [("", 0)])[0]
        if count < _MIN_NARRATOR_SCORE:
            break
        narrators.append(who)
        chapters = [chapter for chapter in chapters if not chapter.allows(who)]
    return narrators


def _assign_narrator(book: Book, people: ScenePeople, who: str | None) -> None:
    key = who or _unnamed_narrator(book)
    names = book.entities[key].names
    if NARRATOR not in names:
        names.append(NARRATOR)
    _set_narrator(people, key)


def _set_narrator(people: ScenePeople, key: str) -> None:
    people.narrator = key
    for phrase in _first_person_phrases(people):
        phrase.who = key


def _unnamed_narrator(book: Book) -> str:
    entered = any(NARRATOR in entry.names for entry in book.hints.entities)
    key = (character_named(book, NARRATOR) if entered else None) or "(narrator)"
    return book.entities.setdefault(key, ReadEntity(key, EntityType.CHARACTER, [NARRATOR])).key
