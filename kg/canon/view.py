"""A story as it stands at one position."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from kg.canon.concordance import hits, quantities, voices
from kg.canon.exporting.saving import Export
from kg.canon.first_look.items import first_look
from kg.canon.jobs import profiles_for
from kg.canon.knowledge import context, exposure, secrets
from kg.canon.style.sheet import style_sheet
from kg.canon.summaries.recap import recap
from kg.canon.summaries.scene_summaries import outline, story_timeline
from kg.canon.threads.loose_threads import loose_threads
from kg.canon.views import beliefs, dependencies, excerpts, facts, profiles, scenes, search, time_travel
from kg.canon.views.relationships import path_between, relationships
from kg.canon.views.view_filter import ViewFilter, ViewOptions, consistently
from kg.graph.store import Store
from kg.model.answers import Answer, Context, Knowledge
from kg.model.bible import (
    Belief,
    Chapter,
    Conflict,
    Dependency,
    Entity,
    Excerpt,
    Fact,
    Profile,
    Scene,
    SearchHit,
    Speech,
)
from kg.model.concordance import Concordance, FormOfAddress, Quantity
from kg.model.first_look import LookItem
from kg.model.style import StyleSheet
from kg.model.summaries import SceneSummary, SummaryLine
from kg.model.threads import LooseThread
from kg.model.time_travel import Difference, State, TimelineEntry, World
from kg.model.vocabulary import EntityType

if TYPE_CHECKING:
    from kg.canon.exporting.formats import Writer

T = TypeVar("T")


class View:
    """Read-only queries on a story at one position. Each reads the latest revision. See `Story.view`."""

    def __init__(self, store: Store, story: str, options: ViewOptions) -> None:
        self._store = store
        self._story = story
        self._options = options

    def chapters(self) -> list[Chapter]:
        return self._read(scenes.chapters)

    def scenes(self, position: str | int) -> list[Scene]:
        """One scene, or those of a chapter."""
        return self._read(lambda view_filter: scenes.scenes_at(view_filter, position))

    def outline(self) -> list[SceneSummary]:
        """A summary of each scene, in reading order."""
        return self._read(outline)

    def story_timeline(self) -> list[SceneSummary]:
        """The outline, in the order in which the scenes happen."""
        return self._read(story_timeline)

    def recap(self) -> list[SummaryLine]:
        """The story so far, in at most 20 lines."""
        return self._read(recap)

    def speech(self, position: str | int) -> list[Speech]:
        return self._read(
            lambda view_filter: scenes.speech(
                view_filter, (scene.id for scene in scenes.find_scenes(view_filter, position))
            )
        )

    def entities(self, type: EntityType | str | None = None) -> list[Entity]:
        """Most-mentioned first."""
        found = self._read(lambda view_filter: view_filter.cast.entities.values())
        wanted = None if type is None else EntityType.parse(type)
        return [entity for entity in found if wanted in (None, entity.type)]

    def entity(self, name: str) -> Entity:
        """By id, name or alias."""
        return self._read(lambda view_filter: view_filter.cast.find(name))

    def profile(self, name: str) -> Profile:
        """An entity with its synopsis, fate, family, facts, claims and excerpts, the weightiest first."""
        return self._read(lambda view_filter: profiles.profile(view_filter, name))

    def facts(self, name: str | None = None, *, ended: bool = False) -> list[Fact]:
        """Of one entity or of all, in the order told. `ended` adds those that no longer hold."""

        def read(view_filter: ViewFilter) -> list[Fact]:
            entities = view_filter.cast.entities if name is None else [view_filter.cast.find(name).id]
            return facts.once_each(facts.facts_about(view_filter, entities, ended=ended))

        return self._read(read)

    def relationships(self, name: str, *, ended: bool = False) -> list[Fact]:
        """The facts that relate an entity to others, whichever is their subject."""
        return self._read(
            lambda view_filter: relationships(view_filter, [view_filter.cast.find(name).id], ended=ended)
        )

    def path(self, start: str, end: str) -> list[Fact] | None:
        """A shortest chain of relationships between two entities. None if there is none."""
        return self._read(lambda view_filter: path_between(view_filter, start, end))

    def excerpts(self, name: str | None = None) -> list[Excerpt]:
        """The book's sentences about one entity or about all, the weightiest first."""

        def read(view_filter: ViewFilter) -> list[Excerpt]:
            entities = view_filter.cast.entities if name is None else [view_filter.cast.find(name).id]
            return excerpts.excerpts_about(view_filter, entities)

        return self._read(read)

    def conflicts(self) -> list[Conflict]:
        return self._read(facts.conflicts)

    def search(self, text: str, *, limit: int = 10, words_only: bool = False) -> list[SearchHit]:
        """By words and by meaning. With `words_only` it needs no model, and indexes nothing first."""
        return self._read(
            lambda view_filter: search.search(view_filter, text, limit=limit, words_only=words_only)
        )

    def find(
        self,
        text: str,
        *,
        all_names: bool = False,
        whole_words: bool = False,
        narration: bool = False,
        speaker: str | None = None,
    ) -> Concordance:
        """Every exact hit. Text in lower case matches any case. With `all_names`, it names an entity."""
        query = hits.HitQuery(text, all_names, whole_words, narration, speaker)
        return self._read(lambda view_filter: hits.concordance(view_filter, query))

    def lines(self, name: str) -> Concordance:
        """All that one character says."""
        return self._read(lambda view_filter: voices.lines_of(view_filter, name))

    def forms_of_address(self, name: str | None = None) -> list[FormOfAddress]:
        """Who calls whom what: everyone, or by and to one character."""
        return self._read(lambda view_filter: voices.forms_of_address(view_filter, name))

    def numbers(self, name: str | None = None) -> list[Quantity]:
        """The quantities stated of each entity. With a name, also those beside a mention of it."""
        return self._read(lambda view_filter: quantities.quantities_of(view_filter, name))

    def style_sheet(self) -> StyleSheet:
        return self._read(style_sheet)

    def loose_threads(self) -> list[LooseThread]:
        """People, objects and aims that never return, and what is relied on before it is introduced."""
        return self._read(loose_threads)

    def first_look(self) -> list[LookItem]:
        """The main people, their families and their fates, for the author to confirm."""
        return self._read(first_look)

    def state(self, name: str) -> State:
        return self._read(lambda view_filter: time_travel.state(view_filter, name))

    def world(self) -> World:
        return self._read(time_travel.world)

    def timeline(self, name: str) -> list[TimelineEntry]:
        return self._read(lambda view_filter: time_travel.timeline(view_filter, name))

    def changes_since(self, earlier: str | int) -> Difference:
        return self._read(lambda view_filter: time_travel.difference(view_filter, earlier))

    def beliefs(self, name: str, *, ended: bool = False) -> list[Belief]:
        """The weightiest first. With `ended`, all that they ever believed, in the order learned."""

        def read(view_filter: ViewFilter) -> list[Belief]:
            holder = view_filter.cast.find(name).id
            return (
                beliefs.beliefs_of(view_filter, [holder], ended=True)
                if ended
                else beliefs.ranked_beliefs(view_filter, holder)
            )

        return self._read(read)

    def knows(self, name: str, about: str) -> Knowledge:
        """Whether a character knows about something, since when, how and from whom."""
        return self._read(lambda view_filter: exposure.knows(view_filter, name, about))

    def who_knows(self, about: str) -> list[Knowledge]:
        """The earliest to know first."""
        return self._read(lambda view_filter: exposure.who_knows(view_filter, about))

    def unknown_to(self, name: str, *, limit: int = 10) -> list[Fact]:
        """What the reader knows and a character does not, the weightiest first."""
        return self._read(lambda view_filter: secrets.unknown_to(view_filter, name, limit=limit))

    def ask(self, question: str, *, llm: str | None = None) -> Answer:
        """Answer a question in plain words.

        With `llm`, that language model answers from the same evidence, and may search for more.
        """
        from kg.canon.ask.answering import ask

        if llm is None:
            return self._read(lambda view_filter: ask(view_filter, question))
        from kg.canon.ask.model_answers import ModelAnswerer

        answerer = ModelAnswerer(profiles_for(llm))
        return self._read(lambda view_filter: answerer.ask(view_filter, question))

    def context(
        self, text: str, *, character: str | None = None, budget: int = context.DEFAULT_BUDGET
    ) -> Context:
        """What bears on a passage, in at most `budget` characters. With a character, only what they know.

        It is spoiler-safe unless the view was made with `spoiler_safe=False`.
        """
        options = replace(self._options, spoiler_safe=self._options.spoiler_safe is not False)
        return consistently(
            self._store,
            self._story,
            options,
            lambda view_filter: context.context(view_filter, text, character, budget),
        )

    def dependencies(self, position: str | int) -> list[Dependency]:
        return self._read(
            lambda view_filter: dependencies.dependencies_of(
                view_filter, (s.id for s in scenes.find_scenes(view_filter, position))
            )
        )

    def export(self, *, character: str | None = None) -> dict[str, Any]:
        """As a story file. With a character, only what they have been exposed to."""
        from kg.canon.exporting.story_file import export_story

        return self._read(lambda view_filter: export_story(view_filter, character))

    def export_as(
        self,
        format: str,
        *,
        character: str | None = None,
        more: "Mapping[str, tuple[Writer, bool]] | None" = None,
    ) -> Export:
        """As json, lorebook, markdown, obsidian, csv or docx. With a character it is spoiler-safe by default.

        `more` adds formats: by name, the writer and whether it makes a folder.
        """
        from kg.canon.exporting.formats import export_as

        options = self._options
        if character and options.spoiler_safe is None:
            options = replace(options, spoiler_safe=True)
        return consistently(
            self._store,
            self._story,
            options,
            lambda view_filter: export_as(view_filter, format, character, more),
        )

    def _read(self, read: Callable[[ViewFilter], T]) -> T:
        return consistently(self._store, self._story, self._options, read)
