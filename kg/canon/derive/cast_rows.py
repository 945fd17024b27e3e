"""The nodes of the sources, the chapters and the entities."""

from collections.abc import Iterator, Mapping

from kg.canon.base.story_inputs import StoryInputs
from kg.canon.derive.cast import Cast, CastMember
from kg.canon.derive.identity import Identities, IdentityLink
from kg.canon.derive.timeline import Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.bible import Chapter
from kg.model.ids import content_id
from kg.model.vocabulary import EntityType
from kg.runtime.memo import Uncompared, memoize_each, memoize_last

_ENTITY_LABELS = {
    EntityType.CHARACTER: nodes.Character,
    EntityType.LOCATION: nodes.Location,
    EntityType.ITEM: nodes.Item,
    EntityType.FACTION: nodes.Faction,
    EntityType.EVENT: nodes.Event,
    EntityType.LORE: nodes.Lore,
}


def source_rows(inputs: StoryInputs, timeline: Timeline) -> Iterator[Row]:
    for order, (name, draft) in enumerate(inputs.drafts.items()):
        chapters = sum(chapter.numbered for chapter in draft.chapters)
        yield Row(
            nodes.Source,
            id=name,
            name=name,
            order=order,
            draft=draft.id,
            chapters=chapters,
            words=draft.words(),
        )
    yield from (_chapter_row(chapter.id, chapter) for chapter in timeline.chapters)


@memoize_each
def _chapter_row(key: str, chapter: Chapter) -> Row:
    return Row(
        nodes.Chapter,
        id=key,
        name=chapter.label,
        source=chapter.source or None,
        title=chapter.title,
        number=chapter.number,
        printed_number=chapter.printed_number,
        parts=list(chapter.parts),
    )


def entity_rows(cast: Cast, identities: Identities) -> list[Row]:
    return _rows_of_entities(cast.members, identities.links, Uncompared(identities))


@memoize_last
def _rows_of_entities(
    members: Mapping[str, CastMember], links: Mapping[str, IdentityLink], identities: Uncompared[Identities]
) -> list[Row]:
    rows: list[Row] = []
    for key, member in members.items():
        absorbed = [] if key in links else identities.value.members(key)[1:]
        names = [name for one in (key, *absorbed) for name in members[one].names]
        rows += _rows_of_entity(key, member, links.get(key), absorbed, names)
    return rows


@memoize_each
def _rows_of_entity(
    key: str, member: CastMember, link: IdentityLink | None, absorbed: list[str], names: list[str]
) -> Iterator[Row]:
    yield Row(
        _ENTITY_LABELS[member.type],
        id=key,
        name=member.name,
        type=member.type.value,
        origin=member.origin.value,
        aliases=list(dict.fromkeys(names))[1:],
        synopsis=member.synopsis,
        properties=member.properties or None,
        told=member.told,
        when=None if member.told is None else member.when,
        same_as=link and link.into,
        same_as_told=link and link.told,
        same_as_retold=list(link.retold) if link and link.retold else None,
        same_as_decision=link and link.decision,
        members=absorbed or None,
        replaced_names=member.replaced_names() or None,
    )
    for rank, (name, use) in enumerate(member.names.items()):
        alias = content_id("a", key, name)
        yield Row(
            nodes.Alias,
            id=alias,
            name=name,
            entity=key,
            told=use.told,
            retold=use.retold or None,
            rank=rank,
            uses=use.uses,
        )
