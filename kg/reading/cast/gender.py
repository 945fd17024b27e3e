"""Decide a character's gender from their titles, their names and the pronouns that follow them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from kg.model.names import FEMALE, GIVEN_NAMES, MALE
from kg.reading.cast import lexicon
from kg.reading.cast.cues import describing_nouns, speaks
from kg.reading.cast.sighting import Name, Sighting

# The lead in votes that gives a best guess, and the lead that may keep two names apart.
LIKELY, FIRM = 1, 3
_MIN_LEAD_SHARE = 0.3
_NAME_VOTES, _NOUN_VOTES = 4, 3
_PRONOUN_REACH = 25
_PRONOUNS = {
    **dict.fromkeys(("he", "his", "himself"), MALE),
    **dict.fromkeys(("she", "her", "herself"), FEMALE),
}


def decide_gender(sightings: Sequence[Sighting], min_lead: int) -> str | None:
    names = dict.fromkeys(sighting.name for sighting in sightings)
    if by_title := next((name.gender for name in names if name.gender), None):
        return by_title
    votes: Counter[str] = Counter()
    for gender in filter(None, map(_gender_of_name, names)):
        votes[gender] += _NAME_VOTES
    for sighting in sightings:
        for gender, weight in _cues(sighting):
            votes[gender] += weight
    lead = votes[FEMALE] - votes[MALE]
    if abs(lead) < max(min_lead, _MIN_LEAD_SHARE * votes.total()):
        return None
    return FEMALE if lead > 0 else MALE


def _gender_of_name(name: Name) -> str | None:
    if not name.words:
        return None
    return GIVEN_NAMES.get(name.words[0]) or lexicon.NOUN_GENDERS.get(name.words[-1].split("-")[-1])


def _cues(sighting: Sighting) -> Iterator[tuple[str, int]]:
    # One who is spoken to is not the "she" of that speech.
    if sighting.spoken and "," in (sighting.before(), sighting.after()):
        return
    for noun in describing_nouns(sighting):
        if noun in lexicon.NOUN_GENDERS:
            yield lexicon.NOUN_GENDERS[noun], _NOUN_VOTES
    head = sighting.head
    is_subject = head.dep in ("nsubj", "nsubjpass") or (speaks(head) and not sighting.spoken)
    if is_subject and (gender := _next_pronoun(sighting)):
        yield gender, 1


def _next_pronoun(sighting: Sighting) -> str | None:
    scene, start = sighting.scene, sighting.last.index + 1
    for token in scene.parsed.tokens[start : start + _PRONOUN_REACH]:
        if token.sentence.paragraph != sighting.last.sentence.paragraph or token.tag == "NNP":
            break
        if token.lower in (*_PRONOUNS, "him") and (token.index in scene.speech_at) == sighting.spoken:
            # In "Ash saw her", the object is someone else.
            is_own = token.dep in ("poss", "nsubj", "nsubjpass") or token.lower.endswith("self")
            return _PRONOUNS.get(token.lower) if is_own else None
    return None
