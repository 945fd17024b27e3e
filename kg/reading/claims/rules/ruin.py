"""Items and places that are destroyed."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words

_DESTROYING = words("destroy shatter smash raze demolish incinerate obliterate disintegrate shred explode")
# These do harm of any degree, so the words after them must say that it is the end.
_HARMING = words("burn break snap tear rip crush grind melt crumble blow dash reduce turn dissolve fall")
_UTTERLY = re.compile(
    r"\b(to (the ground|ash|ashes|cinders|dust|pieces|bits|shreds|powder|splinters|nothing|rubble)"
    r"|into (\w+ )?(pieces|shards|dust|ash|fragments)|in (two|half|pieces)|beyond repair)\b"
)
_FINISHED_BY = {"burn": "down", "melt": "down", "tear": "up", "blow": "up", "rip": "up"}
_FIRES = words("fire flame furnace stove blaze grate")
_FEEDING = words("throw toss drop feed cast fling hurl thrust")
_LIGHTS = words("lamp lantern candle torch fire light")


def ruin(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal or clause.ongoing or clause.habit or clause.is_plan:
        return []
    noun = clause.object or clause.subject
    thing = passage.entity(noun, EntityType.ITEM, EntityType.LOCATION)
    if thing is None or not _ends_it(passage, clause, passage.entities[thing].type is EntityType.ITEM):
        return []
    text = "is not destroyed" if clause.negated else "is destroyed"
    # That one person did not destroy it does not say that it is whole.
    if clause.negated and clause.object:
        return []
    statement = Statement(text, Category.LIFE, Attribute.LIFE, "destroyed", clause.negated)
    actor = passage.character(clause.subject) if clause.object else None
    return [Finding(thing, noun, statement, visible=not clause.negated, actor=actor)]


def _ends_it(passage: Passage, clause: Clause, is_item: bool) -> bool:
    if clause.lemma in _DESTROYING:
        return (
            clause.object is not None
            or not clause.noun_after("into", "against", "through", "with")
            or clause.lemma != "smash"
        )
    if clause.lemma in _FEEDING:
        return is_item and any(
            word in ("into", "in", "on", "to") and noun.lemma in _FIRES for word, noun in clause.phrases
        )
    if clause.lemma not in _HARMING:
        return False
    if (
        _UTTERLY.search(passage.words_after(clause.verb, 7))
        or _FINISHED_BY.get(clause.lemma) in clause.adverbs
    ):
        return is_item or clause.lemma != "tear"
    is_done_to = clause.passive or clause.object is not None
    is_lit = (clause.object or clause.subject).lemma.lower() in _LIGHTS
    return (
        clause.lemma == "burn"
        and (is_done_to or "in the fire" in passage.words_after(clause.verb, 4))
        and not is_lit
    )
