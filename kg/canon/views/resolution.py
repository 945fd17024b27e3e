"""Compare an entry with the story's entities, by the judge that the scan for duplicates uses."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.canon.base.caches import cache_folder
from kg.canon.views.facts import facts_about
from kg.canon.views.view_filter import ViewFilter
from kg.judges.entities import scan, shortlist
from kg.judges.entities.features import EntityFeatures, contradiction
from kg.judges.entities.naming import NameMatch, likeness, parse
from kg.judges.synopses import joined
from kg.model.bible import Entity, Named
from kg.model.errors import BadInputError
from kg.model.likeness import EntityRecord, Match
from kg.model.reading import Statement
from kg.model.resolution import IncomingEntry, Outcome, PossibleEntity, Resolution
from kg.model.text import name_key
from kg.model.vocabulary import EntityType, Origin

# No entity has an empty id, and it sorts first, so the entry is side `a` of each of its matches.
_ENTRY = ""
_MOST_CANDIDATES = 5
UNSURE_FROM = 0.5
_FORMS_OF_A_NAME = (NameMatch.STYLED, NameMatch.GIVEN_NAME, NameMatch.PET_NAME, NameMatch.CLIPPED)


def resolve(view_filter: ViewFilter, entry: IncomingEntry) -> Resolution:
    if entry.into and entry.new:
        raise BadInputError("An entry is either new or of a known entity. Say only one of the two.")
    cast = view_filter.cast
    # A key may be the name of someone else in the entry, so a match by a key is never certain.
    by_name = _matches(view_filter, entry, [entry.name])
    keys = [key for key in entry.keys if not key.islower()]
    matches = _matches(view_filter, entry, [entry.name, *keys]) if keys else by_name
    candidates = tuple(
        PossibleEntity(Named(match.b, cast.entities[match.b].name), match.score, match.signals)
        for match in matches[:_MOST_CANDIDATES]
    )
    if entry.new:
        return Resolution(Outcome.NEW, None, candidates, entry.text.strip())
    if same := cast.find(entry.into) if entry.into else _certain(view_filter, entry, by_name):
        synopsis = joined(same.note or "", entry.text, view_filter.progress)
        return Resolution(Outcome.SAME, Named(same.id, same.name), candidates, synopsis)
    is_unsure = any(candidate.score >= UNSURE_FROM for candidate in candidates)
    return Resolution(Outcome.UNSURE if is_unsure else Outcome.NEW, None, candidates, entry.text.strip())


def aliases_among_keys(entry: IncomingEntry, kind: EntityType) -> list[str]:
    """The keys that are other forms of its name: "Ael" for "Aelwyn", but not "Silverwood"."""
    name, *keys = (parse(one, is_personal=kind is EntityType.CHARACTER) for one in (entry.name, *entry.keys))
    proper = (key for key in keys if not key.text.islower())
    return [key.text for key in proper if (likeness(key, name) or likeness(name, key)) in _FORMS_OF_A_NAME]


def disagreement_with(view_filter: ViewFilter, entity: Entity, text: str) -> str | None:
    """What a description contradicts in the author's entries on an entity, such as "species"."""
    [known] = _with_facts(view_filter, [_record(entity)])
    described = EntityRecord(_ENTRY, entity.type, known.names, entered=True, synopsis=text)
    return contradiction(EntityFeatures(described), EntityFeatures(known))


def _certain(view_filter: ViewFilter, entry: IncomingEntry, matches: Sequence[Match]) -> Entity | None:
    """The one clear match, unless the entry has only a part of a name, which others have too."""
    entities = view_filter.cast.entities
    clear = [entities[match.b] for match in matches if match.clear]
    if len(clear) != 1:
        return None
    is_personal = clear[0].type is EntityType.CHARACTER
    name = parse(entry.name, is_personal=is_personal)
    rivals = (entities[match.b] for match in matches if not match.clear and match.score >= UNSURE_FROM)
    is_shared = any(
        likeness(name, parse(other, is_personal=is_personal))
        for rival in rivals
        for other in (rival.name, *rival.aliases)
    )
    return None if is_shared and name.key != name_key(clear[0].name) else clear[0]


def _matches(view_filter: ViewFilter, entry: IncomingEntry, names: Sequence[str]) -> list[Match]:
    """The best first. Facts are loaded only for the entities that have a similar name."""
    records = [_record(entity) for entity in view_filter.cast.entities.values()]
    found: list[Match] = []
    for kind in [entry.type] if entry.type else EntityType:
        own = EntityRecord(_ENTRY, kind, tuple(dict.fromkeys(names)), entered=True, synopsis=entry.text)
        of_kind = [own, *(record for record in records if record.type is kind)]
        alike = {b for a, b in shortlist.by_name(list(map(EntityFeatures, of_kind))) if a == _ENTRY}
        if others := _with_facts(view_filter, (record for record in of_kind if record.id in alike)):
            folder, progress = cache_folder(view_filter.story), view_filter.progress
            matches = scan([own, *others], (), threshold=0, cache_folder=folder, progress=progress)
            found += (match for match in matches if match.a == _ENTRY)
    return sorted(found, key=lambda match: (-match.score, match.b))


def _record(entity: Entity) -> EntityRecord:
    entered = entity.origin is Origin.AUTHOR or bool(entity.note)
    names = (entity.name, *entity.aliases)
    return EntityRecord(
        entity.id, entity.type, names, entered, synopsis=entity.note, mentions=entity.mentions
    )


def _with_facts(view_filter: ViewFilter, records: Iterable[EntityRecord]) -> list[EntityRecord]:
    by_id = {record.id: record for record in records}
    stated: dict[str, list[Statement]] = {key: [] for key in by_id}
    for fact in facts_about(view_filter, by_id):
        stated[fact.entity.id].append(
            Statement(fact.text, fact.category, fact.attribute, fact.value, fact.negated)
        )
    return [replace(record, facts=tuple(stated[key])) for key, record in by_id.items()]
