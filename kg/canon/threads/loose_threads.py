"""The short list of a view's loose threads."""

from collections.abc import Iterable
from itertools import islice

from kg.canon.base.revision_cache import cached
from kg.canon.threads.aims import dropped_aims
from kg.canon.threads.dropouts import dropouts
from kg.canon.threads.early_uses import early_uses
from kg.canon.threads.told_text import ToldText
from kg.canon.views.rulings import entity_of, standing_rulings
from kg.canon.views.view_filter import ViewFilter
from kg.model.decisions import ThreadDismissal
from kg.model.threads import LooseThread, ThreadKind
from kg.model.vocabulary import EntityType

_MOST_OF_A_KIND = 6


def loose_threads(view_filter: ViewFilter) -> list[LooseThread]:
    """By kind, the weightiest first. Dismissing one makes room for the next of its kind."""
    return list(cached(view_filter.story, ("loose threads", view_filter.bounds), lambda: _find(view_filter)))


def dismissal_of(view_filter: ViewFilter, thread: LooseThread) -> ThreadDismissal:
    is_one_place = thread.kind in (ThreadKind.AIM, ThreadKind.EARLY_USE)
    return ThreadDismissal(
        thread=thread.kind,
        entity=view_filter.cast.ref(thread.entity.id),
        quote=(thread.evidence[0].quote.strip() or None) if is_one_place else None,
    )


def _find(view_filter: ViewFilter) -> list[LooseThread]:
    text, dismissals = ToldText(view_filter), standing_rulings(view_filter, ThreadDismissal).values()

    def shortlist(threads: Iterable[LooseThread]) -> Iterable[LooseThread]:
        kept = (one for one in threads if not any(_covers(view_filter, each, one) for each in dismissals))
        return islice(kept, _MOST_OF_A_KIND)

    return [
        *shortlist(dropouts(view_filter, text, EntityType.CHARACTER)),
        *shortlist(dropouts(view_filter, text, EntityType.ITEM)),
        *shortlist(dropped_aims(view_filter, text)),
        *shortlist(early_uses(view_filter, text)),
    ]


def _covers(view_filter: ViewFilter, dismissal: ThreadDismissal, thread: LooseThread) -> bool:
    """A new reader may quote more or less of the same sentence."""
    entity, quote = entity_of(view_filter.cast, dismissal.entity), thread.evidence[0].quote
    is_same_place = dismissal.quote is None or dismissal.quote in quote or quote in dismissal.quote
    return (
        dismissal.thread is thread.kind and bool(entity and entity.id == thread.entity.id) and is_same_place
    )
