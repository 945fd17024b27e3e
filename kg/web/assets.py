"""The few files that every page shares. Nothing comes from the internet."""

from importlib.resources import files

# Each with its media type.
ASSETS = {
    "book.css": "text/css",
    "pages.css": "text/css",
    "copyedit.css": "text/css",
    "outline.css": "text/css",
    "bible.js": "text/javascript",
    "upload.js": "text/javascript",
    "jobs.js": "text/javascript",
    "icon.svg": "image/svg+xml",
}


def asset_text(name: str) -> str:
    return files("kg.web").joinpath("static", name).read_text(encoding="utf-8")
