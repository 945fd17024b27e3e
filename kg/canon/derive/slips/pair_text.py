"""Two passages as the pair model reads them: with names for pronouns, and one name for whoever is in both."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

from kg.canon.derive.slips.detailed_story import DetailedStory
from kg.canon.derive.slips.details import Detail
from kg.canon.derive.timeline import TimedSpan

# For the characters who are in both passages. The names suit either sex.
SHARED_NAMES = ("Alex", "Sam", "Robin", "Kim")
_PERSONAL = frozenset("i me you he him she her it".split())
_POSSESSIVE = frozenset("my your his its mine yours hers".split())
# What follows "her" when it owns something.
_OWNED = re.compile(
    r" (?!(?:a|an|the|to|in|into|on|at|for|from|with|by|of|and|but|that|as|up|down|out|off|so|if|when)\b)\w"
)
_IN_FULL = {"m": " is", "re": " is", "ve": " has", "ll": " will", "d": " had", "s": " is"}
_CONTRACTION = re.compile(f"['’]({'|'.join(_IN_FULL)})\\b")

# (start, end, entity)
_Mention = tuple[int, int, str]
# (start, end, new text)
_Edit = tuple[int, int, str]


def pair_text(
    story: DetailedStory, earlier: TimedSpan, later: TimedSpan, details: Sequence[Detail] = ()
) -> tuple[str, str]:
    """`details` are those of the passages, which may know the noun that an "it" stands for."""
    ours, theirs = list(_mentions(story, earlier)), list(_mentions(story, later))
    in_later = {who for _, _, who in theirs}
    shared = dict.fromkeys(who for _, _, who in ours if who in in_later and story.is_character(who))
    names = dict(zip(shared, SHARED_NAMES, strict=False))
    texts = []
    for span, mentions in ((earlier, ours), (later, theirs)):
        own = (one.read for one in details if one.scene.scene is span.scene)
        nouns = [(*one.pronoun, f"the {one.noun}") for one in own if one.pronoun]
        texts.append(_edited(span, [*nouns, *_names(story, span, mentions, names)]))
    return texts[0], texts[1]


def _mentions(story: DetailedStory, span: TimedSpan) -> Iterator[_Mention]:
    mentions = story.scenes[span.scene.index].mentions
    first, last = (bisect_left(mentions, at, key=itemgetter(0)) for at in (span.start, span.end))
    return ((start, end, story.who(who)) for start, end, who in mentions[first:last] if end <= span.end)


def _names(
    story: DetailedStory, span: TimedSpan, mentions: list[_Mention], shared: Mapping[str, str]
) -> Iterator[_Edit]:
    text = span.scene.text
    for start, end, who in mentions:
        written = text[start:end].lower()
        name = shared.get(who) or story.name(who)
        if written in _POSSESSIVE or (written == "her" and _OWNED.match(text, end)):
            yield start, end, f"{name}'s"
        elif written in _PERSONAL:
            ending = _CONTRACTION.match(text, end)
            yield (start, ending.end(), name + _IN_FULL[ending[1]]) if ending else (start, end, name)
        elif who in shared and not written.endswith("self"):
            # A description stays, as it may be what clashes.
            yield (start, end, name) if story.is_name(span, start) else (end, end, f" ({name})")


def _edited(span: TimedSpan, edits: Iterable[_Edit]) -> str:
    text, parts, at = span.scene.text, [], span.start
    for start, end, new in sorted(edits):
        if at <= start and end <= span.end:
            parts += [text[at:start], new]
            at = end
    return _plain("".join([*parts, text[at : span.end]]))


def _plain(text: str) -> str:
    """A sentence has its quotation marks only if it opens or closes the speech, so they say nothing."""
    return " ".join(re.sub(r'[*_"“”]', "", text).replace("’", "'").split())
