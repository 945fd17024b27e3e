"""Read marriage proposals. "Will you marry me?" yields the fact of a proposal, not of a marriage."""

from collections.abc import Iterator

from kg.model.reading import Statement
from kg.model.vocabulary import Category
from kg.reading.claims.attribution import NARRATED
from kg.reading.claims.candidates import FactCandidate
from kg.reading.claims.context import SceneContext
from kg.reading.encoder.scheme import ChangeKind, Stance
from kg.reading.pronouns import FIRST_PERSON, SECOND_PERSON
from kg.reading.tokens import Token

_MIN_CHANCE = 0.7
_WEIGHT = 0.9


def proposals(context: SceneContext) -> Iterator[FactCandidate]:
    for mark in context.scene.marks.statements:
        verb = context.tokens[mark.anchor]
        if (
            mark.change is not ChangeKind.MARRIED
            or not context.speech(verb)
            or not _asks_the_listener(context, verb)
        ):
            continue
        speaker, listener = context.speaker(verb), context.listener(verb)
        if speaker and listener and (name := context.name(listener, verb)):
            chance = mark.chance * mark.chance_of(Stance.SUPPOSED) * speaker.chance * listener.chance
            statement = Statement(f"proposed marriage to {name}", Category.RELATIONSHIP)
            if chance >= _MIN_CHANCE:
                yield FactCandidate(
                    context,
                    mark,
                    speaker,
                    statement,
                    NARRATED,
                    [verb],
                    listener,
                    chance=chance,
                    weight=_WEIGHT,
                )


def _asks_the_listener(context: SceneContext, verb: Token) -> bool:
    """ "Marry me" or "Will you marry me?", with no denial, condition or "why"."""
    subject, spouse = verb.child("nsubj"), verb.child("dobj")
    before = [
        word for word in context.same_speaker_tokens(verb) if word.index < verb.index and word.pos != "PUNCT"
    ]
    is_question = (
        subject is not None and subject.lower in SECOND_PERSON and before[-2:-1] and before[-2].tag == "MD"
    )
    is_plain = not verb.child("neg", "mark", "advmod", "advcl")
    return bool(spouse and spouse.lower in FIRST_PERSON and is_plain and (is_question or not before))
