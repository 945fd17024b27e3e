"""Exports and backups, as files for the browser to save."""

import re
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.background import BackgroundTask
from starlette.responses import FileResponse, Response

from kg.canon.library import Library
from kg.web.addresses import Query, options_of
from kg.web.archives import zipped
from kg.web.responses import attachment, attachment_headers
from kg.web.site import SITE_FORMATS


def download_export(library: Library, query: Query) -> Response:
    """The view in the address, in its `format`. A folder comes as a zip archive."""
    story, options = library.story(query.get("story")), options_of(query)
    format, character = query.get("format", ""), query.get("for") or None
    # What one character knows never includes the author's notes, whichever view the page is in.
    view = story.view(options.at, spoiler_safe=True if character else options.spoiler_safe)
    export = view.export_as(format, character=character, more=SITE_FORMATS)
    files = export.encoded()
    name, data = (f"{format}.zip", zipped(files)) if export.is_folder else files.popitem()
    described = (story.name, query.get("at") and f"at {options.at}", character and f"for {character}", name)
    return attachment(re.sub(r"[^\w.]+", "-", " ".join(filter(None, described))), data)


def download_backup(library: Library) -> Response:
    folder = TemporaryDirectory()
    path = Path(folder.name, f"loregraph-backup-{date.today()}.zip")
    library.backup(path)
    return FileResponse(
        path, headers=attachment_headers(path.name), background=BackgroundTask(folder.cleanup)
    )
