"""Import an uploaded file or folder, and report on it as it goes: one JSON object a line."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import PurePath

from kg.canon.library import Library
from kg.model.draft_changes import ImportReport
from kg.model.errors import AmbiguousError, ConflictError, NeedsConfirmationError
from kg.model.progress import Progress
from kg.web.actions import FormFields
from kg.web.addresses import address
from kg.web.archives import zipped
from kg.web.messages import without_command_line_advice
from kg.web.responses import explain

Event = dict[str, object]

# In the form's field "into": this, a book's name after "book:", or nothing to tell the book from its text.
_NEW_SOURCE = "new"


@dataclass(frozen=True, slots=True)
class Upload:
    """What the drop zone sent."""

    form: FormFields
    # By name, or by path in the folder. A name is only a label: no path is opened.
    files: Mapping[str, bytes]

    def as_one_file(self) -> tuple[str, bytes]:
        folder = self.form.optional("folder")
        return (folder, zipped(self.files)) if folder else next(iter(self.files.items()))


class _Reporter(Progress):
    def __init__(self, send: Callable[[Event], object]) -> None:
        self._send = send

    def step(self, stage: str, done: int = 0, total: int | None = None) -> None:
        self._send({"stage": stage, "done": done, "total": total})

    def notice(self, message: str) -> None:
        self._send({"notice": without_command_line_advice(message)})


async def import_upload(library: Library, writer: Executor, upload: Upload) -> AsyncIterator[str]:
    """The last line has `address`, `question` or `error`. The import goes on if the page is closed."""
    loop = asyncio.get_running_loop()
    events: asyncio.Queue[Event | None] = asyncio.Queue()

    def send(event: Event | None) -> None:
        loop.call_soon_threadsafe(events.put_nowait, event)

    def work() -> None:
        send(_outcome(library, upload, _Reporter(send)))
        send(None)

    writer.submit(work)
    while event := await events.get():
        yield json.dumps(event) + "\n"


def _outcome(library: Library, upload: Upload, progress: Progress) -> Event:
    progress.step("Opening the file")
    try:
        report = _import(library.reporting_to(progress), upload)
    except NeedsConfirmationError as error:
        return {"question": error.at_stake}
    except AmbiguousError as error:
        return {"error": f"{explain(error)[1]} Say above which it is, and choose the file again."}
    except Exception as error:
        return {"error": explain(error)[1]}
    for notice in report.notices:
        progress.notice(notice)
    if not report.changed:
        progress.notice("Nothing has changed since the last draft.")
    return {"address": address(_page_after(report), {"story": report.story})}


def _page_after(report: ImportReport) -> str:
    if report.changed and report.changes:
        return "drafts"
    return "first-look" if report.changed and report.chapters else "story"


def _import(library: Library, upload: Upload) -> ImportReport:
    form, (name, data) = upload.form, upload.as_one_file()
    story, into = form.optional("story"), form.get("into", "")
    source = into.removeprefix("book:") or None
    if into == _NEW_SOURCE:
        source = form.optional("source") or PurePath(name).stem
        _refuse_taken(library, story, source)
    return library.import_data(
        data, story=story, source=source, name=name, keep=form.lines("keep"), force="force" in form
    )


def _refuse_taken(library: Library, story: str | None, source: str) -> None:
    """Importing under the name of an existing source would replace that source."""
    taken = (name.casefold() for one in library.stories() if one.name == story for name in one.sources)
    if source.casefold() in taken:
        raise ConflictError(
            f'The story already has "{source}". Give this one another name, and choose it again.'
        )
