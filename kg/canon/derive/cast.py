"""The story's entities: those that were read and those the author entered, with stable ids."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from kg.canon.base.routes import Routes
from kg.canon.derive.rulings import Rulings
from kg.canon.derive.timeline import TimedScene, TimedSpan, Timeline
from kg.model.decisions import SPLIT_ID_PREFIX, EntityEdit, EntityRemoval, Split
from kg.model.entries import BeliefEntry, DependencyEntry, EntityEntry, EntityRef, FactEntry, Who
from kg.model.ids import IdSeries
from kg.model.moments import ALWAYS, AUTHOR_ONLY
from kg.model.names import NARRATOR
from kg.model.reading import ReadEntity, Reading, ReadMention
from kg.model.text import name_key, words
from kg.model.vocabulary import EntityType, Origin
from kg.runtime.memo import memoize_last, reuse


@dataclass(slots=True)
class CastName:
    """Where one of an entity's names is first told, and how often the text uses it."""

    told: int = AUTHOR_ONLY
    uses: int = 0
    # In a branching story, where it is told again to readers who cannot have met it.
    retold: list[int] = field(default_factory=list)

    def copy(self) -> "CastName":
        return CastName(self.told, self.uses, list(self.retold))

    def is_told_by(self, told: int, routes: Routes) -> bool:
        return any(AUTHOR_ONLY < at <= told and routes.leads(at, told) for at in (self.told, *self.retold))

    def add_position(self, told: int, routes: Routes) -> None:
        """Record a position at which the name is told. Positions may come in any order."""
        if not routes.branches or self.told == AUTHOR_ONLY:
            self.told = _earlier(self.told, told)
        elif told != AUTHOR_ONLY and not self.is_told_by(told, routes):
            self.told, *self.retold = sorted([self.told, *self.retold, told])


@dataclass(slots=True, eq=False)
class CastMember:
    """One entity, before merges."""

    id: str
    type: EntityType
    # The best first.
    names: dict[str, CastName]
    origin: Origin
    gender: str | None = None
    synopsis: str | None = None
    properties: dict[str, str] = field(default_factory=dict)
    # Of the author's entry, synopsis and properties.
    told: int | None = None
    when: int = ALWAYS
    # The text once had it. Now only the author's decisions keep it in the bible.
    has_left_text: bool = False
    # Its names as the reader ranked them, whatever the author has made of them since.
    read_names: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return next(iter(self.names))

    def replaced_names(self) -> list[str]:
        """If the author has given it another name, the forms of the one that generated wordings use."""
        if not self.read_names or self.read_names[0] == self.name:
            return []
        old, new = set(words(self.read_names[0])), set(words(self.name))
        forms = ((name, set(words(name))) for name in self.read_names)
        return [name for name, said in forms if said & old and not said <= new]

    def exists_by(self, when: int) -> None:
        """Move the entity's start back to `when`, as for a flashback. An event keeps its own time."""
        if when != ALWAYS and self.type is not EntityType.EVENT:
            self.when = min(self.when, when)

    def name_at(self, told: int, routes: Routes) -> str:
        """The best name that the reader has by then."""
        known = (name for name, use in self.names.items() if use.is_told_by(told, routes))
        return next(known, "someone unnamed" if self.type is EntityType.CHARACTER else "something unnamed")


@dataclass(frozen=True, slots=True)
class EntityIds:
    """The id of each entity in the reading, by its key there. Those that the author removed have none."""

    by_key: Mapping[str | None, str]

    def id_of(self, key: str | None) -> str | None:
        return self.by_key.get(key)

    def ids_of(self, keys: Iterable[str | None]) -> list[str]:
        return sorted({found for key in keys if (found := self.by_key.get(key))})


