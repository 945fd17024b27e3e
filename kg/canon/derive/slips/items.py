"""A thing that is used after it was destroyed, lost or given away."""

import re
from collections.abc import Iterator, Sequence

from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.cues import doer, in_world_order, is_past, is_remembered, is_unreal, mentions_in
from kg.canon.derive.slips.endings import DEFINITE, NAMES, Ending, EndingKind, endings
from kg.canon.derive.slips.values import CheckedStory, FoundSlip, SlipSide
from kg.canon.derive.timeline import TimedSpan
from kg.model.slips import SlipKind
from kg.model.text import Span, name_key

_BY_FATE = {EndingKind.DESTROYED: 0.85, EndingKind.LOST: 0.75, EndingKind.GIVEN: 0.7}
# "The letter" may be any of many. A thing that is seldom named is likelier to be the same one.
_MAYBE_ANOTHER = 0.5
_SELDOM = 6
_LONGEST_MENTION = 200
_LOOKED_BACK = 60

# What one can do without the thing at hand.
_FROM_AFAR = frozenset(
    """missed remembered recalled mourned regretted wanted needed sought forgot mentioned described loved
    hated owned lost mislaid sold pawned destroyed smashed shattered burned burnt broke cursed blamed
    imagined recognised recognized considered discussed liked prized treasured inherited stole made""".split()
)
_USING = frozenset(
    "with holding carrying wearing using clutching takes draws holds carries wears uses opens".split()
)
_USED = re.compile(
    r"\b(?P<verb>\w+)(?: (?:up|out|on|off|down|at|from|open|into|through|across))? "
    rf"(?:{NAMES}{DEFINITE} (?:[\w-]+ )?)?$"
)
_IN_SIGHT = re.compile(r" (?:still )?(?:hung|gleamed|glinted|glittered|shone|swung|dangled|ticked)\b")
_REGAINED = re.compile(
    r"\b(?:found|finds?|recover\w*|retriev\w+|fished|dredged|redeem\w*|rescued|returned|returns|restored"
    r"|mend\w*|repair\w*|reforged|remade|glued|replac\w+|borrow\w*|lent|stole|bought|turned up|copy|replica"
    r"|whole again|(?:gave|given|got|handed|took|brought|won|had) (?:[\w-]+ ){0,4}back)\b"
)
_NEVER_REGAINED = re.compile(r"\b(?:never|not|no one|nobody)\b")
_ANOTHER = re.compile(r"\b(?:(?:[Aa] )?(?P<new>[Aa]nother|new|other|second|spare)|[Aa]n?) (?:[\w-]+ ){0,2}$")


def used_when_gone(telling: CheckedStory) -> Iterator[FoundSlip]:
    reported = set()
    for ending in endings(telling):
        cause = ending.entity or name_key(ending.thing)
        if cause not in reported and (uses := list(dict.fromkeys(_uses(telling, ending)))):
            reported.add(cause)
            yield FoundSlip(
                SlipKind.ITEM,
                ending.entity,
                ending.fate.value if ending.entity else f"{cause} {ending.fate}",
                f"The {ending.thing} is used after it was {ending.fate}",
                _confidence(telling.stages, ending, uses),
                [ending.side, SlipSide(f"The {ending.thing} is still at hand", uses)],
            )


def _uses(telling: CheckedStory, ending: Ending) -> Iterator[TimedSpan]:
    """Up to where the thing is got back, mended or replaced."""
    noun = re.compile(rf"{re.escape(ending.thing.split()[-1])}\b(?!-)")
    leads, told_at = telling.cast.routes.leads, [spot.told for spot in ending.side.spots] or [ending.when]
    for stage in in_world_order(telling.stages, ending.when):
        if not any(leads(told, TimedSpan(stage.scene).told) for told in told_at):
            continue
        text = stage.scene.text
        for match in noun.finditer(text):
            spot = stage.sentence_at(match.start())
            if spot.when <= ending.when or text[match.start() - 1].isalpha():
                continue
            start = match.end() - len(ending.thing)
            if _is_regained(stage, spot, match.start(), is_alike=text.startswith(ending.thing, start)):
                return
            is_it = text.startswith(ending.thing, start) or _refers(telling, stage, match.start(), ending)
            if is_it and _is_use(telling, stage, spot, (max(start, 0), match.end()), ending):
                yield spot


def _refers(telling: CheckedStory, stage: ResolvedScene, at: int, ending: Ending) -> bool:
    near = mentions_in(stage, at - _LONGEST_MENTION, at + 1)
    return any(a <= at < b and telling.who(key) == ending.entity for a, b, key in near)


def _is_regained(stage: ResolvedScene, sentence: TimedSpan, noun: int, *, is_alike: bool) -> bool:
    text = stage.scene.text
    cue = _REGAINED.search(text, sentence.start, sentence.end)
    is_back = cue is not None and not _NEVER_REGAINED.search(text, sentence.start, cue.start())
    another = _ANOTHER.search(text, max(noun - _LOOKED_BACK, 0), noun)
    # "A jug" in passing does not replace the blue one, but "a blue jug" or "a new jug" does.
    return is_back or (another is not None and (is_alike or another["new"] is not None))


def _is_use(
    telling: CheckedStory, stage: ResolvedScene, sentence: TimedSpan, span: Span, ending: Ending
) -> bool:
    text, (start, end) = stage.scene.text, span
    opening = text[sentence.start : start]
    if (
        stage.line_at(start)
        or is_unreal(opening)
        or re.search(r"\bhad\b", opening)
        or is_remembered(stage, sentence)
    ):
        return False
    if _IN_SIGHT.match(text, end):
        return ending.fate is not EndingKind.GIVEN
    use = _USED.search(text, max(start - _LOOKED_BACK, sentence.start), start)
    if not use or use["verb"] in _FROM_AFAR or not (is_past(use["verb"]) or use["verb"] in _USING):
        return False
    user = doer(telling, stage, sentence, use.start())
    return user is not None and (ending.fate is not EndingKind.GIVEN or user == ending.giver)


def _confidence(stages: Sequence[ResolvedScene], ending: Ending, uses: Sequence[TimedSpan]) -> float:
    is_particular = " " in ending.thing or not ending.thing.islower()
    if is_particular or sum(stage.scene.text.count(f" {ending.thing}") for stage in stages) <= _SELDOM:
        return _BY_FATE[ending.fate]
    return _MAYBE_ANOTHER
