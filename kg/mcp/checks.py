"""Tools that draw on the whole story. Each docstring is the description that the assistant sees."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from kg.canon.retcons.report_text import retcon_lines
from kg.mcp.access import StoryAccess
from kg.mcp.arguments import After, Before, Everything, Page, StoryName
from kg.mcp.replies import check_lines, reply
from kg.model.retcon import Retcon, RetconKind


class Checks:
    """The tools that a spoiler-safe server withholds, since they show later chapters and private notes."""

    def __init__(self, access: StoryAccess) -> None:
        self._access = access

    def tools(self) -> list[Callable[..., str]]:
        return [self.check_continuity, self.check_passage, self.preview_retcon]

    def check_continuity(self, story: StoryName = None, page: Page = 1) -> str:
        """List where the whole story disagrees with itself or the author's notes, with each side's quotes.

        It looks for clashing facts, the dead who act, lost things in use, knowledge that comes too early,
        misspelt names and breaches of the author's style rules.
        """
        return reply(check_lines(self._access.story(story).check()), page)

    def check_passage(
        self,
        text: Annotated[str, Field(description="The new prose, one paragraph a line, with no headings.")],
        story: StoryName = None,
        before: Before = None,
        after: After = None,
        page: Page = 1,
    ) -> str:
        """Check new prose against the story and the author's notes. The story is not changed.

        The passage is read as one more scene: at the end, unless you give `before` or `after`. The reply has
        the continuity slips that involve it, with its words and those that they clash with. Name each
        character before using a pronoun for them. It is slower than the other tools.
        """
        report = self._access.story(story).check_passage(text, before=before, after=after)
        return reply(check_lines(report), page)

    def preview_retcon(
        self,
        kind: RetconKind,
        target: Annotated[str, Field(description="What changes. The tool's description says what to give.")],
        story: StoryName = None,
        since: Annotated[
            str | int | None, Field(description="From the start of this chapter or scene. Else, always.")
        ] = None,
        to: Annotated[str | None, Field(description="The new name, state or fact.")] = None,
        before: Before = None,
        after: After = None,
        all: Everything = False,
        page: Page = 1,
    ) -> str:
        """List the lines that would need rewriting after a change to the story. Nothing is changed.

        What each `kind` takes:
        - kill, delete_entity: `target` is a name. delete_entity also takes any thing: "the brass key".
        - rename, change_state: `target` is a name, and `to` is the new name or state: "is in Karn".
        - remove_fact, change_fact: `target` is a fact's id from get_entity. `to` is its new wording.
        - cut_scene, move_scene: `target` is a chapter or scene. A move needs `before` or `after`.
        - suppose: `target` is a sentence that would be true: "Mara can swim".
        """
        report = self._access.story(story).preview_retcon(Retcon(kind, target, since, to, before, after))
        return reply(retcon_lines(report, everything=all), page)
