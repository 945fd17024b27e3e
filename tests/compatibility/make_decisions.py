"""How the files in `decisions/` were made: by commit bbad860, whose reader's wordings these are.

With that commit's `kg` on the path, it writes a store, a backup and a story file into a new folder.
"""

import sys
from pathlib import Path

from fixture_writer import write_fixture

import kg

BOOK = """\
# Chapter 1

Ilka had green eyes. Ilka was a healer. Ilka was Tobin's sister. "Come in," said Ilka.

Oren, who had worked the ferry since the flood, was a tall man with grey hair. "The river is rising," \
said Oren. Oren was a miller and a poacher. Oren was left-handed.

"Tobin is a thief," Oren said to Ilka. "Tobin is a sailor," said Oren. Ilka picked up the key.

# Chapter 2

"Nobody crosses tonight," said Tobin. Tobin had red hair. Tobin was brave. Tobin went to Karn.

Ilka had brown eyes. When the lamps were lit, Ilka, who was a widow, came down to the quay. "Good \
evening, brother," Ilka said to Tobin. Ilka believed that Oren was a spy.

Wren was a pedlar. "Ribbons for sale," said Wren. Wren was stubborn. Wren was obstinate.

# Chapter 3

"You came back," said Oren. Tobin had black hair. Tobin was fearless. Ilka unlocked the door with the \
key.

Ilka embraced her brother Tobin. "Stay," said Ilka. Wren was clever. Wren was cunning. "I will stay," \
said Tobin.

# Chapter 4

The water had gone down by morning, and Oren was already at the ropes. "Time to go," said Oren.

Ilka, Tobin's sister, waited on the bank. "Goodbye," said Wren.
"""


def make_story(library):
    story = library.story(library.import_data(BOOK, story="The Ferry").story)

    def only(items, text):
        [found] = [item.id for item in items if text in item.text]
        return found

    def fact(text):
        [found] = [one.id for one in story.view().facts(ended=True) if text in one.wordings]
        return found

    def need(chapter, text):
        return next(one.id for one in story.view().dependencies(chapter) if one.assumption == text)

    def slip(topic):
        return next(one.id for one in story.check().slips if topic in one.summary)

    for text in ("is a poacher", "is a healer", "has grey hair", "is in the quay"):
        story.remove(fact(text))
    story.edit(fact("is left-handed"), text="favours his bad arm")
    story.remove(only(story.view().profile("Tobin").claims, "thief"))
    story.promote(only(story.view().profile("Tobin").claims, "sailor"))
    story.remove(only(story.view().beliefs("Ilka"), "spy"))
    story.merge(fact("is obstinate"), into=fact("is stubborn"))
    story.reject(next(one.id for one in story.candidates() if one.a.name == "is clever"))
    story.unmerge(fact("is brave"))
    story.mark_intentional(slip("eye colour"), reason="A glamour")
    story.pick_side(slip("hair colour"), 1)
    story.remove(need(4, "Oren is alive"))
    story.remove(need(3, "key is held by Ilka"))
    story.apply_retcon(kg.Retcon(kg.RetconKind.REMOVE_FACT, fact("is Tobin's sister")))
    story.apply_retcon(kg.Retcon(kg.RetconKind.KILL, "Wren", since=4))
    story.add(kg.DependencyEntry(scene="4", assumption="Oren has flour to sell", fact=fact("is a miller")))
    sailor = only(story.view().beliefs("Ilka"), "sailor")
    story.add(kg.BeliefEntry(holder="Ilka", text="Tobin hates the sea", since="3", supersedes=sailor))
    story.remove("Time")
    story.edit("Wren", add_aliases=["Ribbons"])
    story.let_vary("Wren", "height")
    story.set_speaker("Goodbye", "Ilka")
    story.set_viewpoint(2, "Tobin")
    story.set_presence(1, "Wren")
    return story


if __name__ == "__main__":
    write_fixture(Path(sys.argv[1]), make_story)
