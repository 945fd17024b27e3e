"""Each kind of evidence that two entities are one, as log-odds with a reason."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kg.judges.entities.features import (
    EntityFeatures,
    contradiction,
    lines_between,
    misread_line_allowance,
    name_obstacle,
    tie_between,
)
from kg.judges.entities.links import NameLink
from kg.judges.entities.naming import NameMatch
from kg.model.likeness import IdentityClue, Signal, SignalKind
from kg.model.text import counted, listed

# Log-odds that two entities are one before anything is known of them: about 1 in 20 on a shortlist.
PRIOR = -3.0
MAX_FROM_MEANING = 1.2
MAX_FROM_BONDS = 1.2
MAX_FROM_SCENES = 0.2
# Typical cosines between the descriptions of unrelated entities, and between rewordings of one description.
UNRELATED, ALIKE = 0.4, 0.8
_MIN_FROM_MEANING = -0.2
_RULED_OUT = -5.0
_CONTRADICTED = -3.0
_FIRST_LINE = -1.5
# Someone who is addressed by one name and answers under the other seems to talk to themselves.
_LINES_EXCUSED_BY_CLUE = 2
_EACH_BOND = 0.6
# For sharing all their ties, though of other kinds. Those with many ties share a few by chance.
_ALL_TIES_SHARED = 0.5
# Log-odds at which a signal is shown at three quarters of full strength.
_STRONG = 3.0
_MAX_CLUE_CHANCE = 0.99
_WORDINGS = {
    NameMatch.SAME: "both are named {full}",
    NameMatch.STYLED: "{short} and {full} are forms of one name",
    NameMatch.GIVEN_NAME: "{short} is the first part of {full}",
    NameMatch.SURNAME: "{short} and {full} share a surname",
    NameMatch.PET_NAME: "{short} is a pet form of {full}",
    NameMatch.CLIPPED: "{short} may be short for {full}",
    NameMatch.SHORTENED: "{short} may be short for {full}",
    NameMatch.MISSPELT: "{short} and {full} differ by one letter, as a typo would",
    NameMatch.NEAR: "{short} and {full} differ by one letter, but may well be two names",
}


class WeightedReason(NamedTuple):
    weight: float
    reason: str

    def as_signal(self, kind: SignalKind) -> Signal:
        return Signal(kind, round(math.tanh(self.weight / _STRONG), 2), self.reason)


def from_names(
    one: EntityFeatures, other: EntityFeatures, links: Sequence[NameLink], rivals: Sequence[EntityFeatures]
) -> WeightedReason:
    if obstacle := name_obstacle(one, other):
        return WeightedReason(_RULED_OUT, obstacle)
    link = next((link for link in links if not link.is_alias), None)
    if not link:
        return WeightedReason(0.0, "the names are not alike")
    reason = _WORDINGS[link.likeness].format(short=link.short.text, full=link.full.text)
    return _discounted_by_rivals(link, reason, rivals)


def from_aliases(links: Sequence[NameLink], rivals: Sequence[EntityFeatures]) -> WeightedReason:
    link = next((link for link in links if link.is_alias), None)
    if not link:
        return WeightedReason(0.0, "they share no alias")
    who = f"{link.full_owner.name.text} is" if link.is_by_main_name else "both are"
    return _discounted_by_rivals(link, f"{who} also called {link.short.text}", rivals)


def _discounted_by_rivals(link: NameLink, reason: str, rivals: Sequence[EntityFeatures]) -> WeightedReason:
    if link.full_names_differ:
        reason += ", but their full names differ"
    elif link.was_rejected_by_reader:
        reason += ", but the text does not use them as one"
    if rivals:
        reason += f"; it could also mean {listed(sorted({rival.name.text for rival in rivals})[:3], 'or')}"
    return WeightedReason(max(link.weight - math.log1p(len(rivals)), 0.0), reason)


def from_clue(clue: IdentityClue) -> WeightedReason:
    chance = min(max(clue.score, 1 - _MAX_CLUE_CHANCE), _MAX_CLUE_CHANCE)
    return WeightedReason(math.log(chance / (1 - chance)) - PRIOR, clue.reason)


def from_meaning(one: EntityFeatures, other: EntityFeatures, cosine: float | None) -> WeightedReason:
    if clash := contradiction(one, other):
        return WeightedReason(_CONTRADICTED, f"their entries disagree on {clash}")
    if cosine is None:
        return WeightedReason(
            0.0, f"nothing is written yet of {(other if one.description else one).name.text}"
        )
    share = (cosine - UNRELATED) / (ALIKE - UNRELATED)
    # Two names of one character gather different facts in a manuscript. Two entries should agree.
    minimum = _MIN_FROM_MEANING if one.record.entered and other.record.entered else 0.0
    weight = max(MAX_FROM_MEANING * min(share, 1.0), minimum)
    degree = "much alike" if cosine >= ALIKE else "somewhat alike" if cosine > UNRELATED else "differently"
    return WeightedReason(weight, f"they are described {degree}")


def from_scenes(one: EntityFeatures, other: EntityFeatures, *, has_clue: bool) -> WeightedReason:
    if lines := lines_between(one, other):
        unexplained = lines - misread_line_allowance(one, other) - _LINES_EXCUSED_BY_CLUE * has_clue
        if unexplained <= 0:
            return WeightedReason(0.0, f"they seem to exchange {counted(lines, 'line')}, too few to go by")
        weight = max(_FIRST_LINE * (1 + math.log(unexplained)), _RULED_OUT)
        return WeightedReason(weight, f"they talk to each other ({counted(lines, 'line')})")
    ours, theirs = (side.record.mentioned_in | side.record.present_in for side in (one, other))
    if shared := len(ours & theirs):
        # A clue's score already counts their shared scenes.
        weight = 0.0 if has_clue else MAX_FROM_SCENES * shared / min(len(ours), len(theirs))
        return WeightedReason(
            weight, f"both are named in {counted(shared, 'scene')}, and never talk to each other"
        )
    return WeightedReason(0.0, "they share no scene")


def from_bonds(
    one: EntityFeatures, other: EntityFeatures, features: Mapping[str, EntityFeatures]
) -> WeightedReason:
    if tie := tie_between(one, other):
        return WeightedReason(_RULED_OUT, tie)
    ours, theirs = one.record, other.record
    same_ties = ours.bonds & theirs.bonds
    alike = {to for _, to in same_ties}
    our_ties, their_ties = ({to for _, to in side.bonds} | side.associates for side in (ours, theirs))
    unlike = (our_ties & their_ties) - alike
    # To be someone's brother and someone's son is no sign of being one person.
    relatives = unlike - ours.associates - theirs.associates
    wordings = {
        "they have the same tie to {}": alike,
        "both are tied to {}, in different ways": unlike - relatives,
        "they are different relatives of {}": relatives,
    }
    reasons = [wording.format(_names(ids, features)) for wording, ids in wordings.items() if ids]
    share = len(unlike - relatives) / max(len(our_ties | their_ties), 1)
    weight = _EACH_BOND * len(same_ties) + _ALL_TIES_SHARED * share
    return WeightedReason(min(weight, MAX_FROM_BONDS), "; ".join(reasons) or "they share no relationship")


def _names(ids: Iterable[str], features: Mapping[str, EntityFeatures]) -> str:
    return listed(sorted({features[key].name.text for key in ids if key in features})[:3]) or "someone"
