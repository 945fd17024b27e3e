"""List, create, import, export and delete whole stories."""

from base64 import b64decode, b64encode
from dataclasses import asdict
from datetime import datetime
from typing import Annotated

import strawberry
from strawberry import field
from strawberry.scalars import JSON

from kg.api.features.drafts import ImportReport
from kg.api.features.history import Change
from kg.api.operation import Info, InView
from kg.api.values import described
from kg.canon.exporting.formats import export_as
from kg.canon.exporting.story_file import export_story
from kg.canon.library import Library
from kg.model.errors import BadInputError
from kg.web.site import SITE_FORMATS

Background = Annotated[
    bool | None,
    strawberry.argument(description="Readers know its entries from the start. By default, as last time."),
]
FileName = Annotated[str, strawberry.argument(description="Is cited. No file is opened.")]
Keep = Annotated[
    list[str] | None, strawberry.argument(description="Titles of front or back matter to read as story.")
]
FileFormat = Annotated[
    str | None, strawberry.argument(description="Such as docx or fountain. By default, it is detected.")
]
Force = Annotated[bool, strawberry.argument(description="Go on though it looks like the wrong file.")]
Source = Annotated[str | None, strawberry.argument(description="Which book of a series this is a draft of.")]


@strawberry.type(description="A whole story, as its author sees it.")
class StorySummary:
    name: str
    revision: int
    sources: list[str] = field(description="The books of a series, and sets of notes.")
    chapters: int
    words: int
    changed: datetime


@strawberry.type
class ExportedFile:
    path: str
    text: str
    is_base64: bool = field(description="The file is not text, so `text` has its bytes in base64.")

    @staticmethod
    def of(path: str, content: str | bytes) -> "ExportedFile":
        if isinstance(content, bytes):
            return ExportedFile(path=path, text=b64encode(content).decode(), is_base64=True)
        return ExportedFile(path=path, text=content, is_base64=False)


@strawberry.type
class StoryFields(InView):
    @described("The view as a story file. With a character, only what they have been exposed to.")
    async def export(self, character: str | None = None) -> JSON | None:
        return JSON(await self.scope.read(export_story, character))

    @described("The view in any format of `kg export`, such as json, lorebook, obsidian, docx or html.")
    async def export_as(self, format: str, character: str | None = None) -> list[ExportedFile] | None:
        exported = await self.scope.read(export_as, format, character, SITE_FORMATS)
        return [ExportedFile.of(path, content) for path, content in exported.files.items()]


@strawberry.type
class Queries:
    @field
    async def stories(self, info: Info) -> list[StorySummary]:
        return [StorySummary(**asdict(s)) for s in await info.context.read(Library.stories)]


@strawberry.type
class Mutations:
    @described("Start an empty story, for entries or scenes. An import creates its story itself.")
    async def create_story(self, info: Info, story: str) -> Change | None:
        return Change.of(await info.context.write(lambda library: library.create(story).history()[-1]))

    @described("Import text, such as Markdown or Fountain. Importing again makes a new draft.")
    async def import_manuscript(
        self,
        info: Info,
        story: str,
        text: str,
        file_name: FileName = "manuscript.md",
        source: Source = None,
        format: FileFormat = None,
        keep: Keep = None,
        force: Force = False,
        dry_run: bool = False,
    ) -> ImportReport | None:
        report = await info.context.write(
            lambda library: library.import_data(
                text,
                story=story,
                source=source,
                name=file_name,
                format=format,
                keep=keep or (),
                force=force,
                dry_run=dry_run,
            )
        )
        return ImportReport.of(report)

    @described("Import a file of any format, such as DOCX or EPUB. Zip a project that is a folder.")
    async def import_file(
        self,
        info: Info,
        story: str,
        base64: Annotated[str, strawberry.argument(description="The file's bytes, in base64.")],
        file_name: FileName,
        source: Source = None,
        format: FileFormat = None,
        keep: Keep = None,
        background: Background = None,
        force: Force = False,
        dry_run: bool = False,
    ) -> ImportReport | None:
        try:
            data = b64decode("".join(base64.split()), validate=True)
        except ValueError:
            raise BadInputError("`base64` is not valid base64. Send only the file's encoded bytes.") from None
        report = await info.context.write(
            lambda library: library.import_data(
                data,
                story=story,
                source=source,
                name=file_name,
                format=format,
                background=background,
                keep=keep or (),
                force=force,
                dry_run=dry_run,
            )
        )
        return ImportReport.of(report)

    @described("Import a story file, which is what `export` gives.")
    async def import_story_file(
        self,
        info: Info,
        story: str,
        file: JSON,
        source: Source = None,
        force: Force = False,
        dry_run: bool = False,
    ) -> ImportReport | None:
        if not isinstance(file, dict):
            raise BadInputError("`file` should be the story file's JSON object, not a string or a list.")
        report = await info.context.write(
            lambda library: library.import_data(
                file, story=story, source=source, force=force, dry_run=dry_run
            )
        )
        return ImportReport.of(report)

    @described("Delete a story with its decisions and history. This cannot be undone.")
    async def delete_story(self, info: Info, story: str) -> bool | None:
        await info.context.write(lambda library: library.delete(story))
        return True
