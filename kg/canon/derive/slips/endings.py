"""Where a thing is destroyed, lost or given away.

In a long book most things are named too seldom to have an entry, so the words are searched too.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from kg.canon.derive.questions import LIFE, UNKNOWN
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.cues import (
    doer,
    is_past,
    is_remembered,
    is_unreal,
    matches,
    mentions_in,
    paragraph_of,
)
from kg.canon.derive.slips.values import CheckedStory, SlipSide
from kg.canon.derive.timeline import TimedSpan
from kg.judges.lexicon import BODY
from kg.model.moments import ALWAYS
from kg.model.text import name_key
from kg.model.vocabulary import EntityType
from kg.reading.cast.lexicon import INTANGIBLE, PERSON_NOUNS


class EndingKind(StrEnum):
    DESTROYED = "destroyed"
    LOST = "lost"
    GIVEN = "given away"


@dataclass(frozen=True, slots=True)
class Ending:
    # Without an article: "silver key".
    thing: str
    fate: EndingKind
    when: int
    side: SlipSide
    entity: str | None = None
    giver: str | None = None


DEFINITE = r"(?:\b(?:[Tt]he|[Hh]is|[Hh]er|[Tt]heir|[Mm]y)|\w['’]s)"
# What may stand between a verb and `DEFINITE`: a receiver, or the start of an owner's name.
NAMES = r"(?:[A-Z][\w.]* ){0,3}?(?:[A-Z]\w*?)??"
# In characters.
_REACH_OF_IT = 2_000
_LONGEST_PHRASE = 4
_PHRASE = re.compile(rf"{DEFINITE} (?=(?P<words>[\w-]+(?: [\w-]+){{0,{_LONGEST_PHRASE}}}))")
_ENDS_PHRASE = frozenset(
    """a an the his her their my its it he she they i and or but as at by for from in into of off on onto out
    over to under up down upon with within without across against through away back overboard beneath between
    that which who when while where was were is had has have would could did so then there here again once
    last long before after until forever aside apart somewhere burnt burst""".split()
)
_UTTERLY = (
    r"(?:to|into|in) (?:\w+ ){0,2}(?:pieces|bits|shreds|splinters|shards|fragments|ash|ashes|dust|two|half)\b"
)
_THROWN = "threw|thrown|flung|hurled|tossed|cast|dropped|fed|thrust|fell|sank"
_INTO = r"(?:into|in|on|down|to the bottom of) the (?:\w+ )?"
_FIRE = "fire|flames|furnace|stove|grate|forge"
_DEPTHS = "sea|ocean|river|lake|well|harbou?r|canal|pond|waves|chasm"
# Verbs, what must follow them in the sentence, and what that makes of the thing.
_RULES = (
    ("destroyed|shattered|smashed|burned|burnt|melted|shredded|incinerated", "", EndingKind.DESTROYED),
    ("broke|broken|snapped|tore|torn|ripped|crushed|ground|crumbled", f".*?{_UTTERLY}", EndingKind.DESTROYED),
    ("broke|snapped", r" (?:the|his|her) [\w -]+ (?:over|across|against) ", EndingKind.DESTROYED),
    ("tore|torn|ripped", r"(?: [\w-]+){0,4} up\b", EndingKind.DESTROYED),
    (_THROWN, rf".*?{_INTO}(?:{_FIRE})\b", EndingKind.DESTROYED),
    (_THROWN, rf".*?(?:{_INTO}(?:{_DEPTHS})|overboard)\b", EndingKind.LOST),
    ("sank|vanished|disappeared", r" (?:beneath|under) the (?:waves|water|surface|ice)\b", EndingKind.LOST),
    ("threw|thrown", r"(?: [\w-]+){0,4} away\b", EndingKind.LOST),
    ("lost|mislaid|stolen", "", EndingKind.LOST),
    ("sold|pawned|donated", "", EndingKind.GIVEN),
    ("gave|given|presented", r"(?: [\w-]+){0,5} (?:away|to)\b", EndingKind.GIVEN),
    ("gave", r"(?: [A-Z][\w.]*)+ (?:the|his|her) ", EndingKind.GIVEN),
)
_FATES = [(re.compile(rf"(?:{verbs})\b{rest}"), fate) for verbs, rest, fate in _RULES]
_VERB = re.compile(rf" (?=(?:{'|'.join(dict.fromkeys(verbs for verbs, _, _ in _RULES))})\b)")
_OBJECT = re.compile(r"\w+ (?:away |up |down )?(?:(?P<it>it\b)|" + NAMES + "(?=" + DEFINITE + " ))")
_NAMED_OBJECT = re.compile(r"\w+ ([A-Z][a-z]+(?: [A-Z][a-z]+)*)")
_NO_OBJECT = re.compile(
    r"\w+(?:[^\w ]|$| (?:in|into|on|to|at|by|against|and|away|beneath|under|down|up|for)\b)"
)
_SUBJECT_IS_IT = re.compile(r"\b[Ii]t (?:(?:was|had|been|\w+ly) )*$")
# These burn without being any the worse.
_LIGHTS = frozenset("lamp lamps lantern candle candles torch fire light lights sun".split())
_LOST_FOR_GOOD = re.compile(r"\b(?:lost|stolen|thrown away)\b")
_FIGURES = frozenset(
    "temper balance footing nerve grip patience wits place seat breath ground thread".split()
)
_NO_THINGS = INTANGIBLE | PERSON_NOUNS | BODY | _FIGURES


def endings(telling: CheckedStory) -> Iterator[Ending]:
    yield from _in_facts(telling)
    items = {
        name_key(name): key
        for key, member in telling.cast.members.items()
        if member.type is EntityType.ITEM
        for name in member.names
    }
    for stage, verb in matches(telling.stages, _VERB):
        at = verb.end()
        spot = stage.sentence_at(at)
        fate = next((fate for form, fate in _FATES if form.match(stage.scene.text, at, spot.end)), None)
        if fate is None or stage.line_at(at) or is_unreal(stage.scene.text[spot.start : at]):
            continue
        if (thing := _thing(telling, stage, spot, at)) and not is_remembered(stage, spot):
            entity = items.get(name_key(thing))
            side = SlipSide(f"The {thing} is {fate}", [spot])
            giver = doer(telling, stage, spot, at)
            yield Ending(thing, fate, spot.when, side, entity and telling.who(entity), giver)


def _in_facts(telling: CheckedStory) -> Iterator[Ending]:
    for fact in telling.facts:
        first, said = fact.first, fact.first.statement
        if telling.cast.members[fact.subject].type is not EntityType.ITEM or fact.since == ALWAYS:
            continue
        is_destroyed = first.state == LIFE and said.value == "destroyed"
        if is_destroyed or (first.state and said.value == UNKNOWN and _LOST_FOR_GOOD.search(said.text)):
            thing = re.sub(r"^[Tt]he ", "", telling.name(fact.subject))
            fate = EndingKind.DESTROYED if is_destroyed else EndingKind.LOST
            yield Ending(thing, fate, fact.since, telling.side(fact), telling.who(fact.subject))


def _thing(telling: CheckedStory, stage: ResolvedScene, sentence: TimedSpan, verb: int) -> str | None:
    """The verb's object, or with none its subject. "It" is the thing last named in the paragraph."""
    text = stage.scene.text
    target = _OBJECT.match(text, verb, sentence.end)
    if target is None and (named := _NAMED_OBJECT.match(text, verb, sentence.end)):
        kinds = {telling.cast.members[key].type for _, _, key in mentions_in(stage, *named.span(1))}
        return named[1] if kinds <= {EntityType.ITEM} else None
    if target and not target["it"]:
        found = _phrases(text, target.end(), sentence.end)[:1]
    elif target or _SUBJECT_IS_IT.search(text, sentence.start, verb):
        found = _phrases(text, max(paragraph_of(sentence).start, verb - _REACH_OF_IT), verb)[-1:]
    elif _NO_OBJECT.match(text, verb):
        found = _phrases(text, max(sentence.start, text.rfind(";", sentence.start, verb)), verb)[:1]
    else:
        return None
    if not found or not found[0]:
        return None
    noun = found[0].split()[-1].lower()
    is_lit = noun in _LIGHTS and text.startswith("burn", verb)
    return None if is_lit or not _NO_THINGS.isdisjoint((noun, noun.removesuffix("s"))) else found[0]


def _phrases(text: str, start: int, end: int) -> list[str]:
    return [_noun_phrase(match["words"].split()) for match in _PHRASE.finditer(text, start, end)]


def _noun_phrase(following: list[str]) -> str:
    """ "carved box" of "carved box slipped from"."""
    for index, word in enumerate(following):
        if word in _ENDS_PHRASE or (index and (is_past(word) or word.endswith("ly"))):
            return " ".join(following[:index])
    return " ".join(following[:_LONGEST_PHRASE])
