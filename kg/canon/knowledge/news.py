"""The news that a character or the reader has had: a short list, with the weightiest and newest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kg.canon.base.terms import terms
from kg.canon.knowledge.account import Account
from kg.canon.knowledge.segments import Mask, Segment, SegmentIndex, segment_index
from kg.canon.knowledge.wording import quoted_with
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Contact
from kg.model.bible import Chapter, Citation

_MOST_NEWEST, _MOST_EARLIER = 12, 6
# A segment of fewer words than this, such as "I know.", needs the higher weight.
_FEW_TERMS = 2
_LEAST_WEIGHT, _LEAST_IF_SHORT = 0.012, 0.08
# Their own words and thoughts are less often news to them.
_WORTH = {Contact.SAID: 0.6, Contact.THOUGHT: 0.8}
# The oldest news is worth this much of the newest.
_FADED = 0.6


@dataclass(frozen=True, slots=True)
class NewsItem:
    segment: Segment
    # With the words around it.
    quote: Citation


@dataclass(frozen=True, slots=True)
class News:
    # The last chapter that brought any.
    chapter: Chapter | None
    newest: list[NewsItem]
    earlier: list[NewsItem]


def news_of(account: Account) -> News:
    def weight(segment: Segment) -> float:
        return segment.weight * _WORTH.get(segment.contact(account.ids) or Contact.THOUGHT, 1)

    return _news(account.view_filter, account.possibly_known, weight)


def news_of_reader(view_filter: ViewFilter) -> News:
    return _news(view_filter, segment_index(view_filter).visible(view_filter), lambda segment: segment.weight)


def _news(view_filter: ViewFilter, known: Mask, weight: Callable[[Segment], float]) -> News:
    index, scenes = segment_index(view_filter), view_filter.outline.by_id
    segments = [one for one in index.chosen(known) if _says_enough(one) and weight(one) >= _LEAST_WEIGHT]
    if not segments:
        return News(None, [], [])
    last = segments[-1]
    chapter = scenes[last.scene].chapter
    newest = sorted((one for one in segments if one.scene in chapter.scene_ids), key=weight, reverse=True)
    earlier = sorted(
        (one for one in segments if one.scene not in chapter.scene_ids),
        key=lambda one: -weight(one) * (_FADED + (1 - _FADED) * one.number / last.number),
    )
    return News(
        chapter,
        list(islice(_items(view_filter, index, newest, known), _MOST_NEWEST)),
        list(islice(_items(view_filter, index, earlier, known), _MOST_EARLIER)),
    )


def _says_enough(segment: Segment) -> bool:
    return segment.states_something and (
        segment.weight >= _LEAST_IF_SHORT or len(terms(segment.text)) >= _FEW_TERMS
    )


def _items(
    view_filter: ViewFilter, index: SegmentIndex, ranked: Sequence[Segment], known: Mask
) -> Iterator[NewsItem]:
    """No segment is quoted twice."""
    unquoted = known.copy()
    for segment in (one for one in ranked if unquoted[one.number]):
        first, last = quoted_with(index, segment, unquoted)
        unquoted[first.number : last.number + 1] = False
        if quote := index.cite(view_filter, first, last):
            yield NewsItem(segment, quote)
