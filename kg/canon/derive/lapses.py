"""Decisions that the current draft gives nothing to apply to. They are listed, never dropped."""

from collections.abc import Iterable, Iterator, Sequence

from kg.canon.derive.assertions import Asserter
from kg.canon.derive.cast import Cast
from kg.canon.derive.timeline import Timeline
from kg.graph import nodes
from kg.graph.rows import Row
from kg.model.decisions import Body, Decision, Removal, SlipRuling
from kg.model.entries import Anchor, DependencyEntry, EntityRef, Model
from kg.model.findings import Finding
from kg.model.text import listed, shorten


def lapse_rows(
    decisions: Iterable[Decision],
    timeline: Timeline,
    cast: Cast,
    asserter: Asserter,
    idle: Sequence[SlipRuling],
) -> Iterator[Row]:
    for decision in decisions:
        body = decision.body
        if isinstance(body, Finding):
            continue
        missing = list(dict.fromkeys(_missing(body, timeline, cast)))
        if isinstance(body, Removal) and not missing and not asserter.struck_anything(body):
            missing = [f'"{shorten(body.wordings[0].text)}"'] if body.wordings else []
        if not missing and body in idle:
            missing = ["the slip that was marked intentional"]
        if missing:
            yield Row(
                nodes.Lapse,
                id=decision.id,
                name=_describe(body),
                why=f"the text no longer has {listed(missing)}",
            )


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
