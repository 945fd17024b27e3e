"""Which readings of "her sister" and "his wife" the whole book bears out.

Any one may be misread, so a tie is kept only when it is read again and again and something else agrees.
"""

import math
from collections import Counter

from kg.model.reading import MentionKind
from kg.reading.book import Book
from kg.reading.claims.words import KIN, SOLE_KIN, words

# (whose relative, which relative, who that is)
Tie = tuple[str, str, str]

# Readings of a tie, in either direction, that a shared surname needs, and that are needed without one.
_WITH_SURNAME = 3
_WITHOUT_SURNAME = 5
# Being called "father" this often to his face does as well as a surname.
_CALLED = 2
# A parent or a spouse must have this share of the readings, since there is only one.
_MOSTLY = 0.7
_OF_OTHER_NAMES = words("husband wife uncle aunt nephew niece")
_CONVERSE = [
    (words("father mother"), words("son daughter child")),
    (words("husband"), words("wife")),
    (words("brother sister"), words("brother sister")),
    (words("uncle aunt"), words("nephew niece")),
    (words("grandfather grandmother"), words("grandson granddaughter")),
    (words("cousin"), words("cousin")),
]


def borne_out(book: Book) -> set[Tie]:
    counts = readings(book)
    asked: Counter[tuple[str, str]] = Counter()
    commonest: dict[tuple[str, str], str] = {}
    for (owner, kin, who), count in counts.most_common():
        asked[owner, kin] += count
        commonest.setdefault((owner, who), kin)
    kept, calls = set(), _calls(book)
    for (owner, kin, who), count in counts.items():
        if commonest[owner, who] != kin or (kin in SOLE_KIN and count < _MOSTLY * asked[owner, kin]):
            continue
        if (called := calls[owner, kin, who]) >= _CALLED and count + called >= _WITHOUT_SURNAME:
            kept.add((owner, kin, who))
        back = commonest.get((who, owner))
        if back and not _are_converse(kin, back):
            continue
        support = count + (counts[who, back, owner] if back else 0)
        if support >= _needed(book, (owner, kin, who), is_returned=back is not None):
            kept.add((owner, kin, who))
    return kept


def _needed(book: Book, tie: Tie, *, is_returned: bool) -> float:
    owner, kin, who = tie
    # A bride takes her husband's surname, which makes her no daughter of his.
    kept = None if kin in ("husband", "wife") else 1
    first, second = (set(_surnames(book, key)[:kept]) for key in (owner, who))
    if first & second:
        return _WITH_SURNAME - (kin in SOLE_KIN)
    # Where sisters of two houses meet, "her sister" is misread again and again.
    is_unlikely = not is_returned if kin in _OF_OTHER_NAMES else bool(first and second)
    return math.inf if is_unlikely else _WITHOUT_SURNAME


def _surnames(book: Book, key: str) -> list[str]:
    return [name.split()[-1] for name in book.entities[key].names if " " in name]


def readings(book: Book) -> Counter[Tie]:
    """How often each tie is read."""
    counts: Counter[Tie] = Counter()
    for scene in book.scenes:
        for index, mention in scene.mention_at.items():
            noun = scene.parsed.tokens[index]
            if mention.kind is MentionKind.DESCRIPTION and noun.lower in KIN:
                possessor = noun.child("poss")
                owner = scene.mention_at.get(possessor.index) if possessor else None
                if owner and owner.entity != mention.entity:
                    counts[owner.entity, KIN[noun.lower], mention.entity] += 1
    return counts


def _calls(book: Book) -> Counter[Tie]:
    """How often one character calls another "father" or "aunt". It holds whatever their surnames."""
    counts: Counter[Tie] = Counter()
    for scene in book.scenes:
        tokens = scene.parsed.tokens
        for index, span in scene.speech_at.items():
            if (kin := KIN.get(tokens[index].lower)) is None or not 0 < index < len(tokens) - 1:
                continue
            speech = scene.found.speech[span]
            is_call = tokens[index - 1].lower in (",", '"', "dear") and not tokens[index + 1].text.isalpha()
            # Any boy may be called "son".
            if is_call and speech.speaker and speech.addressee and kin not in ("son", "child", "daughter"):
                counts[speech.speaker, kin, speech.addressee] += 1
    return counts


def _are_converse(a: str, b: str) -> bool:
    return any((a in one and b in other) or (b in one and a in other) for one, other in _CONVERSE)
