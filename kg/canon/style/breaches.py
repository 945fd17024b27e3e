"""Find where the text breaks the author's style rules."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from kg.canon.base.revision_cache import cached
from kg.canon.concordance.patterns import WORD_END, has_capital, phrase_pattern, phrase_source, spans_of
from kg.canon.concordance.prose import Occurrence, ProseScene, as_hit, searched_texts
from kg.canon.style.rules import Rule, shown_rule, stored_rules
from kg.canon.views.rulings import entity_of
from kg.canon.views.view_filter import ViewFilter
from kg.canon.views.visible_cast import VisibleCast
from kg.model.bible import Entity
from kg.model.decisions import TermRule, VoiceRule
from kg.model.style import Breach
from kg.model.text import name_key

_ENDINGS = f"(?:s|es|d|ed|ing|er|est|ish|ly|ness)?{WORD_END}"
# Terms that differ by no more than this many letters are spellings of one word.
_SPELLING_DISTANCE = 2
_SHORTEST_INFLECTED = 4
# After a noun, 's is as often a possessive, so it counts only after these words.
_CONTRACTION = re.compile(
    r"(?<![^\W_])(?:[^\W\d_]+(?:n['’]t|['’](?:ll|re|ve|d))|I['’]m|['’]t(?:is|was)"
    r"|(?:it|he|she|that|there|here|what|who|where|when|why|how|let)['’]s)",
    re.IGNORECASE,
)
_OPENS_SENTENCE = re.compile(r"(?:\A|[.!?…\n]|[\"“‘])[\W_]*\Z")
_LOOK_BACK = 8

# A scene with a heading above it, or with None for its own text.
_Texts = Sequence[tuple[ProseScene, str | None]]


def find_breaches(view_filter: ViewFilter) -> tuple[Breach, ...]:
    """In reading order."""
    return cached(view_filter.story, ("breaches", view_filter.bounds), lambda: _all_breaches(view_filter))


def breach_order(view_filter: ViewFilter, breach: Breach) -> tuple[int, int, str, int, str]:
    """A hit in a heading has an empty span, and comes before those in the scene."""
    hit, order = breach.hit, view_filter.outline.by_id[breach.hit.position.scene].order
    return order, int(hit.end > 0), "" if hit.end else hit.quote, hit.start + hit.offset, breach.rule.id


def _all_breaches(view_filter: ViewFilter) -> tuple[Breach, ...]:
    breaches: list[Breach] = []
    for key, rule in stored_rules(view_filter).items():
        shown = shown_rule(view_filter.cast, key, rule)
        found = dict.fromkeys(breaking_places(view_filter, rule))
        breaches += (Breach(shown, as_hit(view_filter, one)) for one in found)
    return tuple(sorted(breaches, key=lambda breach: breach_order(view_filter, breach)))


def breaking_places(view_filter: ViewFilter, rule: Rule) -> Iterator[Occurrence]:
    cast, texts = view_filter.cast, list(searched_texts(view_filter))
    if isinstance(rule, VoiceRule):
        yield from _voice_breaches(cast, texts, rule)
        return
    for term in rule.banned:
        found = _banned_uses(cast, texts, rule, term)
        yield from (one for one in found if not (rule.narration_only and one.line))


def _banned_uses(cast: VisibleCast, texts: _Texts, rule: TermRule, term: str) -> Iterator[Occurrence]:
    preferred = rule.preferred or ""
    only_case_differs = preferred.casefold() == term.casefold()
    is_respelling = (
        min(len(term), len(preferred)) >= _SHORTEST_INFLECTED
        and Levenshtein.distance(term, preferred) <= _SPELLING_DISTANCE
    )
    endings = _ENDINGS if is_respelling and not only_case_differs else ""
    pattern = re.compile(
        phrase_source(term) + endings, 0 if only_case_differs or has_capital(term) else re.IGNORECASE
    )
    # "Mr. Gray" does not break a ban on "gray", nor "Mara Venn" a preference for that over "Mara".
    names = [] if has_capital(term) else [name for name in _names_with(cast, term) if has_capital(name)]
    allowed = [phrase_pattern(*([] if only_case_differs else names), match_case=True)]
    if preferred:
        # With its endings, "toward" would allow the banned "towards".
        own = phrase_source(preferred) + ("" if term.startswith(preferred) else endings)
        allowed.append(re.compile(own, 0 if only_case_differs else re.IGNORECASE))
    for found in _uses(texts, pattern, allowed):
        before = found.scene.text[max(found.start - _LOOK_BACK, 0) : found.start]
        needs_capital = only_case_differs and term[1:] == preferred[1:] and term[0].isupper()
        if not (needs_capital and (found.heading or _OPENS_SENTENCE.search(before))):
            yield found


def _voice_breaches(cast: VisibleCast, texts: _Texts, rule: VoiceRule) -> Iterator[Occurrence]:
    """A line whose speaker is unknown breaks no rule."""
    character = entity_of(cast, rule.character)
    other = entity_of(cast, rule.other) if rule.other else None
    if character is None or (rule.other and other is None):
        return
    for found in _ruled_words(cast, texts, rule, other):
        speaker = cast.named(line.speaker) if (line := found.line) else None
        # Anyone may say their own name.
        if speaker and not (other and speaker.id == other.id):
            yield from [found] if (speaker.id == character.id) != (rule.how == "only") else ()


def _ruled_words(
    cast: VisibleCast, texts: _Texts, rule: VoiceRule, other: Entity | None
) -> Iterator[Occurrence]:
    """The places that break the rule if the wrong character says them."""
    if rule.words is None:
        yield from _uses(texts, _CONTRACTION)
        return
    if not rule.calls:
        yield from _uses(texts, phrase_pattern(rule.words, match_case=False))
        return
    key, bearers = name_key(rule.words), cast.matching(rule.words)
    is_name = bearers == [other] if other else has_capital(rule.words)
    if rule.how != "always" and is_name:
        # It also counts when they are spoken of, but not as part of a longer name.
        longer = (name for name in _names_with(cast, rule.words) if name_key(name) != key)
        name = phrase_pattern(rule.words, match_case=has_capital(rule.words))
        yield from _uses(texts, name, [phrase_pattern(*longer, match_case=False)])
        return
    for scene in (scene for scene, heading in texts if not heading):
        for address in (address for line in scene.lines for address in line.addresses):
            found = Occurrence(scene, address.start, address.end)
            if other is None or cast.shown(address.entity) == other.id:
                yield from [found] if (name_key(found.words) == key) != (rule.how == "always") else ()


def _names_with(cast: VisibleCast, words: str) -> list[str]:
    return [name for entity in cast.with_words(words) for name in (entity.name, *entity.aliases)]


def _uses(
    texts: _Texts, pattern: re.Pattern[str], allowed: Sequence[re.Pattern[str]] = ()
) -> Iterator[Occurrence]:
    """Whole-word matches, apart from those inside a match of an `allowed` pattern."""
    for scene, heading in texts:
        text = heading or scene.text
        spans = list(spans_of(pattern, text))
        skipped = [span for one in allowed for span in spans_of(one, text)] if spans else []
        for start, end in spans:
            if not any(first <= start and end <= last for first, last in skipped):
                yield Occurrence(scene, start, end, heading)
