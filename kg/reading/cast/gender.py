"""Decide a character's gender from their titles, their names and the pronouns that follow them."""

from collections.abc import Iterator, Sequence

from kg.model.names import FEMALE, GIVEN_NAMES, MALE
from kg.reading.cast import lexicon
from kg.reading.cast.cues import describing_nouns
from kg.reading.cast.sighting import FoldedName, NameOccurrence

# The lead in votes that gives a best guess, that keeps unlike names apart, and that keeps any apart.
LIKELY, PROBABLE, FIRM = 0.4, 2.0, 3.0
_MIN_LEAD_SHARE = 0.3
_NAME_VOTES, _NOUN_VOTES, _NETWORK_VOTES = 4, 3, 3.5
# The network's votes fall off by this power, so that an invented name gets hardly any.
_CAUTION = 8
_PRONOUN_REACH = 40
_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), MALE),
    **dict.fromkeys(("she", "her", "herself"), FEMALE),
}


def decide_gender(sightings: Sequence[NameOccurrence], min_lead: float) -> str | None:
    names = dict.fromkeys(sighting.name for sighting in sightings)
    if by_title := next((name.gender for name in names if name.gender), None):
        return by_title
    votes = {FEMALE: 0.0, MALE: 0.0}
    for gender in filter(None, map(_gender_of_name, names)):
        votes[gender] += _NAME_VOTES
    # The network takes any bare surname for a man's, so its guess keeps no two names apart at first.
    female = female_chance(sightings) if min_lead < FIRM else 0.5
    votes[FEMALE if female > 0.5 else MALE] += _NETWORK_VOTES * (2 * female - 1) ** _CAUTION
    for sighting in sightings:
        for gender, weight in _cues(sighting):
            votes[gender] += weight
    lead = votes[FEMALE] - votes[MALE]
    if abs(lead) < max(min_lead, _MIN_LEAD_SHARE * sum(votes.values())):
        return None
    return FEMALE if lead > 0 else MALE


def is_gender_shown(sightings: Sequence[NameOccurrence]) -> bool:
    """By a title, a listed name, a noun or a pronoun, and not only by the network's guess."""
    return any(
        s.name.gender or _gender_of_name(s.name) or any(weight for _, weight in _cues(s)) for s in sightings
    )


def female_chance(sightings: Sequence[NameOccurrence]) -> float:
    """By the network, from the name itself and the words around it."""
    chances = [
        s.scene.marks.female[s.first.index] for s in sightings if s.first.index in s.scene.marks.female
    ]
    return sum(chances) / len(chances) if chances else 0.5


def _gender_of_name(name: FoldedName) -> str | None:
    if not name.words:
        return None
    return GIVEN_NAMES.get(name.words[0]) or lexicon.NOUN_GENDERS.get(name.words[-1].split("-")[-1])


def _cues(sighting: NameOccurrence) -> Iterator[tuple[str, float]]:
    # One who is spoken to is not the "she" of that speech.
    if sighting.spoken and "," in (sighting.before(), sighting.after()):
        return
    for noun in describing_nouns(sighting):
        if noun in lexicon.NOUN_GENDERS:
            yield lexicon.NOUN_GENDERS[noun], _NOUN_VOTES
    scene, start = sighting.scene, sighting.last.index + 1
    for token in scene.parsed.tokens[start : start + _PRONOUN_REACH]:
        if gender := _PRONOUNS.get(token.lower):
            choices = scene.marks.antecedents.get(token.index, ())
            yield gender, sum(chance for index, chance in choices if index in sighting.indexes)
