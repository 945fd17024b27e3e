"""Read where the text says that two names are one person."""

from kg.model.reading import Reveal, Voice
from kg.model.vocabulary import EntityType
from kg.reading.claims.attribution import attribution
from kg.reading.claims.candidates import quote_span
from kg.reading.claims.context import SceneContext
from kg.reading.encoder.marks import Mark
from kg.reading.encoder.scheme import ChangeKind

_LIKELY = 0.5
# A narrated reveal joins two entities by itself, so a less certain one is only put to the author.
_MIN_CHANCE_TO_PROPOSE, _CERTAIN = 0.2, 0.6


def find_reveals(context: SceneContext) -> list[Reveal]:
    """Several words of a sentence may mark one reveal. It is narrated if any of them is certain."""
    marks = (mark for mark in context.scene.marks.statements if mark.change is ChangeKind.SAME)
    found: dict[tuple[frozenset[str], int], Reveal] = {}
    for reveal in filter(None, (_reveal_at(context, mark) for mark in marks)):
        key = frozenset((reveal.guise, reveal.true_self)), reveal.start
        if key not in found or reveal.voice is Voice.NARRATED:
            found[key] = reveal
    return list(found.values())


def _reveal_at(context: SceneContext, mark: Mark) -> Reveal | None:
    guise, true_self = (
        context.party(choices, EntityType.CHARACTER) for choices in (mark.subject, mark.other)
    )
    attributed, anchor = attribution(context, mark), context.tokens[mark.anchor]
    if not (guise and true_self and attributed.claimants) or guise.entity == true_self.entity:
        return None
    chance = mark.chance * guise.chance * true_self.chance * attributed.chance
    if chance < _MIN_CHANCE_TO_PROPOSE or mark.denied >= _LIKELY:
        return None
    voice = attributed.claimants[0].voice
    is_doubtful = voice is Voice.NARRATED and chance < _CERTAIN
    span = quote_span(context.same_speaker_tokens(anchor), [anchor])
    return Reveal(guise.entity, true_self.entity, *span, Voice.BELIEVED if is_doubtful else voice)
