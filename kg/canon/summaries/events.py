"""Choose the sentences that stand for a scene, by the reader's weight for each as news."""

from collections.abc import Sequence
from itertools import groupby

from kg.canon.knowledge.segments import Segment
from kg.canon.views.visible_cast import VisibleCast
from kg.model.text import shorten

# A scene is cut into stretches of about this many characters, and each gives one event.
_STRETCH = 3000
_FEWEST_STRETCHES = 3
_FEW_WORDS = 5
_LONGEST_EVENT = 280
# Narration shows what happens. Speech, scenery and pieces of sentences less often do.
_IF_SPOKEN, _IF_NOBODY, _IF_FRAGMENT = 0.5, 0.3, 0.1
_PRONOUNS = frozenset(("he", "she", "him", "her", "his"))
_QUOTE_MARKS = "\"'“”‘’"


def key_segments(segments: Sequence[Segment]) -> list[Segment]:
    """The weightiest of each stretch, so that a long scene is covered from its start to its end."""
    if not segments:
        return []
    length = segments[-1].end
    count = max(round(length / _STRETCH), _FEWEST_STRETCHES)
    stating = [one for one in segments if one.states_something and any(map(str.isalpha, one.text))]
    whole = [one for one in stating if not _is_fragment(one)]
    stretches = groupby(whole or stating, lambda one: one.start * count // length)
    return [max(stretch, key=event_weight) for _, stretch in stretches]


def event_weight(segment: Segment) -> float:
    weight = segment.weight * (_IF_SPOKEN if segment.is_speech else 1)
    return weight * (1 if segment.mentions else _IF_NOBODY) * (_IF_FRAGMENT if _is_fragment(segment) else 1)


def event_text(cast: VisibleCast, segment: Segment) -> str:
    """Worded to be read out of context."""
    text = shorten(_with_names(cast, segment).replace("_", ""), _LONGEST_EVENT)
    if not segment.is_speech:
        return text
    quote = f"“{text.strip(_QUOTE_MARKS).rstrip(',;: ')}”"
    return f"{speaker.name}: {quote}" if (speaker := cast.named(segment.speaker)) else quote


def _is_fragment(segment: Segment) -> bool:
    """It is very short, or is part of a sentence, as a speech tag is."""
    text = segment.text.strip(_QUOTE_MARKS + "_() ")
    is_cut = text[:1].islower() or (not segment.is_speech and text.endswith((",", ":", ";")))
    return is_cut or len(text.split()) < _FEW_WORDS


def _with_names(cast: VisibleCast, segment: Segment) -> str:
    """A name in brackets follows the first pronoun for anyone whom the segment does not name."""
    first_pronouns: dict[str, int] = {}
    named = set()
    for start, end, entity in segment.mentions:
        if who := cast.named(entity):
            if segment.text[start - segment.start : end - segment.start].lower() in _PRONOUNS:
                first_pronouns.setdefault(who.name, end - segment.start)
            else:
                named.add(who.name)
    text = segment.text
    for name, end in reversed(first_pronouns.items()):
        # A bracket would split a contraction such as "she'd".
        if name not in named and not text[end:].startswith(("'", "’")):
            text = f"{text[:end]} [{name}]{text[end:]}"
    return text
