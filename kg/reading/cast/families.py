"""Tell a bare surname that names one person from one that names the family."""

from collections.abc import Sequence

from kg.reading.cast import lexicon
from kg.reading.cast.cues import is_vocative, speaks
from kg.reading.cast.form import modifies
from kg.reading.cast.person import Person
from kg.reading.cast.sighting import NameOccurrence

# With this many plain sightings, a surname is what someone goes by, whatever their place in the sentence.
_HABITUAL = 4
_MOSTLY = 0.6


def keep_personal_uses(surname: Person, bearers: Sequence[Person]) -> None:
    """Leave `surname` only the sightings that show it to be what one of its bearers is called."""
    others = [sighting for sighting in surname.sightings if not _give_to_relative(sighting, bearers)]
    plain = [sighting for sighting in others if not _names_family(sighting)]
    is_mostly_plain = len(plain) > _MOSTLY * len(others)
    if len(bearers) == 1 and "mrs" not in bearers[0].titles:
        surname.sightings = others if is_mostly_plain else plain
    elif (is_mostly_plain and len(plain) >= _HABITUAL) or any(map(_is_someone, plain)):
        surname.sightings = plain
    else:
        surname.sightings = []


def _give_to_relative(sighting: NameOccurrence, bearers: Sequence[Person]) -> bool:
    """ "My aunt Ash" is Mrs. Ash, but does not make "Ash" her name."""
    gender = lexicon.NOUN_GENDERS.get(sighting.before())
    relatives = [bearer for bearer in bearers if gender and bearer.gender == gender]
    if len(relatives) == 1:
        sighting.is_description = True
        relatives[0].sightings.append(sighting)
    return len(relatives) == 1


def _names_family(sighting: NameOccurrence) -> bool:
    """ "The Ash children", "a true Ash", "the name of Ash"."""
    article = sighting.last.child("det")
    if article is not None and article.lower in ("a", "an", "no", "every", "any"):
        return True
    if sighting.before(2) in ("name", "house", "family") and sighting.before() == "of":
        return True
    return sighting.after() == "family" or (modifies(sighting) and sighting.before() == "the")


def _is_someone(sighting: NameOccurrence) -> bool:
    return is_vocative(sighting) or speaks(sighting.head) or sighting.head.dep in ("nsubj", "nsubjpass")
