"""Two writes to interrupt, and the test of what they leave."""

from kg.canon.upkeep.invariants import damage_to
from kg.graph.copies import stored_nodes
from kg.graph.stories import require_story
from tests.stories import markdown

OPENING = 'Ilka had green eyes. "Wait," said Ilka. Ilka picked up the sword.'
MIDDLE = 'Tobin was a smith. "Come in," said Tobin. Wren was his sister. "I am here," said Wren.'
FIRST = markdown(OPENING, MIDDLE)
SECOND = markdown(OPENING.replace("green", "grey"), MIDDLE, "Ilka gave the sword to Tobin.")

WRITES = {
    "import": lambda library, name: library.import_data(SECOND, story=name),
    "merge": lambda library, name: library.story(name).merge("Wren", into="Ilka"),
}


def nodes_of(library, name):
    return list(stored_nodes(library._store.read, require_story(library._store, name)))


def assert_before(library, name, nodes):
    assert nodes_of(library, name) == nodes


def assert_after(library, name, write):
    story = library.story(name)
    ilka = story.view().profile("Ilka")
    assert [change.kind for change in story.history()] == [write, "import"]
    if write == "import":
        assert len(story.view().chapters()) == 3
        assert [fact.text for fact in ilka.facts if "eyes" in fact.text] == ["has grey eyes"]
    else:
        assert story.view().entity("Wren") == ilka.entity
    assert not damage_to(library._store, require_story(library._store, name))
