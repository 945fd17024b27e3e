"""Find who says "I" in the narration."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import groupby

from kg.model.manuscript import viewpoint_named_by
from kg.model.names import NARRATOR
from kg.model.reading import ReadEntity
from kg.model.vocabulary import EntityType
from kg.reading.book import Book, BookScene
from kg.reading.discourse import words
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, SyntacticRole, find_people
from kg.reading.discourse.quoted_lines import find_lines
from kg.reading.scene_cache import book_wide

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


@dataclass(frozen=True, slots=True)
class _NarratorCues:
    """What one scene shows of who narrates it."""

    # In its narration: the number of tokens, of "I", "me" and "my", of subjects, and of "I" as a subject.
    tokens: int
    first_person: int
    subjects: int
    own_subjects: int
    # It has "I said" or the like.
    speaks: bool
    # Each character's score as narrator, and how often the narration makes their name a subject.
    scores: Counter[str]
    third_person_uses: Counter[str]


@dataclass(slots=True, eq=False)
class _Chapter:
    """A chapter, with the evidence of who narrates it."""

    scenes: dict[BookScene, _NarratorCues]
    # The sums over its scenes, once it has been scored.
    scores: Counter[str] = field(default_factory=Counter)
    third_person_uses: Counter[str] = field(default_factory=Counter)
    # The character who is named in the chapter's title and is never a subject of its narration.
    titled: str | None = None

    def allows(self, who: str) -> bool:
        if self.titled:
            return who == self.titled
        return self.third_person_uses[who] <= (_MAX_SELF_MENTIONS if self.scores[who] else 0)


def find_narrators(book: Book) -> None:
    """Set each scene's `narrator`."""
    characters = Characters(book)
    cues = {}
    for scene in book.scenes:
        if scene.voices.author:
            scene.narrator = characters.named(scene.voices.author)
        else:
            cues[scene] = book.cache.run(_narrator_cues, scene, book_wide(characters))
    chapters = [_Chapter(dict(group)) for _, group in groupby(cues.items(), lambda item: item[0].chapter)]
    first_person = _first_person_chapters(chapters)
    for chapter in first_person:
        _score_narrators(characters, chapter)
    first_person = [part for chapter in first_person for part in _by_narrator(characters, chapter)]
    narrators = _named_narrators(first_person)
    chosen = dict(book.hints.viewpoints)
    for chapter in first_person:
        allowed = [who for who in narrators if chapter.allows(who)]
        usual = max(allowed, key=chapter.scores.__getitem__, default=None)
        for scene, own in chapter.scenes.items():
            corrected = characters.named(chosen[scene.index]) if scene.index in chosen else None
            # A long scene with no "I" in it is third-person, even among first-person ones.
            if own.first_person or own.tokens <= _LONG_WITHOUT_I:
                _assign_narrator(book, scene, corrected or usual)
    book.cache.note_scenes_changed(scene for scene in book.scenes if scene.narrator)


def _first_person_chapters(chapters: list[_Chapter]) -> list[_Chapter]:
    found = [chapter for chapter in chapters if _is_first_person(chapter.scenes.values())]
    # In a book that is mostly first-person, so is a chapter in which the narrator only watches.
    if len(found) * 2 > len(chapters):
        return [chapter for chapter in chapters if any(own.first_person for own in chapter.scenes.values())]
    if len(found) * _RARE_FIRST_PERSON_RATIO < len(chapters):
        return [chapter for chapter in found if any(own.speaks for own in chapter.scenes.values())]
    return found


def _by_narrator(characters: Characters, chapter: _Chapter) -> list[_Chapter]:
    """Split the chapter into scenes, if two of them have narrators who each name the other in narration."""
    if len(chapter.scenes) == 1 or chapter.titled:
        return [chapter]
    parts = [_Chapter({scene: own}) for scene, own in chapter.scenes.items()]
    for part in parts:
        _score_narrators(characters, part)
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


