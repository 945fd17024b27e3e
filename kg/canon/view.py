"""A story as it stands at one position."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from kg.canon import (
    beliefs,
    context,
    dependencies,
    excerpts,
    exposure,
    exposure_secrets,
    facts,
    profiles,
    scenes,
    search,
    time_travel,
)
from kg.canon.export_files import Export
from kg.canon.jobs import profiles_for
from kg.canon.lens import Lens, Vantage, consistently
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
from kg.model.time_travel import Difference, State, TimelineEntry, World
from kg.model.vocabulary import EntityType

if TYPE_CHECKING:
    from kg.canon.exports import Writer

T = TypeVar("T")


class View:
    """Each call reads one whole revision: the latest. Get one from `Story.view`."""

    def __init__(self, store: Store, story: str, vantage: Vantage) -> None:
        self._store = store
        self._story = story
        self._vantage = vantage

    def chapters(self) -> list[Chapter]:
        return self._read(scenes.chapters)

    def scenes(self, position: str | int) -> list[Scene]:
        """One scene, or those of a chapter."""
        return self._read(lambda lens: scenes.scenes_at(lens, position))

    def speech(self, position: str | int) -> list[Speech]:
        return self._read(
            lambda lens: scenes.speech(lens, (stop.id for stop in scenes.stops_at(lens, position)))
        )

    def entities(self, type: EntityType | None = None) -> list[Entity]:
        """Most-mentioned first."""
        found = self._read(lambda lens: lens.roster.entities.values())
        return [entity for entity in found if type in (None, entity.type)]

    def entity(self, name: str) -> Entity:
        """By id, name or alias."""
        return self._read(lambda lens: lens.roster.find(name))

    def profile(self, name: str) -> Profile:
        """An entity with its synopsis, fate, family, facts, claims and excerpts, the weightiest first."""
        return self._read(lambda lens: profiles.profile(lens, name))

    def facts(self, name: str | None = None, *, ended: bool = False) -> list[Fact]:
        """Of one entity or of all, in the order told. `ended` adds those that no longer hold."""

        def read(lens: Lens) -> list[Fact]:
            entities = lens.roster.entities if name is None else [lens.roster.find(name).id]
            return facts.once_each(facts.facts_about(lens, entities, ended=ended))

        return self._read(read)

    def excerpts(self, name: str | None = None) -> list[Excerpt]:
        """The book's sentences about one entity or about all, the weightiest first."""

        def read(lens: Lens) -> list[Excerpt]:
            entities = lens.roster.entities if name is None else [lens.roster.find(name).id]
            return excerpts.excerpts_about(lens, entities)

        return self._read(read)

    def conflicts(self) -> list[Conflict]:
        return self._read(facts.conflicts)

    def search(self, text: str, *, limit: int = 10) -> list[SearchHit]:
        return self._read(lambda lens: search.search(lens, text, limit=limit))

    def state(self, name: str) -> State:
        return self._read(lambda lens: time_travel.state(lens, name))

    def world(self) -> World:
        return self._read(time_travel.world)

    def timeline(self, name: str) -> list[TimelineEntry]:
        return self._read(lambda lens: time_travel.timeline(lens, name))

    def changes_since(self, earlier: str | int) -> Difference:
        return self._read(lambda lens: time_travel.difference(lens, earlier))

    def beliefs(self, name: str, *, ended: bool = False) -> list[Belief]:
        """The weightiest first. With `ended`, all that they ever believed, in the order learned."""

        def read(lens: Lens) -> list[Belief]:
            holder = lens.roster.find(name).id
            return (
                beliefs.beliefs_of(lens, [holder], ended=True)
                if ended
                else beliefs.ranked_beliefs(lens, holder)
            )

        return self._read(read)

    def knows(self, name: str, about: str) -> Knowledge:
        """Whether a character knows about something, since when, how and from whom."""
        return self._read(lambda lens: exposure.knows(lens, name, about))

    def who_knows(self, about: str) -> list[Knowledge]:
        """The earliest to know first."""
        return self._read(lambda lens: exposure.who_knows(lens, about))

    def unknown_to(self, name: str, *, limit: int = 10) -> list[Fact]:
        """What the reader knows and a character does not, the weightiest first."""
        return self._read(lambda lens: exposure_secrets.unknown_to(lens, name, limit=limit))

    def ask(self, question: str, *, llm: str | None = None) -> Answer:
        """Answer a question in plain words. Unless `spoiler_safe` was asked for, it is the author's view.

        With `llm`, that Ollama model sums the answer up in a first line.
        """
        from kg.canon.asking.answering import ask

        models = None if llm is None else profiles_for(llm)
        vantage = replace(self._vantage, spoiler_safe=bool(self._vantage.spoiler_safe))
        answer = consistently(self._store, self._story, vantage, lambda lens: ask(lens, question))
        if models is None:
            return answer
        from kg.canon.asking.wording import worded

        return worded(answer, models)

    def context(
        self, text: str, *, character: str | None = None, budget: int = context.DEFAULT_BUDGET
    ) -> Context:
        """What bears on a passage, in at most `budget` characters. With a character, only what they know.

        It is spoiler-safe unless the view was made with `spoiler_safe=False`.
        """
        vantage = replace(self._vantage, spoiler_safe=self._vantage.spoiler_safe is not False)
        return consistently(
            self._store, self._story, vantage, lambda lens: context.context(lens, text, character, budget)
        )

    def dependencies(self, position: str | int) -> list[Dependency]:
        return self._read(
            lambda lens: dependencies.dependencies_of(lens, (s.id for s in scenes.stops_at(lens, position)))
        )

    def export(self, *, character: str | None = None) -> dict[str, Any]:
        """As a story file. With a character, only what they have been exposed to."""
        from kg.canon.exporting import export_story

        return self._read(lambda lens: export_story(lens, character))

    def export_as(
        self,
        format: str,
        *,
        character: str | None = None,
        more: "Mapping[str, tuple[Writer, bool]] | None" = None,
    ) -> Export:
        """As json, lorebook, markdown, obsidian or csv. With a character it is spoiler-safe by default.

        `more` adds formats: by name, the writer and whether it makes a folder.
        """
        from kg.canon.exports import export_as

        vantage = self._vantage
        if character and vantage.spoiler_safe is None:
            vantage = replace(vantage, spoiler_safe=True)
        return consistently(
            self._store, self._story, vantage, lambda lens: export_as(lens, format, character, more)
        )

    def _read(self, read: Callable[[Lens], T]) -> T:
        return consistently(self._store, self._story, self._vantage, read)
