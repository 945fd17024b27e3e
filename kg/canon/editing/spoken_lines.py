"""Find the spoken line that the author means by some of its words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kg.canon.base.drafts import Draft
from kg.canon.views.scenes import speech
from kg.canon.views.view_filter import ViewFilter
from kg.model.entries import Anchor
from kg.model.errors import AmbiguousError, BadInputError
from kg.model.text import listed, locate, shorten, words

_MOST_CHOICES = 6
_CONTEXT_CHARACTERS = 20


@dataclass(frozen=True, slots=True)
class _Occurrence:
    scene: str
    start: int
    end: int


def find_line(
    view_filter: ViewFilter,
    drafts: Mapping[str, Draft],
    quote: str,
    position: str | int | None,
    occurrence: int | None,
) -> Anchor:
    """Without `occurrence`, the words must single out one line."""
    texts = {scene.id or "": scene.text for draft in drafts.values() for scene in draft.scenes()}
    scenes = list(texts)
    if position is not None:
        is_id = isinstance(position, str) and position in texts
        scenes = [str(position)] if is_id else [one.id for one in view_filter.outline.find(position)]
    found = [one for scene in scenes for one in _occurrences(scene, texts[scene], quote)]
    where = "the story" if position is None else f'"{position}"'
    if not found:
        raise BadInputError(f'the quote "{shorten(quote)}" is not in {where}. Copy it from the text exactly.')
    if occurrence is not None and not 1 <= occurrence <= len(found):
        raise BadInputError(
            f'Give an occurrence from 1 to {len(found)}: how often "{shorten(quote)}" is in {where}.'
        )
    choices = [found[occurrence - 1]] if occurrence else _best(view_filter, found, quote)
    if len(choices) > 1:

        def describe(one: _Occurrence) -> str:
            around = texts[one.scene][max(one.start - _CONTEXT_CHARACTERS, 0) : one.end + _CONTEXT_CHARACTERS]
            label = view_filter.outline.by_id[one.scene].position.label
            return f"{found.index(one) + 1} ({label}: …{shorten(around, 80)}…)"

        raise AmbiguousError(
            f'"{shorten(quote)}" is in {len(choices)} places. Give more words, or --occurrence '
            f"{listed(map(describe, choices[:_MOST_CHOICES]), 'or')}."
        )
    [chosen] = choices
    text = texts[chosen.scene]
    spelled = text[chosen.start : chosen.end]
    return Anchor(scene=chosen.scene, quote=spelled, repeat=text.count(spelled, 0, chosen.start))


def _occurrences(scene: str, text: str, quote: str) -> Iterator[_Occurrence]:
    end = 0
    while span := locate(text[end:], quote):
        yield _Occurrence(scene, end + span[0], end + span[1])
        end += span[1]


def _best(view_filter: ViewFilter, found: list[_Occurrence], quote: str) -> list[_Occurrence]:
    """The first occurrence in each line that is exactly these words; or else in each line that has them."""
    if len(found) == 1:
        return found
    by_line = {}
    for line in speech(view_filter, list(dict.fromkeys(one.scene for one in found))):
        said = line.text
        inside = (
            o for o in found if o.scene == said.position.scene and o.start < said.end and said.start < o.end
        )
        if first := next(inside, None):
            by_line[first] = said.quote
    whole = [one for one, said in by_line.items() if words(said) == words(quote)]
    return whole or list(by_line) or found
