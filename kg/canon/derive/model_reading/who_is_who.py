"""Work out, scene by scene, which of our reader's entities each of a model's names means."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from kg.canon.derive.model_reading.author_limits import AuthorLimits
from kg.canon.derive.model_reading.distinctions import listed_apart, shared_aliases
from kg.model.findings import FoundEntity, SceneFinding
from kg.model.names import NARRATOR, TITLES
from kg.model.reading import ReadEntity, Reading
from kg.model.text import name_key
from kg.model.vocabulary import EntityType

_NARRATOR = name_key(NARRATOR)


@dataclass(eq=False)
class Identity:
    """One of our reader's entities, or one that a model added, with what the models have said of it."""

    entity: ReadEntity
    first_scene: int
    uses: int = 0
    # Name keys: all that mean it, those that a model has given it, and the main ones among those.
    names: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    listed_as: set[str] = field(default_factory=set)
    # Those that the author has confirmed.
    confirmed: set[str] = field(default_factory=set)
    types: Counter[EntityType] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)
    joined_to: "Identity | None" = None

    @property
    def final(self) -> "Identity":
        return self.joined_to.final if self.joined_to else self

    @property
    def type(self) -> EntityType:
        is_open = self.types and self.entity.known is None
        return self.types.most_common(1)[0][0] if is_open else self.entity.type

    @property
    def main_names(self) -> set[str]:
        return self.listed_as or {name_key(self.entity.names[0])}

    def must_keep(self, name: str) -> bool:
        """Whether the author has given it the name key, which no model may then give to another."""
        return self.entity.known is not None or name in self.confirmed


@dataclass(frozen=True, slots=True)
class ImpliedReveal:
    """A scene lists as one two entities that the reader had met as two."""

    guise: Identity
    true_self: Identity
    name: str


