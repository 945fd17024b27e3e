"""Import an uploaded file, and report on it as it goes: one JSON object a line."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from dataclasses import dataclass

from kg.canon.library import Library
from kg.model.errors import NeedsConfirmationError
from kg.model.progress import Progress
from kg.web.addresses import address
from kg.web.responses import explain

Event = dict[str, object]


@dataclass(frozen=True, slots=True)
class Upload:
    # Only ever a label: no path is opened.
    name: str
    data: bytes
    story: str | None
    source: str | None
    force: bool


class _Reporter(Progress):
    def __init__(self, send: Callable[[Event], object]) -> None:
        self._send = send

    def step(self, stage: str, done: int = 0, total: int | None = None) -> None:
        self._send({"stage": stage, "done": done, "total": total})

    def notice(self, message: str) -> None:
        self._send({"notice": message})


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
        report = library.reporting_to(progress).import_data(
            upload.data,
            story=upload.story,
            source=upload.source,
            name=upload.name,
            force=upload.force,
        )
    except NeedsConfirmationError as error:
        return {"question": error.at_stake}
    except Exception as error:
        return {"error": explain(error)[1]}
    for notice in report.notices:
        progress.notice(notice)
    if not report.changed:
        progress.notice("Nothing has changed since the last draft.")
    page = "drafts" if report.changed and report.changes else "story"
    return {"address": address(page, {"story": report.story})}
