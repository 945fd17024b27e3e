"""The people mentioned lately, and what a scene passes on about them to the next."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kg.reading.discourse.phrases import Phrase, PhraseForm, SyntacticRole, is_entity
from kg.reading.tokens import Sentence, Token

# In tokens. All greater distances count as the same.
FARTHEST = 400
_SALIENCE_HALF_LIFE = 120
_PROMINENCE_HALF_LIFE = 1000
_DIGITS = 2


@dataclass(slots=True, eq=False)
class Referent:
    """A recently mentioned person whom a later pronoun or description may refer to.

    Positions count tokens from the start of the scene, so those in earlier scenes are negative.
    """

    who: str
    gender: str | None
    # The name or description that last brought them up, and their latest phrase of any form.
    anchor: Phrase
    last: Phrase
    position: int = 0
    subject: Phrase | None = None
    subject_position: int | None = None
    narrated_position: int | None = None
    salience: float = 0.0
    noun: str = ""
    # Like salience, but it decays slowly enough to outlast a paragraph about someone else.
    prominence: float = 0.0

    def salience_at(self, position: int) -> float:
        return self.salience * math.pow(0.5, (position - self.position) / _SALIENCE_HALF_LIFE)

    def prominence_at(self, position: int) -> float:
        return self.prominence * math.pow(0.5, (position - self.position) / _PROMINENCE_HALF_LIFE)


class EarlierReferent(NamedTuple):
    """A `Referent` as the next scene gets it. It is coarse, so that an edit changes few later scenes."""

    who: str
    gender: str | None
    noun: str
    anchor_form: PhraseForm
    last_form: PhraseForm
    last_role: SyntacticRole
    last_is_quoted: bool
    position: int
    subject_position: int | None
    narrated_position: int | None
    salience: float
    prominence: float

    def restored(self) -> Referent:
        """Its phrases get a stand-in word, which is in no sentence or quoted span of this scene."""
        word = Token(-1, 0, "", "", "", "", "", "ROOT")
        word.head, word.sentence = word, Sentence([word], -1)
        return Referent(
            self.who,
            self.gender,
            Phrase(word, -1, -1, self.anchor_form, SyntacticRole.OTHER),
            Phrase(word, -1, -1, self.last_form, self.last_role, quote=-1 if self.last_is_quoted else None),
            position=self.position,
            subject_position=self.subject_position,
            narrated_position=self.narrated_position,
            salience=self.salience,
            noun=self.noun,
            prominence=self.prominence,
        )


def passed_on(referents: Iterable[Referent], next_scene: int) -> list[EarlierReferent]:
    """The characters among them, for the scene that starts at this position.

    The most prominent comes last, so that a scene's opening "he" is the last scene's main figure.
    """

    def shifted(position: int) -> int:
        return max(position - next_scene, -FARTHEST - 1)

    cast = [referent for referent in referents if is_entity(referent.who)]
    cast.sort(key=lambda referent: round(referent.prominence_at(next_scene), _DIGITS))
    return [
        EarlierReferent(
            one.who,
            one.gender,
            one.noun,
            one.anchor.form,
            one.last.form,
            one.last.role,
            one.last.quote is not None,
            position := shifted(one.position),
            None if one.subject_position is None else shifted(one.subject_position),
            None if one.narrated_position is None else shifted(one.narrated_position),
            round(one.salience_at(next_scene + position), _DIGITS),
            round(one.prominence_at(next_scene + position), _DIGITS),
        )
        for one in cast
    ]
