"""Twee 3: one file, or a folder of them as Tweego compiles."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kg.formats.inputs import Input
from kg.formats.layout import tidy
from kg.formats.notices import notice_of
from kg.formats.trees import printable
from kg.formats.twine.story import CODE_TAGS, TwinePassage, TwineStory

_SUFFIXES = (".twee", ".tw", ".twee2", ".tw2", ".twee3")
_PROSE_SUFFIXES = (".md", ".markdown", ".txt", ".docx")
_HEADER = re.compile(r"^::(.*)$", re.M)
_OPENS_WITH_HEADER = re.compile(r"\s*::[^\S\n]*[^\s:]")
_STORY_HEADER = re.compile(r"^::[^\S\n]*Story(?:Title|Data)[^\S\n]*(?:[\[{].*)?$", re.M)
_PARTS = re.compile(r"((?:\\.|[^\[{])*+)(?:\[((?:\\.|[^\]])*+)\]?)?(.*)")
_ESCAPE = re.compile(r"\\(.)")
# Twee 2's notation for a passage's place on the map.
_OLD_POSITION = re.compile(r"<-?[\d.]+,-?[\d.]+>\s*$")
_ESCAPED_HEADER = re.compile(r"^\\(?=::)", re.M)


def is_twee(given: Input) -> bool:
    if given.is_folder or given.is_zip:
        prose = sum(file.lower().endswith(_PROSE_SUFFIXES) for file in given.files)
        # A project has a README; a novel's folder may have a stray sketch in Twee.
        return max(prose, 1) <= len(_twee_files(given))
    text = given.text_or_empty
    has_links = _OPENS_WITH_HEADER.match(text) and ("[[" in text or _HEADER.findall(text)[1:])
    return given.suffix in _SUFFIXES or bool(has_links or _STORY_HEADER.search(text))


def read_story(given: Input) -> TwineStory:
    if given.is_folder or given.is_zip:
        texts = {printable(file): given.tree.text(file) for file in _twee_files(given)}
    else:
        texts = {given.name: given.text}
    found = [one for file, text in texts.items() for one in _passages(file, text)]
    passages = [passage for passage, _ in found]
    own = {passage.name: passage.source for passage in passages}
    data = _json_object(own.get("StoryData", "{}"))
    broken = [passage.name for passage, metadata in found if _json_object(metadata or "{}") is None]
    unheaded = [file for file, text in texts.items() if _HEADER.split(text, maxsplit=1)[0].strip()]
    return TwineStory(
        tuple(p for p in passages if p.name not in ("StoryTitle", "StoryData") and not p.has_tag(CODE_TAGS)),
        tidy(own.get("StoryTitle", "")) or None,
        _word(data, "format"),
        _word(data, "start") or "Start",
        notice_of(given.name, "ignored the broken JSON of", broken + ["StoryData"] * (data is None))
        + notice_of(given.name, "left out the text above the first :: header of", unheaded),
    )


def _twee_files(given: Input) -> list[str]:
    return [file for file in given.files if file.lower().endswith(_SUFFIXES)]


def _passages(file: str, text: str) -> Iterator[tuple[TwinePassage, str]]:
    """Each with the metadata of its header."""
    above, *pieces = _HEADER.split(text.replace("\N{NO-BREAK SPACE}", " "))
    line = above.count("\n") + 1
    for header, body in zip(pieces[::2], pieces[1::2], strict=True):
        parts = _PARTS.match(_OLD_POSITION.sub("", header))
        name, tags, metadata = parts.groups("") if parts else (header, "", "")
        source = _ESCAPED_HEADER.sub("", body[1:]).rstrip()
        tagged = tuple(_ESCAPE.sub(r"\1", tags).split())
        yield TwinePassage(tidy(_ESCAPE.sub(r"\1", name)), tagged, source, file, line + 1), metadata.strip()
        line += body.count("\n")


def _json_object(text: str) -> dict[str, Any] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _word(data: dict[str, Any] | None, key: str) -> str | None:
    value = (data or {}).get(key)
    return tidy(value) if isinstance(value, str) else None
