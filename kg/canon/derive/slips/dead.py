"""The dead who act or speak, outside memories, letters and flashbacks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from kg.canon.derive.assertions import Assertion
from kg.canon.derive.facts import FactGroup
from kg.canon.derive.questions import LIFE
from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.cues import (
    in_world_order,
    is_past,
    is_remembered,
    is_unreal,
    matches,
    paragraph_of,
)
from kg.canon.derive.slips.values import CheckedStory, FoundSlip, SlipSide, is_by_name, is_named_in
from kg.canon.derive.timeline import TimedSpan
from kg.model.moments import ALWAYS, END
from kg.model.slips import SlipKind
from kg.model.text import counted
from kg.model.vocabulary import Origin

_SURE = 0.9
_LIKELY = 0.7
_DOUBTFUL = 0.4
# Someone who goes on through more scenes than this may never have died, or may be meant to be back.
_FEW_SCENES = 3

_PLAIN_DEATH = re.compile(
    r"\b(?:die[ds]|dead|killed|murdered|slain|slew|drowned|perished|executed|beheaded|hanged|buried"
    r"|passed away|to death|(?:his|her) last)\b"
)
# What may be said of a corpse, or of someone who is gone.
_INERT = frozenset(
    """died lay fell hung left looked seemed appeared remained rested floated sank slumped sprawled stared
    lived loved liked hated believed owned owed used wrote haunted belonged deserved wanted wished meant
    perished drowned passed killed murdered buried dropped collapsed crumpled bled ceased vanished taught
    bequeathed resembled mattered named called""".split()
)
_DEEDS_AFTER_ALL = re.compile(
    r" (?:(?:looked|stared) (?:up from|at|a?round|down at)|left (?:for|at|the \w+ at)|was there)\b"
)
_RAISED = re.compile(
    r"resurrect|revived|reborn|undead|from the dead|back to life|faked (?:his|her) (?:own )?death"
)
_SPEAKING = frozenset("called calls says asks replies whispers shouts".split())
# After these a name is no subject, or its clause may be about any time.
_NO_MAIN_SUBJECT = frozenset(
    """of to for with by about from like than on at in over beside near without against upon that which whom
    who what how where why if since because before until day night time way late poor dead""".split()
)
_NEXT_WORD = re.compile(
    r"(?:,[^,.;!?“”\"]{1,40},| and(?: [A-Z][\w.]*)+)?"
    r" (?:(?:\w+ly|then|now|just|still|also|too|again|himself|herself) )?"
    r"(?P<is>(?:was|is) )?(?P<verb>\w+)"
)
_LAST_WORD = re.compile(r"(?P<quote>[”\"’'] )?(?P<word>\w+) (?:(?:[Tt]he|[Oo]ld|[Yy]oung) )?$")
_STILL = frozenset(
    "lying dying missing hanging floating bleeding rotting nothing something everything".split()
)
_LOOKED_BACK = 30


def walking_dead(telling: CheckedStory) -> Iterator[FoundSlip]:
    lives: dict[str, list[FactGroup]] = defaultdict(list)
    for fact in telling.facts:
        if fact.first.state == LIFE:
            lives[telling.who(fact.subject)].append(fact)
    for who, states in lives.items():
        for death, until in _deaths(sorted(states, key=lambda fact: fact.since)):
            since = min((m.when for m in death.members if m.when != ALWAYS), default=ALWAYS)
            acts = [spot for spot in _acts(telling, who, since) if since < spot.when < until]
            if acts := [spot for spot in acts if telling.leads(death.members, [spot])]:
                yield _finding(telling, who, death, acts)
                break


def _deaths(states: Sequence[FactGroup]) -> Iterator[tuple[FactGroup, int]]:
    """Each death, and until when it holds. A later mention of a ghost's grave does not lay the ghost."""
    for fact, following in zip(states, [*states[1:], None], strict=True):
        value = fact.first.statement.value
        if value in ("ghost", "returned"):
            return
        if value == "dead":
            ends = (fact.until, following.since if following else None)
            yield fact, min((end for end in ends if end is not None), default=END)


