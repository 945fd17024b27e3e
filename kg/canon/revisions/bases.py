"""Make a `Basis` for each generated wording or id that a decision uses, so that it outlives the reader.

The bases are taken from the bible that the author saw: the stored one, or the one in an exported story file.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from kg.canon.base.terms import terms
from kg.canon.derive.dependencies import HAS_LEARNED, PLAIN_NEEDS
from kg.canon.derive.questions import plain_wording
from kg.formats.story_file import FileEvidence, StoryFile
from kg.graph.store import Record, Store
from kg.graph.stories import StoryKey
from kg.model.bible import Need
from kg.model.decisions import (
    AppliedRetcon,
    Assumption,
    Basis,
    Body,
    DependencyRemoval,
    FactRuling,
    Quoted,
    Removal,
    Wording,
)
from kg.model.entries import BeliefEntry, DependencyEntry, EntityRef, Who
from kg.model.ids import is_generated
from kg.model.text import name_key
from kg.model.vocabulary import Origin

# A generated value that a decision uses: a wording, with its nodes' label; an assumption; or an id.
_Use = tuple[Wording, str] | Assumption | str

_LABELS = {"fact": "Evidence", "claim": "Claim", "belief": "Belief", "excerpt": "Excerpt"}
_MEANING_FIELDS = ("category", "attribute", "value", "other")


def keys_in(body: Body) -> set[str]:
    """The keys of the bases that a decision needs."""
    return set(map(_key, _uses(body)))


def lacking_bases(bodies: Sequence[Body]) -> list[_Use]:
    """What the decisions use that no basis among them records."""
    bases = [body for body in bodies if isinstance(body, Basis)]
    recorded = {(basis.key, who) for basis in bases for who in (None, _id(basis.entity))}
    uses = dict.fromkeys(use for body in bodies for use in _uses(body))
    return [use for use in uses if (_key(use), _subject(use)) not in recorded]


def _subject(use: _Use) -> str | None:
    """The id of a wording's subject, since two entities may have facts of one wording."""
    who = use[0].entity if isinstance(use, tuple) else None
    return who.id if isinstance(who, EntityRef) else None


def _uses(body: Body) -> Iterable[_Use]:
    if isinstance(body, Removal):
        return ((wording, _LABELS[body.what]) for wording in body.wordings)
    if isinstance(body, FactRuling):
        return (body.a, "Fact"), (body.b, "Fact")
    if isinstance(body, DependencyRemoval):
        return [body.dependency]
    if isinstance(body, AppliedRetcon):
        return body.broken
    if isinstance(body, BeliefEntry | DependencyEntry):
        ids = body.fact, body.supersedes if isinstance(body, BeliefEntry) else body.belief
        return (key for key in ids if key and is_generated(key))
    return ()


def _key(use: _Use) -> str:
    return use[0].text if isinstance(use, tuple) else use.assumption if isinstance(use, Assumption) else use


def _id(who: Who) -> str:
    return who.id if isinstance(who, EntityRef) else who


