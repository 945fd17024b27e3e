"""Each kind of evidence that two entities are one, as log-odds with a reason."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kg.judges.entities.links import NameLink
from kg.judges.entities.naming import NameMatch
from kg.judges.entities.profile import (
    EntityFeatures,
    contradiction,
    lines_between,
    name_obstacle,
    stray_lines,
    tie_between,
)
from kg.model.likeness import IdentityClue
from kg.model.text import counted, listed

# Log-odds that two entities are one before anything is known of them: about 1 in 20 on a shortlist.
PRIOR = -3.0
MOST_FROM_MEANING = 1.2
MOST_FROM_BONDS = 1.2
MOST_FROM_SCENES = 0.2
# Cosines: strangers in one story lie about the first, and rewordings of a description from the second up.
UNRELATED, ALIKE = 0.4, 0.8
_LEAST_FROM_MEANING = -0.2
_RULED_OUT = -5.0
_CONTRADICTED = -3.0
_FIRST_LINE = -1.5
# Someone who is addressed by one name and answers under the other seems to talk to themselves.
_LINES_A_LEAD_EXPLAINS = 2
_EACH_BOND = 0.6
_SUREST_LEAD = 0.99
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


def from_names(
    one: EntityFeatures, other: EntityFeatures, links: Sequence[NameLink], rivals: Sequence[EntityFeatures]
) -> WeightedReason:
    if obstacle := name_obstacle(one, other):
        return WeightedReason(_RULED_OUT, obstacle)
    link = next((link for link in links if not link.is_alias), None)
    if not link:
        return WeightedReason(0.0, "the names are not alike")
    reason = _WORDINGS[link.likeness].format(short=link.short.text, full=link.full.text)
    return _shared_out(link, reason, rivals)


def from_aliases(links: Sequence[NameLink], rivals: Sequence[EntityFeatures]) -> WeightedReason:
    link = next((link for link in links if link.is_alias), None)
    if not link:
        return WeightedReason(0.0, "they share no alias")
    who = f"{link.exact.name.text} is" if link.is_by_main_name else "both are"
    return _shared_out(link, f"{who} also called {link.short.text}", rivals)


def _shared_out(link: NameLink, reason: str, rivals: Sequence[EntityFeatures]) -> WeightedReason:
    if link.full_names_differ:
        reason += ", but their full names differ"
    elif link.was_weighed_in_reading:
        reason += ", but the text does not use them as one"
    if rivals:
        reason += f"; it could also mean {listed(sorted({rival.name.text for rival in rivals})[:3], 'or')}"
    return WeightedReason(max(link.weight - math.log1p(len(rivals)), 0.0), reason)


def from_lead(lead: IdentityClue) -> WeightedReason:
    chance = min(max(lead.score, 1 - _SUREST_LEAD), _SUREST_LEAD)
    return WeightedReason(math.log(chance / (1 - chance)) - PRIOR, lead.reason)


def from_meaning(one: EntityFeatures, other: EntityFeatures, cosine: float | None) -> WeightedReason:
    if clash := contradiction(one, other):
        return WeightedReason(_CONTRADICTED, f"their entries disagree on {clash}")
    if cosine is None:
        return WeightedReason(
            0.0, f"nothing is written yet of {(other if one.description else one).name.text}"
        )
    share = (cosine - UNRELATED) / (ALIKE - UNRELATED)
    # Two names of one character gather different facts in a manuscript. Two entries should agree.
    least = _LEAST_FROM_MEANING if one.dossier.entered and other.dossier.entered else 0.0
    weight = max(MOST_FROM_MEANING * min(share, 1.0), least)
    degree = "much alike" if cosine >= ALIKE else "somewhat alike" if cosine > UNRELATED else "differently"
    return WeightedReason(weight, f"they are described {degree}")


def from_scenes(one: EntityFeatures, other: EntityFeatures, *, has_lead: bool) -> WeightedReason:
    if lines := lines_between(one, other):
        telling = lines - stray_lines(one, other) - _LINES_A_LEAD_EXPLAINS * has_lead
        if telling <= 0:
            return WeightedReason(0.0, f"they seem to exchange {counted(lines, 'line')}, too few to go by")
        weight = max(_FIRST_LINE * (1 + math.log(telling)), _RULED_OUT)
        return WeightedReason(weight, f"they talk to each other ({counted(lines, 'line')})")
    ours, theirs = (side.dossier.mentioned_in | side.dossier.present_in for side in (one, other))
    if shared := len(ours & theirs):
        # A lead's score has their company in it already.
        weight = 0.0 if has_lead else MOST_FROM_SCENES * shared / min(len(ours), len(theirs))
        return WeightedReason(
            weight, f"both are named in {counted(shared, 'scene')}, and never talk to each other"
        )
    return WeightedReason(0.0, "they share no scene")


def from_bonds(
    one: EntityFeatures, other: EntityFeatures, profiles: Mapping[str, EntityFeatures]
) -> WeightedReason:
    if tie := tie_between(one, other):
        return WeightedReason(_RULED_OUT, tie)
    shared = sorted(one.dossier.bonds & other.dossier.bonds)
    if not shared:
        return WeightedReason(0.0, "they share no relationship")
    whom = sorted({profiles[to].name.text for _, to in shared if to in profiles})
    reason = f"they have the same tie to {listed(whom[:3]) or 'someone'}"
    return WeightedReason(min(_EACH_BOND * len(shared), MOST_FROM_BONDS), reason)
