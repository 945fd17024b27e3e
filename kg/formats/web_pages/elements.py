"""HTML to a tree of elements, however badly it is formed."""

from html.parser import HTMLParser
from xml.etree.ElementTree import Element, TreeBuilder

from kg.formats.xml_trees import MAX_XML_DEPTH
from kg.model.errors import BadInputError

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_CLOSED_BY_THE_NEXT = frozenset("p li dt dd td tr".split())


def parse_html(name: str, markup: str) -> Element:
    """The root is an element of our own, around whatever the page has."""
    parser = _Parser(name)
    damaged = BadInputError(f"{name}: the markup is damaged. Export the book again.")
    try:
        # The line end lets the last words through, which `close` would do in quadratic time.
        parser.feed(f"{markup}\n")
    except (AssertionError, ValueError):
        raise damaged from None
    # A tag or a comment that is never closed has held back all that follows it.
    if parser.rawdata.strip():
        raise damaged
    return parser.finish()


def text_of(element: Element) -> str:
    return "".join(element.itertext())


class _Parser(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._builder = TreeBuilder()
        self._builder.start("page", {})
        self._open: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if (self._open[-1:] == [tag] and tag in _CLOSED_BY_THE_NEXT) or tag == "body":
            self.handle_endtag("head" if tag == "body" else tag)
        self._builder.start(tag, {name: value or "" for name, value in attrs})
        self._open.append(tag)
        if len(self._open) > MAX_XML_DEPTH:
            raise BadInputError(
                f"{self._name}: the markup is nested over {MAX_XML_DEPTH} deep. Export it again."
            )
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        closed = tag not in self._open
        while not closed:
            closed = self._builder.end(self._open.pop()).tag == tag

    def handle_data(self, data: str) -> None:
        self._builder.data(data)

    def finish(self) -> Element:
        while self._open:
            self._builder.end(self._open.pop())
        self._builder.end("page")
        return self._builder.close()