def _acts(telling: CheckedStory, who: str, since: int) -> Iterator[TimedSpan]:
    ids = set(telling.identities.members(who))
    for stage in in_world_order(telling.stages, since):
        named_at = -1
        for start, end, entity in stage.mentions:
            if entity not in ids or stage.line_at(start):
                continue
            spot = stage.sentence_at(start)
            if is_by_name(stage.scene.text[start:end]):
                named_at = start if _stands_free(stage.scene.text, start, end) else -1
            # A pronoun alone is too often someone else's.
            is_them = named_at >= paragraph_of(spot).start
            if is_them and _does_something(stage, spot, start, end) and not is_remembered(stage, spot):
                yield spot


def _stands_free(text: str, start: int, end: int) -> bool:
    before = _LAST_WORD.search(text, max(start - _LOOKED_BACK, 0), start)
    return text[end : end + 1] not in ("'", "’") and not (
        before and before["word"].lower() in _NO_MAIN_SUBJECT
    )


def _does_something(stage: ResolvedScene, sentence: TimedSpan, start: int, end: int) -> bool:
    text = stage.scene.text
    before = _LAST_WORD.search(text, max(start - _LOOKED_BACK, 0), start)
    if before and before["quote"] and (before["word"] in _SPEAKING or _is_deed(before["word"])):
        return True
    after = _NEXT_WORD.match(text, end)
    lines = stage.lines_in(sentence.start, start)
    opening = text[lines[-1].end if lines else sentence.start : start]
    if not after or not _stands_free(text, start, end) or is_unreal(opening) or " had " in opening:
        return False
    if before and is_past(before["word"]):
        return False
    if _DEEDS_AFTER_ALL.match(text, end):
        return True
    verb = after["verb"]
    if after["is"]:
        return verb.endswith("ing") and verb not in _STILL
    is_present = verb.endswith("s") and verb not in ("is", "was", "has", "lies", "dies", "as", "his")
    is_there = is_present and any(stage.present_at(start, end))
    return _is_deed(verb) or is_there or (verb in _SPEAKING and bool(lines))


def _is_deed(verb: str) -> bool:
    return is_past(verb) and verb not in _INERT


def _finding(telling: CheckedStory, who: str, death: FactGroup, acts: Sequence[TimedSpan]) -> FoundSlip:
    name, scenes = telling.name(who), {spot.scene for spot in acts}
    confidence = max(_confidence(told, acts) for told in death.members if told.when < acts[0].when)
    return FoundSlip(
        SlipKind.NOTES if death.first.origin is Origin.AUTHOR and not death.first.span else SlipKind.DEAD,
        who,
        "death",
        f"{name} is dead, but acts or speaks in {counted(len(scenes), 'later scene')}",
        _DOUBTFUL if _is_raised(telling, who, death.since, acts[-1].when) else confidence,
        [telling.side(death), SlipSide(f"{name} is alive", list(dict.fromkeys(acts)))],
    )


def _is_raised(telling: CheckedStory, who: str, since: int, until: int) -> bool:
    """A sentence of that time has them and a return from death, in words that made no fact."""
    for stage, cue in matches(in_world_order(telling.stages, since), _RAISED):
        spot = stage.sentence_at(cue.start())
        is_about = who in map(telling.who, stage.mentioned_in(spot.start, spot.end))
        if is_about and since <= spot.when <= until and not is_unreal(spot.quote or ""):
            return True
    return False


def _confidence(death: Assertion, acts: Sequence[TimedSpan]) -> float:
    if death.origin is Origin.AUTHOR or not death.span:
        return _LIKELY if death.when == ALWAYS else _SURE
    scenes = {spot.scene for spot in acts} - {death.span.scene}
    # One who gets up in the very scene, and goes on for the rest of the book, is meant to.
    if len(scenes) > _FEW_SCENES and acts[0].scene is death.span.scene:
        return _DOUBTFUL
    is_plain = _PLAIN_DEATH.search(death.span.quote or "") is not None
    if is_plain and is_named_in(death):
        return _SURE if 0 < len(scenes) <= _FEW_SCENES else _LIKELY
    return _LIKELY if 0 < len(scenes) <= _FEW_SCENES else _DOUBTFUL