class WhoIsWho:
    """Joins, parts and adds entities as the findings' casts require, within the author's limits."""

    def __init__(self, reading: Reading, findings: Mapping[int, SceneFinding], limits: AuthorLimits) -> None:
        """`findings` are by scene index, in reading order."""
        self.own = {
            key: Identity(entity, len(reading.scenes), names=set(map(name_key, entity.names)))
            for key, entity in reading.entities.items()
        }
        self.added: list[Identity] = []
        # By scene index: whom each name key means there, and the reveals that its cast implies.
        self.meant: dict[int, dict[str, Identity]] = defaultdict(dict)
        self.reveals: dict[int, list[ImpliedReveal]] = defaultdict(list)
        # The first identity to which a model gave each name key.
        self._first_given: dict[str, Identity] = {}
        self._limits = limits
        self._by_name: dict[str, list[Identity]] = defaultdict(list)
        self._name_uses: Counter[str] = Counter()
        self._in_scene = [{one.entity for one in scene.mentions} for scene in reading.scenes]
        for index, scene in enumerate(reading.scenes):
            for mention in scene.mentions:
                identity = self.own[mention.entity]
                identity.first_scene, identity.uses = min(identity.first_scene, index), identity.uses + 1
                self._name_uses[name_key(mention.name or NARRATOR)] += 1
        for identity in self.own.values():
            identity.confirmed = limits.confirmed(identity.names)
            for name in identity.names:
                self._by_name[name].append(identity)
        self._listed_apart = listed_apart(findings)
        self._shared = shared_aliases(findings, self._listed_apart) - {_NARRATOR}
        for index, finding in findings.items():
            self._follow(index, finding)
        self._name_narrator(reading, findings)

    def find(self, index: int, name: str, kind: EntityType | None = None) -> Identity | None:
        """Of several that have the name, the one that the scene or the type points to."""
        key = name_key(name)
        if meant := self.meant[index].get(key):
            return meant.final
        here = {self.own[one].final for one in self._in_scene[index]}
        return max(
            (one.final for one in self._by_name.get(key, ()) if key in one.final.names),
            key=lambda one: (key in one.listed_as, one.type is kind, one in here, one.uses),
            default=None,
        )

    def mentioned(self, index: int, entity: str, name: str) -> Identity:
        """Who is meant where our reader took the name key for `entity`."""
        meant = self.meant[index].get(name)
        return meant.final if meant else self.owner(entity, name)

    def owner(self, entity: str, name: str) -> Identity:
        """Who has a name key of our reader's `entity`, where a scene's cast does not say."""
        own = self.own[entity].final
        return own if name in own.given or own.must_keep(name) else self._first_given.get(name, own).final

    def _follow(self, index: int, finding: SceneFinding) -> None:
        # Of two that our reader joined, the one whose names it found more often keeps the entity.
        entries = sorted(finding.entities, key=lambda one: -sum(self._name_uses[n] for n in _keys(one)))
        for entry in entries:
            identity = self._identity_of(index, entry)
            identity.listed_as.add(name_key(entry.name))
            identity.types[entry.type] += 1
            identity.genders.update(filter(None, [entry.gender]))
            self._give_name(index, identity, name_key(entry.name))
        revealed = {name_key(name) for one in finding.reveals for name in (one.guise, one.true_self)}
        for entry in entries:
            for alias in entry.aliases:
                is_revealed = name_key(alias) in revealed and self.find(index, alias)
                if name_key(alias) not in self.meant[index] and not is_revealed:
                    self._add_alias(index, self.meant[index][name_key(entry.name)].final, alias)

    def _name_narrator(self, reading: Reading, findings: Mapping[int, SceneFinding]) -> None:
        """Our reader's unnamed narrator is whoever narrates all of those scenes that have a named one."""
        for narrator in [one for one in self.own.values() if one.final.names == {_NARRATOR}]:
            named = {
                self.find(index, finding.viewpoint)
                for index, finding in findings.items()
                if finding.viewpoint and reading.scenes[index].viewpoint == narrator.entity.key
            } - {narrator.final}
            if len(named) == 1 and (one := named.pop()) and one.type is EntityType.CHARACTER:
                is_apart = any(frozenset((_NARRATOR, name)) in self._listed_apart for name in one.listed_as)
                if not is_apart and self._may_join(one, narrator.final):
                    self._join(one, narrator.final)

    def _identity_of(self, index: int, entry: FoundEntity) -> Identity:
        for name in (entry.name, *entry.aliases):
            found = self.find(index, name, entry.type)
            if found and self._is_free(index, found, entry) and self._points_to(found, entry, name):
                return found
        key = f"(model) {len(self.added)}"
        self.added.append(Identity(ReadEntity(key, entry.type, [entry.name], entry.gender), index))
        return self.added[-1]

    def _points_to(self, identity: Identity, entry: FoundEntity, name: str) -> bool:
        """Whether a name that the entry and the entity both have is enough to make them one."""
        key, listed_as = name_key(name), identity.listed_as
        if name == entry.name:
            return key not in self._shared or not listed_as or key in listed_as or identity.must_keep(key)
        if key in self._shared:
            return False
        is_same = key in listed_as or _alike(identity, {name_key(entry.name)})
        return not listed_as or (is_same and identity.type is entry.type)

    def _is_free(self, index: int, identity: Identity, entry: FoundEntity) -> bool:
        """Whether the entry may be this entity, though the model has listed others as it."""
        main = name_key(entry.name)
        if main in identity.listed_as or (identity.must_keep(main) and main in identity.names):
            return True
        if entry.gender and identity.genders and entry.gender not in identity.genders:
            return False
        if identity.listed_as and identity.listed_as <= self._shared:
            return False
        # A careless model lists "Tam" and "Tam Orr" as two.
        rivals = (
            other
            for other in identity.listed_as
            if identity.type is not entry.type or not _is_part_of_other(main, other)
        )
        return not any(frozenset((main, other)) in self._listed_apart for other in rivals)

    def _add_alias(self, index: int, identity: Identity, alias: str) -> None:
        key, other = name_key(alias), self.find(index, alias, identity.type)
        if other is None or other is identity:
            self._give_name(index, identity, key)
            return
        if not self._may_join(identity, other):
            return
        pairs = (frozenset((a, b)) for a in identity.listed_as for b in other.listed_as or other.names)
        apart = max((self._listed_apart.get(pair, -1) for pair in pairs), default=-1)
        genders = {one.genders.most_common(1)[0][0] for one in (identity, other) if one.genders}
        is_its_name = key in other.main_names or not (other.listed_as or apart >= 0)
        # Only a person has a guise, so two things that a scene lists apart stay two.
        is_apart = apart >= (index if identity.type is EntityType.CHARACTER else 0)
        is_unlike = len(genders) > 1 or (other.listed_as and other.type is not identity.type)
        if not is_its_name or key in self._shared or is_apart or is_unlike:
            # Two go by it, as by "Dad", "Mrs. Orr" or "letter".
            self._give_name(index, identity, key)
        elif max(identity.first_scene, other.first_scene) < index and (
            apart >= 0 or not (_alike(other, identity.names) or other.names == {_NARRATOR})
        ):
            self.reveals[index].append(ImpliedReveal(other, identity, alias))
        else:
            self._join(identity, other)
            self._give_name(index, identity.final, key)

    def _give_name(self, index: int, identity: Identity, key: str) -> None:
        owners = [one for one in self._by_name[key] if key in one.final.names]
        is_authors = any(one.must_keep(key) and one.final is not identity for one in owners)
        if is_authors and key not in identity.listed_as:
            return
        self._first_given.setdefault(key, identity)
        identity.given.add(key)
        self.meant[index][key] = identity
        if key not in identity.names:
            identity.names.add(key)
            self._by_name[key].append(identity)

    def _may_join(self, one: Identity, other: Identity) -> bool:
        are_entries = one.entity.known is not None and other.entity.known is not None
        return not are_entries and self._limits.may_join(one.names, other.names)

    @staticmethod
    def _join(one: Identity, other: Identity) -> None:
        def standing(identity: Identity) -> tuple[bool, bool, int]:
            return identity.entity.known is not None, bool(identity.listed_as - {_NARRATOR}), identity.uses

        kept, absorbed = sorted((one, other), key=standing, reverse=True)
        absorbed.joined_to = kept
        kept.first_scene = min(kept.first_scene, absorbed.first_scene)
        kept.uses += absorbed.uses
        kept.names |= absorbed.names
        kept.given |= absorbed.given
        kept.listed_as |= absorbed.listed_as
        kept.confirmed |= absorbed.confirmed
        kept.types += absorbed.types
        kept.genders += absorbed.genders


def _keys(entry: FoundEntity) -> list[str]:
    return [name_key(name) for name in (entry.name, *entry.aliases)]


def _is_part_of_other(one: str, other: str) -> bool:
    a, b = set(one.split()), set(other.split())
    return (a <= b or b <= a) and TITLES.keys().isdisjoint(a ^ b)


def _alike(identity: Identity, names: Iterable[str]) -> bool:
    """Whether a name of each has the same word, titles aside."""
    own = {word for name in identity.names for word in name.split()}
    return any(word in own and word not in TITLES for name in names for word in name.split())
