"""People and objects that matter early and never return."""

import re
from collections import defaultdict
from collections.abc import Iterator

from kg.canon.concordance.patterns import has_capital, name_forms, phrase_source
from kg.canon.concordance.prose import Occurrence, as_hit, mentions_of, namings
from kg.canon.threads.told_text import ToldText
from kg.canon.views.appearances import cast_of
from kg.canon.views.excerpts import excerpts_about
from kg.canon.views.facts import claims_about, facts_about
from kg.canon.views.ranking import fate_among
from kg.canon.views.view_filter import ViewFilter
from kg.graph.store import Record
from kg.model.bible import Claim, Entity, Excerpt, Named
from kg.model.ids import content_id
from kg.model.text import counted
from kg.model.threads import LooseThread, ThreadKind
from kg.model.vocabulary import Attribute, Category, EntityType

_KINDS = {EntityType.CHARACTER: ThreadKind.PERSON, EntityType.ITEM: ThreadKind.OBJECT}
# To matter, it needs this many mentions, and one for each so many characters of the text.
_FEWEST_MENTIONS = {EntityType.CHARACTER: 3, EntityType.ITEM: 2}
_CHARACTERS_A_MENTION = {EntityType.CHARACTER: 35_000, EntityType.ITEM: 200_000}
# Someone who is only spoken of must come up in this many scenes.
_FEWEST_SCENES_IF_ABSENT = 3
# In a longer text, someone who has only one scene is a walk-on part.
_LONGEST_WITHOUT_WALK_ONS = 100_000
# Of a claim or an excerpt. Lighter ones are seldom about a death.
_LEAST_WEIGHT_OF_A_DEATH = 0.4


def dropouts(view_filter: ViewFilter, text: ToldText, entity_type: EntityType) -> Iterator[LooseThread]:
    """The most mentioned first."""
    fewest = max(_FEWEST_MENTIONS[entity_type], text.length / _CHARACTERS_A_MENTION[entity_type])
    entities = [one for one in cast_of(view_filter, entity_type) if one.mentions >= fewest]
    scenes: dict[str, list[Record]] = defaultdict(list)
    for row in view_filter.read("view/presence", entities=view_filter.cast.ids(one.id for one in entities)):
        scenes[view_filter.cast.shown(row["entity"])].append(row)
    for entity in entities:
        rows = scenes[entity.id]
        if not (rows and text.is_early(rows[-1]["scene"]) and _has_a_part(text, entity, rows)):
            continue
        mentions = mentions_of(view_filter, entity.id)
        # The "I" of a letter or a diary is never named, and is no person of its own.
        if namings(entity, mentions) and _is_dropped(view_filter, text, entity, mentions[-1]):
            yield _thread(view_filter, text, entity, mentions)


def _has_a_part(text: ToldText, entity: Entity, scenes: list[Record]) -> bool:
    if entity.type is EntityType.ITEM:
        return True
    if not any(row["present"] for row in scenes):
        return len(scenes) >= _FEWEST_SCENES_IF_ABSENT
    return len(scenes) > 1 or text.length <= _LONGEST_WITHOUT_WALK_ONS


def _is_dropped(view_filter: ViewFilter, text: ToldText, entity: Entity, last: Occurrence) -> bool:
    """A later use of a name counts though it was not read as a mention."""
    if not text.is_early(last.scene.id, last.end) or any(text.matches_after(_any_name(entity), last)):
        return False
    if fate_among(facts_about(view_filter, [entity.id], attributes=[Attribute.LIFE])):
        return False
    return entity.type is EntityType.ITEM or not _may_die_in(view_filter, entity, last.scene.id)


def _may_die_in(view_filter: ViewFilter, person: Entity, scene: str) -> bool:
    statements: list[Claim | Excerpt] = [
        *claims_about(view_filter, [person.id]),
        *excerpts_about(view_filter, [person.id]),
    ]
    return any(
        one.category is Category.LIFE
        and one.weight >= _LEAST_WEIGHT_OF_A_DEATH
        and one.evidence.position.scene == scene
        for one in statements
    )


def _any_name(entity: Entity) -> re.Pattern[str]:
    """A description such as "Ann's silver key" may come back as just "the key"."""
    forms = name_forms(entity)
    nouns = (noun for form in forms if not has_capital(noun := form.split()[-1]))
    return re.compile("|".join(map(phrase_source, sorted({*forms, *nouns}, key=len, reverse=True))))


def _thread(
    view_filter: ViewFilter, text: ToldText, entity: Entity, mentions: list[Occurrence]
) -> LooseThread:
    kind, last = _KINDS[entity.type], mentions[-1]
    named = namings(entity, mentions)
    ends = {(one.scene, one.scene.sentence_at(one.start)): one for one in (named[0], named[-1])}
    evidence = tuple(as_hit(view_filter, one).evidence for one in ends.values())
    said = (
        f"{counted(entity.mentions, 'mention')} in {counted(entity.scenes, 'scene')}, "
        f"and none in the last {text.share_after(last.scene.id, last.end):.0%} of the text."
    )
    return LooseThread(
        content_id("t", kind.value, entity.id), kind, Named(entity.id, entity.name), said, evidence
    )