class Cast:
    """Every entity of the story, with the author's entries, edits, splits and removals applied."""

    def __init__(
        self, reading: Reading, timeline: Timeline, rulings: Rulings, name_uses: Mapping[str, Counter[str]]
    ) -> None:
        self.members: dict[str, CastMember] = {}
        self.unplaced = timeline.unplaced
        self.routes = timeline.routes
        self._timeline = timeline
        self._by_name: dict[str, list[CastMember]] = defaultdict(list)
        self._removed: set[str] = set()
        self._series = IdSeries("e")
        entries = rulings.by_id(EntityEntry)
        splits = rulings.of(Split)
        self._ids = self._add_read(reading, entries, [split.new_id for split in splits], name_uses)
        for key, entry in entries.items():
            self._enter(key, entry)
        for member in self.members.values():
            self._index(member, member.names)
        for split in splits:
            self._finish_split(split)
        for removal in rulings.of(EntityRemoval):
            self._removed.update(_keys(removal.entity))
            if (found := self.find(removal.entity)) and found.id not in entries:
                del self.members[found.id]
                self._removed.update(map(name_key, found.names))
        # Before merges are looked at, so that an entity that only entries refer to can be merged.
        for who in _referred_to(rulings):
            self.require(who)
        for edit in rulings.of(EntityEdit):
            if not self.was_removed(edit.entity):
                self._edit(self.require(edit.entity), edit)

    def id_of(self, key: str | None) -> str | None:
        """The id of an entity in the reading, unless the author removed it."""
        found = self._ids.get(key or "")
        return found if found in self.members else None

    def ids_of(self, keys: Iterable[str | None]) -> list[str]:
        return sorted({found for key in keys if (found := self.id_of(key))})

    def entity_ids(self) -> EntityIds:
        """As a value, which a memoized function can take in place of the cast."""
        return reuse(None, EntityIds({key: one for key, one in self._ids.items() if one in self.members}))

    def reuse_members(self) -> None:
        """Take the last derivation's object for each unchanged entity. No entity may change after this."""
        # The key has the order of the dictionaries, which their equality leaves out.
        reused = {one: reuse((one.id, *one.names, *one.properties), one) for one in self.members.values()}
        self.members = {key: reused[one] for key, one in self.members.items()}
        for bearers in self._by_name.values():
            bearers[:] = map(reused.get, bearers, bearers)

    def find(self, who: Who) -> CastMember | None:
        key, names = (who.id, who.names) if isinstance(who, EntityRef) else (who, (who,))
        same_id = self.members.get(key)
        if same_id and (same_id.origin is Origin.AUTHOR or isinstance(who, str)):
            return same_id
        votes: Counter[CastMember] = Counter()
        for rank, name in enumerate(names):
            for member in self._by_name.get(name_key(name), ()):
                if member.id in self.members and name_key(name) in map(name_key, member.names):
                    votes[member] += 1 + (rank == 0)
        # The id tells namesakes apart, and follows a character whose every name has changed.
        return same_id if same_id in votes else max(votes, key=votes.__getitem__, default=same_id)

    def was_removed(self, who: Who) -> bool:
        return not self._removed.isdisjoint(_keys(who)) and self.find(who) is None

    def require(self, who: Who, told: int = AUTHOR_ONLY) -> CastMember:
        """Find the entity that a decision is about, or create it if the text no longer has it."""
        member = self.find(who)
        if member is None:
            ref = who if isinstance(who, EntityRef) else None
            kind = ref.type if ref else EntityType.CHARACTER
            names = ref.names if ref else (str(who),)
            key = ref.id if ref else self._series.next(kind.value, name_key(names[0]), avoid=self.members)
            member = self.members[key] = CastMember(
                key, kind, {n: CastName(self.unplaced) for n in names}, Origin.AUTHOR, has_left_text=bool(ref)
            )
            self._index(member, names)
        first = member.names[member.name]
        if told != AUTHOR_ONLY and not any(use.uses for use in member.names.values()):
            first.add_position(told, self.routes)
        return member

    def _add_read(
        self,
        reading: Reading,
        entries: Mapping[str, EntityEntry],
        split_off: Sequence[str],
        name_uses: Mapping[str, Counter[str]],
    ) -> dict[str, str]:
        found = [(scene.credited, scene.mentions) for scene in reading.scenes]
        names = _names_told(self._timeline.scenes, found, reading.entities, self.routes)
        ids = _entry_ids(reading, entries, name_uses)
        ids |= {key: key for key in split_off}
        used = {*entries, *split_off}
        for _, key, old in _overlaps(names, name_uses):
            # The id of an undone split is not reused.
            if key not in ids and old not in used and not old.startswith(SPLIT_ID_PREFIX):
                ids[key] = old
                used.add(old)
        for key, entity in reading.entities.items():
            if names[key]:
                if key not in ids:
                    best = name_key(next(iter(names[key])))
                    ids[key] = self._series.next(entity.type.value, best, avoid=used)
                    used.add(ids[key])
                self.members[ids[key]] = CastMember(
                    ids[key],
                    entity.type,
                    # Copies, since entries add to them.
                    {name: use.copy() for name, use in names[key].items()},
                    Origin.READ,
                    entity.gender,
                    read_names=tuple(names[key]),
                )
        return ids

    def _enter(self, key: str, entry: EntityEntry) -> None:
        member = self.members.setdefault(key, CastMember(key, entry.type, {}, Origin.AUTHOR))
        member.type, member.origin = entry.type, Origin.AUTHOR
        member.synopsis, member.properties = entry.synopsis, dict(entry.properties)
        member.told, member.when = self._timeline.place(entry)
        given = {
            name: member.names.get(name) or CastName(member.told) for name in (entry.name, *entry.aliases)
        }
        given[entry.name].add_position(member.told, self.routes)
        member.names = given | member.names

    def _finish_split(self, split: Split) -> None:
        """The reading's mentions have moved already. Names that only the author gave move here."""
        source = self.find(split.entity)
        if source and not split.scenes:
            moved = {name_key(alias) for alias in split.aliases}
            source.names = {
                n: use for n, use in source.names.items() if name_key(n) not in moved
            } or source.names
        given = [*filter(None, [split.name]), *split.aliases]
        if split.new_id not in self.members and given:
            kind = source.type if source else EntityType.CHARACTER
            self.members[split.new_id] = CastMember(split.new_id, kind, {}, Origin.AUTHOR)
        if new := self.members.get(split.new_id):
            missing = {name: CastName(self.unplaced) for name in given}
            first = {split.name: missing[split.name]} if split.name else {}
            new.names = first | new.names | {n: use for n, use in missing.items() if n not in new.names}
            self._index(new, new.names)

    def _edit(self, member: CastMember, edit: EntityEdit) -> None:
        member.type = edit.type or member.type
        for alias in edit.add_aliases:
            member.names.setdefault(alias, CastName(self.unplaced))
        if edit.name:
            member.names = {edit.name: CastName(self.unplaced)} | member.names
        removed = {name_key(alias) for alias in edit.remove_aliases}
        kept = {name: use for name, use in member.names.items() if name_key(name) not in removed}
        member.names = kept or member.names
        self._index(member, member.names)
        if edit.synopsis is not None or edit.properties:
            member.synopsis = member.synopsis if edit.synopsis is None else edit.synopsis or None
            changed = {**member.properties, **edit.properties}
            member.properties = {name: value for name, value in changed.items() if value is not None}
            member.told = self.unplaced

    def _index(self, member: CastMember, names: Iterable[str]) -> None:
        for key in map(name_key, names):
            if member not in self._by_name[key]:
                self._by_name[key].append(member)


