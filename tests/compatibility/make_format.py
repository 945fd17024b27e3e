"""Save a small store, backup and story file of this release's format, for later releases to open.

Run it for a new format, and again when that is released, after deleting its folder: it never overwrites one.
Commit `store.zip` only then.
"""

from pathlib import Path

from fixture_writer import write_fixture

import kg
from kg.graph.migrations import newest_format

FIRST_DRAFT = """# Chapter 1

Ilka had green eyes. Ilka picked up the key. "Tobin is dead," Oren said to Ilka.

# Chapter 2

"I am only a pedlar," said Wren. Wren had red hair. "Come in," said Ilka.
"""
SECOND_DRAFT = FIRST_DRAFT + '\n# Chapter 3\n\n"I was never dead," said Tobin. Ilka had brown eyes.\n'
NOTES = {
    "entities": [{"id": "karn", "name": "Karn", "type": "location", "synopsis": "A salt town, “Zoë’s”."}],
    "facts": [{"id": "home", "entity": "Ilka", "text": "is in Karn", "since": 1}],
    "beliefs": [{"holder": "Oren", "text": "The well is dry", "since": 1, "true": False, "revealed": 3}],
    "dependencies": [{"scene": 3, "assumption": "Ilka is at home", "fact": "home"}],
}


def make_story(library: kg.Library) -> kg.Story:
    library.import_data(FIRST_DRAFT, story="The Key")
    library.import_data(SECOND_DRAFT, story="The Key")
    library.import_data(NOTES, story="The Key", source="notes")
    story = library.story("The Key")
    story.set_world_time(2, before=1)
    story.add(kg.FactEntry(entity="Oren", text="keeps goats"))
    story.undo()
    story.mark_intentional(story.check().slips[0].id, reason="A glamour")
    story.merge("Wren", into="Tobin", reveal=3)
    return story


if __name__ == "__main__":
    write_fixture(Path(__file__).parent / f"format-{newest_format()}", make_story)
