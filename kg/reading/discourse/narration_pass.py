"""The first pass over a scene: resolve its narration, and collect what the second needs of the book."""

from dataclasses import dataclass

from kg.reading.book import BookScene
from kg.reading.discourse.characters import Characters
from kg.reading.discourse.phrases import Phrase, PhraseForm, ScenePeople, find_people
from kg.reading.discourse.quoted_lines import QuotedLine, find_lines
from kg.reading.discourse.recent_people import EarlierReferent
from kg.reading.discourse.referents import Ranker, ReferentResolver, shipped_ranker
from kg.reading.discourse.relations import Description, KnownRelations, find_descriptions
from kg.reading.discourse.speech_styles import SpokenWords, spoken_words
from kg.reading.discourse.viewpoints import guess_viewpoint

# By the index of a phrase's head: its `who`, `chances` and `guessed`, and the head of its `apposed_to`.
Resolutions = dict[int, tuple[str | None, dict[str, float], bool, int | None]]


@dataclass(frozen=True, slots=True)
class SceneSetting:
    """What both passes are told of a scene, besides its text."""

    # A new chapter, unlike a chat's next message, may be about anyone, so it has to name them.
    starts_afresh: bool
    # The author's choice of viewpoint character.
    viewpoint: str | None
    # An offset in each line whose speaker the author gave, with that speaker's name.
    speakers: list[tuple[int, str]]
    # It replaces the shipped weights.
    rank: Ranker | None

    def resolver(
        self, people: ScenePeople, relations: KnownRelations, recent: list[EarlierReferent]
    ) -> ReferentResolver:
        if self.starts_afresh:
            named = {phrase.who for phrase in people.phrases if phrase.form is PhraseForm.NAME}
            recent = [referent for referent in recent if referent.who in named]
        viewpoint = guess_viewpoint(people, self.viewpoint)
        rank = self.rank or shipped_ranker()
        return ReferentResolver(people.characters, relations, rank, recent, viewpoint)


@dataclass(frozen=True, slots=True)
class Narration:
    resolutions: Resolutions
    descriptions: list[Description]
    spoken: SpokenWords
    # For the first pass over the next scene.
    recent: list[EarlierReferent]


def resolve_narration(
    scene: BookScene,
    setting: SceneSetting,
    recent: list[EarlierReferent],
    characters: Characters,
    relations: KnownRelations,
) -> Narration:
    people, lines = people_and_lines(scene, characters, {})
    recent = setting.resolver(people, relations, recent).resolve(people, in_speech=False)
    resolutions: Resolutions = {}
    for phrase in filter(_is_resolved_here, people.phrases):
        apposed_to = phrase.apposed_to.head.index if phrase.apposed_to else None
        resolutions[phrase.head.index] = phrase.who, phrase.chances, phrase.guessed, apposed_to
    return Narration(resolutions, list(find_descriptions(people)), spoken_words(lines), recent)


def people_and_lines(
    scene: BookScene, characters: Characters, resolutions: Resolutions
) -> tuple[ScenePeople, list[QuotedLine]]:
    """The scene's phrases and quoted lines, with the resolutions filled in."""
    people = find_people(scene, characters)
    lines = find_lines(people)
    people.set_narrator(scene.narrator)
    for index, (who, chances, guessed, apposed_to) in resolutions.items():
        phrase = people.at[index]
        phrase.who, phrase.chances, phrase.guessed = who, chances, guessed
        phrase.apposed_to = None if apposed_to is None else people.at[apposed_to]
    return people, lines


def _is_resolved_here(phrase: Phrase) -> bool:
    return phrase.quote is None and phrase.form not in (PhraseForm.NAME, PhraseForm.FIRST, PhraseForm.SECOND)
