"""The news that a character or the reader has had: a short list, with the weightiest and newest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from kg.canon.base.terms import terms
from kg.canon.knowledge.account import Account
from kg.canon.knowledge.model_news import ModelNews, model_news_of
from kg.canon.knowledge.segments import Mask, Segment, SegmentIndex, segment_index
from kg.canon.knowledge.wording import quoted_with
from kg.canon.views.view_filter import ViewFilter
from kg.model.answers import Contact
from kg.model.bible import Chapter, Citation

_MOST_NEWEST, _MOST_EARLIER = 12, 6
# Of what a model says that they learn in one chapter. A shorter list is filled up to `_LEAST_IF_READ`.
_MOST_LEARNED, _LEAST_IF_READ = 20, 6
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

    told, known = model_news_of(account), account.possibly_known.copy()
    # Where a model has said who learns what, a guess that they were listening is left out.
    for segment in (one for scene in told.scenes for one in account.index.by_scene.get(scene, ())):
        known[segment.number] = account.known[segment.number]
    return _news(account.view_filter, known, weight, told)


def news_of_reader(view_filter: ViewFilter) -> News:
    visible = segment_index(view_filter).visible(view_filter)
    return _news(view_filter, visible, lambda segment: segment.weight, ModelNews())


def _news(view_filter: ViewFilter, known: Mask, weight: Callable[[Segment], float], told: ModelNews) -> News:
    """What a model says they learn comes first, and little else is listed from the scenes that it read."""
    index, scenes = segment_index(view_filter), view_filter.outline.by_id
    segments = [
        one
        for one in index.chosen(known)
        if one in told.learned or (_says_enough(one) and weight(one) >= _LEAST_WEIGHT)
    ]
    if not segments:
        return News(None, [], [])
    last = segments[-1]
    chapter = scenes[last.scene].chapter
    newest = sorted((one for one in segments if one.scene in chapter.scene_ids), key=weight, reverse=True)
    earlier = sorted(
        (one for one in segments if one.scene not in chapter.scene_ids),
        key=lambda one: -weight(one) * (_FADED + (1 - _FADED) * one.number / last.number),
    )
    learned = [one for one in segments if one in told.learned and one.scene in chapter.scene_ids]
    is_read = all(one.scene in told.scenes for one in newest)
    most = max(_LEAST_IF_READ if is_read else _MOST_NEWEST, min(len(learned), _MOST_LEARNED))
    newest = [*learned, *newest]
    earlier = [
        *(one for one in earlier if one in told.learned),
        *(one for one in earlier if one.scene not in told.scenes),
    ]
    return News(
        chapter,
        list(islice(_items(view_filter, index, newest, known), most)),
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
