"""XML, with no entity expansion and a limit on nesting."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from kg.formats.trees import Tree
from kg.model.errors import BadInputError

MAX_XML_DEPTH = 200


class _Builder(TreeBuilder):
    """Stops at the first element that is too deep, however much follows."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self._depth += 1
        if self._depth > MAX_XML_DEPTH:
            raise BadInputError(f"{self._name}: the XML is nested over {MAX_XML_DEPTH} deep. Save it again.")
        return super().start(tag, attrs)

    def end(self, tag: str, /) -> Element:
        self._depth -= 1
        return super().end(tag)


def read_xml(tree: Tree, file: str) -> Element:
    # Decoded first, since an editor that changes the encoding leaves the declaration as it was.
    return parse_xml(tree.cite(file), tree.text(file) if file in tree else tree.read(file))


def parse_xml(name: str, markup: str | bytes) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import DefusedXMLParser

    parser = DefusedXMLParser(target=_Builder(name))
    try:
        parser.feed(markup.lstrip())
        root: Element = parser.close()
    except DefusedXmlException:
        raise BadInputError(f"{name}: it defines XML entities, which are not read. Save it again.") from None
    except ParseError as error:
        raise BadInputError(
            f"{name}: the XML is damaged ({error}). Save it again, or use a backup."
        ) from None
    return root


def named(root: Element, name: str) -> Iterator[Element]:
    """The elements of that name at any depth, whatever their namespace."""
    return root.iterfind(f".//{{*}}{name}")