class WordedBible:
    """A bible's entities and statements, as one reader worded them."""

    def __init__(
        self, entities: Iterable[EntityRef], statements: Iterable[Record], reader: str | None
    ) -> None:
        """A statement has its node's properties, its `label`, and as `item` the id that users see."""
        self._reader = reader
        self._entities = {entity.id: entity for entity in entities}
        self._about: dict[str, list[Record]] = defaultdict(list)
        self._naming: dict[str, list[Record]] = defaultdict(list)
        self._by_id: dict[str, list[Record]] = defaultdict(list)
        for one in statements:
            if one.get("subject") in self._entities:
                self._about[one["subject"]].append(one)
                self._naming[one.get("other") or ""].append(one)
                self._by_id[one["item"]].append(one)

    @classmethod
    def stored(cls, store: Store, story: StoryKey, reader: str | None) -> "WordedBible":
        rows = store.read("history/snapshot", story=story.id, labels=["Entity", *_LABELS.values()])
        found = sorted((row["node"] | {"label": row["label"]} for row in rows), key=lambda node: node["id"])
        entities = (
            EntityRef(id=node["id"], type=node["type"], names=(node["name"], *node.get("aliases", ())))
            for node in found
            if node["label"] == "Entity"
        )
        statements = (
            {"text": node.get("words")} | node | {"item": node.get("fact", node["id"])}
            for node in found
            if node["label"] != "Entity"
        )
        return cls(entities, statements, reader)

    @classmethod
    def exported(cls, file: StoryFile) -> "WordedBible":
        entities = {
            one.id: EntityRef(id=one.id, type=one.type, names=(one.name, *one.aliases))
            for one in file.entities
            if one.id
        }

        def cited(evidence: Sequence[FileEvidence], **fields: object) -> Iterator[Record]:
            for one in evidence or [FileEvidence()]:
                yield fields | {"scene": one.scene, "quote": one.quote}

        statements: list[Record] = []
        for fact in file.facts:
            meaning = {name: getattr(fact, name) for name in _MEANING_FIELDS} | {"subject": fact.entity}
            for text in fact.wordings or [fact.text]:
                statements += cited(fact.evidence, label="Evidence", item=fact.id, text=text, **meaning)
        for claim in file.claims or ():
            statements += cited(
                claim.evidence, label="Claim", item=claim.id, subject=claim.entity, text=claim.text
            )
        for belief in file.beliefs:
            if isinstance(belief.about, str) and belief.about in entities:
                text = _after(entities[belief.about], belief.text) or belief.text
                held = {"subject": belief.about, "holder": belief.holder}
                statements += cited(belief.evidence, label="Belief", item=belief.id, text=text, **held)
        return cls(entities.values(), statements, None)

    def bases(self, uses: Iterable[_Use], *, in_force: bool) -> list[Basis]:
        """With `in_force`, the decisions apply to this bible already, so that it lacks what they removed."""
        found: list[Basis] = []
        for use in uses:
            if isinstance(use, tuple):
                found += self._of_wording(*use, in_force=in_force)
            elif isinstance(use, Assumption):
                found += self._of_assumption(use.assumption)
            else:
                found += self._of_id(use)
        return list(dict.fromkeys(found))

    def _of_wording(self, wording: Wording, label: str, *, in_force: bool) -> Iterator[Basis]:
        is_removal = label != "Fact"
        for subject in self._called(wording.entity):
            statements = self._worded(subject.id, wording.text, label if is_removal else "Evidence")
            quoted = [
                one
                for one in statements
                if one.get("quote") and wording.quote in (None, one["quote"].strip())
            ]
            if quoted:
                yield self._basis(wording.text, subject, wording.text, quoted)
            elif is_removal and in_force:
                known = [{"quote": wording.quote}] if wording.quote else []
                yield self._basis(wording.text, subject, wording.text, known)

    def _of_id(self, key: str) -> Iterator[Basis]:
        read = [one for one in self._by_id[key] if one.get("quote") and one.get("origin") != Origin.AUTHOR]
        for first in read[:1]:
            holder = self._entities.get(first.get("holder") or "")
            yield self._basis(key, self._entities[first["subject"]], first["text"], read, holder=holder)

    def _of_assumption(self, assumption: str) -> Iterator[Basis]:
        """An assumption is a name and a statement, perhaps after "Mara has learned that"."""
        knower, learned, said = assumption.rpartition(HAS_LEARNED)
        holder = next(iter(self._called(knower)), None) if learned else None
        for subject, text in self._split(said):
            statements = self._worded(subject.id, text, "Belief" if holder else "Evidence")
            need = Need.KNOWLEDGE if holder else PLAIN_NEEDS.get(text, Need.FACT)
            quoted = [one for one in statements if one.get("quote") and text not in PLAIN_NEEDS]
            yield self._basis(assumption, subject, text, quoted, holder=holder, need=need)

    def _split(self, sentence: str) -> list[tuple[EntityRef, str]]:
        """The entities with the longest name that starts the sentence, each with the rest of it."""
        found = [(one, rest) for one in self._entities.values() if (rest := _after(one, sentence))]
        shortest = min((len(rest) for _, rest in found), default=0)
        return [(one, rest) for one, rest in found if len(rest) == shortest]

    def _called(self, who: Who) -> list[EntityRef]:
        if found := self._entities.get(_id(who)):
            return [found]
        names = set(map(name_key, who.names if isinstance(who, EntityRef) else [who]))
        return [one for one in self._entities.values() if not names.isdisjoint(map(name_key, one.names))]

    def _worded(self, subject: str, text: str, label: str) -> list[Record]:
        """A merged entity's statements are stored under whichever of its names the text used."""
        wording, alike = plain_wording(text), self._namesakes(subject)
        each = (one for key in alike for one in self._about[key] if one["label"] == label)
        return [one for one in each if plain_wording(one["text"]) == wording]

    def _namesakes(self, subject: str) -> list[str]:
        names = set(self._entities[subject].names)
        return [key for key, one in self._entities.items() if names.issuperset(one.names)]

    def _basis(
        self,
        key: str,
        subject: EntityRef,
        text: str,
        statements: Sequence[Record],
        *,
        holder: EntityRef | None = None,
        need: Need | None = None,
    ) -> Basis:
        first = statements[0] if statements else {}
        quotes = (Quoted(scene=t.get("scene"), quote=t["quote"], words=t.get("words")) for t in statements)
        return Basis(
            key=key,
            entity=subject,
            text=text,
            category=first.get("category"),
            attribute=first.get("attribute"),
            value=first.get("value"),
            other=self._entities.get(first.get("other") or ""),
            holder=holder,
            need=need,
            quotes=tuple(dict.fromkeys(quotes)),
            beside=() if text in PLAIN_NEEDS and need else self._beside(subject.id, text, statements),
            reader=self._reader,
        )

    def _beside(self, subject: str, text: str, statements: Sequence[Record]) -> tuple[str, ...]:
        """What else the same sentences say of the subject, and its facts that have all the same words."""
        own, wording = set(terms(text)), plain_wording(text)

        def is_close(one: Record) -> bool:
            quote = one.get("quote")
            if quote and any(quote in each["quote"] or each["quote"] in quote for each in statements):
                return True
            is_fact = one["label"] == "Evidence" and one["subject"] == subject
            return is_fact and own.issubset(terms(one["text"]))

        close = filter(is_close, (*self._about[subject], *self._naming[subject]))
        return tuple(sorted({one["text"] for one in close if plain_wording(one["text"]) != wording}))


def _after(entity: EntityRef, sentence: str) -> str | None:
    """The rest of a sentence that starts with one of the entity's names."""
    names = (name for name in entity.names if sentence.startswith((f"{name} ", f"{name}: ")))
    name = max(names, key=len, default=None)
    return sentence.removeprefix(name).lstrip(": ") if name else None
