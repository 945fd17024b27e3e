"""The arguments that several tools take, described for the assistant."""

from typing import Annotated

from pydantic import Field

_POSITIONS = 'a chapter number, "book 2, chapter 3", a chapter title or a scene id'

StoryName = Annotated[
    str | None, Field(description="A name from list_stories. Leave it out if there is only one.")
]
EntityName = Annotated[str, Field(description="A name, alias or id.")]
Position = Annotated[str | int, Field(description=f"Give {_POSITIONS}.")]
At = Annotated[
    str | int | None,
    Field(
        description=f"Use only what the reader has been told by the end of this position: {_POSITIONS}. "
        "Leave it out for all that this server shows."
    ),
]
Before = Annotated[str | int | None, Field(description=f"Place it just before this: {_POSITIONS}.")]
After = Annotated[str | int | None, Field(description=f"Place it just after this: {_POSITIONS}.")]
Everything = Annotated[bool, Field(description="Do not shorten lists.")]
Page = Annotated[int, Field(ge=1, description="Which page of a long reply.")]
OneOrAll = Annotated[str | None, Field(description="One entity. Leave it out for all.")]
