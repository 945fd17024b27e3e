"""Store slips as Conflict nodes, with what the author has ruled on them."""

from collections.abc import Iterable, Iterator, Sequence

from kg.canon.base.terms import terms
from kg.canon.derive.recognition import mostly_shared
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.slips.found import FoundSide, FoundSlip
from kg.canon.derive.slips.story import CheckedStory
from kg.canon.derive.timeline import TimedSpan
from kg.graph import nodes
from kg.graph.rows import Row
from kg.graph.store import Record
from kg.model.decisions import SlipRuling, Variation
from kg.model.entries import Who
from kg.model.ids import IdSeries
from kg.model.slips import SlipKind, SlipStatus
from kg.model.text import name_key

_QUOTES_KEPT = 20
# In these kinds a side that the author has not seen is a new slip: a third eye colour.
_RULED_BY_SIDE = (SlipKind.FACTS, SlipKind.NOTES, SlipKind.LIE, SlipKind.SPELLING)
_CITED = ("scene", "start", "end", "quote", "paragraph")


def slip_rows(slips: Iterable[FoundSlip], story: CheckedStory, rulings: Rulings) -> Iterator[Row]:
    series = IdSeries("x")
    for found in slips:
        status, reason = _ruling_on(found, story, rulings)
        yield Row(
            nodes.Conflict,
            id=series.next(found.kind.value, found.entity, found.topic),
            name=found.summary,
            kind=found.kind.value,
            entity=found.entity,
            topic=found.topic,
            attribute=found.attribute,
            confidence=round(found.confidence, 2),
            sides=[_stored(side) for side in found.sides],
            facts=list(dict.fromkeys(side.fact for side in found.sides if side.fact)),
            pairs=[key for pair in found.pairs for key in pair],
            told=found.told,
            status=status.value,
            reason=reason,
        )


def _stored(side: FoundSide) -> Record:
    fields = (span.fields() for span in side.spans[:_QUOTES_KEPT] if span.quote)
    evidence = [{name: one[name] for name in _CITED} for one in fields]
    return {"text": side.text, "fact": side.fact, "entity": side.entity, "evidence": evidence}


def _ruling_on(found: FoundSlip, story: CheckedStory, rulings: Rulings) -> tuple[SlipStatus, str | None]:
    for variation in rulings.of(Variation):
        is_same = name_key(variation.attribute) == name_key(found.attribute or "")
        if is_same and _is_about(variation.entity, found, story):
            return SlipStatus.VARIES, variation.reason
    for ruling in reversed(rulings.of(SlipRuling)):
        if _applies(ruling, found, story):
            return SlipStatus.SETTLED if ruling.true else SlipStatus.INTENTIONAL, ruling.reason
    return SlipStatus.OPEN, None


def idle_rulings(slips: Sequence[FoundSlip], story: CheckedStory, rulings: Rulings) -> list[SlipRuling]:
    """The "intentional" rulings that match no slip. A slip with a true side is expected to disappear."""
    intentional = (ruling for ruling in rulings.of(SlipRuling) if not ruling.true)
    return [one for one in intentional if not any(_applies(one, found, story) for found in slips)]


def _applies(ruling: SlipRuling, found: FoundSlip, story: CheckedStory) -> bool:
    return (
        ruling.slip is found.kind and _is_about(ruling.entity, found, story) and _covers(ruling, found, story)
    )


def _is_about(who: Who | None, found: FoundSlip, story: CheckedStory) -> bool:
    member = who and story.cast.find(who)
    return story.who(member.id if member else None) == story.who(found.entity)


def _covers(ruling: SlipRuling, found: FoundSlip, story: CheckedStory) -> bool:
    """A side matches by its wording or by a quote, so the ruling survives a rewrite of either."""
    same_topic = ruling.topic == found.topic
    names = terms(" ".join(story.cast.members[found.entity].names)) if found.entity else []

    def own_words(text: str) -> frozenset[str]:
        return frozenset(terms(text)).difference(names)

    def is_worded_as(side: FoundSide, text: str) -> bool:
        now, then = own_words(side.text), own_words(text)
        return side.text == text or (same_topic and bool(now) and now == then)

    def is_seen(side: FoundSide) -> bool:
        # One sentence may be a side of two slips: "had green eyes and red hair".
        is_alike = same_topic or any(mostly_shared(own_words(side.text), own_words(t)) for t in ruling.sides)
        is_quoted = any(_was_quoted(span, ruling) for span in side.spans)
        return (is_quoted and is_alike) or any(is_worded_as(side, text) for text in ruling.sides)

    seen = all(map(is_seen, found.sides))
    if ruling.true:
        # The same slip in a new passage is a new slip.
        false = (side for side in found.sides if not is_worded_as(side, ruling.true))
        return (same_topic or seen) and all(_is_unchanged(side, ruling) for side in false)
    return seen or (same_topic and found.kind not in _RULED_BY_SIDE)


def _was_quoted(span: TimedSpan, ruling: SlipRuling) -> bool:
    return any(map(span.overlaps, ruling.quotes))


def _is_unchanged(side: FoundSide, ruling: SlipRuling) -> bool:
    spans = side.spans[:_QUOTES_KEPT]
    return all(_was_quoted(span, ruling) for span in spans) if spans else side.text in ruling.sides
