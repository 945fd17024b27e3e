"""What a scene relies on before a later scene introduces it."""

import re
from collections.abc import Iterator

from kg.canon.concordance.patterns import has_capital, name_forms
from kg.canon.concordance.prose import Occurrence, ProseScene, as_hit, mentions_of, mentions_of_each, namings
from kg.canon.threads.told_text import ToldText
from kg.canon.views.dependencies import dependency
from kg.canon.views.facts import facts_with_ids
from kg.canon.views.view_filter import ViewFilter
from kg.model.bible import Citation, Entity, Named, Position
from kg.model.ids import content_id
from kg.model.text import without_article
from kg.model.threads import LooseThread, ThreadKind
from kg.model.vocabulary import EntityType

# English introduces with the indefinite article: "a silver key", "a tall man named Oren".
_NEW_THING = re.compile(r"\b[Aa]n? \Z")
_NAMING = "(?:named|called) (?:the )?"
_NEW_NAME = re.compile(rf"\b[Aa]n? (?:[a-z-]+,? ){{1,4}}{_NAMING}\Z")
_AFTER_NAMING = re.compile(rf"{_NAMING}(\w+)")
_KNOWN_THING = re.compile(r"(?:\b(?:the|his|her|their|my|our)|['’]s) \Z", re.IGNORECASE)
_LOOK_BACK = 80


def early_uses(view_filter: ViewFilter, text: ToldText) -> Iterator[LooseThread]:
    """Those that the author's own dependencies show come first."""
    yield from _needed_early(view_filter, text)
    entities = _perhaps_introduced(view_filter, text)
    mentions = mentions_of_each(view_filter, [one.id for one in entities])
    for entity in entities:
        if found := _use_and_introduction(entity, mentions[entity.id]):
            use, introduction = (as_hit(view_filter, one).evidence for one in found)
            said = f"Used in {_label(use.position)}, but introduced in {_label(introduction.position)}."
            yield _thread(Named(entity.id, entity.name), said, use, introduction)


def _perhaps_introduced(view_filter: ViewFilter, text: ToldText) -> list[Entity]:
    """A quick filter, so that the mentions of the whole cast need not be loaded."""
    first_words = {word for scene in text.scenes for word in _AFTER_NAMING.findall(scene.text)}

    def is_named(entity: Entity) -> bool:
        return any(re.split(r"\W", name)[0] in first_words for name in name_forms(entity))

    return [
        entity
        for entity in view_filter.cast.entities.values()
        if entity.scenes > 1 and (entity.type is EntityType.ITEM or is_named(entity))
    ]


def _use_and_introduction(entity: Entity, mentions: list[Occurrence]) -> tuple[Occurrence, Occurrence] | None:
    """Only the narration counts: a character may well introduce to another what the reader knows."""
    named = namings(entity, mentions)
    introduction = next((one for one in named if _introduces(entity, one)), None)
    if introduction is None or introduction.line:
        return None
    earlier = (one for one in named[: named.index(introduction)] if one.scene is not introduction.scene)
    use = next((one for one in earlier if not one.line and _assumes(one)), None)
    return (use, introduction) if use else None


def _introduces(entity: Entity, mention: Occurrence) -> bool:
    if _NEW_NAME.search(_before(mention)):
        return True
    # "A key" may be any key, but "a silver key" is this one.
    is_specific = entity.type is EntityType.ITEM and " " in without_article(mention.words)
    return is_specific and bool(_NEW_THING.search(_before(mention)))


def _assumes(mention: Occurrence) -> bool:
    return has_capital(mention.words) or bool(_KNOWN_THING.search(_before(mention)))


def _before(mention: Occurrence) -> str:
    """The text up to the name itself, without its article."""
    start = mention.end - len(without_article(mention.words))
    return mention.scene.text[max(start - _LOOK_BACK, 0) : start]


def _needed_early(view_filter: ViewFilter, text: ToldText) -> Iterator[LooseThread]:
    """The author's notes of what a scene needs are not for readers."""
    rows = [] if view_filter.spoiler_safe else view_filter.read("threads/entered_dependencies")
    needs = [dependency(view_filter, row["dependency"]) for row in rows]
    facts = facts_with_ids(view_filter, [need.fact for need in needs if need.fact], ended=True)
    by_id = {fact.id: fact for fact in facts}
    for need in (need for need in needs if need.position.scene in text.index):
        if fact := by_id.get(need.fact or ""):
            entity, told = fact.entity, min(fact.evidence, key=lambda one: _order(text, one), default=None)
        elif need.entity and not (need.fact or need.belief):
            entity, mentions = need.entity, mentions_of(view_filter, need.entity.id)
            told = as_hit(view_filter, mentions[0]).evidence if mentions else None
        else:
            continue
        scene = text.scenes[text.index[need.position.scene]]
        if told and _order(text, told) > text.index[scene.id]:
            said = (
                f"{_label(need.position)} needs “{need.assumption}”, first told in {_label(told.position)}."
            )
            yield _thread(entity, said, need.evidence or _opening(view_filter, scene), told)


def _order(text: ToldText, citation: Citation) -> int:
    return text.index[citation.position.scene]


def _opening(view_filter: ViewFilter, scene: ProseScene) -> Citation:
    return as_hit(view_filter, Occurrence(scene, *scene.sentence_at(0))).evidence


def _label(position: Position) -> str:
    return position.label.rstrip(".")


def _thread(entity: Named, text: str, use: Citation, introduction: Citation) -> LooseThread:
    key = content_id("t", ThreadKind.EARLY_USE.value, entity.id, use.quote, text)
    return LooseThread(key, ThreadKind.EARLY_USE, entity, text, (use, introduction))
