"""The story file: JSON that is both the export and the bulk-import format."""

import json
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from kg.formats.accents import composed
from kg.formats.decoding import decode
from kg.formats.json_text import load_json
from kg.model.decisions import Ruling
from kg.model.entries import (
    Anchor,
    BeliefEntry,
    DependencyEntry,
    EntityEntry,
    FactEntry,
    Model,
    Name,
    Text,
    Who,
)
from kg.model.errors import BadInputError, NewerFormatError
from kg.model.manuscript import FileLayout, Voices
from kg.model.validation import explain
from kg.model.vocabulary import Category, Origin

FORMAT_VERSION = 1
_DERIVED = {"readOnly": True}
_MOST_LINES = 2**31


def _derived(description: str) -> Any:
    return Field(
        default=None, description=f"{description} Ignored on import.", json_schema_extra=dict(_DERIVED)
    )


class _Part(Model):
    # Unknown fields are reported, not refused: other programs may keep their own in the file.
    model_config = ConfigDict(extra="allow")


class _Item(_Part):
    origin: Origin = Field(
        default=Origin.AUTHOR, description="Only the author's items are imported; others are read afresh."
    )


class FileScene(_Part):
    id: Name | None = None
    text: Annotated[str, AfterValidator(composed)]
    title: str | None = None
    file: str | None = None
    lines: tuple[Annotated[int, Field(ge=0, lt=_MOST_LINES)], ...] = Field(
        default=(), description="Where each paragraph starts in `file`."
    )
    layout: FileLayout = Field(
        default=FileLayout(),
        description="The offsets at which `file` wraps each paragraph, and the lines of the headings above.",
    )
    links: tuple[Name, ...] | None = Field(
        default=None,
        description="In a branching story, the ids of the scenes that it leads to: none for an ending.",
    )
    voices: Voices = Field(default=Voices(), description="Who speaks, where a screenplay or a chat said so.")

    @model_validator(mode="after")
    def _speech_is_in_the_text(self) -> Self:
        if not all(0 <= start < end <= len(self.text) for start, end, _ in self.voices.speech or ()):
            raise ValueError('"voices" has speech outside the text. Remove "voices" if you changed the text')
        return self

    @model_validator(mode="after")
    def _heading_lines_are_in_range(self) -> Self:
        if not all(0 <= line < _MOST_LINES for _, line in self.layout.headings):
            raise ValueError('"layout" gives a heading a line that no file has')
        return self


class FileChapter(_Part):
    number: int | None = Field(default=1, description="Null for a preface, prologue, letter or epilogue.")
    title: str | None = None
    printed_number: Annotated[int, Field(ge=0, lt=2**31)] | None = None
    parts: tuple[str, ...] = ()
    source: Name | None = Field(default=None, description="Which book of a series it is in.")
    scenes: tuple[FileScene, ...] = ()


class FileEvidence(Anchor, _Part):
    start: int | None = _derived("In code points of the scene's text.")
    end: int | None = _derived("Exclusive.")
    line: int | None = _derived("Of the paragraph, in the scene's file.")


class FileEntity(EntityEntry, _Item):
    members: tuple[EntityEntry, ...] | None = Field(
        default=None,
        description="The author's entries in it. If given, they are imported in its place.",
    )
    mentions: int | None = _derived("How often the text refers to it.")
    summary: str | None = _derived("A synopsis made from its facts.")


class FileFact(FactEntry, _Item):
    evidence: tuple[FileEvidence, ...] = ()
    members: tuple[FactEntry, ...] | None = Field(
        default=None,
        description="The author's entries in it. If given, they are imported in its place.",
    )
    wordings: tuple[str, ...] | None = _derived("Every way that it is put.")
    constant: bool | None = _derived("In a branching story, whether every route to an ending tells it.")
    weight: float | None = _derived("How much it matters, from 0 to 1.")


class FileExcerpt(FileEvidence):
    """The book's own sentence about an entity."""

    id: Name | None = None
    entity: Who
    category: Category | None = None
    words: str | None = Field(default=None, description="The words of the quote that matter.")
    weight: float | None = Field(default=None, description="How much it matters, from 0 to 1.")


class FileClaim(_Item):
    id: Name | None = None
    entity: Who
    text: Text
    by: Who | None = None
    evidence: tuple[FileEvidence, ...] = ()


class FileBelief(BeliefEntry, _Item):
    evidence: tuple[FileEvidence, ...] = ()
    accuracy: str | None = _derived("True, false, uncertain or unverified.")


class FileDependency(DependencyEntry, _Item):
    need: str | None = _derived("What kind of thing is needed.")
    broken_by: str | None = _derived("The applied retcon that broke it.")


class FileSpeech(_Item):
    scene: Name | None = None
    text: Text
    speaker: Who | None = None


class StoryFile(_Part):
    """A Loregraph story. Ids and every list are optional, and a name may stand for an entity's id."""

    format_version: int = Field(default=FORMAT_VERSION, ge=1)
    chapters: tuple[FileChapter, ...] = ()
    entities: tuple[FileEntity, ...] = ()
    facts: tuple[FileFact, ...] = ()
    beliefs: tuple[FileBelief, ...] = ()
    dependencies: tuple[FileDependency, ...] = ()
    speech: tuple[FileSpeech, ...] = ()
    decisions: tuple[Annotated[Ruling, Field(discriminator="kind")], ...] = Field(
        default=(), description="The author's rulings on what was read."
    )
    brought_by: dict[str, str] | None = Field(
        default=None,
        description="Marks an export: the source whose file brought each decision that was not made by hand.",
    )
    claims: tuple[FileClaim, ...] | None = _derived("What characters say of each other and the world.")
    excerpts: tuple[FileExcerpt, ...] | None = _derived("Sentences that describe an entity or tell its past.")
    conflicts: tuple[dict[str, Any], ...] | None = _derived("Facts that clash, with the quotes of both.")
    candidates: tuple[dict[str, Any], ...] | None = _derived("Entities `a` and `b` that may be one.")


def is_story_file(name: str, data: bytes) -> bool:
    return name.lower().endswith(".json") or (b'"format_version"' in data[:200] and b"{" in data[:10])


def read_story_file(name: str, data: bytes) -> StoryFile:
    return parse_story_file(name, load_json(name, decode(name, data).text))


def parse_story_file(name: str, content: object) -> StoryFile:
    if not isinstance(content, dict) or not content.keys() & StoryFile.model_fields.keys():
        raise BadInputError(
            f'{name}: not a story file. It should be an object with "chapters", "entities" or "facts".'
        )
    version = content.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise NewerFormatError(
            f"{name}: the file is in format {version}, and this Loregraph knows only up to {FORMAT_VERSION}. "
            "Upgrade Loregraph."
        )
    try:
        return StoryFile.model_validate({key: value for key, value in content.items() if value is not None})
    except ValidationError as error:
        raise BadInputError(" ".join(f"{name}, {explain(error)}".splitlines())) from None


def unknown_fields(part: BaseModel, path: str = "") -> Iterator[str]:
    yield from (f"{path}{name}" for name in part.model_extra or () if name != "$schema")
    for name in type(part).model_fields:
        if isinstance(children := getattr(part, name), tuple):
            for child in children:
                if isinstance(child, BaseModel):
                    yield from unknown_fields(child, f"{path}{name}.")


def json_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **StoryFile.model_json_schema()}
    return json.dumps(schema, indent=1) + "\n"
