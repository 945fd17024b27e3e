"""Tools by which an assistant reads the story. Each docstring is the description that it sees."""

from collections.abc import Callable
from typing import Annotated, Any

from mcp.server.mcpserver import Context
from pydantic import Field

from kg.judges.llm.continuity import Slip
from kg.judges.llm.scene_prompt import SceneReply
from kg.mcp.access import StoryAccess
from kg.mcp.arguments import Page, StoryName
from kg.mcp.replies import paged
from kg.model.errors import BadInputError
from kg.model.text import counted, shorten

_MOST_REFUSALS = 40
_LONGEST_CLIENT_NAME = 40


class Reading:
    """The tools that a read-only server withholds. They add findings, and never decisions."""

    def __init__(self, access: StoryAccess) -> None:
        self._access = access

    def tools(self) -> list[Callable[..., str]]:
        return [self.get_reading_task, self.submit_reading]

    def get_reading_task(
        self,
        story: StoryName = None,
        instructions: Annotated[
            bool, Field(description="Set it to false once you have them for this kind of task.")
        ] = True,
        page: Page = 1,
    ) -> str:
        """Get the next unread scene, to improve the bible by reading the story yourself.

        The reply has the task's id, instructions, what is known so far and the scene. Get all its pages,
        answer with submit_reading, and repeat until nothing is left. After the scenes come continuity tasks.
        You can stop at any time: this always gives the first task that is not done.
        """
        task = self._access.story(story).reading.next()
        if task is None:
            return "Nothing is left: every scene is read, and checked. check_continuity lists the slips."
        answer = "reading" if task.is_scene else "slips"
        heading = (
            f"Task {task.id}: {task.label}. With this one, {task.left:,} of its kind left.\n"
            f"Answer by calling submit_reading with `task` and `{answer}`."
        )
        parts = [heading, task.instructions.strip() * instructions, task.material]
        return paged("\n\n".join(filter(None, parts)), page)

    def submit_reading(
        self,
        context: Context[Any, Any],
        task: Annotated[str, Field(description="The id from get_reading_task.")],
        reading: Annotated[
            SceneReply | None, Field(description="For a scene. The task's instructions explain each field.")
        ] = None,
        slips: Annotated[
            list[Slip] | None, Field(description="For a continuity task. Give [] if you found none.")
        ] = None,
        story: StoryName = None,
    ) -> str:
        """Save your answer to a task from get_reading_task: `reading` for a scene, or else `slips`.

        Every quote and name is checked against the text, and the reply lists what was refused. To mend a
        scene's reading, submit the whole of it again under the same task. The author can undo your changes,
        and the author's own decisions always beat them.
        """
        tasks, by = self._access.story(story).reading, _assistant_name(context)
        if reading is not None and not slips:
            receipt = tasks.submit_scene(task, reading, by=by)
        elif slips is not None and reading is None:
            receipt = tasks.submit_slips(task, slips, by=by)
        else:
            raise BadInputError("Give either `reading` or `slips`, as the task says.")
        saved = f'Saved as change {receipt.change.revision}, by "{by}"' if receipt.change else "Already saved"
        lines = [f"{saved}: {counted(receipt.kept, 'item')} kept, {len(receipt.refusals):,} refused."]
        lines += [f"- {refusal}" for refusal in receipt.refusals[:_MOST_REFUSALS]]
        return "\n".join(lines)


def _assistant_name(context: Context[Any, Any]) -> str:
    """The prefix keeps a client from signing as the author, or as a job's model."""
    params = context.session.client_params
    given = "".join(filter(str.isprintable, params.client_info.name)) if params else ""
    return f"assistant:{shorten(given, _LONGEST_CLIENT_NAME) or 'unnamed'}"
