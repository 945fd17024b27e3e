"""Decisions that the current draft gives nothing to apply to. They are listed, never dropped."""

from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.cast import Cast
from kg.canon.derive.identity import Identities
from kg.canon.derive.timeline import Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.decisions import (
    Basis,
    Body,
    Decision,
    DependencyRemoval,
    EntityRemoval,
    FactRuling,
    Removal,
    SlipRuling,
    Speaker,
)
from kg.model.entries import Anchor, DependencyEntry, EntityRef, Entry, Model, Who
from kg.model.findings import ModelFinding
from kg.model.text import listed, shorten

_WHO_FIELDS = ("entity", "holder", "character", "into", "other")
# Where a kind's own name would mean nothing to a writer.
_KINDS = {"entity_edit": "edit", "rejection": "keeping apart", "variation": "ruling that it varies"}


def lapse_rows(
    decisions: Sequence[Decision],
    timeline: Timeline,
    cast: Cast,
    identities: Identities,
    idle: Sequence[Removal | FactRuling | SlipRuling],
) -> Iterator[Row]:
    """`idle` are the rulings that found nothing to rule on."""

    def missing(body: Model) -> Iterator[str]:
        for part in _parts(body):
            if isinstance(part, Anchor):
                yield from () if timeline.find(part) else [_quoted(part)]
            elif isinstance(part, EntityRef):
                yield from [part.names[0]] if _has_left(part, cast, identities) else ()
            else:
                yield from missing(part)

    for decision in _in_force(decisions):
        body = decision.body
        lacking = list(dict.fromkeys(missing(body)))
        if isinstance(body, DependencyRemoval):
            anchor = Anchor(scene=body.dependency.scene, quote=body.dependency.quote)
            lacking += [] if timeline.find(anchor) else [_quoted(anchor)]
        if lacking or body in idle:
            why = f"the text no longer has {listed(lacking)}" if lacking else _why_idle(body)
            yield Row(nodes.Lapse, id=decision.id, name=_describe(body, cast), why=why)


def _in_force(decisions: Sequence[Decision]) -> Iterable[Decision]:
    """The author's own, without entries and speakers that a later decision replaces."""
    latest: dict[object, Decision] = {}
    for decision in decisions:
        body = decision.body
        if isinstance(body, Speaker):
            latest[body.line] = decision
        elif not isinstance(body, ModelFinding | Basis | EntityRemoval):
            latest[body.id if isinstance(body, Entry) and body.id else decision.id] = decision
            if body.kind == "entry_removal":
                latest.pop(body.entry, None)
    return latest.values()


def _has_left(who: EntityRef, cast: Cast, identities: Identities) -> bool:
    """It is gone, or is in the bible only because decisions refer to it."""
    member = cast.find(who)
    if member is None:
        return not cast.was_removed(who)
    return all(cast.members[key].has_left_text for key in identities.members(member.id))


def _quoted(anchor: Anchor) -> str:
    if anchor.quote:
        return f'that "{shorten(anchor.quote)}"' if anchor.context else f'"{shorten(anchor.quote)}"'
    return f'the scene that began "{shorten(anchor.opening)}"' if anchor.opening else "its scene"


def _why_idle(body: Body) -> str:
    if isinstance(body, Removal):
        return f'nothing is read as "{shorten(body.wordings[0].text)}" any more'
    if isinstance(body, FactRuling):
        return f'the text no longer has both "{shorten(body.a.text)}" and "{shorten(body.b.text)}"'
    return "the text no longer has the slip that was marked intentional"


def _parts(body: Model) -> Iterator[Model]:
    for _, value in body:
        yield from (
            part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, Model)
        )


def _describe(body: Body, cast: Cast) -> str:
    """What was decided, and of whom: 'speaker of "Wait" (Ilka)', 'fact "keeps bees" (Ilka)'."""
    what, texts = _KINDS.get(body.kind, body.kind.replace("_", " ")), [getattr(body, "text", None)]
    if isinstance(body, Speaker):
        what, texts = "speaker of", [body.line.quote]
    elif isinstance(body, Removal):
        what, texts = f"removal of the {body.what}", [wording.text for wording in body.wordings[:1]]
    elif isinstance(body, FactRuling):
        what, texts = "merge of" if body.same else "keeping apart", [body.a.text, body.b.text]
    elif isinstance(body, SlipRuling):
        what, texts = "ruling on the slip", list(body.sides[:2])
    elif isinstance(body, DependencyRemoval):
        what, texts = "removal of the dependency", [body.dependency.assumption]
    elif isinstance(body, DependencyEntry):
        texts = [body.assumption]
    said = listed(f'"{shorten(text)}"' for text in texts if text)
    names = listed(dict.fromkeys(_name(who, cast) for who in _entities(body)))
    return " ".join(filter(None, [what, said, names and f"({names})"]))


def _entities(body: Model) -> Iterator[Who]:
    yield from filter(None, (getattr(body, field, None) for field in _WHO_FIELDS))
    for part in _parts(body):
        yield from () if isinstance(part, EntityRef | Anchor) else _entities(part)


def _name(who: Who, cast: Cast) -> str:
    member = cast.find(who)
    return member.name if member else who.names[0] if isinstance(who, EntityRef) else who
