"""Tools that read one view of a story. Each docstring is the description that the assistant sees."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kg.canon.base import result_text
from kg.canon.knowledge.context import DEFAULT_BUDGET
from kg.canon.views.profile_text import profile_lines
from kg.mcp.access import StoryAccess
from kg.mcp.arguments import At, EntityName, Everything, OneOrAll, Page, Position, StoryName
from kg.mcp.replies import PAGE_CHARACTERS, outline_lines, paged, reply, scene_lines
from kg.model.answers import Line
from kg.model.bible import Entity
from kg.model.errors import BadInputError
from kg.model.text import counted, listed
from kg.model.vocabulary import Category, EntityType


class Lookups:
    """The tools that a spoiler-safe server offers too."""

    def __init__(self, access: StoryAccess) -> None:
        self._access = access

    def tools(self) -> list[Callable[..., str]]:
        return [
            self.list_stories,
            self.get_outline,
            self.list_entities,
            self.ask,
            self.search,
            self.get_entity,
            self.get_scene,
            self.get_state,
            self.get_relationships,
            self.get_knowledge,
            self.get_writing_context,
        ]

    def list_stories(self, page: Page = 1) -> str:
        """List the stories that this server offers. The other tools take one of these names as `story`."""
        only = self._access.only
        if only and self._access.limit is not None:
            return f"{only.name}: spoiler-safe, up to the end of position {self._access.limit}"
        lines = (
            Line(f"{story.name}: {counted(story.chapters, 'chapter')}, {counted(story.words, 'word')}", 0)
            for story in self._access.library.stories()
            if only is None or story.name == only.name
        )
        return reply(lines, page)

    def get_outline(self, story: StoryName = None, at: At = None, page: Page = 1) -> str:
        """List the scenes in reading order, each with its chapter, who is in it and a summary.

        A chapter's number or title and a scene's id, in square brackets, are positions for the other tools.
        """
        scenes = self._access.view(story, at).outline()
        return reply((line for scene in scenes for line in outline_lines(scene)), page, ids=True)

    def list_entities(
        self, story: StoryName = None, type: EntityType | None = None, at: At = None, page: Page = 1
    ) -> str:
        """List the characters, places, things and so on, with their other names, the most mentioned first."""
        return reply(map(_entity_line, self._access.view(story, at).entities(type)), page)

    def ask(
        self,
        question: Annotated[str, Field(description='One short question: "Who has the key in chapter 3?"')],
        story: StoryName = None,
        at: At = None,
        page: Page = 1,
    ) -> str:
        """Answer a question about the story, with quotes. Start here.

        The first line says how far to trust the answer: it is plain, or "likely", or says that there is no
        answer or no sign of one. Judge the quotes yourself, and try `search` if they do not settle it.
        """
        answer = self._access.view(story, at).ask(question)
        return paged("\n".join(filter(None, [answer.text, answer.warning])), page)

    def search(
        self,
        text: Annotated[str, Field(description="A few words, or a description of what happens.")],
        story: StoryName = None,
        at: At = None,
        limit: Annotated[int, Field(ge=1, le=50, description="The most hits.")] = 10,
        page: Page = 1,
    ) -> str:
        """Search names, facts and passages by words and by meaning. The best hits come first, with quotes."""
        return reply(map(result_text.hit_line, self._access.view(story, at).search(text, limit=limit)), page)

    def get_entity(
        self,
        name: EntityName,
        story: StoryName = None,
        at: At = None,
        category: Annotated[Category | None, Field(description="Show all of this category only.")] = None,
        all: Everything = False,
        page: Page = 1,
    ) -> str:
        """Show the bible's entry for a character, place or thing: names, fate, family and facts, with quotes.

        An excerpt is a sentence that only seems to bear on it. What characters say is listed apart, and may
        be untrue. Ids are in square brackets.
        """
        profile = self._access.view(story, at).profile(name)
        return reply(profile_lines(profile, everything=all, category=category), page, ids=True)

    def get_scene(self, position: Position, story: StoryName = None, page: Page = 1) -> str:
        """Read the full text of a scene or chapter, with who is in each scene and what it assumes."""
        view = self._access.view(story)
        scenes, needs = view.scenes(position), view.dependencies(position)
        return reply((line for scene in scenes for line in scene_lines(scene, needs)), page, ids=True)

    def get_state(
        self,
        name: OneOrAll = None,
        story: StoryName = None,
        at: At = None,
        all: Everything = False,
        page: Page = 1,
    ) -> str:
        """Show who is alive, where they are, what they hold and how they are related, at a position."""
        view, limit = self._access.view(story, at), None if all else result_text.SHORT_LIST
        if name:
            return reply(result_text.state_lines(view.state(name), limit), page)
        return reply(result_text.world_lines(view.world(), limit), page)

    def get_relationships(
        self, name: OneOrAll = None, story: StoryName = None, at: At = None, page: Page = 1
    ) -> str:
        """List who is related to whom: family, friends, enemies, members and owners, a line for each tie.

        It gives no quotes: `get_state` and `get_entity` have those.
        """
        view = self._access.view(story, at)
        ties = result_text.one_way([view.state(name)] if name else view.world().states)
        return reply((replace(result_text.fact_line(fact, 0), evidence=None) for fact in ties), page)

    def get_knowledge(
        self,
        character: Annotated[str | None, Field(description="A name, alias or id.")] = None,
        about: Annotated[str | None, Field(description='What there is to know: "the forged will".')] = None,
        story: StoryName = None,
        at: At = None,
        page: Page = 1,
    ) -> str:
        """Show who knows what at a position, with quotes.

        With `character` and `about`: whether they know it, since when and from whom. With only `about`: all
        who know it. With only `character`: their main beliefs, true and false.
        """
        view = self._access.view(story, at)
        if character and about:
            return reply(result_text.knowledge_lines(view.knows(character, about)), page)
        if about:
            return reply(result_text.knower_lines(view.who_knows(about), None), page)
        if character:
            return reply(result_text.belief_lines(view.beliefs(character), result_text.SHORT_LIST), page)
        raise BadInputError("Give `character`, `about` or both.")

    def get_writing_context(
        self,
        text: Annotated[str, Field(description="A plan or the opening of the scene. Name who is in it.")],
        story: StoryName = None,
        at: At = None,
        character: Annotated[str | None, Field(description="Give only what this character knows.")] = None,
        budget: Annotated[
            int, Field(ge=1, le=PAGE_CHARACTERS, description="The most characters to return.")
        ] = DEFAULT_BUDGET,
    ) -> str:
        """Get the facts to respect when you write a scene. Set `at` to the position just before it.

        It gives only what the reader has been told by then, and none of the author's private notes.
        """
        context = self._access.view(story, at).context(text, character=character, budget=budget)
        return context.text or "Nothing was found. Name who is in the scene, or raise `budget`."


def _entity_line(entity: Entity) -> Line:
    aliases = f", also called {listed(entity.aliases)}" if entity.aliases else ""
    return Line(f"{entity.name} ({entity.type}, {counted(entity.mentions, 'mention')}){aliases}", 0)
