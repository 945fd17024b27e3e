"""Which revealed identities a character has learned. To one who has not, the two are still two people."""

from collections.abc import Iterator, Sequence

from kg.canon.knowledge.segments import Mask, Segment, segment_index
from kg.canon.views.view_filter import ViewFilter
from kg.canon.views.visible_cast import RevealedMerge
from kg.model.bible import Belief
from kg.model.moments import key_of
from kg.model.text import name_key, words
from kg.model.vocabulary import Origin

# In characters. "My name is Aragorn" may come a little before or after the narration joins the two names.
_NEAR_REVEAL = 600


def how_learned(
    view_filter: ViewFilter, reveal: RevealedMerge, known: Mask, beliefs: Sequence[Belief]
) -> Segment | Belief | None:
    """The first `known` segment that gives the reveal away, or else the author's word that they know it."""
    guise, true_self = (view_filter.cast.stored_names(key) for key in (reveal.entity, reveal.into))
    giving = (one for one in _giving_away(view_filter, reveal, guise, true_self) if known[one.number])
    entered = (
        belief
        for belief in beliefs
        if belief.origin is Origin.AUTHOR and belief.held and not belief.negated
        if has_name(belief.text, guise) and has_name(belief.text, true_self)
    )
    return min(giving, key=lambda segment: segment.when, default=None) or next(entered, None)


def has_name(text: str, names: Sequence[str]) -> bool:
    said = f" {' '.join(words(text))} "
    return any(f" {name_key(name)} " in said for name in names)


def _giving_away(
    view_filter: ViewFilter, reveal: RevealedMerge, guise: Sequence[str], true_self: Sequence[str]
) -> Iterator[Segment]:
    index, pair = segment_index(view_filter), (reveal.entity, reveal.into)
    for told in reveal.told:
        scene = index.chosen(index.scene_keys == key_of(told))
        if not scene:
            continue
        # The author names only the scene. What its last words about either one show is the surest guess.
        about = [one for one in scene if any(key in pair for *_, key in one.mentions)]
        is_scene_only = reveal.by_author and told <= scene[0].told
        point = (
            (about or scene)[-1] if is_scene_only else next((s for s in scene if s.told >= told), scene[-1])
        )
        yield point
        for one in scene:
            names = true_self if one.speaker == reveal.entity else guise if one.speaker == reveal.into else ()
            is_near = is_scene_only or abs(one.told - told) <= _NEAR_REVEAL
            is_own_name = one.speaker == reveal.into and abs(one.told - point.told) <= _NEAR_REVEAL
            if is_near and (has_name(one.text, names) or (is_own_name and has_name(one.text, true_self))):
                yield one
    for one in index.chosen(index.mentioning(pair) & (index.scene_keys >= key_of(min(reveal.told)))):
        if not one.unreal and has_name(one.text, guise) and has_name(one.text, true_self):
            yield one
