"""What an EPUB says of itself: its title, reading order and contents."""

from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from kg.formats.epub.navigation import read_contents
from kg.formats.layout import tidy
from kg.formats.trees import Tree, beside
from kg.formats.xml_trees import named, read_xml
from kg.model.errors import BadInputError

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"


@dataclass(frozen=True, slots=True)
class ContentsEntry:
    """An entry of the contents."""

    label: str
    # 1 is the outermost.
    depth: int
    file: str
    fragment: str


@dataclass(frozen=True, slots=True)
class EpubPackage:
    title: str | None
    spine: list[str]
    contents: list[ContentsEntry]


def read_package(tree: Tree, container: str) -> EpubPackage:
    root = beside(container, "../mimetype")
    paths = (entry.get("full-path", "") for entry in named(read_xml(tree, container), "rootfile"))
    file = beside(root, next(paths, "content.opf"))
    package = read_xml(tree, file)
    items = {item.get("id"): item for item in named(package, "item")}
    paths_by_id = {key: _resolve(file, item.get("href", ""))[0] for key, item in items.items()}
    navs = [key for key, item in items.items() if "nav" in item.get("properties", "").split()]
    spine = [
        paths_by_id[key]
        for entry in named(package, "itemref")
        if (key := entry.get("idref")) in items and entry.get("linear") != "no" and key not in navs
        if not items[key].get("media-type", "").startswith("image/")
    ]
    _refuse_drm(tree, root, spine)
    ncx = [path for path in paths_by_id.values() if path.lower().endswith(".ncx") and path in tree]
    contents = [target for key in navs[:1] for target in _from_nav(tree, paths_by_id[key])] or [
        target for path in ncx[:1] for target in _from_ncx(tree, path)
    ]
    title = next((tidy(entry.text or "") for entry in named(package, "title")), None)
    return EpubPackage(title or None, list(dict.fromkeys(spine)), contents)


def _refuse_drm(tree: Tree, root: str, spine: list[str]) -> None:
    """Books without DRM may still list their fonts as encrypted."""
    if (file := beside(root, _ENCRYPTION)) not in tree:
        return
    references = named(read_xml(tree, file), "CipherReference")
    if {_resolve(root, entry.get("URI", ""))[0] for entry in references}.intersection(spine):
        raise BadInputError(
            f"{tree.name}: this EPUB is locked with DRM. "
            "Export the book as an EPUB without DRM, or save it as .docx or plain text."
        )


def _resolve(file: str, href: str) -> tuple[str, str]:
    path, _, fragment = href.partition("#")
    return beside(file, unquote(path)) if path else file, unquote(fragment)


def _from_nav(tree: Tree, file: str) -> Iterator[ContentsEntry]:
    for label, depth, href in read_contents(tree.cite(file), tree.text(file)):
        yield ContentsEntry(label, depth, *_resolve(file, href))


def _from_ncx(tree: Tree, file: str) -> Iterator[ContentsEntry]:
    def points(parent: Element, depth: int) -> Iterator[ContentsEntry]:
        for point in parent.iterfind("{*}navPoint"):
            label = tidy(point.findtext("{*}navLabel/{*}text", ""))
            for content in point.iterfind("{*}content"):
                yield ContentsEntry(label, depth, *_resolve(file, content.get("src", "")))
            yield from points(point, depth + 1)

    for contents in named(read_xml(tree, file), "navMap"):
        yield from points(contents, 1)