def _entry_ids(
    reading: Reading, entries: Mapping[str, EntityEntry], name_uses: Mapping[str, Counter[str]]
) -> dict[str, str]:
    """The entry that each read entity is. Of two with one name, the one that had the mentions keeps them."""
    keys = list(entries)
    namesakes: dict[tuple[str, EntityType], list[str]] = defaultdict(list)
    for key, entry in entries.items():
        namesakes[name_key(entry.name), entry.type].append(key)
    ids = {
        key: keys[entity.known]
        for key, entity in reading.entities.items()
        if entity.known is not None and entity.known < len(keys)
    }
    taken = set(ids.values())
    for key, found in ids.items():
        free = [
            one for one in namesakes[name_key(entries[found].name), entries[found].type] if one not in taken
        ]
        if free:
            uses = sum(
                (name_uses.get(name_key(name), Counter()) for name in reading.entities[key].names),
                Counter[str](),
            )
            ids[key] = max([found, *free], key=uses.__getitem__)
            taken.add(ids[key])
    return ids


def _referred_to(rulings: Rulings) -> Iterable[Who]:
    found = [
        *(who for fact in rulings.of(FactEntry) for who in (fact.entity, fact.other)),
        *(who for one in rulings.of(BeliefEntry) for who in (one.holder, one.about, one.source, one.other)),
        *(dependency.entity for dependency in rulings.of(DependencyEntry)),
    ]
    return filter(None, found)


@memoize_last
def _names_told(
    scenes: Sequence[TimedScene],
    found: Sequence[tuple[Mapping[str, str], Sequence[ReadMention]]],
    entities: Mapping[str, ReadEntity],
    routes: Routes,
) -> dict[str, dict[str, CastName]]:
    """`found` has each scene's declared speakers and mentions."""
    used: dict[str, dict[str, CastName]] = defaultdict(dict)
    for scene, (credited, mentions) in zip(scenes, found, strict=True):
        for name, key in credited.items():
            used[key].setdefault(name, CastName(TimedSpan(scene).told))
        for mention in mentions:
            name = mention.name or NARRATOR
            names = used[mention.entity]
            if name not in names:
                names[name] = CastName(TimedSpan(scene, mention.start).told)
            elif routes.branches:
                names[name].add_position(TimedSpan(scene, mention.start).told, routes)
            names[name].uses += 1
    return {key: _in_rank(entity, used[key]) for key, entity in entities.items()}


def _keys(who: Who) -> list[str]:
    return list(map(name_key, (who.id, *who.names) if isinstance(who, EntityRef) else (who,)))


def _in_rank(entity: ReadEntity, used: Mapping[str, CastName]) -> dict[str, CastName]:
    """The entity's names, best first. One that is only used after a title is told where that form is."""
    found = {}
    for name in entity.names:
        if name in used:
            found[name] = used[name]
        elif titled := next((use for long, use in used.items() if long.endswith(f" {name}")), None):
            found[name] = CastName(titled.told, retold=list(titled.retold))
    return found


def _earlier(one: int, other: int) -> int:
    return min((told for told in (one, other) if told != AUTHOR_ONLY), default=AUTHOR_ONLY)


@memoize_last
def _overlaps(
    names: Mapping[str, Mapping[str, CastName]], name_uses: Mapping[str, Counter[str]]
) -> list[tuple[int, str, str]]:
    """(minus the mentions in common, key in the reading, stored id), the greatest overlap first."""
    found = []
    for key, own in names.items():
        shared: dict[str, int] = defaultdict(int)
        for name, use in own.items():
            for old, uses in name_uses.get(name_key(name), {}).items():
                shared[old] += min(uses, use.uses + 1)
        found += [(-count, key, old) for old, count in shared.items()]
    return sorted(found)
