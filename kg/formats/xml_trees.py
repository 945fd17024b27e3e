"""XML, with no entity expansion and a limit on nesting."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from kg.formats.trees import Tree
from kg.model.errors import BadInputError

MAX_XML_DEPTH = 200


def read_xml(tree: Tree, file: str) -> Element:
    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import fromstring

    name = tree.cite(file)
    try:
        # Decoded first, since an editor that changes the encoding leaves the declaration as it was.
        root = fromstring(tree.text(file).lstrip() if file in tree else tree.read(file))
    except DefusedXmlException:
        raise BadInputError(f"{name}: it defines XML entities, which are not read. Save it again.") from None
    except ParseError as error:
        raise BadInputError(
            f"{name}: the XML is damaged ({error}). Save it again, or use a backup."
        ) from None
    level = [root]
    for _ in range(MAX_XML_DEPTH):
        level = [child for element in level for child in element]
    if level:
        raise BadInputError(f"{name}: the XML is nested over {MAX_XML_DEPTH} deep. Save it again.")
    return root


def named(root: Element, name: str) -> Iterator[Element]:
    """The elements of that name at any depth, whatever their namespace."""
    return root.iterfind(f".//{{*}}{name}")
