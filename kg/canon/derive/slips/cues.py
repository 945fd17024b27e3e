"""What the words around a passage say of it: whether it happens, and whether it happens now."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from kg.canon.derive.scenes import ResolvedScene
from kg.canon.derive.slips.values import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.model.vocabulary import EntityType

# In characters: how far back a memory or a dream may have been announced.
_FRAME = 600

_IRREGULAR_PAST = frozenset(
    """ate began bent bit blew bore bought broke brought built came caught chose clung crept cut drank drew
    drove dug fed fell felt flew flung fought found gave got grew heard held hid hit hung kept knelt laid lay
    leant leapt led left lit lost made met paid put ran rang read rode rose said sang sank sat saw set shook
    shot shut slept slid sold spat spoke sprang spun stole stood strode struck strung stuck swam swept swore
    swung taught thought threw thrust told took tore went wept woke wore wrote""".split()
)
_NOT_PAST = frozenset("red bed indeed hundred sacred naked wicked beloved aged need seed shed sled".split())
_REMEMBERED = re.compile(
    r"\b(?:remember\w*|recall\w*|recollect\w*|memor(?:y|ies)|dream\w*|nightmare|vision|imagin\w+|pictured"
    r"|ghost\w*|spectre|specter|phantom|apparition|flashback|portrait|photograph|recording|diary"
    r"|thought (?:back|of)|mind's eye|(?:years?|months|long) (?:ago|before|earlier)|back then|used to"
    r"|in those days|before (?:he|she) died|before (?:his|her) death|(?:was|were) (?:still )?alive)\b",
    re.IGNORECASE,
)
_UNREAL = re.compile(
    r"\b(?:not|never|if|unless|whether|would|could|might|should|will|shall|must|nearly|almost)\b"
    r"|\bas though\b|n['’]t\b",
    re.IGNORECASE,
)


def is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and word.islower() and word not in _NOT_PAST)


def is_unreal(words: str) -> bool:
    """Denied, supposed or only intended."""
    return _UNREAL.search(words) is not None


def is_remembered(stage: ResolvedScene, sentence: TimedSpan) -> bool:
    """The narration names a memory, a dream or a ghost in the paragraph so far, or in the sentence before."""
    opening = paragraph_of(sentence).start
    start = max(stage.sentence_at(max(opening - 1, 0)).start, sentence.start - _FRAME)
    cues = _REMEMBERED.finditer(stage.scene.text, start, sentence.end)
    return any(not stage.line_at(cue.start()) for cue in cues)


def paragraph_of(spot: TimedSpan) -> TimedSpan:
    spans = spot.scene.paragraphs
    index = max(bisect_right(spans, spot.start, key=lambda span: span[0]) - 1, 0)
    return TimedSpan(spot.scene, *spans[index])


def mentions_in(stage: ResolvedScene, start: int, end: int) -> list[tuple[int, int, str]]:
    first, last = (bisect_right(stage.mentions, at - 1, key=lambda m: m[0]) for at in (start, end))
    return stage.mentions[first:last]


def doer(telling: CheckedStory, stage: ResolvedScene, sentence: TimedSpan, verb: int) -> str | None:
    """The last character before the verb."""
    named = (key for _, _, key in reversed(mentions_in(stage, sentence.start, verb)))
    found = next((key for key in named if telling.cast.members[key].type is EntityType.CHARACTER), None)
    return found and telling.who(found)


def matches(
    stages: Iterable[ResolvedScene], pattern: re.Pattern[str]
) -> Iterator[tuple[ResolvedScene, re.Match[str]]]:
    return ((stage, match) for stage in stages for match in pattern.finditer(stage.scene.text))


def in_world_order(stages: Iterable[ResolvedScene], since: int) -> list[ResolvedScene]:
    """The scenes that end after a moment of world time."""
    later = (stage for stage in stages if TimedSpan(stage.scene, len(stage.scene.text)).when > since)
    return sorted(later, key=lambda stage: stage.scene.world_order)
