"""Tell a bare surname that names one person from one that names the family."""

from collections.abc import Sequence

from kg.reading.cast import lexicon
from kg.reading.cast.cues import is_vocative, speaks
from kg.reading.cast.name_usage import modifies
from kg.reading.cast.occurrence import NameOccurrence
from kg.reading.cast.person import Person

# A surname with this many non-family uses is one person's name, whatever its role in each sentence.
_MIN_PERSONAL_USES = 4
_MOSTLY = 0.6


def keep_personal_uses(surname: Person, bearers: Sequence[Person]) -> None:
    """Keep only the occurrences of `surname` that refer to one person, and not to the family."""
    others = [occurrence for occurrence in surname.occurrences if not _give_to_relative(occurrence, bearers)]
    plain = [occurrence for occurrence in others if not _names_family(occurrence)]
    is_mostly_plain = len(plain) > _MOSTLY * len(others)
    if len(bearers) == 1 and "mrs" not in bearers[0].titles:
        surname.occurrences = others if is_mostly_plain else plain
    elif (is_mostly_plain and len(plain) >= _MIN_PERSONAL_USES) or any(map(_is_used_for_one_person, plain)):
        surname.occurrences = plain
    else:
        surname.occurrences = []


def _give_to_relative(occurrence: NameOccurrence, bearers: Sequence[Person]) -> bool:
    """Move "my aunt Ash" to Mrs. Ash as a description, without adding "Ash" to her names."""
    gender = lexicon.NOUN_GENDERS.get(occurrence.before())
    relatives = [bearer for bearer in bearers if gender and bearer.gender == gender]
    if len(relatives) == 1:
        occurrence.is_description = True
        relatives[0].occurrences.append(occurrence)
    return len(relatives) == 1


def _names_family(occurrence: NameOccurrence) -> bool:
    """ "The Ash children", "a true Ash", "the name of Ash"."""
    article = occurrence.last.child("det")
    if article is not None and article.lower in ("a", "an", "no", "every", "any"):
        return True
    if occurrence.before(2) in ("name", "house", "family") and occurrence.before() == "of":
        return True
    return occurrence.after() == "family" or (modifies(occurrence) and occurrence.before() == "the")


def _is_used_for_one_person(occurrence: NameOccurrence) -> bool:
    return is_vocative(occurrence) or speaks(occurrence.head) or occurrence.head.dep in ("nsubj", "nsubjpass")
