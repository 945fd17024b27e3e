"""Choose the sentences that stand for a scene."""

import math
import textwrap
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, starmap
from operator import itemgetter

from kg.canon.base.terms import terms
from kg.canon.knowledge.segments import Segment
from kg.canon.views.visible_cast import VisibleCast

Weighed = tuple[Segment, float]
# The start, end and weight of a sentence that was read as an event or a death.
Happening = tuple[int, int, float]

# A scene is cut into stretches of about this many characters, and each gives one event.
_STRETCH = 3000
_FEWEST_STRETCHES = 3
_FEW_WORDS = 5
_LONGEST_EVENT = 280
# Narration shows what happens far more often than speech does.
_IF_SPOKEN = 0.2
# For a segment that mentions no entity, one, two, or more.
_BY_ENTITIES = (0.2, 0.5, 0.85, 1.0)
# The reader weighs what lasts, so a plain deed gets almost nothing.
_LEAST_NEWS = 0.02
# For a segment in which the reader found no event or death.
_IF_NO_HAPPENING = 0.1
_PRONOUNS = frozenset(("he", "she", "him", "her", "his"))
_SENTENCE_ENDS = (".", "!", "?", "…")
_QUOTE_MARKS = "\"'“”‘’"


def weighed_segments(segments: Sequence[Segment]) -> list[Weighed]:
    """Those of a scene that could stand for it, with the weights that their words give them."""
    stating = [one for one in segments if one.states_something and any(map(str.isalpha, one.text))]
    whole = [one for one in stating if not _is_fragment(one)] or stating
    own_terms = {one: set(terms(one.text)) for one in segments}
    uses = Counter(term for found in own_terms.values() for term in found)
    return [(one, _weight(one, [uses[term] for term in own_terms[one]])) for one in whole]


def key_segments(weighed: Sequence[Weighed], happenings: Sequence[Happening]) -> list[Weighed]:
    """The weightiest of each stretch, so that a long scene is covered to its end."""
    if not weighed:
        return []
    length = weighed[-1][0].end
    count = max(round(length / _STRETCH), _FEWEST_STRETCHES)

    def reweighed(segment: Segment, weight: float) -> Weighed:
        told = (gravity for start, end, gravity in happenings if start < segment.end and segment.start < end)
        return segment, weight * (_IF_NO_HAPPENING + (1 - _IF_NO_HAPPENING) * max(told, default=0) ** 2)

    stretches = groupby(starmap(reweighed, weighed), lambda pair: pair[0].start * count // length)
    return [max(stretch, key=itemgetter(1)) for _, stretch in stretches]


def _weight(segment: Segment, term_uses: Sequence[int]) -> float:
    """Higher for news, narration, several entities, words that recur in the scene, and being shown whole."""
    news = math.sqrt(max(segment.weight, _LEAST_NEWS))
    entities = len({entity for *_, entity in segment.mentions})
    recurring = sum(uses > 1 for uses in term_uses)
    centrality = (recurring + 1) / (len(term_uses) + _FEW_WORDS)
    voice = _IF_SPOKEN if segment.is_speech else 1
    shown = min(_LONGEST_EVENT / len(segment.text), 1) ** 2
    return news * centrality * voice * shown * _BY_ENTITIES[min(entities, len(_BY_ENTITIES) - 1)]


def event_text(cast: VisibleCast, segment: Segment) -> str:
    """Worded to be read out of context."""
    text = textwrap.shorten(_with_names(cast, segment).replace("_", ""), _LONGEST_EVENT, placeholder="…")
    if not segment.is_speech:
        return text
    quote = f"“{text.strip(_QUOTE_MARKS).rstrip(',;: ')}”"
    return f"{speaker.name}: {quote}" if (speaker := cast.named(segment.speaker)) else quote


def _is_fragment(segment: Segment) -> bool:
    """It is very short speech, or is part of a sentence, as a speech tag is."""
    text = segment.text.strip(_QUOTE_MARKS + "_() ")
    is_cut = (
        text[:1].islower()
        or not text[:1].isalnum()
        or (not segment.is_speech and not text.endswith(_SENTENCE_ENDS))
    )
    return is_cut or (segment.is_speech and len(text.split()) < _FEW_WORDS)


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
