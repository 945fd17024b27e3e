"""Items and places that are destroyed."""

import re

from kg.model.reading import Statement
from kg.model.vocabulary import Attribute, Category, EntityType
from kg.reading.claims.clauses import Clause, is_negated, modal_of, subject_of
from kg.reading.claims.finding import Finding
from kg.reading.claims.passage import Passage
from kg.reading.claims.words import words
from kg.reading.tokens import Token

_DESTROYING = words("destroy shatter smash raze demolish incinerate obliterate disintegrate shred explode")
# These do harm of any degree, so the words after them must say that it is the end.
_HARMING = words("burn break snap tear rip crush grind melt crumble blow dash reduce turn dissolve fall")
_UTTERLY = re.compile(
    r"\b(to (the ground|ash|ashes|cinders|dust|pieces|bits|shreds|powder|splinters|nothing|rubble)"
    r"|into (\w+ )?(pieces|shards|dust|ash|fragments)|in (two|half|pieces)|beyond repair)\b"
)
_FINISHED_BY = {"burn": "down", "melt": "down", "tear": "up", "blow": "up", "rip": "up"}
_FIRES = words("fire flame furnace stove blaze grate")
_INTO_FIRE = re.compile(rf"\b(into|in|on|onto|to) the (\w+ )?({'|'.join(sorted(_FIRES))})s?\b")
_FEEDING = words("throw toss drop feed cast fling hurl thrust")
_LIGHTS = words("lamp lantern candle torch fire light")


def ruin(passage: Passage, clause: Clause) -> list[Finding]:
    if clause.modal or clause.ongoing or clause.habit or clause.is_plan:
        return []
    noun = clause.object or clause.subject
    thing = passage.entity(noun, EntityType.ITEM, EntityType.LOCATION)
    if thing is None or not _ends_it(passage, clause, passage.entities[thing].type is EntityType.ITEM):
        return []
    # That one person did not destroy it does not say that it is whole.
    if clause.negated and clause.object:
        return []
    statement = _destroyed(negated=clause.negated)
    actor = passage.character(clause.subject) if clause.object else None
    return [Finding(thing, noun, statement, visible=not clause.negated, actor=actor)]


def wrecked(passage: Passage, verb: Token) -> list[Finding]:
    """Destruction by something that has no entry: "the fire destroyed the mill"."""
    cause, noun = subject_of(verb), verb.child("dobj")
    if cause is None or noun is None or passage.entity(cause) or is_negated(verb) or modal_of(verb):
        return []
    thing = passage.entity(noun, EntityType.ITEM, EntityType.LOCATION)
    is_end = verb.lemma in _DESTROYING or (
        cause.lemma in _FIRES and verb.lemma in ("consume", "devour", "gut")
    )
    if thing is None or not is_end or verb.tag == "VBG":
        return []
    return [Finding(thing, noun, _destroyed(), visible=True)]


def _destroyed(*, negated: bool = False) -> Statement:
    return Statement(f"is{' not' * negated} destroyed", Category.LIFE, Attribute.LIFE, "destroyed", negated)


def _ends_it(passage: Passage, clause: Clause, is_item: bool) -> bool:
    following = passage.words_after(clause.verb, 7)
    if clause.lemma in _DESTROYING:
        is_blow = clause.lemma == "smash" and " into " in f" {following}" and not _UTTERLY.search(following)
        return not is_blow
    if clause.lemma in _FEEDING:
        return is_item and _INTO_FIRE.search(following) is not None
    if clause.lemma not in _HARMING:
        return False
    if _UTTERLY.search(following) or _FINISHED_BY.get(clause.lemma) in clause.adverbs:
        return is_item or clause.lemma != "tear"
    is_done_to = clause.passive or clause.object is not None
    is_a_light = (clause.object or clause.subject).lemma.lower() in _LIGHTS
    return clause.lemma == "burn" and (following.startswith("in the fire") or (is_done_to and not is_a_light))