def _paragraphs_narrator_speaks(people: ScenePeople) -> set[int]:
    """The paragraphs of dialogue that have "I said" or the like."""
    tokens = people.scene.parsed.tokens
    dialogue = {tokens[index].sentence.paragraph for index in people.scene.speech_at}
    says = (phrase.head for phrase in people.narrating if phrase.head.head.lemma in words.SPEECH_VERBS)
    return dialogue.intersection(token.sentence.paragraph for token in says)


def _is_first_person(scenes: Collection[_NarratorCues]) -> bool:
    tokens, subjects = sum(own.tokens for own in scenes), sum(own.subjects for own in scenes)
    return (
        sum(own.first_person for own in scenes) > _FIRST_PERSON_SHARE * tokens
        and sum(own.own_subjects for own in scenes) >= _FIRST_PERSON_SUBJECTS * subjects
    )


def _narrator_cues(scene: BookScene, characters: Characters) -> _NarratorCues:
    people = find_people(scene, characters)
    find_lines(people)  # It corrects the roles of the phrases in dialogue tags.
    own = {phrase.head.sentence.paragraph for phrase in people.narrating}
    speaking = _paragraphs_narrator_speaks(people)
    scores, third_person_uses = Counter[str](), Counter[str]()
    for phrase in people.phrases:
        if phrase.who is None:
            continue
        paragraph = phrase.head.sentence.paragraph
        if phrase.form is PhraseForm.NAME and phrase.quote is not None:
            scores[phrase.who] += _MIN_NARRATOR_SCORE * (scene.narrator_chance(phrase.last) >= _SURE)
        if gives_own_name(people, phrase) and (phrase.quote is None or paragraph in speaking):
            scores[phrase.who] += _INTRODUCES_SELF
        elif phrase.quote is None:
            third_person_uses[phrase.who] += phrase.role is SyntacticRole.SUBJECT
        elif phrase.role is SyntacticRole.ADDRESS and paragraph not in speaking:
            answered = paragraph + 1 in speaking or paragraph - 1 in speaking
            scores[phrase.who] += 2 if answered else bool(own & {paragraph, paragraph + 1})
    subjects = [p.form for p in people.phrases if p.quote is None and p.role is SyntacticRole.SUBJECT]
    return _NarratorCues(
        tokens=len(scene.parsed.tokens) - len(scene.speech_at),
        first_person=len(people.narrating),
        subjects=len(subjects),
        own_subjects=subjects.count(PhraseForm.FIRST),
        speaks=bool(speaking),
        scores=scores,
        third_person_uses=third_person_uses,
    )


def _score_narrators(characters: Characters, chapter: _Chapter) -> None:
    for own in chapter.scenes.values():
        chapter.scores.update(own.scores)
        chapter.third_person_uses.update(own.third_person_uses)
    titled = _named_by_heading(characters, next(iter(chapter.scenes)).chapter_title)
    if titled and not chapter.third_person_uses[titled]:
        chapter.titled = titled
        chapter.scores[titled] += _MIN_NARRATOR_SCORE


def _named_by_heading(characters: Characters, title: str) -> str | None:
    """ "3. Ann", "Chapter 3 (Ann)", "Ann's POV: The Ford"."""
    parts = _HEADING_PARTS.split(title)
    names = (viewpoint_named_by(part) or part.strip() for part in reversed(parts))
    return next(filter(None, (characters.named(name) for name in names if name)), None)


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


def _assign_narrator(book: Book, scene: BookScene, who: str | None) -> None:
    key = who or _unnamed_narrator(book)
    names = book.entities[key].names
    if NARRATOR not in names:
        names.append(NARRATOR)
    scene.narrator = key


def _unnamed_narrator(book: Book) -> str:
    entered = any(NARRATOR in entry.names for entry in book.hints.entities)
    key = (Characters(book).named(NARRATOR) if entered else None) or "(narrator)"
    return book.entities.setdefault(key, ReadEntity(key, EntityType.CHARACTER, [NARRATOR])).key
