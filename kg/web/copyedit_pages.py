"""The data of the pages under Copyedit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic, TypeVar

from kg.canon.concordance.hits import HitQuery, find_occurrences
from kg.canon.concordance.prose import Occurrence, as_hit
from kg.canon.concordance.quantities import quantities_of
from kg.canon.concordance.strips import count_by_chapter, mention_strips
from kg.canon.concordance.voices import count_lines, forms_of_address, line_occurrences
from kg.canon.first_look.items import first_look as first_look_items
from kg.canon.style.breaches import find_breaches
from kg.canon.style.rule_parser import FORMS
from kg.canon.style.sheet import style_sheet
from kg.canon.threads.loose_threads import loose_threads
from kg.canon.views.view_filter import ViewFilter
from kg.model.first_look import LOOK_HEADINGS
from kg.model.threads import THREAD_HEADINGS
from kg.web.actions import FormFields
from kg.web.addresses import Query
from kg.web.rendering import Context

T = TypeVar("T")

_PAGE_SIZE = 100
# The value of the concordance's `within` field that is no speaker's id.
_NARRATION = "-"


@dataclass(frozen=True, slots=True)
class ListPage(Generic[T]):
    """The part of a long list that one page shows."""

    items: Sequence[T]
    start: int
    total: int
    size: int = _PAGE_SIZE


def concordance(view_filter: ViewFilter, query: Query) -> Context:
    text, within = query.get("text", ""), query.get("within") or None
    context = {"text": text, "speakers": count_lines(view_filter), "narration": _NARRATION, "found": None}
    if not text:
        return context | {"strips": mention_strips(view_filter)}
    wanted = HitQuery(
        text,
        all_names="all_names" in query,
        whole_words="whole_words" in query,
        narration=within == _NARRATION,
        speaker=None if within == _NARRATION else within,
    )
    others = [] if wanted.all_names else [one for one in view_filter.cast.matching(text) if one.aliases]
    found = find_occurrences(view_filter, wanted)
    return context | _listed(view_filter, query, found, in_sentence=True) | {"with_other_names": others}


def voices(view_filter: ViewFilter, query: Query) -> Context:
    speakers = count_lines(view_filter)
    key = query.get("who") or (speakers[0][0].id if speakers else None)
    if key is None:
        return {"speakers": speakers, "who": None}
    who = view_filter.cast.find(key)
    return {
        "speakers": speakers,
        "who": who,
        "forms": forms_of_address(view_filter, who.id),
        **_listed(view_filter, query, line_occurrences(view_filter, who.id), in_sentence=False),
    }


def numbers(view_filter: ViewFilter, query: Query) -> Context:
    who = view_filter.cast.find(query["who"]) if query.get("who") else None
    return {
        "who": who,
        "entities": [one for one in view_filter.cast.entities.values() if one.mentions],
        "found": page_of(quantities_of(view_filter, who.id if who else None), query),
    }


def style(view_filter: ViewFilter, query: Query) -> Context:
    return {
        "sheet": style_sheet(view_filter),
        "breaches": page_of(find_breaches(view_filter), query),
        "rule_forms": FORMS,
    }


def threads(view_filter: ViewFilter, query: Query) -> Context:
    return {"threads": loose_threads(view_filter), "headings": THREAD_HEADINGS}


def first_look(view_filter: ViewFilter, query: Query) -> Context:
    """The author answers for the whole story."""
    whole = view_filter if view_filter.spoiler_safe else view_filter.moved_to(None)
    return {"items": first_look_items(whole), "headings": LOOK_HEADINGS}


def _listed(view_filter: ViewFilter, query: Query, found: list[Occurrence], *, in_sentence: bool) -> Context:
    page, chapters = page_of(found, query), count_by_chapter(view_filter, found)
    hits = [as_hit(view_filter, one, in_sentence=in_sentence) for one in page.items]
    # Each chapter goes with the index of its first hit, which its bar links to.
    firsts = accumulate((chapter.count for chapter in chapters), initial=0)
    return {
        "found": ListPage(hits, page.start, page.total),
        "strip": list(zip(chapters, firsts, strict=False)),
    }


def page_of(items: Sequence[T], query: Query) -> ListPage[T]:
    """Moving the slider back may leave `start` past the end, which gives the last page."""
    wanted = FormFields(query).number("start") if query.get("start") else 0
    start = max(min(wanted, len(items) - 1), 0) // _PAGE_SIZE * _PAGE_SIZE
    return ListPage(items[start : start + _PAGE_SIZE], start, len(items))


PAGES: dict[str, Callable[[ViewFilter, Query], Context]] = {
    **{page.__name__: page for page in (concordance, style, voices, numbers, threads)},
    "first-look": first_look,
}
