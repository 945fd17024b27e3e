"""Sentences that move the story to another time."""

import re

from kg.reading.tokens import Sentence

_OPENING_TOKENS = 9
_LONG_UNIT = r"(?:hour|day|night|week|fortnight|month|year|decade|centur(?:y|ie)|summer|winter)s?"
_DAY_PART = (
    r"(?:morning|afternoon|evening|night|day|week|month|year|morrow|spring|summer|autumn|winter"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
)
_LATER = re.compile(
    rf"""(?:(?:and|but|then|it\ was|early|late|on|by|in)\ )*(?:
        (?:the\ )?(?:very\ )?(?:next|following)\ {_DAY_PART}
      | (?:one|that|that\ same)\ (?:\w+\ )?{_DAY_PART}
      | (?:\w+\ ){{0,4}}{_LONG_UNIT}\ (?:or\ \w+\ )?(?:later|after|afterwards?|passed|went\ by)
      | (?:after|at)\ (?:breakfast|lunch|luncheon|dinner|supper|tea|dawn|dusk|midnight|noon|sunrise|sunset)
      | (?<=[ny]\ )(?:the\ )?(?:morning|morrow|evening|afternoon|\w+day)
      | meanwhile | elsewhere | later\ (?:that|in|on|,)
    )(?!\w)""",
    re.VERBOSE,
)
_DATE = re.compile(
    rf"(?:on )?(?:the )?(?:next|following) {_DAY_PART}|that (?:evening|night)|on \w+day(?: \w+)?"
)
_FAR_OFF = re.compile(r"year|decade|centur|summers|winters|meanwhile|elsewhere|^one ")
_PRESENT = re.compile(r"\b(?:now|today|present|(?:year|decade)s? (?:later|after|on))\b")
_EARLIER = re.compile(
    rf"""(?:[\w-]+\ ){{0,4}}(?:
        {_LONG_UNIT}\ (?:earlier|ago|previously|before(?=\ [,.:]|$))
      | (?:year|decade|centur(?:y|ie))s?\ before
    ) | long\ (?:ago|before)\b""",
    re.VERBOSE,
)


def _opening(sentence: Sentence) -> str:
    return " ".join([token.lower for token in sentence.tokens[:_OPENING_TOKENS]])


def skips_ahead(sentence: Sentence) -> bool:
    """ "The next morning…", "Two days later…"."""
    return bool(_LATER.match(_opening(sentence))) or _is_dated(sentence)


def _is_dated(sentence: Sentence) -> bool:
    """ "She asked him that evening.", "The wind turned on Sunday."."""
    root = sentence.tokens[0]
    while root.head is not root:
        root = root.head
    if root.child("aux", "neg", "ccomp") or root.lemma == "be":
        return False
    phrases = (child.subtree() for child in root.children if child.dep == "npadvmod" or child.lower == "on")
    return any(_DATE.fullmatch(" ".join(token.lower for token in phrase)) for phrase in phrases)


def continues_soon_after(sentence: Sentence) -> bool:
    """ "The next morning…", but not "Ten years later…" or "Meanwhile…"."""
    skip = _LATER.match(_opening(sentence))
    return skip is not None and not _FAR_OFF.search(skip.group())


def returns_to_present(sentence: Sentence) -> bool:
    """ "Now, …", "Ten years later…"."""
    return bool(_PRESENT.search(_opening(sentence)))


def jumps_back(sentence: Sentence) -> bool:
    """ "Twenty years earlier, …"."""
    return bool(_EARLIER.match(_opening(sentence)))


def only_recalls(sentence: Sentence) -> bool:
    """With "had", a sentence may look back from the story's present and leave it there."""
    return any(token.lower in ("had", "has", "'d") and token.dep == "aux" for token in sentence.tokens)
