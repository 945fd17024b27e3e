"""Decisions that the current draft gives nothing to apply to. They are listed, never dropped."""

from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.cast import Cast
from kg.canon.derive.timeline import Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.decisions import Basis, Body, Decision, FactRuling, Removal, SlipRuling
from kg.model.entries import Anchor, DependencyEntry, EntityRef, Model
from kg.model.findings import ModelFinding
from kg.model.text import listed, shorten


def lapse_rows(
    decisions: Iterable[Decision],
    timeline: Timeline,
    cast: Cast,
    idle: Sequence[Removal | FactRuling | SlipRuling],
) -> Iterator[Row]:
    """`idle` are the rulings that found nothing to rule on."""
    for decision in decisions:
        body = decision.body
        if isinstance(body, ModelFinding | Basis):
            continue
        missing = list(dict.fromkeys(_missing(body, timeline, cast)))
        if missing or body in idle:
            why = f"the text no longer has {listed(missing)}" if missing else _why_idle(body)
            yield Row(nodes.Lapse, id=decision.id, name=_describe(body), why=why)


def _why_idle(body: Body) -> str:
    if isinstance(body, Removal):
        return f'nothing is read as "{shorten(body.wordings[0].text)}" any more'
    if isinstance(body, FactRuling):
        return f'the text no longer has both "{shorten(body.a.text)}" and "{shorten(body.b.text)}"'
    return "the text no longer has the slip that was marked intentional"


def _missing(body: Model, timeline: Timeline, cast: Cast) -> Iterator[str]:
    for part in _parts(body):
        if isinstance(part, Anchor):
            if not timeline.find(part):
                words = part.quote or part.opening
                yield (
                    f'"{shorten(words)}"'
                    if part.quote and words
                    else f'the scene that began "{shorten(words or "")}"'
                )
        elif isinstance(part, EntityRef):
            if not cast.find(part) and not cast.was_removed(part):
                yield part.names[0]
        else:
            yield from _missing(part, timeline, cast)


def _parts(body: Model) -> Iterator[Model]:
    for _, value in body:
        yield from (
            part for part in (value if isinstance(value, tuple) else (value,)) if isinstance(part, Model)
        )


def _describe(body: Body) -> str:
    """ "speaker (Ilka)", "fact “keeps bees” (Ilka)"."""
    text = body.assumption if isinstance(body, DependencyEntry) else getattr(body, "text", None)
    names = [part.names[0] for part in _parts(body) if isinstance(part, EntityRef)]
    said = f' "{shorten(text)}"' if text else ""
    return body.kind.replace("_", " ") + said + (f" ({listed(names)})" if names else "")
