"""Decide a character's gender from their titles, their names and the pronouns that follow them."""

from collections.abc import Iterator, Sequence

from kg.model.names import FEMALE, GIVEN_NAMES, MALE
from kg.reading.cast import lexicon
from kg.reading.cast.cues import describing_nouns
from kg.reading.cast.occurrence import FoldedName, NameOccurrence

# The lead in votes needed for a final best guess, to block a join of different names, and to block any join.
SLIGHT_LEAD, CLEAR_LEAD, STRONG_LEAD = 0.4, 2.0, 3.0
_MIN_LEAD_SHARE = 0.3
_NAME_VOTES, _NOUN_VOTES, _NETWORK_VOTES = 4, 3, 3.5
# The network's votes fall off by this power, so that an invented name gets hardly any.
_NETWORK_VOTE_POWER = 8
_PRONOUN_REACH = 40
_PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "himself"), MALE),
    **dict.fromkeys(("she", "her", "herself"), FEMALE),
}


def decide_gender(occurrences: Sequence[NameOccurrence], min_lead: float) -> str | None:
    names = dict.fromkeys(occurrence.name for occurrence in occurrences)
    if by_title := next((name.gender for name in names if name.gender), None):
        return by_title
    votes = {FEMALE: 0.0, MALE: 0.0}
    for gender in filter(None, map(_gender_of_name, names)):
        votes[gender] += _NAME_VOTES
    # The network takes any bare surname for a man's, so it has no vote when a strong lead is needed.
    female = female_chance(occurrences) if min_lead < STRONG_LEAD else 0.5
    votes[FEMALE if female > 0.5 else MALE] += _NETWORK_VOTES * (2 * female - 1) ** _NETWORK_VOTE_POWER
    for occurrence in occurrences:
        for gender, weight in _cues(occurrence):
            votes[gender] += weight
    lead = votes[FEMALE] - votes[MALE]
    if abs(lead) < max(min_lead, _MIN_LEAD_SHARE * sum(votes.values())):
        return None
    return FEMALE if lead > 0 else MALE


def is_gender_shown(occurrences: Sequence[NameOccurrence]) -> bool:
    """Whether a title, a listed name, a noun or a pronoun shows the gender, apart from the network."""
    return any(
        s.name.gender or _gender_of_name(s.name) or any(weight for _, weight in _cues(s)) for s in occurrences
    )


def female_chance(occurrences: Sequence[NameOccurrence]) -> float:
    """The network's mean chance that the name is a woman's, or 0.5 if it gave none."""
    chances = [
        s.scene.marks.female[s.first.index] for s in occurrences if s.first.index in s.scene.marks.female
    ]
    return sum(chances) / len(chances) if chances else 0.5


def _gender_of_name(name: FoldedName) -> str | None:
    if not name.words:
        return None
    return GIVEN_NAMES.get(name.words[0]) or lexicon.NOUN_GENDERS.get(name.words[-1].split("-")[-1])


def _cues(occurrence: NameOccurrence) -> Iterator[tuple[str, float]]:
    # A person who is addressed is not the "she" of the same speech.
    if occurrence.spoken and "," in (occurrence.before(), occurrence.after()):
        return
    for noun in describing_nouns(occurrence):
        if noun in lexicon.NOUN_GENDERS:
            yield lexicon.NOUN_GENDERS[noun], _NOUN_VOTES
    scene, start = occurrence.scene, occurrence.last.index + 1
    for token in scene.parsed.tokens[start : start + _PRONOUN_REACH]:
        if gender := _PRONOUNS.get(token.lower):
            choices = scene.marks.antecedents.get(token.index, ())
            yield gender, sum(chance for index, chance in choices if index in occurrence.indexes)
