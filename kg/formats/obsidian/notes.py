"""One note: its properties, its words without plugins' widgets, and its wikilinks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from urllib.parse import unquote

from kg.formats.layout import tidy
from kg.formats.markdown import split_front_matter, without_comments, without_markup
from kg.formats.trees import printable
from kg.model.errors import BadInputError

MAX_FRONT_MATTER_CHARACTERS = 50_000
MAX_DEPTH = 20

_LINK = re.compile(r"(?<!!)\[\[([^\[\]|#^\\]{1,500})(?:[#^][^\[\]|]{0,500})?(?:\\?\|([^\[\]]{0,500}))?\]\]")
# As Obsidian writes links when wikilinks are turned off.
_MARKDOWN_LINK = re.compile(r"\]\(<?([^()<>:#]{1,500}\.md)(?:#[^()]{0,500})?>?\)")
_QUOTE_MARKS = re.compile(r"^(?:\s*>)*\s*")
_FENCE = re.compile(r"(?:```|~~~)[^`]*$")
_WIDGET = re.compile(r"`(?:=|\$=|INPUT\[|VIEW\[|BUTTON\[)|<%")
_CALLOUT = re.compile(r"\[![^\]]{1,80}\][+-]? ?")
_NOT_WORDS = re.compile(r"(?:#[\w/-]+ ?)+|[\W_]*")
_INLINE_FIELD = re.compile(r"\W{0,4}(\w[\w ]{0,40})\W{0,2}:: ")
_HEADING = re.compile(r"^#{1,6} ")
_BLOCK_ID = re.compile(r" \^[\w-]+$")
_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]*)")


@dataclass(frozen=True)
class Note:
    """A Markdown file of a vault."""

    file: str
    text: str

    @property
    def name(self) -> str:
        return tidy(printable(PurePosixPath(self.file).stem))

    @property
    def folders(self) -> tuple[str, ...]:
        return PurePosixPath(self.file).parent.parts

    @cached_property
    def _front_matter(self) -> dict[str, object] | None:
        import yaml

        source = split_front_matter(self.text)[0]
        if len(source) > MAX_FRONT_MATTER_CHARACTERS:
            return None
        try:
            depth = 0
            for event in yaml.parse(source, yaml.BaseLoader):
                depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(
                    event, yaml.CollectionEndEvent
                )
                if depth > MAX_DEPTH:
                    raise BadInputError(
                        f"{printable(self.file)}: its YAML is nested over {MAX_DEPTH} deep. Simplify it."
                    )
                # A few aliases can stand for billions of values.
                if isinstance(event, yaml.AliasEvent):
                    return None
            # Every value stays text: a scene called "007" or "No" keeps its name.
            loaded = yaml.load(source, yaml.BaseLoader) or {}
        except (yaml.YAMLError, ValueError, OverflowError):
            return None
        return (
            {tidy(key).lower(): value for key, value in loaded.items()} if isinstance(loaded, dict) else None
        )

    @property
    def is_malformed(self) -> bool:
        return self._front_matter is None

    @property
    def properties(self) -> dict[str, object]:
        return self._front_matter or {}

    def values(self, *keys: str) -> list[str]:
        """A property as a list, whether it was written as one or as "a, b"."""
        found: list[str] = []
        for value in (self.properties.get(key) for key in keys):
            found += value.split(",") if isinstance(value, str) else (text for text, _ in flatten(value))
        return [text for text in map(tidy, found) if text and text not in ("null", "~")]

    @property
    def tags(self) -> list[str]:
        return [*self.values("tags", "tag"), *_TAG.findall("\n".join(self._lines))]

    @cached_property
    def _lines(self) -> list[str]:
        body = without_comments(without_comments(split_front_matter(self.text)[1], "%%", "%%"), "<!--", "-->")
        return list(_without_code(body))

    @property
    def prose(self) -> str:
        """Its words, a paragraph or list item to a line."""
        lines = [_CALLOUT.sub("# ", line, count=1) for line in self._lines if not _WIDGET.search(line)]
        lines = [line for line in lines if not _NOT_WORDS.fullmatch(line)]
        # A heading with nothing under it is left over from a template.
        kept = [
            line
            for line, below in zip(lines, [*lines[1:], "# "], strict=False)
            if not (_HEADING.match(line) and (_HEADING.match(below) or _HEADING.sub("", line) == self.name))
        ]
        return "\n".join(filter(None, (shown(_BLOCK_ID.sub("", _HEADING.sub("", line))) for line in kept)))

    def links(self) -> Iterator[tuple[str | None, str]]:
        """(the property that holds it, if any; its target)"""
        for key, value in self.properties.items():
            for text, depth in flatten(value):
                # Without quotes, YAML takes [[Ilka]] for a list in a list.
                yield from (
                    (key, target) for target, _ in _LINK.findall(f"[[{text}]]" if depth > 1 else text)
                )
        for line in self._lines:
            inline = _INLINE_FIELD.match(line)
            targets = [
                *(link[0] for link in _LINK.findall(line)),
                *map(unquote, _MARKDOWN_LINK.findall(line)),
            ]
            yield from ((inline[1].lower() if inline else None, target) for target in targets)


def flatten(value: object, depth: int = 0) -> Iterator[tuple[str, int]]:
    """Each text of a value, and how many lists it is inside."""
    if isinstance(value, str):
        yield value, depth
    elif isinstance(value, list):
        for item in value:
            yield from flatten(item, depth + 1)


def shown(text: str) -> str:
    """As Obsidian displays it, and without the folders in links."""
    return tidy(without_markup(_LINK.sub(lambda link: link[2] or link[1].rpartition("/")[2], text)))


def _without_code(body: str) -> Iterator[str]:
    in_code = quoted = False
    for row in body.split("\n"):
        line = _QUOTE_MARKS.sub("", row).rstrip()
        if _FENCE.match(line) and not (in_code and quoted and line.strip("`~")):
            in_code, quoted = not in_code, row.lstrip().startswith(">")
        elif in_code and quoted and not line:
            # Code inside a callout ends with the callout, closed or not.
            in_code = False
        elif not in_code:
            yield line
